"""Beginning an attempt, or finding the one that is under way."""

import secrets
from collections.abc import Collection, Sequence
from datetime import datetime
from random import SystemRandom

from sqlalchemy import insert
from sqlalchemy.orm import Session

from courselight.errors import InputError
from courselight.i18n import N_, _
from courselight.practice.quizzes.drawing import Offered
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.plan import MOST_QUESTIONS
from courselight.practice.quizzes.terms import Barrier
from courselight.services.access import Viewer
from courselight.services.practice.memories import lock_student
from courselight.services.practice.topics import topic_titles
from courselight.services.questions.bank import usable_questions
from courselight.services.quizzes.attempts import own_attempts
from courselight.services.quizzes.catalogue import drawn_evenly, find_quiz, offered_to
from courselight.services.quizzes.closing import close_own_overdue
from courselight.services.quizzes.disclosure import is_anonymous
from courselight.services.quizzes.timing import is_trying_out, terms_for
from courselight.services.site import Site
from courselight.store.tables.questions import Question
from courselight.store.tables.quizzes import Attempt, AttemptQuestion, Quiz

BARRIERS = {
    Barrier.NOT_YET_OPEN: N_("This exam has not opened yet."),
    Barrier.CLOSED: N_("This exam has closed."),
    Barrier.NO_ATTEMPT_LEFT: N_("You have no attempt left."),
}


def start_quiz(site: Site, viewer: Viewer, key: str) -> int:
    """The attempt's id. A second tap, tab or device finds the same attempt."""
    close_own_overdue(site, viewer)
    with site.database.read() as session:  # a whole class starts at once, so not under the lock
        quiz = find_quiz(session, viewer, key)
        questions = quiz.recipe.draw(offered_to(session, quiz, site.now()), SystemRandom())
    with site.database.write() as session:
        quiz = find_quiz(session, viewer, key, lock=True)
        if running := find_running(session, viewer, quiz.mode, quiz.id):
            return running
        now, terms = site.now(), terms_for(session, viewer, quiz)
        used = session.scalars(own_attempts(viewer).filter_by(quiz_id=quiz.id)).all()
        if barrier := terms.barrier(now, len(used)):
            raise InputError(_(BARRIERS[barrier]))
        attempt = begin(session, viewer, quiz.mode, questions, now, quiz)
        attempt.deadline = terms.deadline(now)
        return attempt.id


def start_self_test(site: Site, viewer: Viewer, topic_keys: Collection[str], length: int) -> int:
    if not topic_keys:
        raise InputError(_("Choose at least one topic."))
    if not 1 <= length <= MOST_QUESTIONS:
        raise InputError(_("A self-test has from 1 to %d questions.") % MOST_QUESTIONS)
    now, wanted = site.now(), set(topic_keys)
    with site.database.read() as session:
        topics = topic_titles(session, viewer.course.id)
        chosen = Question.topic_id.in_([topic.id for topic in topics if topic.key in wanted])
        questions = drawn_evenly(session, usable_questions(viewer.course.id, now) & chosen, length)
    with site.database.write() as session:
        running = find_running(session, viewer, Mode.SELF_TEST)
        return running or begin(session, viewer, Mode.SELF_TEST, questions, now).id


def find_running(
    session: Session, viewer: Viewer, mode: Mode, quiz_id: int | None = None
) -> int | None:
    """Takes the student's lock, so that no other request begins one before this one ends."""
    lock_student(session.connection(), viewer.person_id)
    running = own_attempts(viewer).filter_by(mode=mode, quiz_id=quiz_id, closed_at=None)
    return session.scalar(running.with_only_columns(Attempt.id))


def begin(
    session: Session,
    viewer: Viewer,
    mode: Mode,
    questions: Sequence[Offered],
    now: datetime,
    quiz: Quiz | None = None,
) -> Attempt:
    if not questions:
        raise InputError(_("There are no questions to ask here at the moment."))
    trial, shared = is_trying_out(viewer), not all(question.exam_only for question in questions)
    attempt = Attempt(
        course_id=viewer.course.id,
        person_id=viewer.person_id,
        quiz_id=quiz and quiz.id,
        mode=mode,
        length=len(questions),
        seed=secrets.randbits(31),
        trial=trial,
        anonymous=quiz is None or is_anonymous(session, quiz),
        pauses_practice=mode is Mode.EXAM and shared and not trial,
        started_at=now,
    )
    session.add(attempt)
    session.flush()
    session.execute(
        insert(AttemptQuestion),
        [
            {"attempt_id": attempt.id, "position": position, "version_id": question.version_id}
            for position, question in enumerate(questions, start=1)
        ],
    )
    return attempt
