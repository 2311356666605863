"""A new installation on each of the two databases."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from courselight.services.site import Site, open_site
from courselight.settings import Settings
from tests.support.servers import postgres_server


def on_each_database(*, durable: bool = False) -> Iterator[tuple[str, Site]]:
    """With the database's name. Its data folder goes when the loop ends."""
    with TemporaryDirectory() as folder, postgres_server(durable=durable) as server:
        for name, url in (("SQLite", None), ("PostgreSQL", f"{server}/postgres")):
            site = open_site(Settings(data_dir=Path(folder), database_url=url))
            with closing(site.database):
                yield name, site
