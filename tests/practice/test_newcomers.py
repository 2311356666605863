import pytest

from courselight.practice.newcomers import evaluations, predicted_ranks, similarity

# Table 3 of the KnowledgeCheckR paper, each session's questions in the order of their ranks.
S1, S2, S3, S4 = [3, 2, 1, 5, 4], [2, 1, 3], [1, 2, 5, 3, 4], [4, 2, 1, 3, 5]
CURRENT = [3, 2, 1]


@pytest.mark.parametrize("log", [[S1, S2, S3, S4], [S4, S3, S2, S1]])
def test_table_3_gives_q5_then_q4(log):
    assert similarity(S1, CURRENT) == 1
    assert evaluations(CURRENT, log, neighbours=1) == {4: 5, 5: 4}
    assert list(predicted_ranks(CURRENT, log, neighbours=1).items()) == [(5, 4), (4, 5)]


def test_a_question_that_a_neighbour_never_reached_is_not_taken_for_their_first():
    assert list(predicted_ranks([1], [[1, 2, 3], [1, 2]])) == [2, 3]


def test_without_answers_everyone_is_a_neighbour_and_a_stranger_is_none():
    assert list(predicted_ranks([], [[7, 8], [8, 7], [8, 7]])) == [8, 7]
    assert predicted_ranks([1], [[7, 8]]) == {}
