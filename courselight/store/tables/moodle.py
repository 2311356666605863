"""The access that an admin has given to a whole Moodle site."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class MoodleToken(Base):
    __tablename__ = "moodle_tokens"

    deployment_id: Mapped[int] = mapped_column(owned_by("deployments.id"), primary_key=True)
    sealed_token: Mapped[str]
    username: Mapped[str]  # of the Moodle account that it belongs to
    functions: Mapped[list[str]]  # those of ours that its service had at the last check


class MoodleDatabase(Base):
    __tablename__ = "moodle_databases"

    deployment_id: Mapped[int] = mapped_column(owned_by("deployments.id"), primary_key=True)
    account: Mapped[dict[str, Any]]  # all but the password
    sealed_password: Mapped[str]
