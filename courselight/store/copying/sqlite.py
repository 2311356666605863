"""Copying out of and into SQLite."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

import polars as pl
from sqlalchemy import Connection, MetaData, Table, text

from courselight.store.copying.blocks import BLOCK_BYTES, block_schema
from courselight.store.database import Database
from courselight.store.migrate import patient_connection

_VALUE_BYTES = 16  # what a value counts for beside its length, so that small rows end a block too


@contextmanager
def frozen(database: Database) -> Iterator[Connection]:
    """With a write-ahead log, a reader keeps its view and holds up no writer."""
    with patient_connection(database) as connection:
        connection.exec_driver_sql("BEGIN")
        yield connection


def read(connection: Connection, table: Table) -> Iterator[pl.DataFrame]:
    schema = block_schema(table)
    # In brackets, because SQLite reads a quoted name that it does not know as a string.
    names = ", ".join(f"[{name}]" for name in schema)
    lengths = [
        f"coalesce(length([{name}]), 0)"
        for name, kind in schema.items()
        if kind in (pl.String, pl.Binary)
    ]
    size = " + ".join([str(_VALUE_BYTES * len(schema)), *lengths])
    with connection.exec_driver_sql(f'SELECT {names}, {size} FROM "{table.name}"') as result:
        rows, held = [], 0
        for row in result.cursor:  # type: ignore[attr-defined]
            rows.append(row)
            held += row[-1]
            if held >= BLOCK_BYTES:
                yield _frame(schema, rows)
                rows, held = [], 0
        if rows:
            yield _frame(schema, rows)


def _frame(schema: pl.Schema, rows: list[tuple[Any, ...]]) -> pl.DataFrame:
    # `zip(*rows)` would make an iterator for each row, and keep the garbage collector busy.
    columns = ([row[place] for row in rows] for place in range(len(schema)))
    return pl.DataFrame(list(map(_series, schema.names(), schema.dtypes(), columns)))


def _series(name: str, kind: pl.DataType, values: list[Any]) -> pl.Series:
    """SQLite lets a column hold anything. A value of another type is refused, never rounded."""
    if kind == pl.Datetime:
        times = pl.Series(name, values, pl.String)
        return times.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", time_zone="UTC")
    if kind == pl.Date:
        return pl.Series(name, values, pl.String).str.to_date("%Y-%m-%d")
    return pl.Series(name, values, pl.Int64 if kind == pl.Boolean else kind).cast(kind)


@contextmanager
def loading(connection: Connection, schema: MetaData) -> Iterator[None]:
    """An index is built faster at the end than row by row."""
    indexes = connection.exec_driver_sql(
        "SELECT name, tbl_name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
    )
    ours = [index for index in indexes if index.tbl_name in schema.tables]
    for index in ours:
        connection.exec_driver_sql(f'DROP INDEX "{index.name}"')
    yield
    for index in ours:
        connection.exec_driver_sql(index.sql)


def last_ids(connection: Connection, schema: MetaData) -> dict[str, int]:
    counters = connection.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")
    return {name: last for name, last in counters if name in schema.tables}


def continue_ids(connection: Connection, schema: MetaData, given: Mapping[str, int]) -> None:
    """SQLite itself never gives an id below the highest that is stored."""
    for name, last in given.items():
        values = {"name": name, "last": last}
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :name"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:name, :last)"), values)


def has_other_users(database: Database) -> bool:
    """Every open connection to a database with a write-ahead log holds a shared lock."""
    database.close()
    with closing(sqlite3.connect(database.engine.url.database or "", timeout=0)) as connection:
        try:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
