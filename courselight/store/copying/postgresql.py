"""Copying out of and into PostgreSQL."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from time import sleep
from typing import cast

import polars as pl
import psycopg
from sqlalchemy import Connection, MetaData, Table, func, select, text

from courselight.store.copying.blocks import BLOCK_BYTES, block_schema
from courselight.store.database import Database
from courselight.store.migrate import MIGRATION_LOCK, patient_connection

# Whatever the server's own defaults are.
_OUTPUT = "SET TimeZone = UTC; SET DateStyle = ISO; SET bytea_output = hex; "
_OUTPUT += "SET extra_float_digits = 3; SET client_encoding = UTF8"

_RULES = """
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
           format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname,
                  pg_get_constraintdef(oid)) AS build,
           contype = 'f' AS refers
    FROM pg_constraint
    WHERE contype IN ('p', 'u', 'f') AND conrelid = ANY(CAST(:tables AS regclass[]))
    UNION ALL
    SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid), false
    FROM pg_index
    WHERE NOT indisunique AND indrelid = ANY(CAST(:tables AS regclass[]))
    ORDER BY refers
"""
_SEQUENCES = """
    SELECT relname, CAST(pg_get_serial_sequence(quote_ident(relname), attname) AS text) AS name,
           attname
    FROM pg_attribute JOIN pg_class ON pg_class.oid = attrelid
    WHERE attrelid = ANY(CAST(:tables AS regclass[])) AND atthasdef
"""


@contextmanager
def frozen(database: Database) -> Iterator[Connection]:
    """Holds up no writer. Only a migration waits, as it could empty a table under the reader."""
    with patient_connection(database) as guard, patient_connection(database) as connection:
        guard.execute(select(func.pg_advisory_xact_lock_shared(MIGRATION_LOCK)))
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        connection.exec_driver_sql(_OUTPUT)
        yield connection


def read(connection: Connection, table: Table) -> Iterator[pl.DataFrame]:
    """Straight from libpq: psycopg's own `copy` spends several times as long on each row."""
    schema = block_schema(table)
    names = ", ".join(f'"{name}"' for name in schema)
    libpq = cast(psycopg.Connection, connection.connection.driver_connection).pgconn
    begun = libpq.exec_(f'COPY "{table.name}" ({names}) TO STDOUT (FORMAT csv)'.encode())
    if begun.status != psycopg.pq.ExecStatus.COPY_OUT:
        raise psycopg.errors.error_from_result(begun)
    lines = bytearray()
    while (row := libpq.get_copy_data(0))[0] > 0:
        lines += row[1]
        if len(lines) >= BLOCK_BYTES:
            yield _frame(schema, lines)
            lines.clear()
    for ended in iter(libpq.get_result, None):
        if ended.status != psycopg.pq.ExecStatus.COMMAND_OK:
            raise psycopg.errors.error_from_result(ended)
    if lines:
        yield _frame(schema, lines)


def _frame(schema: pl.Schema, lines: bytearray) -> pl.DataFrame:
    # The header keeps the first value from being taken for a byte order mark or a magic number.
    header = ",".join(schema).encode() + b"\n"
    written = {name: kind if kind == pl.Int64 else pl.String() for name, kind in schema.items()}
    rows = pl.read_csv(header + lines, schema=written)
    return rows.select(_parsed(pl.col(name), kind) for name, kind in schema.items())


def _parsed(column: pl.Expr, kind: pl.DataType) -> pl.Expr:
    if kind == pl.Datetime:
        return column.str.to_datetime("%Y-%m-%d %H:%M:%S%.f+00", time_unit="us", time_zone="UTC")
    if kind == pl.Date:
        return column.str.to_date("%Y-%m-%d")
    if kind == pl.Binary:
        return column.str.strip_prefix("\\x").str.decode("hex")
    return column == "t" if kind == pl.Boolean else column.cast(kind)


@contextmanager
def loading(connection: Connection, schema: MetaData) -> Iterator[None]:
    """Keys and indexes are checked and built many times faster at the end than row by row."""
    rules = connection.execute(text(_RULES), _names(schema)).all()
    for rule in reversed(rules):
        connection.exec_driver_sql(rule.drop)
    yield
    # Without statistics the checks below, and the service's first queries, are planned blind.
    connection.exec_driver_sql(f"ANALYZE {', '.join(_names(schema)['tables'])}")
    for rule in rules:
        connection.exec_driver_sql(rule.build)


def last_ids(connection: Connection, schema: MetaData) -> dict[str, int]:
    return {
        table: last
        for table, sequence, _column in _sequences(connection, schema)
        if (last := connection.scalar(text(f"SELECT last_value FROM {sequence} WHERE is_called")))
    }


def continue_ids(connection: Connection, schema: MetaData, given: Mapping[str, int]) -> None:
    for table, sequence, column in _sequences(connection, schema):
        highest = connection.scalar(select(func.max(schema.tables[table].c[column])))
        if last := max(highest or 0, given.get(table, 0)):
            values = {"sequence": sequence, "last": last}
            connection.execute(text("SELECT setval(CAST(:sequence AS regclass), :last)"), values)


def _sequences(connection: Connection, schema: MetaData) -> list[tuple[str, str, str]]:
    defaults = connection.execute(text(_SEQUENCES), _names(schema))
    return [(table, sequence, column) for table, sequence, column in defaults if sequence]


def _names(schema: MetaData) -> dict[str, list[str]]:
    return {"tables": [f'"{name}"' for name in schema.tables]}


def has_other_users(database: Database) -> bool:
    """Only under our own role, which leaves out the server's monitoring."""
    database.close()
    others = text(
        "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
        "AND usename = current_user AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
    )
    with patient_connection(database) as connection:
        for _look in range(20):  # a connection that was just closed is listed a little longer
            with connection.begin():
                if not connection.scalar(others):
                    return False
            sleep(0.05)
    return True
