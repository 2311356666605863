"""Who wants to be reminded to practise, and which questions they have been told of."""

from datetime import date, datetime

from sqlalchemy.orm import Mapped, mapped_column

from courselight.practice.reminding import Wording
from courselight.store.tables.base import Base, owned_by


class Subscription(Base):
    """Stays when both kinds of message are stopped, with the choices and the last day."""

    __tablename__ = "reminder_subscriptions"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    reminders: Mapped[bool]
    news: Mapped[bool]
    every_days: Mapped[int]
    hour: Mapped[int]  # in the course's zone
    wording: Mapped[Wording]
    language: Mapped[str]
    chosen_at: Mapped[datetime]
    written_on: Mapped[date | None]  # the day of the last message
    known_arrival: Mapped[int]  # questions with a later `Arrival.id` are news


class Arrival(Base):
    """Questions in the order in which they were first found open to students."""

    __tablename__ = "question_arrivals"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[int] = mapped_column(owned_by("questions.id"), unique=True)
