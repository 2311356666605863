"""Which parts of the service are alive, on whatever machine."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from threading import Thread
from time import sleep

from sqlalchemy import select
from sqlalchemy.exc import DatabaseError, SQLAlchemyError

from courselight.services.monitoring.parts import PARTS
from courselight.services.site import Site
from courselight.store.database import Database
from courselight.store.tables.monitoring import Pulse
from courselight.store.upsert import put

log = logging.getLogger(__name__)

BEAT_SECONDS = 15
SILENT_AFTER = timedelta(minutes=1)


def beat(site: Site, part: str) -> None:
    with site.database.write() as session:
        put(session, Pulse, {"part": part}, {"seen_at": site.now()})


def on_every_beat(write: Callable[[], None]) -> None:
    """Call it now and for as long as the process lives, from a thread."""

    def repeat() -> None:
        while True:
            try:
                write()
            except SQLAlchemyError as error:
                log.warning("Cannot report to the database: %s", error)
            sleep(BEAT_SECONDS)

    Thread(target=repeat, name="pulse", daemon=True).start()


def readiness(database: Database, now: datetime) -> dict[str, bool]:
    """For the database and each of `PARTS`, whether it is up."""
    try:
        with database.read() as session:
            up = set(session.scalars(select(Pulse.part).where(Pulse.seen_at > now - SILENT_AFTER)))
    except DatabaseError:
        return dict.fromkeys(("database", *PARTS), False)
    return {"database": True} | {part: part in up for part in PARTS}
