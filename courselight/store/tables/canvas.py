"""Access to Canvas's REST API, and the Live Events that wait for a sync."""

from datetime import datetime

from sqlalchemy import BigInteger, Integer, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by, owned_by_membership


class CanvasSite(Base):
    """What an admin has set for one platform. No token is sent anywhere but to `origin`."""

    __tablename__ = "canvas_sites"

    platform_id: Mapped[int] = mapped_column(owned_by("platforms.id"), primary_key=True)
    origin: Mapped[str]
    client_id: Mapped[str | None]  # of the API developer key
    sealed_client_secret: Mapped[str | None]
    page_views: Mapped[bool] = mapped_column(default=False)
    account_uuid: Mapped[str | None]  # of the root account; Live Events are off without it
    event_keys_url: Mapped[str | None]
    heard_since: Mapped[datetime | None]  # Live Events have come without a break from then
    heard_at: Mapped[datetime | None]  # until then, to the minute


class CanvasToken(Base):
    """A teacher's consent for one course or, without either, the admin's token."""

    __tablename__ = "canvas_tokens"
    __table_args__ = (
        UniqueConstraint("course_id", "person_id"),
        owned_by_membership(),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(owned_by("canvas_sites.platform_id"), index=True)
    course_id: Mapped[int | None]
    person_id: Mapped[int | None]
    user_id: Mapped[str]  # as Canvas numbers its owner
    sealed_access: Mapped[str | None]  # null once dead; the row stays so that pages can say so
    sealed_refresh: Mapped[str | None]
    expires_at: Mapped[datetime | None]

    @property
    def alive(self) -> bool:
        return self.sealed_access is not None


class CanvasTurn(Base):
    """A place in the queue for a token. The lowest id that has not expired may use it."""

    __tablename__ = "canvas_turns"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
    token_id: Mapped[int] = mapped_column(owned_by("canvas_tokens.id"), index=True)
    expires_at: Mapped[datetime]


class CanvasEvent(Base):
    __tablename__ = "canvas_events"

    course_id: Mapped[int] = mapped_column(owned_by("courses.id"), primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[str]
    time: Mapped[datetime]
    item: Mapped[str | None]
    kind: Mapped[str | None]
