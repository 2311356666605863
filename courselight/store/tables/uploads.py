"""Files on their way from a page to the job that reads them, or from a job to a page."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class UploadState(StrEnum):
    ARRIVING = "arriving"
    QUEUED = "queued"  # or being read
    ASKING = "asking"
    READY = "ready"  # made by a job, to be downloaded
    DONE = "done"
    FAILED = "failed"


class Upload(Base):
    """Outlives its bytes for a while, so that a page can say how it went."""

    __tablename__ = "uploads"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    # It belongs to one of these two.
    course_id: Mapped[int | None] = mapped_column(owned_by("courses.id"), index=True)
    platform_id: Mapped[int | None] = mapped_column(owned_by("platforms.id"), index=True)
    job_kind: Mapped[str]  # of the job that reads it
    name: Mapped[str]
    state: Mapped[UploadState] = mapped_column(default=UploadState.ARRIVING)
    options: Mapped[dict[str, Any]]  # for the reader, with the answers so far
    question: Mapped[dict[str, Any] | None]
    result: Mapped[dict[str, Any] | None]
    error: Mapped[str | None]
    created_at: Mapped[datetime]


class UploadChunk(Base):
    __tablename__ = "upload_chunks"

    upload_id: Mapped[int] = mapped_column(owned_by("uploads.id"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    sealed: Mapped[bytes]
