"""Asking for background work."""

import json
from functools import partial
from typing import Any

from sqlalchemy.orm import Session

from courselight.services.site import Site
from courselight.store.database import after_commit
from courselight.store.tables.jobs import Job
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
