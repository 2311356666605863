"""Telling a database that cannot work just now from a fault in our own code."""

import errno
import sqlite3
from enum import Enum, auto

from sqlalchemy import exc


class Outage(Enum):
    DISK_FULL = auto()
    UNAVAILABLE = auto()


_SQLITE_UNAVAILABLE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR)
_POSTGRESQL_DISK_FULL = "53100"
# Lost connection, deadlock, lack of resources, shutdown, I/O error; read-only, as in a fail-over.
_POSTGRESQL_UNAVAILABLE = ("08", "40", "53", "57", "58", "25006")


def outage_behind(error: BaseException | None) -> Outage | None:
    """Takes the driver's own errors too, as prepared statements raise those."""
    match error:
        case exc.DBAPIError():
            return outage_behind(error.orig)
        case exc.TimeoutError():  # every connection of the pool is waiting
            return Outage.UNAVAILABLE
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return Outage.DISK_FULL
        case sqlite3.Error(sqlite_errorcode=code):
            return _of_sqlite(code & 0xFF)  # the higher bits only add detail
        case Exception(sqlstate=state):  # type: ignore[misc]
            return _of_postgresql(error, state)
    return None


def _of_sqlite(code: int) -> Outage | None:
    if code == sqlite3.SQLITE_FULL:
        return Outage.DISK_FULL
    return Outage.UNAVAILABLE if code in _SQLITE_UNAVAILABLE else None


def _of_postgresql(error: Exception, state: str | None) -> Outage | None:
    from psycopg import OperationalError  # an installation on SQLite never loads it

    if state == _POSTGRESQL_DISK_FULL:
        return Outage.DISK_FULL
    if state is None:  # the server said nothing
        return Outage.UNAVAILABLE if isinstance(error, OperationalError) else None
    return Outage.UNAVAILABLE if state.startswith(_POSTGRESQL_UNAVAILABLE) else None
