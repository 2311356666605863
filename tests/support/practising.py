"""Practice as a means to an end, such as a grade."""

from courselight.services.practice.answering import answer, resume
from courselight.services.practice.starting import start_session
from courselight.services.questions.saving import add_questions
from tests.support.factories import viewer_of
from tests.support.questions import make_question


def fill_unshuffled(site, course, count, title="Cells"):
    questions = [make_question(f"{title} {number}", shuffle=False) for number in range(count)]
    return add_questions(site, course.id, title, questions)


def answer_rightly(site, membership, count):
    """The next `count` questions of a bank made by `fill_unshuffled`."""
    viewer = viewer_of(site, membership)
    session_id = start_session(site, viewer)
    for _ in range(count):
        position = resume(site, viewer, session_id).heading.position
        answer(site, viewer, session_id, position, {"choice": ["0"]})
