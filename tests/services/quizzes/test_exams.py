from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from courselight.errors import InputError, NotAllowedError, NotFoundError
from courselight.practice.questions.choices import Option
from courselight.practice.quizzes.plan import Allowance
from courselight.roles import Role
from courselight.services.questions.saving import Entry, save_questions
from courselight.services.quizzes.editing import change_quiz, remove_quiz, set_released
from courselight.services.quizzes.extensions import set_extension
from courselight.services.quizzes.outcomes import open_attempt, own_outcome
from courselight.services.quizzes.overview import standing_with
from courselight.services.quizzes.papers import ClosedError, hand_in, paper_questions, save_answer
from courselight.services.quizzes.starting import start_quiz
from courselight.services.quizzes.turns import check_answer, show_turn
from courselight.store.tables.practice import Answer, Memory
from courselight.store.tables.quizzes import Attempt
from tests.support.factories import rows
from tests.support.jobs import queue_job, run_due_jobs
from tests.support.questions import make_question
from tests.support.quizzes import RIGHT, WRONG
from tests.support.site import sqlite_only


def stored(site, attempt_id):
    return rows(site, Attempt, id=attempt_id)[0]


def seen(site, viewer, attempt_id):
    outcome = own_outcome(site, viewer, *open_attempt(site, viewer, attempt_id))
    assert bool(outcome.topics) == bool(outcome.questions)
    return outcome.marks, bool(outcome.questions)


def test_the_latest_change_wins_in_whatever_order_changes_arrive(site, room):
    student = room.person()
    attempt_id = start_quiz(site, student, room.exam())
    for fields, stamp in (WRONG, 10), (RIGHT, 30), (WRONG, 20), (WRONG, 10):
        saved = save_answer(site, student, attempt_id, 1, fields, stamp)
    assert (saved.fields, saved.stamp) == (RIGHT, 30)
    for _ in range(2):
        hand_in(site, student, attempt_id)
    assert stored(site, attempt_id).marks == 1
    with pytest.raises(ClosedError):
        save_answer(site, student, attempt_id, 2, RIGHT)


def test_starting_in_several_windows_at_once_uses_one_attempt(site, room):
    student, key = room.person(), room.exam(attempts=3)
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: start_quiz(site, student, key), range(4)))) == 1


def test_the_window_and_the_number_of_attempts_hold(site, room, clock):
    first, second = room.person(), room.person()
    key = room.exam(opens_at=clock() + timedelta(hours=1), attempts=2)
    with pytest.raises(InputError, match="not opened"):
        room.sit(first, key)
    clock.advance(hours=1)
    assert room.sit(first, key) != room.sit(first, key)
    with pytest.raises(InputError, match="no attempt left"):
        room.sit(first, key)
    clock.advance(hours=23)
    with pytest.raises(InputError, match="has closed"):
        room.sit(second, key)


@pytest.mark.parametrize(("minutes", "window"), [(30, 600), (600, 30), (None, 30)])
def test_the_server_ends_an_attempt_and_a_job_marks_it(site, room, clock, minutes, window):
    student, end = room.person(), clock() + timedelta(minutes=30)
    key = room.exam(minutes=minutes, closes_at=clock() + timedelta(minutes=window))
    attempt_id = room.sit(student, key, finish=False)
    clock.advance(minutes=30, seconds=10)
    save_answer(site, student, attempt_id, 1, RIGHT)
    clock.advance(seconds=1)
    with pytest.raises(ClosedError):
        save_answer(site, student, attempt_id, 2, RIGHT)
    queue_job(site, "close_abandoned_attempts")
    run_due_jobs(site)
    attempt = stored(site, attempt_id)
    assert (attempt.marks, attempt.closed_at, attempt.ran_out) == (1, end, True)


def test_an_extension_reaches_a_running_attempt_and_holds_back_everyones_results(site, room, clock):
    slow, quick = room.person(), room.person()
    key = room.exam(minutes=60, closes_at=clock() + timedelta(hours=1))
    running, done = room.sit(slow, key, finish=False), room.sit(quick, key, RIGHT)
    set_extension(site, room.teacher, key, slow.person_id, Allowance(minutes=15))
    clock.advance(minutes=74)
    save_answer(site, slow, running, 1, RIGHT)
    assert seen(site, quick, done) == (None, False)
    clock.advance(minutes=2)
    assert seen(site, quick, done) == seen(site, slow, running) == (1, True)


def test_a_later_close_and_an_extra_attempt_are_for_that_student_alone(site, room, clock):
    ill, other, key = room.person(), room.person(), room.exam()
    room.sit(ill, key)
    clock.advance(days=2)
    allowance = Allowance(attempts=1, closes_at=clock() + timedelta(days=1))
    set_extension(site, room.teacher, key, ill.person_id, allowance)
    assert standing_with(site, ill, key).barrier is None
    assert standing_with(site, other, key).barrier
    set_extension(site, room.teacher, key, ill.person_id, None)
    assert standing_with(site, ill, key).barrier


