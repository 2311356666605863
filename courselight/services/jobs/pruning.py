"""Removing rows that have served their purpose."""

from datetime import timedelta

from sqlalchemy import delete

from courselight.services.site import Site
from courselight.store.tables.jobs import Job, JobState
from courselight.store.tables.platforms import Invitation, ServiceToken, UsedNonce
from courselight.store.tables.sessions import AdminSession, LaunchSession, SignInAttempt

KEPT_FOR = {JobState.DONE: timedelta(days=7), JobState.FAILED: timedelta(days=30)}

_EXPIRING = (LaunchSession, AdminSession, SignInAttempt, UsedNonce, Invitation, ServiceToken)


def prune_finished_jobs(site: Site) -> None:
    for state, period in KEPT_FOR.items():
        with site.database.write() as session:
            session.execute(
                delete(Job).where(Job.state == state, Job.finished_at < site.now() - period)
            )


def prune_expired_rows(site: Site) -> None:
    for table in _EXPIRING:
        with site.database.write() as session:
            session.execute(delete(table).where(table.expires_at < site.now()))
