"""How long data is kept, and when that makes each course due. `expiry` acts on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from math import ceil

from sqlalchemy import ColumnElement, case, func, select
from sqlalchemy.orm import Session

from courselight.services.history.finished import ONLY_HISTORY
from courselight.store.tables.activity import ActivityDay
from courselight.store.tables.courses import Course
from courselight.store.tables.retention import DeletionNotice, KeptCourse, RetentionPeriod, Subject

NOTICE = timedelta(days=30)
# The shortest outlasts the notice, so that opening a course always withdraws one, and a summer.
MONTHS = (6, 12, 18, 24, 36, 48, 60, 84, 120)
DEFAULT_MONTHS = {Subject.LOG: 12}  # everything else is kept until an admin says otherwise


@dataclass(frozen=True)
class Period:
    months: int | None
    applies_from: datetime | None = None

    @property
    def length(self) -> timedelta | None:
        return None if self.months is None else timedelta(days=ceil(self.months * 365.25 / 12))

    def is_pending(self, now: datetime) -> bool:
        return self.applies_from is not None and now < self.applies_from

    def cutoff(self, now: datetime) -> datetime | None:
        """What is older may go. During the notice, nothing may."""
        return None if self.length is None or self.is_pending(now) else now - self.length

    def changed_to(self, months: int | None, now: datetime) -> "Period":
        shorter = months is not None and (self.months is None or months < self.months)
        applies_from = self.applies_from if months else None
        return Period(months, now + NOTICE if shorter else applies_from)


Periods = Mapping[Subject, Period]


@dataclass(frozen=True)
class Fate:
    """What the periods mean for one course."""

    course: Course
    subject: Subject
    last_use: datetime
    due_at: datetime | None  # None while no period applies
    announced_for: datetime | None
    kept: bool

    @property
    def notice_stands(self) -> bool:
        """Use of the course, a longer period or the admin's word ends a notice at once."""
        return bool(self.announced_for and self.due_at and self.due_at <= self.announced_for)

    def earliest(self, now: datetime) -> datetime | None:
        if self.notice_stands:
            return self.announced_for
        return self.due_at and max(self.due_at, now + NOTICE)

    def is_up(self, now: datetime) -> bool:
        return self.notice_stands and self.announced_for is not None and self.announced_for <= now

    def needs_notice(self, now: datetime) -> bool:
        return self.due_at is not None and self.due_at <= now + NOTICE and not self.notice_stands


def periods(session: Session) -> dict[Subject, Period]:
    chosen = {
        row.subject: Period(row.months, row.applies_from)
        for row in session.scalars(select(RetentionPeriod))
    }
    return {subject: Period(DEFAULT_MONTHS.get(subject)) for subject in Subject} | chosen


def fates(session: Session, under: Periods, *only: ColumnElement[bool]) -> list[Fate]:
    """The longest unused come first."""
    # Without an end date, a class may be at work in the LMS while nobody opens Courselight.
    last_click = select(func.max(ActivityDay.day)).where(ActivityDay.course_id == Course.id)
    rows = session.execute(
        select(Course, ONLY_HISTORY, DeletionNotice.delete_at, KeptCourse.kept_at)
        .add_columns(case((Course.ends_at.is_(None), last_click.scalar_subquery())))
        .outerjoin(DeletionNotice)
        .outerjoin(KeptCourse)
        .where(*only)
    )
    found = []
    for course, imported, announced_for, kept_at, clicked_on in rows:
        subject = Subject.PAST_TERMS if imported else Subject.COURSES
        signs = [course.starts_at, course.ends_at, course.launched_at, course.set_up_at]
        if clicked_on:
            signs.append(datetime.combine(clicked_on, time.max, UTC))
        if not (imported and course.ends_at):
            signs.append(course.created_at)
        last_use, length = max(filter(None, signs)), under[subject].length
        due_at = last_use + length if length and not kept_at and last_use.year < 9000 else None
        found.append(Fate(course, subject, last_use, due_at, announced_for, kept_at is not None))
    return sorted(found, key=lambda fate: (fate.last_use, fate.course.id))


def fate_of(session: Session, course_id: int) -> Fate | None:
    return next(iter(fates(session, periods(session), Course.id == course_id)), None)
