"""A question that staff take out of practice leaves the attempts that already hold it."""

import pytest

from courselight.errors import NotFoundError
from courselight.services.quizzes.outcomes import open_attempt, own_outcome
from courselight.services.quizzes.papers import hand_in
from courselight.services.quizzes.starting import start_quiz, start_self_test
from courselight.services.quizzes.turns import check_answer, show_turn
from courselight.store.tables.questions import Question
from tests.support.quizzes import RIGHT
from tests.support.warnings import change


def keep_for_exams(site, key):
    change(site, Question, {"key": key}, exam_only=True)


def reviewed_prompts(site, student, attempt_id):
    outcome = own_outcome(site, student, *open_attempt(site, student, attempt_id))
    return [question.prompt for question in outcome.questions]


def begin_exercise(room, student):
    key = room.exercise(question_keys=room.stock(3), shuffle=False)
    return room.drill(student, start_quiz(room.site, student, key), RIGHT)


def test_an_exercise_under_way_passes_over_a_question_now_kept_for_exams(site, room):
    attempt_id = begin_exercise(room, student := room.person())
    keep_for_exams(site, "Cells 2")
    assert show_turn(site, student, attempt_id).waiting.prompt == "Prompt Cells 3"
    with pytest.raises(NotFoundError):
        check_answer(site, student, attempt_id, 2, RIGHT)
    assert check_answer(site, student, attempt_id, 3, RIGHT).attempt.closed_at
    assert reviewed_prompts(site, student, attempt_id) == ["Prompt Cells 1", "Prompt Cells 3"]


def test_an_exercise_ends_when_all_that_was_left_is_withdrawn(site, room):
    attempt_id = begin_exercise(room, student := room.person())
    keep_for_exams(site, "Cells 2"), keep_for_exams(site, "Cells 3")
    assert reviewed_prompts(site, student, attempt_id) == ["Prompt Cells 1"]


def test_an_old_self_test_tells_no_answer_of_a_question_now_kept_for_exams(site, room):
    room.stock(2)
    attempt_id = start_self_test(site, student := room.person(), [room.topic_key("Cells")], 2)
    hand_in(site, student, attempt_id)
    keep_for_exams(site, "Cells 1")
    assert reviewed_prompts(site, student, attempt_id) == ["Prompt Cells 2"]
