"""Practice sessions, the log of answers, and the memory state derived from it."""

from datetime import datetime
from typing import Any

from sqlalchemy import Double, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from courselight.practice.planning import Aim
from courselight.store.tables.base import Base, owned_by


class PracticeSession(Base):
    __tablename__ = "practice_sessions"
    __table_args__ = (Index(None, "person_id", "course_id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), index=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"))
    topic_key: Mapped[str | None]  # null for all topics
    aim: Mapped[Aim]
    newcomer: Mapped[bool] = mapped_column(default=False)  # among a student's first sessions
    length: Mapped[int]
    seed: Mapped[int]  # shuffles the options, and never leaves the server
    started_at: Mapped[datetime]


class PracticeStep(Base):
    """Planned when the session starts, so that answering never searches the bank."""

    __tablename__ = "practice_steps"

    session_id: Mapped[int] = mapped_column(owned_by("practice_sessions.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)  # from 1
    version_id: Mapped[int] = mapped_column(owned_by("question_versions.id"), index=True)


class Answer(Base):
    """Only ever appended. One student's answers were given in the order of their ids."""

    __tablename__ = "answers"
    __table_args__ = (UniqueConstraint("session_id", "position"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    session_id: Mapped[int] = mapped_column(owned_by("practice_sessions.id"))
    position: Mapped[int]
    version_id: Mapped[int] = mapped_column(owned_by("question_versions.id"), index=True)
    response: Mapped[dict[str, Any]]
    score: Mapped[float] = mapped_column(Double)  # from 0 to 1
    counts: Mapped[bool]  # false for staff and test users, who are out of every statistic
    answered_at: Mapped[datetime]


class Memory(Base):
    """An `analytics.memory.state.Card`, and when it is due. Can be rebuilt from `answers`."""

    __tablename__ = "memories"

    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True)
    question_id: Mapped[int] = mapped_column(owned_by("questions.id"), primary_key=True, index=True)
    stability: Mapped[float] = mapped_column(Double)
    difficulty: Mapped[float] = mapped_column(Double)
    rights: Mapped[int] = mapped_column(default=0)
    wrongs: Mapped[int] = mapped_column(default=0)
    missed: Mapped[bool]
    answered_at: Mapped[datetime]
    due_at: Mapped[datetime]
