"""What each platform's finished courses made of the warning model, version by version."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class ModelKind(StrEnum):
    GENERAL = "general"  # the base model as it is
    ADAPTED = "adapted"  # corrected by the site's finished courses
    RULE = "rule"  # counting active days, where the learned model did worse


class ModelVersion(Base):
    __tablename__ = "warning_models"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(owned_by("platforms.id"), index=True)
    name: Mapped[str]  # as predictions name it
    kind: Mapped[ModelKind]
    base: Mapped[str]  # the name of the model that it started from
    learnt_from: Mapped[dict[str, Any]]  # each course's id, with a tally of its outcomes
    scorecard: Mapped[dict[str, Any]]
    calibrated: Mapped[bool]  # its risks matched the site's outcomes on courses left out
    created_at: Mapped[datetime]
    promoted_at: Mapped[datetime | None]  # null if it did not beat the model that was serving


class ModelFile(Base):
    """JSON, LightGBM's text or safetensors: nothing that runs when it is read."""

    __tablename__ = "warning_model_files"

    version_id: Mapped[int] = mapped_column(owned_by("warning_models.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class ModelChoice(Base):
    """One platform's state. Without a row, or a version, the base model serves."""

    __tablename__ = "warning_model_choices"

    platform_id: Mapped[int] = mapped_column(owned_by("platforms.id"), primary_key=True)
    version_id: Mapped[int | None] = mapped_column(
        ForeignKey("warning_models.id", ondelete="SET NULL")
    )
    rolled_back_at: Mapped[datetime | None]  # null unless an admin made the choice
    history_digest: Mapped[str | None]  # of what was last replayed, so that it is replayed once
    replayed_at: Mapped[datetime | None]
