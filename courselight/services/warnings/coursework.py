"""One student's work, against which reasons such as "2 of 3 assignments missing" are checked."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import and_, func, or_, select
from sqlalchemy.orm import Session

from courselight.store.tables.activity import Assessment, Submission
from courselight.store.tables.courses import Membership


@dataclass(frozen=True)
class Work:
    lms_id: str
    title: str | None
    due_at: datetime | None
    handed_in_at: datetime | None  # of the first attempt
    score: float | None  # of the best attempt, from 0 to 100

    @property
    def late(self) -> bool:
        return bool(self.due_at and self.handed_in_at and self.handed_in_at > self.due_at)


def coursework(session: Session, student: Membership, until: datetime) -> list[Work]:
    """What they have handed in, and what else was due by `until`, in order of due date."""
    theirs = and_(
        Submission.course_id == student.course_id,
        Submission.person_id == student.person_id,
        Submission.assessment == Assessment.assessment,
    )
    rows = session.execute(
        select(
            Assessment.assessment,
            Assessment.title,
            Assessment.due_at,
            func.min(Submission.submitted_at),
            func.max(Submission.score),
        )
        .outerjoin(Submission, theirs)
        .where(
            Assessment.course_id == student.course_id,
            or_(Assessment.due_at < until, Submission.submitted_at.is_not(None)),
        )
        .group_by(Assessment.course_id, Assessment.assessment)
        .order_by(Assessment.due_at.nulls_last(), Assessment.assessment)
    )
    return [Work(*row) for row in rows]
