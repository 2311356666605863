"""Storing simulated logs with their roll-up, and reading that back, on both databases."""

import resource
from datetime import UTC, datetime, timedelta
from time import perf_counter

import numpy as np
import polars as pl

from benchmarks.databases import on_each_database
from courselight.adapters.interface import Page
from courselight.records.members import Member
from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.courses.roster import apply_roster
from courselight.services.sources import connect_source
from courselight.services.sync.pages import receive
from courselight.services.warnings.weekly_activity import weekly_activity
from courselight.store.records import load_records
from tests.support.factories import make_course

START = datetime(2026, 2, 2, tzinfo=UTC)
TERM = Period(START, START + timedelta(weeks=14))
SIZES = ((106_000, 300), (1_060_000, 300), (1_060_000, 3000))


def simulated_log(events, students):
    """Spread evenly, which fills every learner's every day and so is the hardest to pack."""
    random = np.random.default_rng(0)
    seconds = random.integers(TERM.start.timestamp(), TERM.end.timestamp(), events)
    return pl.DataFrame(
        {
            "learner": pl.Series(random.integers(0, students, events)).cast(pl.String),
            "time": pl.Series(seconds * 1_000_000).cast(pl.Datetime("us", "UTC")),
            "item": pl.Series(random.integers(0, 42, events)).cast(pl.String),
            "kind": "page",
        }
    )


def timed(action, *arguments):
    began = perf_counter()
    action(*arguments)
    return f"{perf_counter() - began:.2f} s"


def measure(site, events, students):
    course = make_course(site, starts_at=TERM.start, ends_at=TERM.end, timezone="Europe/Madrid")
    members = [Member(lms_id=str(number), role=Role.STUDENT) for number in range(students)]
    with site.database.write() as session:
        apply_roster(site, session, course, members, complete=True, now=TERM.end)
    settings = {"folder": site.settings.data_dir, "course": "unread"}
    source = connect_source(site, course.id, "bundle", settings)
    pages = [Page(simulated_log(events, students), covers=TERM)]
    first, again = (timed(receive, site, source, Stream.EVENTS, pages) for _ in range(2))
    with site.database.read() as session:
        load = timed(load_records, session, [course.id])
        chart = timed(weekly_activity, session, course, [])
    print(
        f"  {events:>9,} events, {students:>4} students: stored in {first}, again in {again}, "
        f"loaded in {load}, weekly medians in {chart}"
    )


def main():
    for name, site in on_each_database(durable=True):
        print(name)
        for events, students in SIZES:
            measure(site, events, students)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB")


if __name__ == "__main__":
    main()
