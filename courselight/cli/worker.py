"""`courselight worker`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from courselight.cli import options
from courselight.tasks.queues import Queue


def _processes(queue: Queue, work: str) -> Callable[[Any], Any]:
    return click.option(
        f"--{queue}",
        type=click.IntRange(0, 64),
        default=1,
        show_default=True,
        help=f"Processes for {work}.",
    )


@click.command("worker")
@_processes(Queue.QUICK, "grades, rosters, messages and bookkeeping")
@_processes(Queue.SYNC, "reading courses from an LMS")
@_processes(Queue.ANALYSIS, "analyses and uploads")
@_processes(Queue.SLOW, "training and bulk imports")
@options.data_dir
def command(data_dir: Path | None, **processes: int) -> None:
    """Run background jobs alone. Each queue needs a process here or on another machine."""
    from courselight.cli.supervisor import supervise, workers
    from courselight.settings import load_settings

    parts = workers(**processes)
    if not parts:
        raise click.UsageError("At least one queue needs a process.")
    supervise(
        load_settings(data_dir=data_dir),
        lambda: click.echo(f"Running jobs in {len(parts)} processes."),
        parts,
    )
