"""Each student's terms, and the stored times that follow from them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.practice.quizzes.terms import GRACE, Terms
from courselight.services.access import Viewer
from courselight.services.quizzes.catalogue import sees_unreleased
from courselight.store.tables.quizzes import Attempt, Extension, Quiz


def is_trying_out(viewer: Viewer) -> bool:
    """A student who is merely left out of statistics still sits under the exam's terms."""
    membership = viewer.membership
    return membership.test_user or membership.role is not viewer.role or sees_unreleased(viewer)


def terms_for(session: Session, viewer: Viewer, quiz: Quiz) -> Terms:
    return terms_with(session.get(Extension, (quiz.id, viewer.person_id)), viewer, quiz)


def terms_with(extension: Extension | None, viewer: Viewer, quiz: Quiz) -> Terms:
    """Staff may try an exam at any time. Student View keeps to the window, but may repeat."""
    if sees_unreleased(viewer):
        return Terms(minutes=quiz.minutes)
    if is_trying_out(viewer):
        return Terms(quiz.opens_at, quiz.closes_at, quiz.minutes)
    return extension.applied_to(quiz.terms) if extension else quiz.terms


def reschedule(session: Session, quiz: Quiz) -> None:
    """Call after any change of terms. It reaches the attempts that are under way."""
    extensions = session.scalars(select(Extension).filter_by(quiz_id=quiz.id))
    extended = {one.person_id: one.applied_to(quiz.terms) for one in extensions}
    closes = [terms.closes_at for terms in (quiz.terms, *extended.values()) if terms.closes_at]
    quiz.last_close_at = max(closes, default=None)
    quiz.grades_due_at = quiz.last_close_at and quiz.last_close_at + GRACE
    running = select(Attempt).filter_by(quiz_id=quiz.id, closed_at=None, trial=False)
    for attempt in session.scalars(running.with_for_update()):
        attempt.deadline = extended.get(attempt.person_id, quiz.terms).deadline(attempt.started_at)
