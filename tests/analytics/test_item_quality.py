from collections import Counter

import pytest

from courselight.analytics.item_quality import FirstAnswer, Sign, suspects
from tests.support.planted_faults import listed_by_kind

TRIED = 99


def signs_when(chosen, students=40):
    """Person 0 is the weakest. `chosen` gives the option by rank from 0 to 1; option 0 is right."""
    answers = []
    for person in range(students):
        rank = person / students
        answers += [
            FirstAnswer(person, other, float(rank >= other / 10), None) for other in range(10)
        ]
        option = chosen(rank, person)
        answers.append(FirstAnswer(person, TRIED, float(option == 0), option or None))
    return {sign for one in suspects(answers)[0] if one.question == TRIED for sign in one.signs}


@pytest.mark.parametrize(
    ("chosen", "signs"),
    [
        (lambda rank, n: 0 if rank > 0.4 else 1 + n % 3, set()),
        (lambda rank, n: 0 if rank > 0.8 else 1, set()),  # a misconception that the strong avoid
        (lambda rank, n: 0 if rank < 0.6 else 1 + n % 3, {Sign.STRONG_DO_WORSE}),
        (lambda rank, n: 1 if n % 5 else 0, {Sign.MOST_PICK_ONE}),
        (lambda rank, n: n % 2 if rank > 0.4 else n % 2 * 2, {Sign.STRONG_PICK_ONE}),
        (lambda rank, n: 1 + n % 3, {Sign.HARDLY_ANYONE}),
    ],
)
def test_each_pattern_of_answers_shows_its_own_sign(chosen, signs):
    assert signs_when(chosen) == signs


def test_nothing_is_said_of_fewer_than_twenty_answers():
    assert signs_when(lambda rank, n: 1, students=20)
    assert not signs_when(lambda rank, n: 1, students=19)
    assert suspects([]) == ([], [])


def test_planted_wrong_keys_are_found_and_sound_questions_seldom_accused():
    listed = sum((listed_by_kind(400, seed) for seed in range(3)), Counter())
    assert listed["wrong key"] >= 27  # of 30
    assert listed["sound"] <= 5  # of 420
