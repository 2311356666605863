"""What is derived from a course's questions and answers, and what students say of questions."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Index
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class IndexedQuestion(Base):
    """The version whose features are stored. Whether it may be shown is never stored here."""

    __tablename__ = "indexed_questions"

    question_id: Mapped[int] = mapped_column(owned_by("questions.id"), primary_key=True)
    version: Mapped[int]
    size: Mapped[int]  # how many of its features are `asked`


class QuestionFeature(Base):
    __tablename__ = "question_features"
    __table_args__ = (
        Index("ix_question_features_search", "course_id", "feature", "question_id", "asked"),
        {"sqlite_with_rowid": False},
    )

    question_id: Mapped[int] = mapped_column(owned_by("questions.id"), primary_key=True)
    feature: Mapped[str] = mapped_column(primary_key=True)
    course_id: Mapped[int]  # the question's, so that a search reads only its own courses
    asked: Mapped[bool]  # in the prompt or the right answer, and not only in the explanation


class ClassReport(Base):
    """Sums over the students whom some of the staff may see. See `services.insights.reports`."""

    __tablename__ = "class_reports"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    audience: Mapped[str] = mapped_column(primary_key=True)
    person_ids: Mapped[list[int]] = mapped_column(JSON)  # whose answers it was made from
    figures: Mapped[dict[str, Any]]
    made_at: Mapped[datetime]


class KnowledgeHistory(Base):
    """One person's `services.insights.reports.History`."""

    __tablename__ = "knowledge_histories"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    history: Mapped[dict[str, Any]]


class FlagReason(StrEnum):
    WRONG_ANSWER = "wrong_answer"
    UNCLEAR = "unclear"
    BROKEN = "broken"
    OTHER = "other"


class QuestionFlag(Base):
    """One for each person and version, which flagging again replaces."""

    __tablename__ = "question_flags"

    version_id: Mapped[int] = mapped_column(owned_by("question_versions.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    reason: Mapped[FlagReason]
    note: Mapped[str]
    flagged_at: Mapped[datetime]
    resolved_at: Mapped[datetime | None]


class CheckedVersion(Base):
    """Staff have looked at a question that seemed faulty, and found it sound."""

    __tablename__ = "checked_versions"

    version_id: Mapped[int] = mapped_column(owned_by("question_versions.id"), primary_key=True)
    checked_at: Mapped[datetime]
