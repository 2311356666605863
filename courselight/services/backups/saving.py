"""Taking a backup."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from courselight.clock import Clock, system_clock
from courselight.errors import InputError
from courselight.services.backups.archive import Manifest, write_archive
from courselight.services.secret_mark import mark_of
from courselight.services.site import existing_secret, secret_file
from courselight.settings import Settings
from courselight.store.copying.blocks import Block
from courselight.store.copying.whole import snapshot
from courselight.store.database import Database
from courselight.store.tables.monitoring import SecretMark
from courselight.vault import Vault


def back_up(
    settings: Settings, file: Path, *, with_secret: bool | None = None, now: Clock = system_clock
) -> Manifest:
    """A generated secret goes in unless told otherwise: nobody knows that they must keep it."""
    with closing(existing_database(settings)) as database:
        secret = existing_secret(settings)
        if not secret:
            raise InputError(
                f"COURSELIGHT_SECRET is not set and {secret_file(settings)} is missing. "
                "Run this with the service's own settings."
            )
        made_at = now()
        with snapshot(database) as contents:
            return write_archive(
                file,
                replace(contents, blocks=_belonging_to(Vault(secret), contents.blocks)),
                made_at=made_at,
                secret=secret,
                with_secret=settings.secret is None if with_secret is None else with_secret,
            )


def existing_database(settings: Settings) -> Database:
    """A mistyped folder must not pass for an empty installation."""
    database = Database(settings.database)
    file = Path(database.engine.url.database or "")
    if database.is_sqlite and not file.is_file():
        raise InputError(f"There is no database at {file}. Check --data-dir.")
    return database


def _belonging_to(vault: Vault, blocks: Iterator[Block]) -> Iterator[Block]:
    """A backup that names the wrong secret would look whole until the day that it is needed."""
    for block in blocks:
        if block.table == SecretMark.__tablename__ and block.rows["mark"][0] != mark_of(vault):
            raise InputError(
                "This database was written with another secret, so no backup was made. "
                "Run this with the service's own COURSELIGHT_SECRET or data folder."
            )
        yield block
