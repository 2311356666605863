"""Copying an installation to another database, with no file in between."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from courselight.errors import InputError
from courselight.services.backups.saving import existing_database
from courselight.settings import Settings
from courselight.store.copying.blocks import Block
from courselight.store.copying.whole import filling, has_other_users, require_empty, snapshot
from courselight.store.database import Database


def move(settings: Settings, url: str) -> int:
    """Gives the number of rows. The old database stays as it is."""
    if not url.startswith(("postgresql://", "sqlite:///")):
        raise InputError("The new database must start with postgresql:// or sqlite:///")
    rows = 0

    def counted(blocks: Iterator[Block]) -> Iterator[Block]:
        nonlocal rows
        for block in blocks:
            rows += block.rows.height
            yield block

    with closing(existing_database(settings)) as old, closing(Database(url)) as new:
        require_empty(new)
        if has_other_users(old):
            raise InputError(
                f"{old.engine.url} is in use, and what is written during a move would be left "
                "behind. Stop every part of Courselight first."
            )
        with (
            snapshot(old) as contents,
            filling(new, replace(contents, blocks=counted(contents.blocks))),
        ):
            pass
    return rows
