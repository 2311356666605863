"""Exercises and exams, and the attempts at them, at self-tests and at competition rounds."""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, Double, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from courselight.practice.quizzes.drawing import Recipe
from courselight.practice.quizzes.modes import Mode
from courselight.practice.quizzes.terms import Release, Terms
from courselight.store.tables.base import Base, owned_by


class Quiz(Base):
    __tablename__ = "quizzes"
    __table_args__ = (UniqueConstraint("course_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    key: Mapped[str]  # random, and kept by a copy, so that a copied link finds the copied quiz
    mode: Mapped[Mode]  # exercise or exam

    # See `practice.quizzes.plan`.
    title: Mapped[str]
    instructions: Mapped[str]
    published: Mapped[bool]
    question_keys: Mapped[list[str]]
    shuffle: Mapped[bool]
    draws: Mapped[dict[str, Any]]
    draws_exam_only: Mapped[bool]
    opens_at: Mapped[datetime | None]
    closes_at: Mapped[datetime | None]
    minutes: Mapped[int | None]
    attempts: Mapped[int]
    score_release: Mapped[Release]
    answer_release: Mapped[Release]
    named: Mapped[bool]  # staff see names even in a course whose practice is anonymous

    released_by_hand: Mapped[bool] = mapped_column(default=False)
    last_close_at: Mapped[datetime | None]  # of anyone, extensions included
    grades_due_at: Mapped[datetime | None] = mapped_column(index=True)  # null once queued

    @property
    def is_exam(self) -> bool:
        return self.mode is Mode.EXAM

    @property
    def recipe(self) -> Recipe:
        return Recipe(self.question_keys, self.draws, self.draws_exam_only, self.shuffle)

    @property
    def terms(self) -> Terms:
        if not self.is_exam:
            return Terms()
        return Terms(self.opens_at, self.closes_at, self.minutes, self.attempts)


class Extension(Base):
    __tablename__ = "quiz_extensions"

    quiz_id: Mapped[int] = mapped_column(owned_by("quizzes.id"), primary_key=True)
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), primary_key=True, index=True)
    minutes: Mapped[int]
    attempts: Mapped[int]
    closes_at: Mapped[datetime | None]

    def applied_to(self, terms: Terms) -> Terms:
        return terms.extended(self.minutes, self.attempts, self.closes_at)


class Attempt(Base):
    __tablename__ = "quiz_attempts"
    __table_args__ = (
        Index(None, "person_id", "course_id"),
        Index(None, "course_id", "pauses_practice"),
        Index(None, "closed_at", "deadline"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    person_id: Mapped[int] = mapped_column(owned_by("people.id"))
    quiz_id: Mapped[int | None] = mapped_column(owned_by("quizzes.id"), index=True)
    mode: Mapped[Mode]
    length: Mapped[int]
    seed: Mapped[int]  # shuffles the options, and never leaves the server
    trial: Mapped[bool]  # by staff or a test user
    anonymous: Mapped[bool]  # begun under the promise that staff see no name, which always holds
    pauses_practice: Mapped[bool]  # a running exam with questions whose answers practice shows
    started_at: Mapped[datetime]
    deadline: Mapped[datetime | None]
    closed_at: Mapped[datetime | None]
    marks: Mapped[float | None] = mapped_column(Double)  # out of `length`, once closed

    @property
    def share(self) -> float:
        return (self.marks or 0) / self.length

    @property
    def ran_out(self) -> bool:
        return self.closed_at is not None and self.closed_at == self.deadline


class AttemptQuestion(Base):
    __tablename__ = "quiz_attempt_questions"

    attempt_id: Mapped[int] = mapped_column(owned_by("quiz_attempts.id"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)  # from 1
    version_id: Mapped[int] = mapped_column(owned_by("question_versions.id"), index=True)
    fields: Mapped[dict[str, Any]] = mapped_column(default=dict)  # the form, to show it again
    # When `fields` were last changed, in milliseconds. An older change that comes late is ignored.
    stamp: Mapped[int] = mapped_column(BigInteger, default=0)
    response: Mapped[dict[str, Any]] = mapped_column(default=dict)
    score: Mapped[float | None] = mapped_column(Double)  # from 0 to 1, once the answer is final
