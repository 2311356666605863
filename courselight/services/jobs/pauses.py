"""Leaving an LMS alone while it fails, so that its courses do not each wait out a time-out.

A pause holds one kind of job on one platform: a mail server that is down holds back no grade.
"""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, and_, delete, exists, select
from sqlalchemy.orm import Session

from courselight.services.site import Site
from courselight.store.tables.jobs import Job, JobPause
from courselight.store.upsert import insert

FAILURES_BEFORE_PAUSE = 3  # one or two broken courses say nothing about the others
FIRST_PAUSE = timedelta(seconds=30)
LONGEST_PAUSE = timedelta(minutes=4)
LONGEST_ASKED_PAUSE = timedelta(hours=1)


def is_paused(now: datetime) -> ColumnElement[bool]:
    """A condition on `Job`."""
    return exists().where(_holds(Job), JobPause.until > now)


def note_failure(site: Site, attempt: Job, asked: timedelta = timedelta(0)) -> None:
    """`asked` is how long the LMS itself wants to be left alone."""
    if attempt.platform_id is None:
        return
    now = site.now()
    with site.database.write() as session:
        session.execute(
            insert(session, JobPause)
            .values(platform_id=attempt.platform_id, kind=attempt.kind, until=now)
            .on_conflict_do_nothing()
        )
        if pause := _locked(session, attempt):
            if pause.last_failed != attempt.exclusion_key:
                pause.failures, pause.last_failed = pause.failures + 1, attempt.exclusion_key
            length = max(_length(pause), min(asked, LONGEST_ASKED_PAUSE))
            pause.until = max(pause.until, now + length)


def admit(session: Session, job: Job, now: datetime) -> bool:
    """Whether the job may start. After a pause one goes ahead, and the rest wait for its news."""
    pause = _locked(session, job)
    if pause is None:
        return True
    if pause.until > now:
        return False
    pause.until = now + _length(pause)
    return True


def lift(session: Session, platform_id: int | None, kind: str) -> None:
    session.execute(delete(JobPause).filter_by(platform_id=platform_id, kind=kind))


def _locked(session: Session, job: Job) -> JobPause | None:
    return session.scalar(select(JobPause).where(_holds(job)).with_for_update())


def _holds(job: Job | type[Job]) -> ColumnElement[bool]:
    return and_(JobPause.platform_id == job.platform_id, JobPause.kind == job.kind)


def _length(pause: JobPause) -> timedelta:
    if pause.failures < FAILURES_BEFORE_PAUSE:
        return timedelta(0)
    growth: int = 2 ** min(pause.failures - FAILURES_BEFORE_PAUSE, 10)
    return min(FIRST_PAUSE * growth, LONGEST_PAUSE)
