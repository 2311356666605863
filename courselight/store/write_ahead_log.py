"""SQLite's log of recent writes, which holds copies of rows that have since been deleted."""

import sqlite3
from contextlib import closing

from courselight.store.database import Database

_PATIENCE = 1.0  # seconds, for which every writer waits too


def empty_log(database: Database) -> bool:
    """False while a long reader, such as a backup, still needs it."""
    if not database.is_sqlite:
        return True
    with closing(sqlite3.connect(str(database.engine.url.database), _PATIENCE)) as connection:
        busy, *_pages = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy
