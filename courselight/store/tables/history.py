"""Finished courses that the models learn from, and what their outcomes were made of."""

from datetime import date, datetime, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by, owned_by_membership

# Before the ids of imported courses and a bundle's people, so that none is taken for the LMS's.
LMS_PREFIX = "past:"
BUNDLE_PREFIX = "bundle:"


class Origin(StrEnum):
    LMS = "lms"
    BUNDLE = "bundle"


class PastCourse(Base):
    __tablename__ = "past_courses"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    origin: Mapped[Origin]
    pass_mark: Mapped[float | None]  # null where completion or a bundle decides
    imported_at: Mapped[datetime | None]  # null until all of it is stored
    error: Mapped[str | None]
    # Only for a course that ran with Courselight, which would otherwise come back by itself.
    removed: Mapped[bool] = mapped_column(default=False)


class FinalGrade(Base):
    """Kept so that a new pass mark needs no call to the LMS."""

    __tablename__ = "final_grades"
    __table_args__ = (owned_by_membership(),)

    course_id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(primary_key=True)
    grade: Mapped[float | None]  # 0 to 100
    completed: Mapped[bool | None]


class AuditGroup(Base):
    """Such as a student's age band. For the fairness audit only, never a model input."""

    __tablename__ = "audit_groups"
    __table_args__ = (owned_by_membership(),)

    course_id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(primary_key=True)
    attribute: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str] = mapped_column(primary_key=True)


class PastListing(Base):
    """The latest reading of an LMS's catalogue for courses that have ended."""

    __tablename__ = "past_listings"

    deployment_id: Mapped[int] = mapped_column(owned_by("deployments.id"), primary_key=True)
    read_at: Mapped[datetime]
    undated: Mapped[int]  # courses that cannot be offered, for want of a start or an end


class EndedCourse(Base):
    """One course of a listing, which an admin may choose."""

    __tablename__ = "ended_courses"

    deployment_id: Mapped[int] = mapped_column(owned_by("deployments.id"), primary_key=True)
    lms_id: Mapped[str] = mapped_column(primary_key=True)
    context_id: Mapped[str | None]
    title: Mapped[str]
    series: Mapped[str | None]
    category: Mapped[str | None]
    starts_at: Mapped[datetime]
    ends_at: Mapped[datetime]
    timezone: Mapped[str | None]

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone or "UTC")

    @property
    def last_day(self) -> date:
        """As that of a `Course`."""
        return (self.ends_at - timedelta.resolution).astimezone(self.zone).date()
