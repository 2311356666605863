"""Our columns in the LMS's gradebook, and the scores that belong in them."""

from datetime import datetime

from sqlalchemy import Double, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class GradeColumn(Base):
    __tablename__ = "grade_columns"
    __table_args__ = (UniqueConstraint("course_id", "target"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    target: Mapped[str]  # what is graded, as `services.courses.link_targets` names it
    label: Mapped[str]
    url: Mapped[str | None]  # null until the LMS has made the column
    error: Mapped[str | None]  # a lasting refusal, which holds back all its scores


class Score(Base):
    """Waits to be sent while `value` differs from `sent_value` and there is no `error`."""

    __tablename__ = "scores"

    column_id: Mapped[int] = mapped_column(owned_by("grade_columns.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    value: Mapped[float] = mapped_column(Double)  # from 0 to 100
    sent_value: Mapped[float | None] = mapped_column(Double)
    sent_at: Mapped[datetime | None]
    error: Mapped[str | None]
