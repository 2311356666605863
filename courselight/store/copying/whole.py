"""Reading all of a database as of one moment, and filling an empty one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import polars as pl
import psycopg
from sqlalchemy import Connection, MetaData, exists, select
from sqlalchemy.exc import DBAPIError

from courselight.errors import InputError, LastingError
from courselight.store.copying import postgresql, sqlite
from courselight.store.copying.blocks import Block, Contents
from courselight.store.database import Database
from courselight.store.frames import append_to
from courselight.store.migrate import changing_schema, schema_at, stored_revision, upgrade

# What a service writes merely by having been started.
_NOT_DATA = {
    "jobs",
    "periodic_jobs",
    "pulses",
    "request_counts",
    "secret_marks",
    "sign_in_attempts",
}


@contextmanager
def snapshot(database: Database) -> Iterator[Contents]:
    """At whichever revision the database has: reading it changes nothing."""
    driver = sqlite if database.is_sqlite else postgresql

    def blocks(schema: MetaData) -> Iterator[Block]:
        for table in schema.sorted_tables:
            with _naming(f"Cannot read {table.name}"):
                for rows in driver.read(connection, table):
                    yield Block(table.name, rows)

    with _naming("Cannot read the database"), driver.frozen(database) as connection:
        revision = stored_revision(connection)
        if revision is None:
            raise InputError(f"{database.engine.url} holds no Courselight database.")
        schema = schema_at(revision)
        with closing(blocks(schema)) as stream:  # type: ignore[type-var]
            yield Contents(revision, driver.last_ids(connection, schema), stream)


@contextmanager
def filling(database: Database, contents: Contents) -> Iterator[Connection]:
    """Stores and migrates `contents`, then lends the transaction. All of it is kept, or none."""
    driver = sqlite if database.is_sqlite else postgresql
    schema = schema_at(contents.revision)
    with _naming("Nothing was stored"), changing_schema(database) as connection:
        if unused := _empty_schema(connection):
            unused.drop_all(connection, checkfirst=False)
            connection.exec_driver_sql("DROP TABLE alembic_version")
        upgrade(connection, contents.revision)
        for table in schema.tables.values():  # a revision may bring rows of its own
            connection.execute(table.delete())
        with driver.loading(connection, schema):
            for block in contents.blocks:
                with _naming(f"Nothing was stored, because a row of {block.table} was refused"):
                    append_to(connection, block.table, block.rows)
        driver.continue_ids(connection, schema, contents.last_ids)
        upgrade(connection)
        yield connection


def has_other_users(database: Database) -> bool:
    with _naming("Cannot read the database"):
        check = sqlite.has_other_users if database.is_sqlite else postgresql.has_other_users
        return check(database)


def require_empty(database: Database) -> None:
    with _naming("Cannot open the database"), database.engine.connect() as connection:
        _empty_schema(connection)


def _empty_schema(connection: Connection) -> MetaData | None:
    revision = stored_revision(connection)
    if revision is None:
        return None
    schema = schema_at(revision)
    for name, table in schema.tables.items():
        if name not in _NOT_DATA and connection.scalar(select(exists(table.select()))):
            raise InputError(
                f"{connection.engine.url} already holds data, and was not changed. "
                "Use a new data folder or an empty database."
            )
    return schema


@contextmanager
def _naming(what: str) -> Iterator[None]:
    """Only the first line of the cause, as the others may quote people's data."""
    try:
        yield
    except (DBAPIError, sqlite3.Error, psycopg.Error, pl.exceptions.PolarsError) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        raise LastingError(f"{what}: {str(cause).splitlines()[0]}") from None
