"""What charts compare a student's clicks with."""

from datetime import date

from sqlalchemy import Double
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class ClassWeek(Base):
    __tablename__ = "class_weeks"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    first_day: Mapped[date] = mapped_column(primary_key=True)
    median_clicks: Mapped[float] = mapped_column(Double)
