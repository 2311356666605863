"""`courselight web`."""

from functools import partial
from pathlib import Path

import click

from courselight.cli import options
from courselight.cli.child import WEB
from courselight.cli.supervisor import supervise
from courselight.settings import Settings, load_settings


@click.command("web")
@options.port
@options.data_dir
def command(port: int | None, data_dir: Path | None) -> None:
    """Run the web part alone. Its jobs wait for a worker and a scheduler."""
    settings = load_settings(port=port, data_dir=data_dir)
    supervise(settings, partial(announce, settings), [WEB])


def announce(settings: Settings) -> None:
    click.echo(f"Courselight is running at {settings.origin}")
    click.echo(f"The admin console is at {settings.origin}/admin/")
    click.echo("Press Ctrl-C to stop.")
