"""Transactions on SQLite or PostgreSQL."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from threading import Lock
from time import sleep

from sqlalchemy import Connection, Engine, create_engine, event, make_url, select
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.orm import Session

from courselight.errors import InputError

_SQLITE_PRAGMAS = (
    "busy_timeout = 30000",
    "synchronous = FULL",  # an acknowledged answer survives a power cut
    "foreign_keys = ON",
    "secure_delete = ON",  # what is erased does not stay readable in the file
)
# Without these, a server whose machine has vanished holds every thread for minutes.
_POSTGRESQL_LIMITS = {
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "20000",
}


class Database:
    """Rows stay readable after their transaction, but load no further relations."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        # SQLite's own wait for its one writer polls with growing sleeps; a lock hands over at once.
        self._writer: AbstractContextManager[object] = Lock() if self.is_sqlite else nullcontext()

    @contextmanager
    def read(self) -> Iterator[Session]:
        with Session(self.engine) as session:
            yield session

    def read_prepared(self) -> AbstractContextManager[Connection]:
        """On PostgreSQL it ends with a commit, as psycopg forgets its plans on a rollback."""
        return self.engine.connect() if self.is_sqlite else self.engine.begin()

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed on leaving. Never nest it or wait on the network inside."""
        with self._writer, Session(self.engine, expire_on_commit=False) as session, session.begin():
            if self.is_sqlite:
                # Taking the write lock later, after a read, fails instead of waiting.
                session.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield session
        for action in session.info.get("after_commit", ()):
            action()

    def is_reachable(self) -> bool:
        try:
            with self.read() as session:
                session.execute(select(1))
        except OperationalError:
            return False
        return True

    def close(self) -> None:
        self.engine.dispose()


def after_commit(session: Session, action: Callable[[], object]) -> None:
    """Run `action` once this transaction is safely stored, and not at all if it fails."""
    session.info.setdefault("after_commit", []).append(action)


def _engine(url: str) -> Engine:
    try:
        backend = make_url(url).get_backend_name()
    except (ArgumentError, ValueError):
        backend = None
    if backend == "postgresql":
        given = make_url(url).query
        limits = {name: value for name, value in _POSTGRESQL_LIMITS.items() if name not in given}
        return create_engine(url, connect_args=limits, pool_pre_ping=True, hide_parameters=True)
    if backend != "sqlite":
        raise InputError("COURSELIGHT_DATABASE_URL must start with postgresql:// or sqlite:///")
    engine = create_engine(url, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.isolation_level = None  # `write` begins transactions itself
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        _use_write_ahead_log(connection)

    return engine


def _use_write_ahead_log(connection: sqlite3.Connection, attempts: int = 5) -> None:
    """Of two processes that switch a new file at once, SQLite refuses one without waiting."""
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or attempts == 1:
            raise
        sleep(0.05)
        _use_write_ahead_log(connection, attempts - 1)
