"""Reading a simulated Moodle Logs CSV and storing its clicks, each size in a process of its own."""

import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
import polars as pl

from benchmarks.store_events import TERM
from courselight.adapters.activity_files import ReadingOptions, read_activity_file
from courselight.records.members import Member
from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.courses.roster import apply_roster
from courselight.services.site import open_site
from courselight.services.sources import connect_source
from courselight.services.sync.pages import receive
from courselight.settings import Settings
from tests.support.factories import make_course

SIZES = ((106_000, 300), (1_060_000, 3000))
ZONE = "Europe/Madrid"
IN_MODULE = "with course module id '{item}'."
# Share of rows, component, event name, and the description after its subject.
EVENTS = (
    (0.25, "System", "Course viewed", "viewed the course with id '2'."),
    (0.35, "Page", "Course module viewed", f"viewed the 'page' activity {IN_MODULE}"),
    (0.15, "File", "Course module viewed", f"viewed the 'resource' activity {IN_MODULE}"),
    (
        0.15,
        "Forum",
        "Discussion viewed",
        f"has viewed the discussion with id '{{object}}' in the forum {IN_MODULE}",
    ),
    (
        0.10,
        "System",
        "Course activity completion updated",
        "updated the completion state for the course module with id '{item}' "
        "for the user with id '{user}'.",
    ),
)


def write_log(path, rows, students, term=TERM):
    random = np.random.default_rng(0)
    seconds = np.sort(random.integers(term.start.timestamp(), term.end.timestamp(), rows))[::-1]
    event = random.choice(len(EVENTS), rows, p=[share for share, *_ in EVENTS])
    log = pl.DataFrame(
        {
            "time": pl.Series(seconds * 1_000_000).cast(pl.Datetime("us", "UTC")),
            "user": random.integers(10, 10 + students, rows),
            "event": event,
            "item": event * 14 + random.integers(0, 14, rows),
            "object": random.integers(1, 500, rows),
        }
    )

    def by_event(place):
        return pl.coalesce(
            pl.when(event=number).then(pl.format(one[place])) for number, one in enumerate(EVENTS)
        )

    columns = {
        "Time": pl.col("time").dt.convert_time_zone(ZONE).dt.strftime("%-d/%m/%y, %T"),
        "User full name": pl.format("Student Number {user}"),
        "Affected user": pl.lit("-"),
        "Event context": pl.format("{}: Topic {item} of the course", by_event(1)),
        "Component": by_event(1),
        "Event name": by_event(2),
        "Description": pl.format("The user with id '{user}' {}", by_event(3)),
        "Origin": pl.lit("web"),
        "IP address": pl.format("192.0.2.{}", pl.col("user") % 250),
    }
    log.select(**columns).write_csv(path, include_bom=True)


def measure(path, students):
    site = open_site(Settings(data_dir=path.parent))
    course = make_course(site, starts_at=TERM.start, ends_at=TERM.end, timezone=ZONE)
    roster = {str(user): f"Student Number {user}" for user in range(10, 10 + students)}
    with site.database.write() as session:
        members = [Member(lms_id=user, role=Role.STUDENT) for user in roster]
        apply_roster(site, session, course, members, complete=True, now=TERM.end)
    source = connect_source(site, course.id, "bundle", {"folder": path.parent, "course": "unread"})
    options = ReadingOptions(starts_at=TERM.start, ends_at=TERM.end, timezone=ZONE, roster=roster)
    began, cpu = perf_counter(), process_time()
    file = read_activity_file(path, path.name, options)
    read = perf_counter() - began
    receive(site, source, Stream.EVENTS, [file.page])
    print(
        f"{file.rows:>9,} rows ({path.stat().st_size / 1e6:.0f} MB), {students} students: "
        f"read and stored in {perf_counter() - began:.2f} s (read in {read:.2f} s), "
        f"{process_time() - cpu:.2f} s of CPU, "
        f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MB"
    )


def main():
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        for rows, students in SIZES:
            with TemporaryDirectory() as folder:
                path = Path(folder) / "logs.csv"
                processes.submit(write_log, path, rows, students).result()
                processes.submit(measure, path, students).result()


if __name__ == "__main__":
    main()
