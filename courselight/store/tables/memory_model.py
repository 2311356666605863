"""The memory model's state beyond single cards. All of it can be rebuilt from `answers`.

Columns are named and explained as in `analytics.memory.state`.
"""

from datetime import datetime
from typing import Any

from sqlalchemy import Double
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class QuestionTally(Base):
    """`Ease` and `Traits`."""

    __tablename__ = "question_tallies"

    question_id: Mapped[int] = mapped_column(owned_by("questions.id"), primary_key=True)
    firsts: Mapped[float] = mapped_column(Double)
    first_rights: Mapped[float] = mapped_column(Double)
    repeats: Mapped[float] = mapped_column(Double)
    repeat_rights: Mapped[float] = mapped_column(Double)
    repeat_days: Mapped[float] = mapped_column(Double)
    slope: Mapped[float] = mapped_column(Double)
    slope_information: Mapped[float] = mapped_column(Double)
    drift: Mapped[float] = mapped_column(Double)


class LearnerTally(Base):
    """`Ability`."""

    __tablename__ = "learner_tallies"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    surprise: Mapped[float] = mapped_column(Double)
    information: Mapped[float] = mapped_column(Double)
    form: Mapped[float] = mapped_column(Double)


class TopicTally(Base):
    """`Grasp`."""

    __tablename__ = "topic_tallies"

    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True)
    topic_id: Mapped[int] = mapped_column(owned_by("topics.id"), primary_key=True, index=True)
    lead: Mapped[float] = mapped_column(Double)
    practice: Mapped[float] = mapped_column(Double)
    day: Mapped[float] = mapped_column(Double)


class MemoryFit(Base):
    """The latest attempt to fit the model to a course."""

    __tablename__ = "memory_fits"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    weights: Mapped[dict[str, Any] | None]  # null where the defaults did as well
    answers: Mapped[int]  # the length of the log then
    loss: Mapped[float] = mapped_column(Double)
    default_loss: Mapped[float] = mapped_column(Double)
    fitted_at: Mapped[datetime]
