"""A course refresh, as a worker runs it: the sync from a bundle, then the analysis."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import click
from sqlalchemy import func, select

from courselight.adapters.bundle.tables import read_table
from courselight.demo.simulation import write_simulated_bundle
from courselight.services.site import Site, open_site
from courselight.services.sources import connect_source
from courselight.settings import Settings
from courselight.store.tables.warnings import Prediction
from courselight.tasks.registry import kind_named, load_handlers
from tests.support.factories import make_course

CLASS_SIZES = (60, 600, 3000)
WEEKS_IN = 12
RUNS = 3
TODAY = datetime(2026, 12, 9, 22, tzinfo=UTC)  # a Wednesday, so yesterday is in the same week

Timing = tuple[str, int, float, float]  # occasion, events in the bundle, sync, analysis


def seconds(site: Site, job: str, course_id: int) -> float:
    began = perf_counter()
    kind_named(job).run(site, course_id=course_id)
    return perf_counter() - began


def refreshes(students: int, seed: int) -> Iterator[Timing]:
    """One course in a new installation on SQLite, refreshed three times."""
    with TemporaryDirectory() as folder:
        bundle = Path(folder, "bundle")
        site = open_site(Settings(data_dir=Path(folder), database_url=None))

        def export(now: datetime) -> Site:
            sizes = {"courses": 1, "students": students, "weeks_in": WEEKS_IN}
            write_simulated_bundle(bundle, now, seed=seed, **sizes)
            return replace(site, now=lambda: now)

        def refresh(occasion: str, site: Site) -> Timing:
            events = read_table(bundle, "events").height
            sync = seconds(site, "sync_course", course.id)
            return occasion, events, sync, seconds(site, "analyse_course", course.id)

        with closing(site.database):
            yesterday = export(TODAY - timedelta(days=1))
            about = read_table(bundle, "courses").row(0, named=True)
            course = make_course(
                yesterday,
                starts_at=about["start"],
                ends_at=about["end"],
                timezone=about["timezone"],
            )
            source = {"folder": str(bundle), "course": about["course"]}
            connect_source(yesterday, course.id, "bundle", source)
            yield refresh("first", yesterday)
            today = export(TODAY)
            yield refresh("a day later", today)
            yield refresh("unchanged", today)
            with site.database.read() as session:
                if session.scalar(select(func.count()).select_from(Prediction)) < students / 2:
                    raise click.ClickException("The analysis left most students out.")


def main() -> None:
    load_handlers()
    list(refreshes(CLASS_SIZES[0], seed=0))  # loads the libraries, as a running worker has
    click.echo(f"Simulated courses, {WEEKS_IN} weeks in. Seconds, median of {RUNS}.")
    click.echo(f"{'students':>8}{'events':>11}  {'refresh':<12}{'sync':>7}{'analysis':>10}")
    for students in CLASS_SIZES:
        runs = defaultdict(list)
        for seed in range(RUNS):
            for occasion, *figures in refreshes(students, seed):
                runs[occasion].append(figures)
        for occasion, figures in runs.items():
            events, sync, analysis = map(median, zip(*figures, strict=True))
            click.echo(f"{students:>8,}{events:>11,}  {occasion:<12}{sync:>7.2f}{analysis:>10.2f}")


if __name__ == "__main__":
    main()
