"""`courselight move`"""

from pathlib import Path

import click

from courselight.cli import options


@click.command("move")
@click.argument("url")
@options.data_dir
def command(url: str, data_dir: Path | None) -> None:
    """Copy everything to the empty database at URL. Stop the service first.

    URL is postgresql://user@host/name, with the password in PGPASSWORD, or sqlite:///path.
    """
    from courselight.services.backups.moving import move
    from courselight.settings import load_settings

    rows = move(load_settings(data_dir=data_dir), url)
    click.echo(
        f"Copied {rows:,} rows, and left the old database as it was. "
        "Set COURSELIGHT_DATABASE_URL to the new one and start the service with the same secret."
    )
