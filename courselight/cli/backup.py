"""`courselight backup`"""

import signal
from pathlib import Path

import click

from courselight.cli import options


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--with-secret/--without-secret",
    default=None,
    help="Whether the file holds the secret that decrypts its keys and tokens.  "
    "[default: with it, unless it comes from COURSELIGHT_SECRET]",
)
@options.data_dir
def command(file: Path, with_secret: bool | None, data_dir: Path | None) -> None:
    """Write everything to FILE, as of one moment. The service may keep running."""
    from courselight.services.backups.saving import back_up
    from courselight.settings import load_settings

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # leave no partial file
    try:
        manifest = back_up(load_settings(data_dir=data_dir), file, with_secret=with_secret)
    finally:
        signal.signal(signal.SIGTERM, before)
    click.echo(f"Wrote {manifest.rows:,} rows to {file} ({file.stat().st_size / 1e6:,.1f} MB).")
    if manifest.holds_secret:
        click.echo(
            "It holds students' data and the secret that decrypts your LMS keys and tokens. "
            "Guard it like a password, or use --without-secret."
        )
    else:
        click.echo(
            "It holds students' data, but not the secret. Keep that too: "
            "the backup cannot be restored without it."
        )
