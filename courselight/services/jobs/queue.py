"""Asking for background work."""

import json
from collections.abc import Iterable
from functools import partial
from typing import Any

from sqlalchemy import ScalarSelect, select, update
from sqlalchemy.orm import Session

from courselight.errors import NotFoundError
from courselight.i18n import _
from courselight.services.jobs import pauses
from courselight.services.site import Site
from courselight.store.database import after_commit
from courselight.store.tables.courses import Course
from courselight.store.tables.jobs import Job, JobState
from courselight.store.tables.platforms import Deployment
from courselight.store.upsert import insert


def enqueue(
    site: Site, session: Session, kind: str, *, course_id: int | None = None, **arguments: Any
) -> None:
    """Queue a job within the caller's transaction, unless the same one is already waiting."""
    now = site.now()
    identity = json.dumps([kind, course_id, arguments], sort_keys=True)
    job_id = session.scalar(
        insert(session, Job)
        .values(
            kind=kind,
            course_id=course_id,
            platform_id=_platform(course_id, arguments.get("deployment_id")),
            arguments=arguments,
            waiting_key=identity,
            exclusion_key=identity if course_id is None else json.dumps([kind, course_id]),
            run_after=now,
            created_at=now,
        )
        .on_conflict_do_nothing()
        .returning(Job.id)
    )
    if job_id is not None:
        after_commit(session, partial(site.wake_worker, job_id))


def enqueue_each(site: Site, session: Session, kind: str, course_ids: Iterable[int]) -> None:
    """One job for each course."""
    for course_id in list(course_ids):  # a query's result is read before anything is written
        enqueue(site, session, kind, course_id=course_id)


def _platform(course_id: int | None, deployment_id: int | None) -> ScalarSelect[int]:
    platform = select(Deployment.platform_id)
    if course_id is None:
        return platform.where(Deployment.id == deployment_id).scalar_subquery()
    return platform.join(Course).where(Course.id == course_id).scalar_subquery()


def retry_now(site: Site, job_id: int) -> bool:
    """Give a job that failed, or is waiting after an error, all its attempts again.

    False if there is nothing to do, as after a second press of the button.
    """
    with site.database.write() as session:
        job = session.get(Job, job_id)
        if job is None:
            raise NotFoundError(_("This job is no longer in the list."))
        retried = session.scalar(
            update(Job)
            .where(Job.id == job_id, Job.can_be_retried)
            .values(state=JobState.WAITING, attempts=0, run_after=site.now(), finished_at=None)
            .returning(Job.id)
        )
        if retried:
            pauses.lift(session, job.platform_id, job.kind)
            after_commit(session, partial(site.wake_worker, job_id))
    return retried is not None
