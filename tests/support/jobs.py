"""Background jobs without a worker process."""

import pytest
from sqlalchemy import select

from courselight.services.jobs import leases
from courselight.services.jobs.queue import enqueue
from courselight.store.tables.jobs import Job
from courselight.tasks.registry import load_handlers
from courselight.tasks.runner import run_attempt

# kombu's SQL transport uses an option that SQLAlchemy 2.1 deprecates.
uses_sql_broker = pytest.mark.filterwarnings("ignore:The ``noload`` loader strategy")


def run_due_jobs(site, *, tolerate_failures=False, only=None):
    """Runs jobs through the real runner until none is due, and gives their kinds in order.

    What a handler raises is recorded as a worker would, then raised here unless tolerated.
    `only` names the kinds to run.
    """
    load_handlers()
    kinds = leases.EVERY_KIND if only is None else leases.Kinds(only)
    ran = []
    while attempt := leases.claim_next(site, kinds):
        ran.append(attempt.kind)
        error = run_attempt(site, attempt)
        if error and not tolerate_failures:
            raise error
    return ran


def queue_job(site, kind, **arguments):
    with site.database.write() as session:
        enqueue(site, session, kind, **arguments)


def run_periodic_analyses(site):
    """What the schedule would work out in time, for a site that has just been filled."""
    for kind in ("refresh_maps", "refresh_styles", "queue_indexing", "queue_knowledge_reports"):
        queue_job(site, kind)
    run_due_jobs(site)


def stored_jobs(site, **columns):
    with site.database.read() as session:
        return list(session.scalars(select(Job).filter_by(**columns).order_by(Job.id)))
