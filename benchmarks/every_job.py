"""Every kind of job on simulated sites, one after another in one process, as a worker runs them."""

import gc
import os
import pkgutil
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import click
from sqlalchemy import delete

from benchmarks.sites import DATABASES, Copy, opened
from benchmarks.sites.costs import cost_of
from benchmarks.sites.occasions import OCCASIONS
from benchmarks.sites.shapes import NAMES
from courselight import services
from courselight.cli.supervisor import THREAD_SETTINGS
from courselight.services.jobs import leases
from courselight.store.tables.jobs import Job
from courselight.tasks.registry import JOB_KINDS, load_handlers
from courselight.tasks.runner import run_attempt
from tests.support.mail import mail_server, with_mail

_ROW = "{:<26}{:<21}{:>8}{:>8}{:>10}{:>9}"


def run_queued(copy: Copy, occasion: str) -> set[str]:
    """What a periodic job queues is left out, and so is a kind's second turn."""
    site, timed = copy.site, set()
    while attempt := leases.claim_next(site, leases.Kinds(timed, all_but=True)):
        with cost_of(site) as cost:
            if error := run_attempt(site, attempt):
                raise error
        timed.add(attempt.kind)
        seconds = (f"{figure:.2f}" for figure in (cost.wall, cost.cpu, cost.database_cpu))
        click.echo(_ROW.format(attempt.kind, occasion, *seconds, round(cost.peak_megabytes)))
        if occasion == "periodic":
            break
    with site.database.write() as session:
        session.execute(delete(Job))
    return timed


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("names", nargs=-1, required=True, type=click.Choice(NAMES))
@click.option("--database", "databases", multiple=True, type=click.Choice(DATABASES))
@click.option("--only", multiple=True, type=click.Choice(list(OCCASIONS)))
def run(folder: Path, names: tuple[str], databases: tuple[str], only: tuple[str]) -> None:
    """Time the jobs of the sites NAMES, which are kept in FOLDER."""
    load_handlers()
    for module in pkgutil.walk_packages(services.__path__, f"{services.__name__}."):
        import_module(module.name)  # so that no job pays for loading a library
    gc.freeze()
    timed = set()
    for name, database in ((name, one) for name in names for one in databases or DATABASES):
        click.secho(f"\nThe largest course of the simulated {name}, on {database}", bold=True)
        click.echo(_ROW.format("job", "occasion", "wall s", "CPU s", "server s", "peak MB"))
        with opened(folder, name, database) as copy:
            copy.site = with_mail(replace(copy.site, now=lambda copy=copy: copy.built_at))
            with mail_server(copy.site):
                for group in only or OCCASIONS:
                    for occasion in OCCASIONS[group](copy):
                        timed |= run_queued(copy, occasion)
    if not only:
        click.echo(f"\nNot timed: {', '.join(sorted(set(JOB_KINDS) - timed))}")


if __name__ == "__main__":
    if not os.environ.keys() >= set(THREAD_SETTINGS):  # libraries read them as they load
        os.execve(sys.executable, sys.orig_argv, dict.fromkeys(THREAD_SETTINGS, "1") | os.environ)
    run()
