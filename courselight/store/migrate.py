"""Bringing a database up to the current schema.

Alembic is imported only when there is work for it, so that an ordinary start stays quick.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from sqlalchemy import Connection, MetaData, create_engine, func, inspect, select, text

from courselight.errors import LastingError
from courselight.store import tables
from courselight.store.database import Database
from courselight.store.tables.base import Base

if TYPE_CHECKING:
    from alembic.config import Config

MIGRATION_LOCK = 0x436F75727365  # any number that is ours alone
_MIGRATIONS = Path(__file__).parent / "migrations"
_A_DAY_IN_MS = 86_400_000


def migrate(database: Database) -> None:
    """Safe when several processes start together: one migrates while the others wait."""
    declared_schema()  # a row can be stored only once the tables that it refers to are known
    with patient_connection(database) as connection:
        if stored_revision(connection) == revisions()[-1]:
            return
    with changing_schema(database) as connection:
        if stored_revision(connection) != revisions()[-1]:
            upgrade(connection)


def revisions() -> list[str]:
    """Oldest first. Each file's name starts with its revision."""
    return sorted(file.name[:4] for file in (_MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_revision(connection: Connection) -> str | None:
    """None for a new database. One that this version does not know is refused."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in revisions():
        raise LastingError(
            f"This database was written by a newer version of Courselight: its schema is at "
            f"{revision}, and this version knows up to {revisions()[-1]}. Nothing was changed. "
            "Install the newer version, or restore a backup from before the upgrade."
        )
    return revision


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command

    command.upgrade(alembic_config(connection), revision)


@contextmanager
def changing_schema(database: Database) -> Iterator[Connection]:
    """One transaction, which begins when any other change of the schema has ended."""
    with patient_connection(database) as connection:
        if database.is_sqlite:
            # SQLite alters a table by copying and dropping it, and the drop would cascade.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        yield connection
        if database.is_sqlite:
            _check_references(connection)
        connection.commit()


@contextmanager
def patient_connection(database: Database) -> Iterator[Connection]:
    """Has none of the time limits that suit a page. It is never reused, so it may be altered."""
    with database.engine.connect() as connection:
        try:
            if database.is_sqlite:
                connection.exec_driver_sql(f"PRAGMA busy_timeout = {_A_DAY_IN_MS}")
            else:
                for limit in ("statement", "lock", "idle_in_transaction_session"):
                    connection.exec_driver_sql(f"SET {limit}_timeout = 0")
            connection.commit()
            yield connection
        finally:
            connection.invalidate()


def _check_references(connection: Connection) -> None:
    if orphan := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise LastingError(
            f"A row of {orphan.table} refers to a row that {orphan.parent} does not have. "
            "Nothing was changed."
        )


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    return config


def declared_schema() -> MetaData:
    """Every table that the code declares."""
    for module in iter_modules(tables.__path__, f"{tables.__name__}."):
        import_module(module.name)
    return Base.metadata


@cache
def schema_at(revision: str) -> MetaData:
    """Our tables as they were at `revision`, without any others that share their database."""
    engine, schema = create_engine("sqlite://"), MetaData()
    with engine.begin() as connection:
        upgrade(connection, revision)
        schema.reflect(connection, only=lambda name, _schema: name != "alembic_version")
    engine.dispose()
    return schema
