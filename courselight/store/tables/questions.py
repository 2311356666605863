"""A course's topics and questions."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Index, UniqueConstraint, and_
from sqlalchemy.orm import Mapped, mapped_column, relationship

from courselight.practice.questions.details import Focus
from courselight.store.tables.base import Base, owned_by


class Topic(Base):
    __tablename__ = "topics"
    __table_args__ = (UniqueConstraint("course_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    key: Mapped[str]  # random, and kept by a copy, so that a copied link finds the copied topic
    title: Mapped[str]
    released_at: Mapped[datetime | None]  # students get none of its questions before then


class Question(Base):
    __tablename__ = "questions"
    __table_args__ = (
        UniqueConstraint("course_id", "key"),
        Index(None, "course_id", "topic_id", "id"),  # the order in which new questions are asked
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    topic_id: Mapped[int] = mapped_column(owned_by("topics.id"), index=True)
    key: Mapped[str]  # kept by a copy or an import, so that doing it again doubles nothing
    version: Mapped[int] = mapped_column(default=1)  # the number of the one that is asked now
    removed_at: Mapped[datetime | None]  # the row stays, for the sake of students' answers

    # See `practice.questions.details`.
    name: Mapped[str] = mapped_column(default="")
    draft: Mapped[bool] = mapped_column(default=False)
    exam_only: Mapped[bool] = mapped_column(default=False)
    focus: Mapped[Focus | None]
    materials: Mapped[list[dict[str, Any]]] = mapped_column(JSON, default=list)

    # Derived, so that listing and searching read no content. SQLite folds only ASCII by itself.
    type: Mapped[str]
    excerpt: Mapped[str]  # the start of the prompt, as plain text
    folded_name: Mapped[str] = mapped_column(default="")
    words: Mapped[str]  # of the whole content, answers included, in folded case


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
