"""Asking for a message to be sent."""

from sqlalchemy.orm import Session

from courselight.services.jobs.queue import enqueue
from courselight.services.lms import messenger
from courselight.services.outbox.letters import Letter, sealed
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.outbox import OutgoingMessage
from courselight.store.upsert import insert


def goes_by_mail(site: Site, recipient: Person, sender_id: int | None) -> bool:
    """A person's words always go through the LMS, where the reply finds them."""
    return sender_id is None and bool(site.settings.smtp_host and recipient.email)


def can_reach(
    site: Site, session: Session, course: Course, recipient: Person, sender_id: int | None = None
) -> bool:
    by_mail = goes_by_mail(site, recipient, sender_id)
    return by_mail or messenger(session, course, sender_id) is not None


def post(
    site: Site,
    session: Session,
    letter: Letter,
    *,
    course_id: int,
    recipient_id: int,
    key: str,
    sender_id: int | None = None,
) -> int | None:
    """Queue a message within the caller's transaction, and give its id.

    `key` names the occasion. If this recipient's message for it has been posted before in this
    course, whatever became of it, nothing happens and the result is None.
    """
    message_id: int | None = session.scalar(
        insert(session, OutgoingMessage)
        .values(
            course_id=course_id,
            recipient_id=recipient_id,
            sender_id=sender_id,
            key=key,
            sealed_text=sealed(site, letter),
            created_at=site.now(),
        )
        .on_conflict_do_nothing()
        .returning(OutgoingMessage.id)
    )
    if message_id is not None:
        enqueue(site, session, "deliver_messages", course_id=course_id)
    return message_id
