import pytest

from courselight.errors import InputError
from courselight.services.quizzes.outcomes import open_attempt, own_outcome
from courselight.services.quizzes.overview import standing_with
from courselight.services.quizzes.papers import hand_in, paper_questions, save_answer
from courselight.services.quizzes.starting import start_quiz, start_self_test
from courselight.services.quizzes.turns import check_answer
from courselight.store.tables.practice import Answer, Memory
from tests.support.factories import rows
from tests.support.quizzes import RIGHT, WRONG


def test_a_self_test_tells_nothing_until_the_end_and_then_each_topic(site, room):
    room.stock(2), room.stock(6, "Genes"), room.stock(2, "Ecology")
    room.stock(5, prefix="Sealed", exam_only=True)
    student = room.person()
    topics = [room.topic_key("Cells"), room.topic_key("Genes")]
    attempt_id = start_self_test(site, student, topics, 5)
    attempt, _ = open_attempt(site, student, attempt_id)
    for question in paper_questions(site, attempt):
        answer = RIGHT if question.topic_title == "Cells" else WRONG
        save_answer(site, student, attempt_id, question.position, answer)
    assert rows(site, Answer) == own_outcome(site, student, attempt, None).questions == []

    for _ in range(2):
        hand_in(site, student, attempt_id)
    outcome = own_outcome(site, student, *open_attempt(site, student, attempt_id))
    by_topic = [(topic.title, topic.marks, topic.length) for topic in outcome.topics]
    assert by_topic == [("Genes", 0, 3), ("Cells", 2, 2)]
    assert len(rows(site, Answer)) == 5
    assert len(rows(site, Memory, missed=True)) == 3


def test_an_exercise_keeps_each_first_answer_and_can_be_repeated(site, room):
    student, key = room.person(), room.exercise()
    first = room.drill(student, start_quiz(site, student, key), WRONG)
    turn = check_answer(site, student, first, 1, RIGHT)
    assert (turn.marked.score, turn.marked.explanation) == (0, "Because of Cells 1")
    assert start_quiz(site, student, key) == first
    assert check_answer(site, student, first, 2, RIGHT).waiting is None
    room.drill(student, start_quiz(site, student, key), RIGHT, RIGHT)
    assert [past.share for past in standing_with(site, student, key).past] == [0.5, 1]
    assert len(rows(site, Answer, counts=True)) == 4


def test_an_exercise_never_asks_an_exam_only_question(site, room):
    key = room.exercise()
    with pytest.raises(InputError, match="cannot be asked"):
        room.exercise(question_keys=room.stock(1, "Sealed", exam_only=True))
    room.stock(1, exam_only=True)
    attempt_id = room.drill(room.teacher, start_quiz(site, room.teacher, key), RIGHT)
    assert open_attempt(site, room.teacher, attempt_id)[0].length == 1
    assert [answer.counts for answer in rows(site, Answer)] == [False]
