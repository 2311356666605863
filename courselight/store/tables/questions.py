"""A course's topics and questions."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index, UniqueConstraint, and_
from sqlalchemy.orm import Mapped, mapped_column, relationship

from courselight.store.tables.base import Base, owned_by


class Topic(Base):
    __tablename__ = "topics"
    __table_args__ = (UniqueConstraint("course_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    key: Mapped[str]  # random, and kept by a copy, so that a copied link finds the copied topic
    title: Mapped[str]


class Question(Base):
    __tablename__ = "questions"
    __table_args__ = (
        UniqueConstraint("course_id", "key"),
        Index(None, "course_id", "topic_id", "id"),  # the order in which new questions are asked
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    topic_id: Mapped[int] = mapped_column(owned_by("topics.id"), index=True)
    key: Mapped[str]  # random, and kept by a copy, so that copying again doubles nothing
    version: Mapped[int] = mapped_column(default=1)  # the number of the one that is asked now


class QuestionVersion(Base):
    """Never changed, so that every answer keeps the wording it was given to."""

    __tablename__ = "question_versions"
    __table_args__ = (UniqueConstraint("question_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    question_id: Mapped[int] = mapped_column(owned_by("questions.id"))
    number: Mapped[int] = mapped_column(default=1)
    content: Mapped[dict[str, Any]]  # see `practice.questions.content`
    created_at: Mapped[datetime]

    question: Mapped[Question] = relationship()


IS_CURRENT_VERSION = and_(
    QuestionVersion.question_id == Question.id, QuestionVersion.number == Question.version
)