def test_answers_are_marked_against_the_version_that_was_shown(site, room):
    early, late, key = room.person(), room.person(), room.exam()
    attempt_id = start_quiz(site, early, key)
    swapped = [Option(text="Alpha"), Option(text="Beta", fraction=1)]
    revised = make_question(options=swapped, shuffle=False)
    save_questions(site, room.course.id, [Entry("Sealed", revised, key="Sealed 1")])
    assert room.sit(early, key, RIGHT) == attempt_id
    assert stored(site, attempt_id).marks == 1
    assert stored(site, room.sit(late, key, RIGHT)).marks == 0


def test_a_draw_takes_exam_only_questions_but_no_draft(site, room):
    room.stock(1, prefix="Open"), room.stock(1, prefix="Sealed", exam_only=True)
    room.stock(3, prefix="Draft", draft=True)
    with pytest.raises(InputError, match="1 question cannot be asked"):
        room.exam(draws={room.topic_key("Cells"): 3})
    attempt_id = start_quiz(site, room.person(), room.exam(draws={room.topic_key("Cells"): 2}))
    prompts = {question.prompt for question in paper_questions(site, stored(site, attempt_id))}
    assert prompts == {"Prompt Open 1", "Prompt Sealed 1"}


NOTHING, SCORE, ALL = (None, False), (1, False), (1, True)


@sqlite_only
@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ({}, [NOTHING, ALL, ALL]),
        ({"closes_at": None}, [NOTHING, NOTHING, ALL]),
        ({"score_release": "at_once"}, [SCORE, ALL, ALL]),
        ({"score_release": "at_once", "answer_release": "never"}, [SCORE, SCORE, SCORE]),
        ({"score_release": "by_hand", "answer_release": "at_once"}, [NOTHING, NOTHING, ALL]),
    ],
)
def test_results_come_out_on_hand_in_after_the_close_or_by_hand(site, room, clock, rules, expected):
    student, key = room.person(), room.exam(**rules)
    attempt_id = room.sit(student, key, RIGHT, WRONG)
    stages = [lambda: None, lambda: clock.advance(days=2)]
    stages.append(lambda: set_released(site, room.teacher, key, released=True))
    for stage, (marks, answers) in zip(stages, expected, strict=True):
        stage()
        assert seen(site, student, attempt_id) == (marks, answers)
        assert standing_with(site, student, key).best == (marks and 0.5)
    assert rows(site, Answer) == rows(site, Memory) == []


@sqlite_only
def test_earlier_answers_are_hidden_during_another_attempt(site, room):
    student = room.person()
    key = room.exam(attempts=2, score_release="at_once", answer_release="at_once")
    first = room.sit(student, key, RIGHT)
    assert seen(site, student, first) == ALL
    room.sit(student, key, finish=False)
    assert seen(site, student, first) == SCORE


@sqlite_only
def test_an_exam_gives_no_feedback_by_the_route_of_an_exercise(site, room):
    student = room.person()
    attempt_id = room.sit(student, room.exam(), RIGHT)
    with pytest.raises(NotFoundError):
        show_turn(site, student, attempt_id, 1)
    with pytest.raises(NotFoundError):
        check_answer(site, student, attempt_id, 1, RIGHT)
    with pytest.raises(NotFoundError):
        open_attempt(site, room.person(), attempt_id)


@sqlite_only
def test_staff_try_an_exam_at_any_time_and_student_view_may_repeat(site, room, clock):
    hidden = room.exam(published=False, opens_at=clock() + timedelta(hours=1))
    assert seen(site, room.teacher, room.sit(room.teacher, hidden, RIGHT)) == ALL
    preview, left_out, key = room.person(test_user=True), room.person(excluded=True), room.exam()
    with pytest.raises(NotFoundError):
        room.sit(preview, hidden)
    assert room.sit(preview, key) != room.sit(preview, key)
    room.sit(left_out, key)
    assert standing_with(site, left_out, key).barrier
    remove_quiz(site, room.teacher, hidden)


@sqlite_only
def test_an_exam_that_was_taken_stays_and_only_an_instructor_changes_it(site, room):
    key = room.exam()
    attempt_id = room.sit(room.person(), key, finish=False)
    with pytest.raises(InputError, match="would be lost"):
        remove_quiz(site, room.teacher, key)
    with pytest.raises(NotAllowedError):
        change_quiz(site, room.person(Role.DESIGNER), key, room.plan(score_release="at_once"))
    change_quiz(site, room.teacher, key, room.plan(minutes=5))
    assert stored(site, attempt_id).deadline == site.now() + timedelta(minutes=5)
