"""A new day for the same simulated courses with one worker process, and then with two.

The queues take turns, so that only the workers in question are running. Each process has loaded
its libraries on the last fifth of the courses before the clock starts.

"Cores" is how many the workers and the site's PostgreSQL kept busy. On two cores, the gain is at
most two divided by that figure for one worker.
"""

from dataclasses import astuple, replace
from pathlib import Path
from time import sleep

import click
from sqlalchemy import delete, select

from benchmarks.daily_refresh import started, unfinished_jobs
from benchmarks.sites import opened
from benchmarks.sites.costs import Cost, cost_of, cpu_with_children
from benchmarks.sites.shapes import NAMES
from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.store.tables.courses import Course
from courselight.store.tables.jobs import Job
from courselight.tasks.broker import Bell
from courselight.tasks.queues import Queue

STAGES = {
    Queue.SYNC: ["sync_course"],
    Queue.ANALYSIS: ["analyse_course"],
    Queue.SLOW: ["map_course", "analyse_styles"],
}


def work_through(site: Site, queue: Queue, course_ids: list[int]) -> None:
    with site.database.write() as session:
        session.execute(delete(Job))
        for course_id in course_ids:
            for kind in STAGES[queue]:
                enqueue(site, session, kind, course_id=course_id)
    bell = Bell(site.settings)
    while unfinished_jobs(site, Job.kind.in_(STAGES[queue])):
        bell.ring(queue)  # in the scheduler's place, which would queue other work too
        sleep(0.1)
    bell.close()


def stages(folder: Path, name: str, processes: int) -> list[Cost]:
    with opened(folder, name, "postgresql") as copy:
        copy.bring_next_day()
        with copy.site.database.read() as session:
            ids = session.scalars(select(Course.id).where(~ONLY_HISTORY).order_by(Course.id)).all()
        cut, figures = len(ids) * 4 // 5, []
        timed, warming = ids[:cut], ids[cut:]
        for queue in STAGES:
            counts = (f"--{one}={processes * (one is queue)}" for one in Queue)
            with started(copy.site, "worker", *counts) as workers:
                work_through(copy.site, queue, warming)
                before = cpu_with_children(workers)
                with cost_of(copy.site) as cost:
                    work_through(copy.site, queue, timed)
                figures.append(replace(cost, cpu=cpu_with_children(workers) - before))
    total = Cost(*map(sum, zip(*map(astuple, figures), strict=True)))
    click.echo(f"{len(timed)} simulated courses, with {processes}: {total.wall:.1f} s")
    return [*figures, total]


def described(cost: Cost) -> str:
    return f"{cost.wall:>8.1f}{(cost.cpu + cost.database_cpu) / cost.wall:>7.2f}"


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("name", type=click.Choice(NAMES), default="faculty")
def run(folder: Path, name: str) -> None:
    """Compare them on the site NAME, which is kept in FOLDER."""
    one, two = (stages(folder, name, processes) for processes in (1, 2))
    click.echo(f"{'queue':<10}{'one, s':>8}{'cores':>7}{'two, s':>8}{'cores':>7}  times as fast")
    for label, alone, both in zip([*STAGES, "all"], one, two, strict=True):
        click.echo(f"{label:<10}{described(alone)}{described(both)}{alone.wall / both.wall:>15.2f}")


if __name__ == "__main__":
    run()
