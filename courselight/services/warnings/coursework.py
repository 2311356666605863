"""One student's work, against which reasons such as "2 of 3 assessments missing" are checked."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, and_, func, or_, select
from sqlalchemy.orm import Session

from courselight.analytics.warnings.owed_work import EXPECTED_UPTAKE, SETTLING_IN
from courselight.i18n import _
from courselight.services.access import SMALLEST_GROUP, analysed_students, count_analysed
from courselight.store.tables.activity import Assessment, Submission
from courselight.store.tables.courses import Course, Membership

_OF_ASSESSMENT = and_(
    Submission.course_id == Assessment.course_id, Submission.assessment == Assessment.assessment
)


@dataclass(frozen=True)
class Work:
    title: str
    due_at: datetime | None
    handed_in_at: datetime | None  # of the first attempt
    score: float | None  # of the best attempt, from 0 to 100
    released_score: float | None  # of the best attempt whose mark the student can see
    expected: bool  # not optional, done on paper, or due before a late joiner had settled in

    @property
    def late(self) -> bool:
        due_at, handed_in_at = self.due_at, self.handed_in_at
        return bool(self.expected and due_at and handed_in_at and handed_in_at > due_at)

    @property
    def missing(self) -> bool:
        return self.expected and self.handed_in_at is None


def coursework(
    session: Session,
    course: Course,
    student: Membership,
    until: datetime,
    now: datetime,
    *attempts: ColumnElement[bool],
) -> list[Work]:
    """What they have handed in, and what else was due by `until`, in order of due date."""
    theirs = and_(
        Submission.person_id == student.person_id,
        _OF_ASSESSMENT,
        *attempts,
    )
    rows = session.execute(
        select(
            Assessment.assessment,
            Assessment.title,
            Assessment.due_at,
            func.min(Submission.submitted_at),
            func.max(Submission.score),
            func.max(Submission.score).filter(Submission.released_at <= now),
        )
        .outerjoin(Submission, theirs)
        .where(
            Assessment.course_id == course.id,
            or_(Assessment.due_at < until, Submission.submitted_at.is_not(None)),
        )
        .group_by(Assessment.course_id, Assessment.assessment)
        .order_by(Assessment.due_at.nulls_last(), Assessment.assessment)
    )
    usual = _usually_handed_in(session, course, *attempts)
    settled_at = _settled_at(course, student)
    return [
        Work(
            title or _("Assessment %s") % lms_id,
            due_at,
            handed_in_at,
            score,
            released_score,
            expected=(usual is None or lms_id in usual)
            and not (settled_at and due_at and due_at <= settled_at),
        )
        for lms_id, title, due_at, handed_in_at, score, released_score in rows
    ]


def as_the_student_knows_it(
    session: Session, course: Course, student: Membership, until: datetime, now: datetime
) -> list[Work]:
    """Without any trace of an unreleased mark, or work that may be hidden from them."""
    # Calling work on paper handed in would tell that its mark is not zero.
    known = or_(~Submission.inferred, Submission.released_at <= now)
    work = coursework(session, course, student, until, now, known)
    return [
        replace(each, score=each.released_score)
        for each in work
        if each.handed_in_at or each.expected
    ]


def _usually_handed_in(
    session: Session, course: Course, *attempts: ColumnElement[bool]
) -> set[str] | None:
    """None in a class so small that this would tell one student what another has done."""
    size = count_analysed(session, course.id)
    if size < SMALLEST_GROUP:
        return None
    return set(
        session.scalars(
            select(Submission.assessment)
            .join(Membership)
            .join(Assessment, _OF_ASSESSMENT)
            .where(analysed_students(course.id), *attempts)
            .group_by(Submission.assessment)
            .having(func.count(Submission.person_id.distinct()) >= EXPECTED_UPTAKE * size)
        )
    )


def _settled_at(course: Course, student: Membership) -> datetime | None:
    joined, began = student.watched_from, course.starts_at
    is_late = joined and began and joined - began >= timedelta(days=1)
    return joined + SETTLING_IN if joined and is_late else None
