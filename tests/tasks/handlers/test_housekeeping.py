from datetime import timedelta

from sqlalchemy import select

from courselight.services.jobs import leases
from courselight.store.tables.platforms import UsedNonce
from courselight.tasks.handlers.housekeeping import tidy_up
from tests.support.factories import stored
from tests.support.jobs import queue_job, stored_jobs, uses_sql_broker

pytestmark = uses_sql_broker


def test_failed_jobs_are_kept_longer_than_done_ones_and_waiting_ones_for_ever(site, clock):
    for kind in ("done", "failed", "waiting"):
        queue_job(site, kind)
    leases.finish(site, leases.claim_next(site))
    leases.fail(site, leases.claim_next(site), "No.")

    kept = []
    for days in (6, 2, 23):
        clock.advance(days=days)
        tidy_up(site)
        kept.append([job.kind for job in stored_jobs(site)])

    assert kept == [["done", "failed", "waiting"], ["failed", "waiting"], ["waiting"]]


def test_only_expired_rows_go(site, clock):
    stored(site, UsedNonce(nonce="old", expires_at=clock.now - timedelta(seconds=1)))
    stored(site, UsedNonce(nonce="live", expires_at=clock.now + timedelta(seconds=1)))

    tidy_up(site)

    with site.database.read() as session:
        assert session.scalars(select(UsedNonce.nonce)).all() == ["live"]
