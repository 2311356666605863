"""What students say of their learning style, and what the analysis makes of their activity."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Double
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by, owned_by_membership


class Origin(StrEnum):
    """In the order in which a classifier prefers them."""

    INDEX = "index"  # of Learning Styles, entered by the student
    UPLOAD = "upload"  # the same, from an instructor's file
    QUESTIONS = "questions"
    CORRECTION = "correction"  # made while looking at the estimate, so never learned from


class _OfMember:
    course_id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    person_id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)


class StyleScore(_OfMember, Base):
    __tablename__ = "style_scores"
    __table_args__ = (owned_by_membership(),)

    dimension: Mapped[str] = mapped_column(primary_key=True)
    origin: Mapped[Origin] = mapped_column(primary_key=True)
    score: Mapped[float] = mapped_column(Double)  # from -11 to 11
    given_at: Mapped[datetime]


class StyleProfile(_OfMember, Base):
    """The lists hold the tuples of `analytics.styles.results`."""

    __tablename__ = "style_profiles"
    __table_args__ = (owned_by_membership(),)

    features: Mapped[list[float | None]] = mapped_column(JSON)  # empty with too little activity
    readings: Mapped[list[Any]] = mapped_column(JSON)
    suggestions: Mapped[list[Any]] = mapped_column(JSON)
    group_number: Mapped[int | None]


class StyleRun(Base):
    """The latest analysis of a course."""

    __tablename__ = "style_runs"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    made_at: Mapped[datetime]
    measured: Mapped[list[str]]  # the features that the course gives
    material: Mapped[dict[str, Any]]  # by dimension, a count for each pole
    verdicts: Mapped[dict[str, Any]]  # by dimension


class StyleSelection(Base):
    """The choice of methods, which a platform's courses share while its labels stay the same."""

    __tablename__ = "style_selections"

    platform_id: Mapped[int] = mapped_column(owned_by("platforms.id"), primary_key=True)
    labels_digest: Mapped[str]
    made_at: Mapped[datetime]
    verdicts: Mapped[dict[str, Any]]
