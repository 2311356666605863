"""A course's sources, and the activity and coursework that came from them."""

from datetime import date, datetime
from typing import Any

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.store.tables.base import Base, owned_by, owned_by_membership


class CourseSync(Base):
    """The settings under which a course's data was stored, so that a change to them is noticed."""

    __tablename__ = "course_syncs"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    timezone: Mapped[str]
    starts_at: Mapped[datetime | None]
    replayed_at: Mapped[datetime | None]
    attempted_at: Mapped[datetime | None]


class Source(Base):
    """One route by which data reaches one course."""

    __tablename__ = "sources"
    __table_args__ = (UniqueConstraint("course_id", "kind"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    kind: Mapped[str]
    settings: Mapped[dict[str, Any]]
    # Raised when cursors are reset, so that a sync still under way cannot write its own back.
    revision: Mapped[int] = mapped_column(default=0)
    succeeded_at: Mapped[datetime | None]
    error: Mapped[str | None]  # of the latest attempt

    feeds: Mapped[list["Feed"]] = relationship(cascade="all, delete-orphan", passive_deletes=True)


class Feed(Base):
    """How far one stream of one source has come."""

    __tablename__ = "feeds"

    source_id: Mapped[int] = mapped_column(owned_by("sources.id"), primary_key=True)
    stream: Mapped[Stream] = mapped_column(primary_key=True)
    cursor: Mapped[dict[str, Any] | None]
    covered: Mapped[list[list[str]]] = mapped_column(JSON, default=list)  # see `periods`
    succeeded_at: Mapped[datetime | None]
    not_offered: Mapped[str | None]  # why the source cannot give it
    error: Mapped[str | None]
    gap: Mapped[str | None]
    # Of the latest pass that brought anything.
    rows: Mapped[int] = mapped_column(default=0)
    dropped: Mapped[dict[str, Any]] = mapped_column(default=dict)

    @property
    def periods(self) -> list[Period]:
        """The time for which the stored data is complete."""
        return [Period(*map(datetime.fromisoformat, ends)) for ends in self.covered]

    @periods.setter
    def periods(self, periods: list[Period]) -> None:
        self.covered = [[period.start.isoformat(), period.end.isoformat()] for period in periods]


# Events are only ever read and written by person and period. Packing them so makes rows, index
# entries and key checks many times fewer, and they still go when their person is removed.
class EventWeek(Base):
    """What one source saw one person do in seven days."""

    __tablename__ = "event_weeks"
    __table_args__ = (owned_by_membership(), Index(None, "source_id"))

    course_id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(primary_key=True)
    week: Mapped[int] = mapped_column(primary_key=True)  # since 1970, in UTC
    source_id: Mapped[int] = mapped_column(owned_by("sources.id"), primary_key=True)
    packed: Mapped[str]  # JSON lists of equal length: second, item, kind, count, id


class ActivityDay(Base):
    """The roll-up: what one person did on one day in the course's zone, over all sources."""

    __tablename__ = "activity_days"
    __table_args__ = (owned_by_membership(),)

    course_id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)
    clicks: Mapped[int]
    packed: Mapped[str]  # JSON lists of equal length: item, kind, count


class Item(Base):
    __tablename__ = "items"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    item: Mapped[str] = mapped_column(primary_key=True)  # the LMS's id
    source_id: Mapped[int] = mapped_column(owned_by("sources.id"), index=True)
    title: Mapped[str | None]
    kind: Mapped[str | None]
    section: Mapped[str | None]
    position: Mapped[int | None]
    url: Mapped[str | None]
    visible: Mapped[bool | None]  # to students


class Assessment(Base):
    __tablename__ = "assessments"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    assessment: Mapped[str] = mapped_column(primary_key=True)  # the LMS's id
    source_id: Mapped[int] = mapped_column(owned_by("sources.id"), index=True)
    title: Mapped[str | None]
    due_at: Mapped[datetime | None]
    weight: Mapped[float | None]
    kind: Mapped[str | None]


class Submission(Base):
    """One attempt."""

    __tablename__ = "submissions"
    __table_args__ = (owned_by_membership(),)

    course_id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(primary_key=True)
    assessment: Mapped[str] = mapped_column(primary_key=True)
    submitted_at: Mapped[datetime] = mapped_column(primary_key=True)
    source_id: Mapped[int] = mapped_column(owned_by("sources.id"), index=True)
    graded_at: Mapped[datetime | None]
    released_at: Mapped[datetime | None]  # null while the student cannot see the mark
    score: Mapped[float | None]  # 0 to 100
    inferred: Mapped[bool] = mapped_column(default=False)  # from a mark, with nothing handed in
