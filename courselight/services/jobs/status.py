"""What pages show about jobs."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Row, exists, func, select

from courselight.services.jobs.leases import ready_jobs
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.jobs import Job, JobPause, JobState, PeriodicJob
from courselight.store.tables.platforms import Platform

PAGE_SIZE = 50
PATIENCE = timedelta(minutes=2)  # a worker that is free takes a due job within seconds
_PAUSE_AFTER_FAILURE = timedelta(hours=1)
# Periodic jobs end by the thousand each day, and would bury all others.
_WORTH_LISTING = (Job.state != JobState.DONE) | Job.kind.not_in(select(PeriodicJob.kind))


@dataclass(frozen=True)
class JobPage:
    rows: list[Row[Job, str]]  # each with its course's title, if it has a course
    older_than: int | None  # leads to the next page, if there is one


@dataclass(frozen=True)
class Backlog:
    jobs: int
    since: datetime
    workers_are_busy: bool


def latest_job(site: Site, kind: str, course_id: int | None) -> Job | None:
    """For a page that shows progress: the job that is running, or else the newest."""
    with site.database.read() as session:
        return session.scalar(
            select(Job)
            .filter_by(kind=kind, course_id=course_id)
            .order_by((Job.state == JobState.RUNNING).desc(), Job.id.desc())
            .limit(1)
        )


def is_in_hand(kind: str, now: datetime) -> ColumnElement[bool]:
    """A condition on `Course`: such a job is unfinished, or failed too lately to be tried anew."""
    failed_lately = (Job.state == JobState.FAILED) & (Job.finished_at > now - _PAUSE_AFTER_FAILURE)
    return exists().where(
        Job.kind == kind, Job.course_id == Course.id, Job.finished_at.is_(None) | failed_lately
    )


def count_jobs(site: Site) -> dict[JobState, int]:
    with site.database.read() as session:
        rows = session.execute(
            select(Job.state, func.count()).where(_WORTH_LISTING).group_by(Job.state)
        )
        return dict.fromkeys(JobState, 0) | dict(rows.all())


def list_jobs(site: Site, state: JobState | None = None, older_than: int | None = None) -> JobPage:
    """Newest first. Pages are cut by id, so that new jobs do not shift them."""
    query = (
        select(Job, Course.title).outerjoin(Course).where(_WORTH_LISTING).order_by(Job.id.desc())
    )
    if state:
        query = query.where(Job.state == state)
    if older_than:
        query = query.where(Job.id < older_than)
    with site.database.read() as session:
        rows = list(session.execute(query.limit(PAGE_SIZE + 1)))
    return JobPage(rows[:PAGE_SIZE], rows[PAGE_SIZE - 1].Job.id if rows[PAGE_SIZE:] else None)


def current_pauses(site: Site) -> list[Row[JobPause, str]]:
    """Each with its platform's name."""
    paused = select(JobPause, Platform.name).join(Platform).where(JobPause.until > site.now())
    with site.database.read() as session:
        return list(session.execute(paused.order_by(Platform.name, JobPause.kind)))


def backlog(site: Site) -> Backlog | None:
    """Jobs that should have been picked up a while ago, or taken back from a dead worker."""
    now = site.now()
    overdue = ready_jobs(now - PATIENCE).with_only_columns(Job.run_after).order_by(None)
    leases = select(Job.leased_until).filter_by(state=JobState.RUNNING)
    with site.database.read() as session:
        times = [*session.scalars(overdue)]
        lease_ends = [end for end in session.scalars(leases) if end]
    times += [end for end in lease_ends if end < now - PATIENCE]
    if not times:
        return None
    return Backlog(len(times), min(times), any(end >= now for end in lease_ends))
