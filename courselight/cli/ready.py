"""`courselight ready`."""

from contextlib import closing
from pathlib import Path

import click

from courselight.cli import options
from courselight.clock import system_clock
from courselight.errors import PassingError
from courselight.services.monitoring.parts import PARTS

_EVERY_PART = ("web", "database", *PARTS)


@click.command("ready")
@click.argument("parts", nargs=-1, type=click.Choice(_EVERY_PART))
@options.port
@options.data_dir
def command(parts: tuple[str, ...], port: int | None, data_dir: Path | None) -> None:
    """Exit with 0 if these parts are up, or all of them if none is named.

    `web` is the one on this machine. The others may run on any.
    """
    from courselight.cli.address import is_healthy
    from courselight.services.monitoring.pulses import readiness
    from courselight.settings import load_settings
    from courselight.store.database import Database

    settings, parts = load_settings(port=port, data_dir=data_dir), parts or _EVERY_PART
    with closing(Database(settings.database)) as database:
        up = readiness(database, system_clock())
    up["web"] = "web" in parts and is_healthy(settings)
    if down := [part for part in parts if not up[part]]:
        raise PassingError(f"Not up: {', '.join(down)}")
    click.echo(f"Up: {', '.join(parts)}")
