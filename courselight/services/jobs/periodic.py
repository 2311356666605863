"""Jobs that come round by themselves."""

from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy import select

from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.store.tables.jobs import PeriodicJob
from courselight.store.upsert import insert


def queue_periodic(site: Site, periods: Mapping[str, timedelta]) -> None:
    """Queue each kind whose period has passed, once however many schedulers try."""
    now = site.now()
    with site.database.read() as session:
        last = {row.kind: row.queued_at for row in session.scalars(select(PeriodicJob))}
    for kind, period in periods.items():
        if kind in last and last[kind] > now - period:
            continue
        with site.database.write() as session:
            our_turn = session.scalar(
                insert(session, PeriodicJob)
                .values(kind=kind, queued_at=now)
                .on_conflict_do_update(
                    index_elements=[PeriodicJob.kind],
                    set_={"queued_at": now},
                    where=PeriodicJob.queued_at <= now - period,
                )
                .returning(PeriodicJob.kind)
            )
            if our_turn:
                enqueue(site, session, kind)
