"""What the warning model said about each student, week by week."""

from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Index
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by_membership


class Band(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"
    UNKNOWN = "unknown"  # too little data


LISTED = (Band.HIGH, Band.MEDIUM)


class Prediction(Base):
    """The last word of one week: a later analysis in the same week replaces it."""

    __tablename__ = "predictions"
    __table_args__ = (
        owned_by_membership(),
        Index(None, "person_id", "course_id"),  # or deleting a member reads the whole class
    )

    course_id: Mapped[int] = mapped_column(primary_key=True)
    week: Mapped[date] = mapped_column(primary_key=True)  # its Monday, in the course's zone
    person_id: Mapped[int] = mapped_column(primary_key=True)
    as_of: Mapped[datetime]  # the data was complete up to here
    model: Mapped[str]
    risk: Mapped[float]
    band: Mapped[Band]
    reasons: Mapped[list[dict[str, Any]]] = mapped_column(JSON)  # weightiest first
