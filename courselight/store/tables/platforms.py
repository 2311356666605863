"""Registered LMSs, and the keys and tokens that we use with them."""

from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from courselight.store.tables.base import Base, owned_by


class Platform(Base):
    """One registration. Every other row belongs to exactly one, and models learn within it."""

    __tablename__ = "platforms"
    __table_args__ = (UniqueConstraint("issuer", "client_id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    auth_url: Mapped[str]
    token_url: Mapped[str]
    jwks_url: Mapped[str]
    token_audience: Mapped[str | None]  # sent exactly as written; the token URL when empty
    product: Mapped[str | None]  # `moodle`, `canvas`, or what another LMS calls itself
    sites: Mapped[list[str]] = mapped_column(default=list)  # more origins that may frame us
    enabled: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[datetime]

    deployments: Mapped[list["Deployment"]] = relationship(
        back_populates="platform", cascade="all, delete-orphan", passive_deletes=True
    )


class Deployment(Base):
    """One installation of a registration. Course and user ids mean something only within it."""

    __tablename__ = "deployments"
    __table_args__ = (UniqueConstraint("platform_id", "lti_id"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    platform_id: Mapped[int] = mapped_column(owned_by("platforms.id"))
    lti_id: Mapped[str]
    approved: Mapped[bool]
    seen_in: Mapped[str | None]  # the course of the refused launch, to help the admin decide
    created_at: Mapped[datetime]

    platform: Mapped[Platform] = relationship(back_populates="deployments")


class ToolKey(Base):
    __tablename__ = "tool_keys"

    kid: Mapped[str] = mapped_column(primary_key=True)
    sealed_pem: Mapped[str]
    signs_from: Mapped[datetime]  # published earlier, so that platforms' caches know it by then
    published_until: Mapped[datetime | None]


class ServiceToken(Base):
    """A platform's access token for LTI services, shared by all workers."""

    __tablename__ = "service_tokens"

    platform_id: Mapped[int] = mapped_column(owned_by("platforms.id"), primary_key=True)
    scopes: Mapped[str] = mapped_column(primary_key=True)
    sealed_token: Mapped[str]
    expires_at: Mapped[datetime]


class UsedNonce(Base):
    """Kept until the login that made it has expired anyway."""

    __tablename__ = "used_nonces"

    nonce: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]


class Invitation(Base):
    """Leave for one Dynamic Registration."""

    __tablename__ = "invitations"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]
