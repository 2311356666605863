"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from courselight.services.site import Site

data_dir = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the database and the secret.  [default: ./courselight-data]",
)
port = click.option("--port", type=click.IntRange(1, 65535), help="[default: 8000]")
row_id = click.IntRange(1, 2**31 - 1)  # as far as an integer column goes on PostgreSQL


def site_in(data_dir: Path | None, port: int | None = None) -> "Site":
    from courselight.services.site import open_site
    from courselight.settings import load_settings

    return open_site(load_settings(data_dir=data_dir, port=port))
