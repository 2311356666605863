"""Practice as a means to an end, such as a grade."""

from courselight.services.practice.answering import answer, resume
from courselight.services.practice.recall import class_memory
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


def reply(site, viewer, asked, right=True):
    fields = {"choice": [str(asked.controls.index("Alpha" if right else "Beta"))]}
    return answer(site, viewer, asked.heading.session_id, asked.heading.position, fields)


def practise(site, viewer, missing=(), **start):
    """Answers a whole session. Returns its questions, such as "Cells 1"."""
    session_id, names = start_session(site, viewer, **start), []
    asked = session_id and resume(site, viewer, session_id)
    while asked:
        names.append(asked.heading.prompt.removeprefix("Prompt "))
        asked = reply(site, viewer, asked, names[-1] not in missing).following
    return names


def person_recall(session, course_id, person_id, now, at=None):
    """By id, for every question that is usable `now`, seen or not."""
    memory = class_memory(session, course_id, now, [person_id])
    return dict(zip(memory.questions.tolist(), memory.recall(at or now)[0].tolist(), strict=True))
