"""Options that several commands share."""

from pathlib import Path

import click

data_dir = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the database and the secret.  [default: ./courselight-data]",
)
port = click.option("--port", type=click.IntRange(1, 65535), help="[default: 8000]")
