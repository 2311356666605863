"""`courselight scheduler`."""

from pathlib import Path

import click

from courselight.cli import options


@click.command("scheduler")
@options.data_dir
def command(data_dir: Path | None) -> None:
    """Run the schedule alone: periodic jobs, retries, and jobs whose worker died.

    A second scheduler does no harm.
    """
    from courselight.cli.child import SCHEDULER
    from courselight.cli.supervisor import supervise
    from courselight.settings import load_settings

    supervise(
        load_settings(data_dir=data_dir), lambda: click.echo("Running the schedule."), [SCHEDULER]
    )
