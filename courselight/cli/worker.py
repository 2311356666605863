"""`courselight worker`."""

from pathlib import Path

import click

from courselight.cli import options
from courselight.cli.supervisor import supervise, workers
from courselight.settings import load_settings

_PROCESSES = click.IntRange(0, 64)


@click.command("worker")
@click.option(
    "--quick", type=_PROCESSES, default=1, show_default=True, help="Processes for most jobs."
)
@click.option(
    "--slow", type=_PROCESSES, default=1, show_default=True, help="Processes for long jobs."
)
@options.data_dir
def command(quick: int, slow: int, data_dir: Path | None) -> None:
    """Run background jobs alone. Each process runs one job at a time."""
    if not quick and not slow:
        raise click.UsageError("--quick and --slow cannot both be 0.")
    supervise(
        load_settings(data_dir=data_dir),
        lambda: click.echo(f"Running jobs in {quick} quick and {slow} slow processes."),
        workers(quick, slow),
    )
