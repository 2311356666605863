"""What instructors and students choose about practice."""

from datetime import date, datetime

from sqlalchemy.orm import Mapped, mapped_column

from courselight.practice.strategies import Strategy
from courselight.store.tables.base import Base, owned_by


class PracticeOptions(Base):
    """A course without a row has the defaults of `services.practice.settings`."""

    __tablename__ = "practice_options"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    anonymous_since: Mapped[datetime | None]
    show_class_figures: Mapped[bool]
    competition: Mapped[bool]
    strategy: Mapped[Strategy]
    rest_minutes: Mapped[int]


class ExamDate(Base):
    __tablename__ = "exam_dates"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), index=True)
    title: Mapped[str]
    day: Mapped[date]  # in the course's zone
    topic_keys: Mapped[list[str] | None]  # null for all topics, those added later too


class DailyTime(Base):
    __tablename__ = "daily_times"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    minutes: Mapped[int]


class ImportanceRating(Base):
    __tablename__ = "importance_ratings"

    question_id: Mapped[int] = mapped_column(owned_by("questions.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    value: Mapped[int]  # from 1 to 5
