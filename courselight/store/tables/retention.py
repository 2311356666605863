"""How long the admin wants data kept, and which deletions have been announced."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class Subject(StrEnum):
    COURSES = "courses"
    PAST_TERMS = "past_terms"  # imported for the models, and opened by nobody
    ENROLMENTS = "enrolments"
    LOG = "log"


class RetentionPeriod(Base):
    """A subject without a row has the default of `services.privacy.retention`."""

    __tablename__ = "retention_periods"

    subject: Mapped[Subject] = mapped_column(primary_key=True)
    months: Mapped[int | None]  # null to keep it until an admin erases it
    applies_from: Mapped[datetime | None]  # the end of the notice, after it was shortened


class DeletionNotice(Base):
    __tablename__ = "deletion_notices"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    delete_at: Mapped[datetime]


class KeptCourse(Base):
    """No period applies to it."""

    __tablename__ = "kept_courses"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    kept_at: Mapped[datetime]
