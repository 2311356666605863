"""`courselight serve`."""

from functools import partial
from pathlib import Path

import click

from courselight.cli import options
from courselight.cli.web import announce


@click.command("serve")
@options.port
@options.data_dir
def command(port: int | None, data_dir: Path | None) -> None:
    """Run the whole service: web, worker and scheduler.

    Data is kept in SQLite in the data folder, unless COURSELIGHT_DATABASE_URL and
    COURSELIGHT_BROKER_URL name PostgreSQL and Redis.
    """
    from courselight.cli.supervisor import supervise
    from courselight.settings import load_settings

    settings = load_settings(port=port, data_dir=data_dir)
    supervise(settings, partial(announce, settings))
