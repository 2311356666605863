"""`courselight restore`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from courselight.cli import options

if TYPE_CHECKING:
    from courselight.services.backups.archive import Manifest


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Only read the whole file, and say what it holds.")
@click.option(
    "--exact",
    is_flag=True,
    help="Hold back no message or grade. Only for a service that has not run since the backup.",
)
@options.data_dir
def command(file: Path, check: bool, exact: bool, data_dir: Path | None) -> None:
    """Fill a new data folder or an empty database from the backup FILE."""
    from courselight.services.backups import restoring
    from courselight.settings import load_settings

    if check:
        manifest = restoring.check(file)
        secret = "with" if manifest.holds_secret else "without"
        click.echo(f"{file} is whole: {_described(manifest)}, {secret} the secret.")
        return
    manifest, held = restoring.restore(load_settings(data_dir=data_dir), file, exact=exact)
    click.echo(f"Restored {_described(manifest)}.")
    if held.messages:
        click.echo(f"Messages that may have gone since, and will not be sent: {held.messages}")
    if held.grade_columns:
        click.echo(
            "Gradebook columns that wait for an instructor to send them again, under Settings: "
            f"{held.grade_columns}"
        )
    if not exact:
        click.echo(
            "Erasures and opt-outs made after the backup are undone: that data is back, and will "
            "be analysed. Before you start the service, erase those people and courses again with "
            "`courselight people erase`. Ask students to check their choice under My data. "
            "Repeat any removal of an admin, change of password or key rotation too."
        )


def _described(manifest: "Manifest") -> str:
    return (
        f"{manifest.rows:,} rows as of {manifest.made_at:%Y-%m-%d %H:%M} UTC, "
        f"from version {manifest.version}"
    )
