"""Ending an attempt and marking it: on hand-in, or when its time has run out."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from courselight.practice.quizzes.terms import GRACE, is_over
from courselight.services.access import Viewer
from courselight.services.quizzes.attempts import Item, items_of
from courselight.services.quizzes.scores import queue_grades
from courselight.services.site import Site
from courselight.store.tables.quizzes import Attempt, Quiz


def close(session: Session, attempt: Attempt, now: datetime) -> Sequence[Item]:
    """Marks what was saved against the versions that were shown. The attempt must be locked."""
    items = items_of(session, attempt)
    for item in items:
        item.row.score = item.showing.content.mark(item.row.response)
    attempt.marks = sum(item.row.score or 0 for item in items)
    attempt.closed_at = min(now, attempt.deadline or now)
    attempt.pauses_practice = False
    return items


def close_own_overdue(site: Site, viewer: Viewer) -> None:
    """So that what a student sees never waits for the job."""
    _close_overdue(site, Attempt.person_id == viewer.person_id)


def close_abandoned(site: Site) -> None:
    """Also has scores sent for the exams that have now closed for everyone."""
    _close_overdue(site)
    with site.database.write() as session:
        due = update(Quiz).where(Quiz.grades_due_at < site.now()).values(grades_due_at=None)
        for course_id in set(session.scalars(due.returning(Quiz.course_id))):
            queue_grades(site, session, course_id)


def _close_overdue(site: Site, *among: ColumnElement[bool]) -> None:
    overdue = select(Attempt.id).where(
        Attempt.closed_at.is_(None), Attempt.deadline < site.now() - GRACE, *among
    )
    with site.database.read() as session:
        found = session.scalars(overdue).all()
    for attempt_id in found:
        with site.database.write() as session:
            attempt = session.get(Attempt, attempt_id, with_for_update=True)
            if attempt and attempt.closed_at is None and is_over(attempt.deadline, site.now()):
                close(session, attempt, site.now())
                queue_grades(site, session, attempt.course_id)
