"""Leaving no message waiting for ever, and no text stored for longer than it is of use."""

from datetime import timedelta

from sqlalchemy import select, update

from courselight.services.jobs.queue import enqueue_each
from courselight.services.outbox.delivery import WORTH_SENDING_FOR
from courselight.services.site import Site
from courselight.store.tables.outbox import Delivery, OutgoingMessage

UNSENT_TEXT_KEPT_FOR = timedelta(days=7)  # so that its author can copy it


def tidy_outbox(site: Site) -> None:
    now = site.now()
    with site.database.write() as session:
        session.execute(
            update(OutgoingMessage)
            .filter_by(delivery=Delivery.WAITING)
            .where(OutgoingMessage.created_at <= now - WORTH_SENDING_FOR)
            .values(delivery=Delivery.NOT_SENT, error="It could not be sent within a day.")
        )
        session.execute(
            update(OutgoingMessage)
            .where(
                OutgoingMessage.delivery.in_([Delivery.NOT_SENT, Delivery.UNCERTAIN]),
                OutgoingMessage.sealed_text.is_not(None),
                OutgoingMessage.sender_id.is_(None)
                | (OutgoingMessage.created_at <= now - UNSENT_TEXT_KEPT_FOR),
            )
            .values(sealed_text=None)
        )
        unfinished = select(OutgoingMessage.course_id).where(
            OutgoingMessage.delivery.in_([Delivery.WAITING, Delivery.SENDING])
        )
        enqueue_each(site, session, "deliver_messages", session.scalars(unfinished.distinct()))
