"""The attempt that this thread is running: its lease is kept, and its progress is published."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Thread
from time import monotonic

from sqlalchemy import event
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from courselight.services.jobs import leases
from courselight.services.site import Site
from courselight.store.tables.jobs import Job

log = logging.getLogger(__name__)

_PROGRESS_SECONDS = 0.5
_LONGEST_TEXT = 200
_NO_PROGRESS: tuple[float | None, str | None] = (None, None)


class LeaseLost(BaseException):
    """The job was given up for dead and may be running elsewhere. No handler should catch this."""


class _Heartbeat(Thread):
    def __init__(self, site: Site, attempt: Job) -> None:
        super().__init__(name=f"lease of job {attempt.id}", daemon=True)
        self.site, self.attempt = site, attempt
        self.progress = _NO_PROGRESS
        self.ended = Event()

    def run(self) -> None:
        period = self.site.settings.job_lease_seconds / 4
        published, renewed_at = _NO_PROGRESS, monotonic()
        while not self.ended.wait(min(period, _PROGRESS_SECONDS)):
            progress = self.progress
            if progress == published and monotonic() - renewed_at < period:
                continue
            try:
                if not leases.renew(self.site, self.attempt, *progress):
                    return
            except SQLAlchemyError as error:
                log.warning("Cannot renew the lease of job %d: %s", self.attempt.id, error)
            else:
                published, renewed_at = progress, monotonic()


_current: ContextVar[_Heartbeat | None] = ContextVar("attempt", default=None)


def report_progress(share: float, text: str | None = None) -> None:
    """Say how far the current job is, from 0 to 1. Outside a job this does nothing.

    It only leaves a note for another thread, so it is cheap, and safe inside a transaction.
    """
    if heartbeat := _current.get():
        heartbeat.progress = (min(1.0, max(0.0, share)), text and text[:_LONGEST_TEXT])


@contextmanager
def holding(site: Site, attempt: Job) -> Iterator[None]:
    """Renew the lease during the block. If it is lost all the same, no transaction commits."""
    heartbeat = _Heartbeat(site, attempt)
    heartbeat.start()
    token = _current.set(heartbeat)
    try:
        yield
    finally:
        _current.reset(token)
        heartbeat.ended.set()
        heartbeat.join()


@event.listens_for(Session, "before_commit")
def _refuse_superseded_attempt(session: Session) -> None:
    heartbeat = _current.get()
    if (
        heartbeat
        and session.bind is heartbeat.site.database.engine  # the SQL broker has sessions too
        and leases.is_superseded(session, heartbeat.attempt)
    ):
        raise LeaseLost
