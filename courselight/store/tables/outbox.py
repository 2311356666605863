"""Messages to people, each of which is handed over at most once."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from courselight.store.tables.base import Base, owned_by


class Delivery(StrEnum):
    WAITING = "waiting"
    SENDING = "sending"  # stored before the attempt, so that no crash can cause a second one
    SENT = "sent"
    NOT_SENT = "not_sent"
    UNCERTAIN = "uncertain"  # it may have gone, so only a person may write again


class OutgoingMessage(Base):
    __tablename__ = "outgoing_messages"
    __table_args__ = (
        UniqueConstraint("course_id", "recipient_id", "key"),
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    course_id: Mapped[int] = mapped_column(owned_by("courses.id"))
    recipient_id: Mapped[int] = mapped_column(owned_by("people.id"), index=True)
    # Null where Courselight writes in its own name.
    sender_id: Mapped[int | None] = mapped_column(owned_by("people.id"), index=True)
    key: Mapped[str]  # names the occasion, such as one week's digest
    sealed_text: Mapped[str | None]  # subject and body, until they are no longer needed
    delivery: Mapped[Delivery] = mapped_column(default=Delivery.WAITING, index=True)
    error: Mapped[str | None]
    created_at: Mapped[datetime]
    attempted_at: Mapped[datetime | None]
