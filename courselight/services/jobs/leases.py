"""Taking a job, holding it and giving it back. Every step is one conditional UPDATE."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple, Self
from uuid import uuid4

from sqlalchemy import ColumnElement, Select, exists, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, aliased

from courselight.services.jobs import pauses
from courselight.services.site import Site
from courselight.store.tables.jobs import Job, JobState


@dataclass(frozen=True)
class Kinds:
    """The kinds that are named, or all the others."""

    names: Collection[str]
    all_but: bool = False

    @property
    def condition(self) -> ColumnElement[bool]:
        return Job.kind.not_in(self.names) if self.all_but else Job.kind.in_(self.names)


EVERY_KIND = Kinds((), all_but=True)


class Lane(NamedTuple):
    """One platform's jobs of one kind. Within a lane they start in the order they fell due."""

    platform_id: int | None
    kind: str

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(job.platform_id, job.kind)


def ready_jobs(now: datetime, kinds: Kinds = EVERY_KIND) -> Select[Job]:
    """Jobs that are due and not held back by a running one or a pause, the longest due first."""
    rival = aliased(Job)
    held_back = exists().where(rival.running_key == Job.exclusion_key)
    return (
        select(Job)
        .where(Job.state == JobState.WAITING, Job.run_after <= now, kinds.condition, ~held_back)
        .where(~pauses.is_paused(now))
        .order_by(Job.run_after, Job.id)
    )


def next_ready(site: Site, kinds: Kinds = EVERY_KIND) -> Job | None:
    with site.database.read() as session:
        return session.scalar(ready_jobs(site.now(), kinds).limit(1))


def claim_next(site: Site, kinds: Kinds = EVERY_KIND) -> Job | None:
    """Start an attempt at the job that has been due longest, if there is one."""
    while candidate := next_ready(site, kinds):
        if claimed := claim(site, candidate.id):
            return claimed
    return None


def ready_lanes(site: Site, kinds: Kinds) -> list[Lane]:
    """The one with the job that has been due longest comes first."""
    lanes = (
        ready_jobs(site.now(), kinds)
        .with_only_columns(Job.platform_id, Job.kind)
        .group_by(Job.platform_id, Job.kind)
        .order_by(None)
        .order_by(func.min(Job.run_after))
    )
    with site.database.read() as session:
        return [Lane(*row) for row in session.execute(lanes)]


def claim_in(site: Site, lane: Lane) -> Job | None:
    """None if another worker was quicker."""
    ready = ready_jobs(site.now()).filter_by(platform_id=lane.platform_id, kind=lane.kind)
    with site.database.read() as session:
        first = session.scalar(ready.limit(1))
    return first and claim(site, first.id)


def claim(site: Site, job_id: int) -> Job | None:
    """Of several workers that try this together, one gets the job."""
    now = site.now()
    try:
        with site.database.write() as session:
            job = session.get(Job, job_id)
            if job is None or not pauses.admit(session, job, now):
                return None
            return session.scalar(
                update(Job)
                .where(Job.id == job_id, Job.state == JobState.WAITING, Job.run_after <= now)
                .values(
                    state=JobState.RUNNING,
                    attempts=Job.attempts + 1,
                    waiting_key=None,
                    running_key=Job.exclusion_key,
                    lease=uuid4().hex,
                    leased_until=_lease_end(site),
                    started_at=now,
                    progress=None,
                    progress_text=None,
                )
                .returning(Job)
            )
    except IntegrityError:  # its rival started first
        return None


def renew(site: Site, attempt: Job, progress: float | None, progress_text: str | None) -> bool:
    """False once the lease is lost."""
    return _record(
        site, attempt, leased_until=_lease_end(site), progress=progress, progress_text=progress_text
    )


def finish(site: Site, attempt: Job) -> None:
    if attempt.platform_id:
        with site.database.write() as session:
            pauses.lift(session, *Lane.of(attempt))
    _release(site, attempt, state=JobState.DONE, error=None, finished_at=site.now())


def fail(site: Site, attempt: Job, error: str) -> None:
    _release(site, attempt, state=JobState.FAILED, error=error, finished_at=site.now())


def postpone(site: Site, attempt: Job, error: str, delay: timedelta) -> None:
    _release(site, attempt, state=JobState.WAITING, error=error, run_after=site.now() + delay)


def hand_back(site: Site, attempt: Job) -> None:
    """For a worker that is told to stop. The attempt is not held against the job."""
    _release(site, attempt, state=JobState.WAITING, attempts=Job.attempts - 1)


def abandoned_attempts(site: Site) -> list[Job]:
    with site.database.read() as session:
        return list(
            session.scalars(
                select(Job).where(Job.state == JobState.RUNNING, Job.leased_until < site.now())
            )
        )


def is_superseded(session: Session, attempt: Job) -> bool:
    """If it is not, that stays so until this transaction ends."""
    row = session.execute(
        select(Job.lease).filter_by(id=attempt.id).with_for_update(read=True)
    ).first()
    return row is not None and row.lease != attempt.lease  # a job may erase its own course


def _release(site: Site, attempt: Job, **values: Any) -> None:
    _record(site, attempt, running_key=None, lease=None, leased_until=None, **values)


def _record(site: Site, attempt: Job, **values: Any) -> bool:
    with site.database.write() as session:
        change = update(Job).filter_by(id=attempt.id, lease=attempt.lease).values(**values)
        return session.scalar(change.returning(Job.id)) is not None


def _lease_end(site: Site) -> datetime:
    return site.now() + timedelta(seconds=site.settings.job_lease_seconds)
