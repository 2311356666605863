"""Timing the way back from a fault. The drill itself mends nothing."""

import time
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from courselight.store.tables.jobs import Job, JobState
from drills.promises import unsettled
from drills.students import Class
from tests.support.jobs import queue_job

LIMIT_SECONDS = 90
LEASE_SECONDS = 10  # 60 by default, which would only make a drill longer
HEADINGS = ("Answers go in", "Cut-off work is done", "A new job is done")


def time_recovery(group: Class, since: float) -> list[float | None]:
    """Seconds until each of `HEADINGS` was so, or None if it never was."""
    site, new_job = group.campus.site, []

    def jobs(*conditions) -> list[int]:
        with site.database.read() as session:
            return session.scalars(select(Job.id).where(*conditions).order_by(Job.id)).all()

    def new_job_has_run() -> bool:
        if not new_job:
            queue_job(site, "refresh_rosters")  # no course has a roster, so it starts no other
            new_job.append(jobs(Job.kind == "refresh_rosters")[-1])
        return bool(jobs(Job.id == new_job[0], Job.state == JobState.DONE))

    def nothing_is_left() -> bool:
        delivery = Job.kind.in_(["grade_course", "deliver_messages"])
        return not jobs(delivery, Job.state != JobState.DONE) and not unsettled(group.campus)

    times: list[float | None] = [None] * len(HEADINGS)
    signs: list[Callable[[], bool]] = [
        lambda: group.answered_since(since),
        nothing_is_left,
        # Asked for only then, as a busy worker would find it without the broker.
        lambda: times[1] is not None and new_job_has_run(),
    ]
    while None in times and time.monotonic() - since < LIMIT_SECONDS:
        for place, sign in enumerate(signs):
            with suppress(OperationalError):
                if times[place] is None and sign():
                    times[place] = time.monotonic() - since
        time.sleep(0.1)
    return times
