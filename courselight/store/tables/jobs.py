"""The record of background work. A broker message only wakes a worker."""

from datetime import datetime
from enum import StrEnum
from typing import Any
from uuid import uuid4

from sqlalchemy import Index
from sqlalchemy.ext.hybrid import hybrid_property
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


class Job(Base):
    __tablename__ = "jobs"
    __table_args__ = (Index(None, "state", "run_after"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    course_id: Mapped[int | None] = mapped_column(owned_by("courses.id"), index=True)
    # The LMS that it works for, as platforms take turns.
    platform_id: Mapped[int | None] = mapped_column(owned_by("platforms.id"), index=True)
    arguments: Mapped[dict[str, Any]]  # ids only
    # Held only until the job starts, so asking twice queues once and a later change is not missed.
    waiting_key: Mapped[str | None] = mapped_column(unique=True)
    # Jobs that share this never run together: it is copied to `running_key` while one of them runs.
    exclusion_key: Mapped[str] = mapped_column(default=lambda: uuid4().hex)
    running_key: Mapped[str | None] = mapped_column(unique=True)
    state: Mapped[JobState] = mapped_column(default=JobState.WAITING)
    attempts: Mapped[int] = mapped_column(default=0)
    run_after: Mapped[datetime]
    lease: Mapped[str | None]  # names the one attempt that may record anything
    leased_until: Mapped[datetime | None]
    progress: Mapped[float | None]  # from 0 to 1
    progress_text: Mapped[str | None]
    error: Mapped[str | None]  # of the latest attempt, fit to show to an admin
    created_at: Mapped[datetime]
    started_at: Mapped[datetime | None]
    finished_at: Mapped[datetime | None]

    @hybrid_property
    def can_be_retried(self) -> bool:
        waits_after_error = (self.state == JobState.WAITING) & (self.attempts > 0)
        return (self.state == JobState.FAILED) | waits_after_error


class JobPause(Base):
    """A kind of job that has been failing on one platform."""

    __tablename__ = "job_pauses"

    platform_id: Mapped[int] = mapped_column(owned_by("platforms.id"), primary_key=True)
    kind: Mapped[str] = mapped_column(primary_key=True)
    failures: Mapped[int] = mapped_column(default=0)  # since the last success
    last_failed: Mapped[str | None]  # an exclusion key, so that one course's retries count once
    until: Mapped[datetime]


class PeriodicJob(Base):
    """When a kind was last queued by a scheduler, so that several schedulers agree."""

    __tablename__ = "periodic_jobs"

    kind: Mapped[str] = mapped_column(primary_key=True)
    queued_at: Mapped[datetime]
