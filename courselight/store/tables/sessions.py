"""Who is signed in: through a launch, or to the admin console."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from courselight.roles import Role
from courselight.store.tables.base import Base, owned_by


class LaunchSession(Base):
    __tablename__ = "launch_sessions"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    person_id: Mapped[int] = mapped_column(owned_by("people.id"), index=True)
    role: Mapped[Role]  # of this launch: a teacher who switched role is a student here
    language: Mapped[str]
    framed_by: Mapped[list[str]]
    expires_at: Mapped[datetime]


class Admin(Base):
    __tablename__ = "admins"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    username: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    created_at: Mapped[datetime]


class AdminSession(Base):
    __tablename__ = "admin_sessions"

    token_hash: Mapped[str] = mapped_column(primary_key=True)
    admin_id: Mapped[int] = mapped_column(owned_by("admins.id"))
    expires_at: Mapped[datetime]


class SignInAttempt(Base):
    """A recent attempt that has not been shown to be right."""

    __tablename__ = "sign_in_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    username_hash: Mapped[str] = mapped_column(index=True)  # people type passwords here too
    expires_at: Mapped[datetime]


class DisabledFeature(Base):
    """A feature that an admin switched off for the whole site."""

    __tablename__ = "disabled_features"

    feature: Mapped[str] = mapped_column(primary_key=True)
