"""`courselight web`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from courselight.cli import options

if TYPE_CHECKING:
    from courselight.settings import Settings


@click.command("web")
@options.port
@options.data_dir
def command(port: int | None, data_dir: Path | None) -> None:
    """Run the web part alone. Its jobs wait for a worker and a scheduler."""
    from courselight.cli.child import WEB
    from courselight.cli.supervisor import supervise
    from courselight.settings import load_settings

    settings = load_settings(port=port, data_dir=data_dir)
    supervise(settings, partial(announce, settings), [WEB])


def announce(settings: "Settings") -> None:
    click.echo(f"Courselight is running at {settings.origin}")
    click.echo(f"The admin console is at {settings.origin}/admin/")
    click.echo("Press Ctrl-C to stop.")
