"""What people did about warnings, and how each member of staff wants their list."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by_membership


class Action(StrEnum):
    MESSAGE = "message"
    CONTACT = "contact"  # made outside Courselight
    NOTE = "note"
    SNOOZE = "snooze"
    DISMISS = "dismiss"
    RESTORE = "restore"
    CORRECTION = "correction"  # the student's own "this is wrong"


class Dismissal(StrEnum):
    SUPPORTED = "supported"
    AGREED = "agreed"
    WRONG_DATA = "wrong_data"
    LEAVING = "leaving"
    OTHER = "other"


class FollowUp(Base):
    """One entry in a student's history. They were made in the order of their ids."""

    __tablename__ = "follow_ups"
    __table_args__ = (
        owned_by_membership(),
        UniqueConstraint("course_id", "person_id", "fingerprint"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int]
    person_id: Mapped[int] = mapped_column(index=True)  # the student
    author_id: Mapped[int | None] = mapped_column(
        ForeignKey("people.id", ondelete="SET NULL"), index=True
    )
    action: Mapped[Action]
    fingerprint: Mapped[str]  # the same for a form that is submitted twice
    made_at: Mapped[datetime]  # by the course's clock, which stands still in a replayed term
    text: Mapped[str | None]  # never a message's: the LMS keeps that
    message_id: Mapped[int | None] = mapped_column(
        ForeignKey("outgoing_messages.id", ondelete="SET NULL"), index=True
    )
    snoozed_until: Mapped[datetime | None]
    dismissal: Mapped[Dismissal | None]
    settled_at: Mapped[datetime | None]  # when staff dealt with a correction


class ListPreference(Base):
    __tablename__ = "list_preferences"
    __table_args__ = (owned_by_membership(),)

    course_id: Mapped[int] = mapped_column(primary_key=True)
    person_id: Mapped[int] = mapped_column(primary_key=True, index=True)
    size: Mapped[int]
    digest: Mapped[bool]
    language: Mapped[str]  # of the digest
