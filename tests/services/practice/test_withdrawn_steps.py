"""A question that staff take out of practice leaves the sessions that already hold it."""

from datetime import timedelta

import pytest

from courselight.errors import NotFoundError
from courselight.services.practice.answering import answer, resume, show_step
from courselight.services.practice.starting import start_session
from courselight.store.tables.questions import Question, Topic
from tests.support.practising import answer_rightly
from tests.support.quizzes import RIGHT, Classroom
from tests.support.warnings import change


@pytest.fixture
def student(site):
    """One of three questions into their first session."""
    room = Classroom(site)
    room.stock(3)
    student = room.person()
    answer_rightly(site, student.membership, 1)
    return student


def withdraw(site, position, student, **state):
    step = show_step(site, student, 1, position)
    key = getattr(step, "marked", step).heading.prompt.removeprefix("Prompt ")
    change(site, Question, {"key": key}, **state)


@pytest.mark.parametrize("state", ["exam_only", "draft"])
def test_a_session_neither_asks_nor_explains_a_withdrawn_question(site, student, state):
    for position in 1, 2:
        withdraw(site, position, student, **{state: True})
        with pytest.raises(NotFoundError):
            answer(site, student, 1, position, {"pass": ["1"]})
    assert resume(site, student, 1).heading.position == 3
    answer(site, student, 1, 3, RIGHT)
    assert [step.heading.position for step in resume(site, student, 1).steps] == [3]


def test_a_session_with_nothing_left_to_ask_does_not_hold_up_the_next(site, student):
    change(site, Topic, {"title": "Cells"}, released_at=site.now() + timedelta(days=1))
    Classroom(site, student.course).stock(1, "Genes")
    assert resume(site, student, start_session(site, student)).heading.prompt == "Prompt Genes 1"
