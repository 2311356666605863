"""Handing a course's waiting messages over, each at most once."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from sqlalchemy import select, update

from courselight.errors import LastingError, NotTakenError, PassingError
from courselight.services.jobs.queue import enqueue
from courselight.services.lms import LmsMessage, messenger
from courselight.services.outbox.letters import unsealed
from courselight.services.outbox.mail import send_mail
from courselight.services.outbox.posting import goes_by_mail
from courselight.services.site import Site
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.outbox import Delivery, OutgoingMessage

WORTH_SENDING_FOR = timedelta(days=1)
_BATCH = 20  # then other jobs get their turn


def deliver_messages(site: Site, course_id: int) -> None:
    """A refusal holds up no other message. An outage stops the batch, so it spoils only one."""
    with site.database.write() as session:
        # One course's deliveries never run together, so whoever was sending these has died.
        session.execute(
            update(OutgoingMessage)
            .filter_by(course_id=course_id, delivery=Delivery.SENDING)
            .values(delivery=Delivery.UNCERTAIN)
        )
        waiting = session.scalars(
            select(OutgoingMessage)
            .filter_by(course_id=course_id, delivery=Delivery.WAITING)
            .where(OutgoingMessage.created_at > site.now() - WORTH_SENDING_FOR)
            .order_by(
                OutgoingMessage.sender_id.is_(None),  # someone is watching for theirs to go
                OutgoingMessage.attempted_at.nulls_first(),
                OutgoingMessage.id,
            )
            .limit(_BATCH + 1)
        ).all()
    refusal = None
    for message in waiting[:_BATCH]:
        try:
            _deliver(site, message)
        except LastingError as error:
            refusal = error
    if len(waiting) > _BATCH:
        with site.database.write() as session:
            enqueue(site, session, "deliver_messages", course_id=course_id)
    if refusal:
        raise refusal  # for the admin's list of jobs


def _deliver(site: Site, message: OutgoingMessage) -> None:
    send = _route(site, message)  # first, so that a fault of our own leaves the message waiting
    if send is None:
        gone = {"error": "They have left the course.", "sealed_text": None}
        _record(site, message, Delivery.WAITING, Delivery.NOT_SENT, **gone)
        return
    if not _record(site, message, Delivery.WAITING, Delivery.SENDING, attempted_at=site.now()):
        return
    settle = partial(_record, site, message, Delivery.SENDING)
    try:
        send()
    except NotTakenError as error:
        settle(Delivery.WAITING, error=_storable(error))
        raise
    except LastingError as error:
        settle(Delivery.NOT_SENT, error=_storable(error))
        raise
    except PassingError as error:
        settle(Delivery.UNCERTAIN, error=_storable(error))
        raise
    settle(Delivery.SENT, error=None, sealed_text=None)


def _route(site: Site, message: OutgoingMessage) -> Callable[[], None] | None:
    """What sends the message, or None if its recipient has gone."""
    letter = unsealed(site, message.sealed_text or "")
    with site.database.read() as session:
        membership = session.get(Membership, (message.course_id, message.recipient_id))
        if membership is None or membership.left_at:
            return None
        course, recipient = session.get_one(Course, message.course_id), membership.person
        if goes_by_mail(site, recipient, message.sender_id):
            return partial(send_mail, site, recipient.email or "", letter)
        sender = session.get(Person, message.sender_id) if message.sender_id else None
        account = messenger(session, course, message.sender_id)
    if account is None:
        return _no_way
    parcel = LmsMessage(course, sender, recipient, letter.subject, letter.body)
    return partial(account.send, site, parcel)


def _no_way() -> None:
    raise LastingError("Courselight has no way to send messages in this course.")


def _record(
    site: Site, message: OutgoingMessage, before: Delivery, after: Delivery, **values: Any
) -> bool:
    with site.database.write() as session:
        change = update(OutgoingMessage).filter_by(id=message.id, delivery=before)
        changed = session.scalar(
            change.values(delivery=after, **values).returning(OutgoingMessage.id)
        )
    return changed is not None


def _storable(error: Exception) -> str:
    return str(error).replace("\0", "")[:500]
