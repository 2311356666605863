"""A new day for every course of a simulated site, through the scheduler, Redis and workers.

Clicks come from Moodle's log table, and rosters, contents and marks from a bundle that is read
whole. The LMS's database runs on the same machine, and its time counts.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from time import monotonic, sleep

import click
import psutil
from sqlalchemy import func, select

from benchmarks.sites import DAY, Copy, opened
from benchmarks.sites.costs import cpu_with_children, database_cpu, peak_megabytes
from benchmarks.sites.shapes import NAMES
from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.jobs import Job, JobState, PeriodicJob
from courselight.store.tables.knowledge import CourseMap
from courselight.store.tables.styles import StyleRun
from courselight.store.tables.warnings import Prediction
from tests.support.servers import running


@contextmanager
def started(site: Site, *arguments: str) -> Iterator[psutil.Process]:
    environment = os.environ | site.settings.as_environment()
    quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = [sys.executable, "-m", "courselight", *arguments]
    with running(command, env=environment, **quietly) as process:
        yield psutil.Process(process.pid)


def unfinished_jobs(site: Site, *which: object) -> int:
    with site.database.read() as session:
        if troubled := session.scalar(select(Job).where(Job.error.is_not(None)).limit(1)):
            raise click.ClickException(f"{troubled.kind} failed: {troubled.error}")
        return session.scalar(select(func.count()).where(Job.state != JobState.DONE, *which))


def courses_behind(copy: Copy, began: datetime) -> int:
    """Those whose warnings, map or study habits do not yet know of the new day."""
    warned = select(Prediction).where(
        Prediction.course_id == Course.id, Prediction.as_of > copy.built_at - DAY / 2
    )
    mapped = select(CourseMap).where(CourseMap.course_id == Course.id, CourseMap.checked_at > began)
    styled = select(StyleRun).where(StyleRun.course_id == Course.id, StyleRun.made_at > began)
    fresh = warned.exists() & mapped.exists() & styled.exists()
    with copy.site.database.read() as session:
        return session.scalar(select(func.count(Course.id)).where(~ONLY_HISTORY, ~fresh))


def print_jobs(site: Site, began: datetime) -> None:
    def seconds(span: object) -> object:
        return func.extract("epoch", span)

    busy = seconds(func.sum(Job.finished_at - Job.started_at))
    last = seconds(func.max(Job.finished_at) - began)
    kinds = select(Job.kind, func.count(), busy, last).where(Job.started_at > began)
    click.echo(f"{'job':<26}{'runs':>6}{'running, s':>12}{'last ended at, s':>18}")
    with site.database.read() as session:
        for row in session.execute(kinds.group_by(Job.kind).having(busy >= 1).order_by(last)):
            click.echo("{:<26}{:>6}{:>12.0f}{:>18.0f}".format(*row))


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("name", type=click.Choice(NAMES), default="institution")
@click.option("--with-ranking", is_flag=True, help="Also train the recommender, as once a day.")
def run(folder: Path, name: str, with_ranking: bool) -> None:
    """Refresh the site NAME, which is kept in FOLDER, with default workers."""
    with opened(folder, name, "postgresql") as copy, ExitStack() as parts:
        site, clicks = copy.site, copy.bring_next_day()
        began, start, server = site.now(), monotonic(), database_cpu(site)
        if not with_ranking:
            with site.database.write() as session:
                session.add(PeriodicJob(kind="refresh_recommendations", queued_at=began))
        click.echo(f"Simulated: {courses_behind(copy, began)} courses, {clicks:,} new clicks")
        worker, scheduler = (parts.enter_context(started(site, p)) for p in ("worker", "scheduler"))
        while unfinished_jobs(site) or courses_behind(copy, began):
            sleep(1)
        wall, cpu = monotonic() - start, cpu_with_children(worker) + cpu_with_children(scheduler)
        print_jobs(site, began)
        click.echo(
            f"Refreshed in {wall:.0f} s on {os.cpu_count()} cores, from starting the workers. "
            f"CPU: {cpu:.0f} s, and {database_cpu(site) - server:.0f} s in PostgreSQL. "
            f"Largest worker: {max(map(peak_megabytes, worker.children())):.0f} MB."
        )


if __name__ == "__main__":
    run()
