"""From stored events to stored, explained warnings, as a warm worker runs it."""

from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import click
import numpy as np
import polars as pl
from sqlalchemy import select

from courselight.services.site import open_site
from courselight.services.sources import connect_source
from courselight.settings import Settings
from courselight.store.tables.warnings import Prediction
from courselight.tasks.registry import kind_named, load_handlers
from tests.support.factories import make_course

CASES = ((300, 66_000, 0.28), (2500, 1_000_000, 2.0))  # students, events, seconds allowed
RUNS = 7
WEEKS, ITEMS_A_WEEK = 12, 12
KINDS = np.array(["page", "resource", "forum", "quiz", "assign", "url"])
START = datetime(2026, 9, 7, tzinfo=UTC)
END, NOW = START + timedelta(weeks=14), START + timedelta(weeks=WEEKS)


def write_course(folder: Path, students: int, events: int) -> None:
    """Clicks are scattered one by one, so the daily roll-up saves less than on a real log."""
    random = np.random.default_rng(0)
    keenness = random.beta(2, 2, students)
    weeks = random.uniform(0, WEEKS, events)
    items = weeks.astype(int) * ITEMS_A_WEEK + random.integers(0, ITEMS_A_WEEK, events)
    due = [START + timedelta(weeks=week, hours=-1) for week in range(1, WEEKS + 1)]
    author, task = np.nonzero(random.random((students, WEEKS)) < keenness[:, None] + 0.4)
    tables = {
        "courses": {"start": [START], "end": [END]},
        "enrolments": {"learner": np.arange(students).astype(str)},
        "events": {
            "learner": random.choice(students, events, p=keenness / keenness.sum()).astype(str),
            "time": np.datetime64(START.date(), "us") + (weeks * 604_800).astype("m8[s]"),
            "item": items.astype(str),
            "kind": KINDS[items % len(KINDS)],
        },
        "assessments": {"assessment": np.arange(WEEKS).astype(str), "due_at": due},
        "submissions": {
            "assessment": task.astype(str),
            "learner": author.astype(str),
            "submitted_at": [due[n] - timedelta(days=random.uniform(-0.5, 3)) for n in task],
            "score": (30 + 50 * keenness[author] + random.uniform(0, 20, len(task))).round(),
        },
    }
    folder.mkdir()
    for name, columns in tables.items():
        rows = pl.DataFrame(columns).with_columns(course=pl.lit("C"))
        rows.write_parquet(folder / f"{name}.parquet")


def timings(students: int, events: int) -> list[tuple[float, float]]:
    """Seconds on the clock and of CPU for each run but the first, which loads the libraries."""
    with TemporaryDirectory() as folder:
        site = open_site(Settings(data_dir=Path(folder), database_url=None))
        site, bundle = replace(site, now=lambda: NOW), Path(folder, "bundle")
        with closing(site.database):
            write_course(bundle, students, events)
            course = make_course(site, starts_at=START, ends_at=END)
            connect_source(site, course.id, "bundle", {"folder": str(bundle), "course": "C"})
            kind_named("sync_course").run(site, course_id=course.id)
            runs = []
            for _ in range(RUNS + 1):
                clock, cpu = perf_counter(), process_time()
                kind_named("analyse_course").run(site, course_id=course.id)
                runs.append((perf_counter() - clock, process_time() - cpu))
            with site.database.read() as session:
                reasons = session.scalars(select(Prediction.reasons)).all()
    if len(reasons) != students or sum(map(bool, reasons)) < students / 5:
        raise click.ClickException("The analysis left students out or explained too few.")
    return runs[1:]


def main() -> None:
    load_handlers()
    click.echo(f"Simulated courses on SQLite, {WEEKS} weeks in. Seconds, median of {RUNS}.")
    click.echo(f"{'students':>8}{'events':>11}{'clock':>8}{'best':>8}{'CPU':>8}{'target':>8}")
    for students, events, target in CASES:
        clock, cpu = zip(*timings(students, events), strict=True)
        figures = (median(clock), min(clock), median(cpu), target)
        click.echo(f"{students:>8,}{events:>11,}" + "".join(f"{one:>8.2f}" for one in figures))


if __name__ == "__main__":
    main()
