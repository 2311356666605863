"""An LMS's catalogue, who took what in it, and the courses suggested to each student."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class Scope(StrEnum):
    OPEN = "open"  # visible, and open for enrolment
    VISIBLE = "visible"
    CHOSEN = "chosen"  # only what the admin has allowed


class CourseCatalogue(Base):
    __tablename__ = "catalogues"

    deployment_id: Mapped[int] = mapped_column(owned_by("deployments.id"), primary_key=True)
    from_lms: Mapped[bool] = mapped_column(default=False)  # or else from a bundle
    simulated: Mapped[bool] = mapped_column(default=False)
    scope: Mapped[Scope] = mapped_column(default=Scope.OPEN)
    link_pattern: Mapped[str | None]  # with `{course}`, for listings that have no address
    read_at: Mapped[datetime | None]
    unread: Mapped[int] = mapped_column(default=0)  # courses whose students the LMS withheld
    trained_at: Mapped[datetime | None]
    report: Mapped[dict[str, Any] | None]


class Listing(Base):
    """One run of a course, whether or not it uses Courselight."""

    __tablename__ = "listings"
    __table_args__ = (
        UniqueConstraint("deployment_id", "lms_id"),
        Index(None, "deployment_id", "series"),
        Index(None, "deployment_id", "context_id"),
        Index(None, "deployment_id", "standing"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    deployment_id: Mapped[int] = mapped_column(owned_by("catalogues.deployment_id"))
    lms_id: Mapped[str]
    context_id: Mapped[str | None]
    series: Mapped[str]  # shared by the runs of one course
    title: Mapped[str]
    category: Mapped[str | None]
    description: Mapped[str | None]
    difficulty: Mapped[str | None]
    instructor: Mapped[str | None]
    rating: Mapped[float | None]
    length_days: Mapped[float | None]
    starts_at: Mapped[datetime | None]
    ends_at: Mapped[datetime | None]
    visible: Mapped[bool]
    open: Mapped[bool | None]  # null where the LMS does not say
    url: Mapped[str | None]
    allowed: Mapped[bool | None]  # the admin's exception to the scope
    roster_read_at: Mapped[datetime | None]
    # Written by training, for students and courses that it has not ranked.
    standing: Mapped[int] = mapped_column(default=10**9)  # in popularity, from 0
    reason: Mapped[str | None]
    related: Mapped[list[list[str]]] = mapped_column(JSON, default=list)  # series and reason


class ListedEnrolment(Base):
    """By the LMS's id for the student, most of whom have never opened Courselight."""

    __tablename__ = "listed_enrolments"

    listing_id: Mapped[int] = mapped_column(owned_by("listings.id"), primary_key=True)
    learner: Mapped[str] = mapped_column(primary_key=True, index=True)
    position: Mapped[int] = mapped_column(default=0)  # in a bundle, which orders what has no time
    enrolled_at: Mapped[datetime | None]
    active_days: Mapped[int | None]
    weekend_days: Mapped[int | None]


class Ranking(Base):
    __tablename__ = "rankings"

    deployment_id: Mapped[int] = mapped_column(
        owned_by("catalogues.deployment_id"), primary_key=True
    )
    learner: Mapped[str] = mapped_column(primary_key=True)
    made_at: Mapped[datetime]
    packed: Mapped[str]  # JSON lists of equal length, best first: series, reason, source


class Reaction(Base):
    __tablename__ = "reactions"

    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True)
    listing_id: Mapped[int] = mapped_column(owned_by("listings.id"), primary_key=True, index=True)
    saved: Mapped[bool]  # or else not interested
    created_at: Mapped[datetime]


class StatedInterest(Base):
    __tablename__ = "stated_interests"

    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True)
    category: Mapped[str] = mapped_column(primary_key=True)


class Relation(StrEnum):
    NEXT = "next"
    PREREQUISITE = "prerequisite"


class CourseLink(Base):
    """What an instructor says of another course. It holds for all runs of that one."""

    __tablename__ = "course_links"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    listing_id: Mapped[int] = mapped_column(owned_by("listings.id"), primary_key=True, index=True)
    relation: Mapped[Relation]
