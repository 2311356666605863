"""Moving Polars frames in and out of tables at the speed of the driver."""

from collections.abc import Sequence
from contextlib import closing
from operator import itemgetter
from typing import Any, cast

import polars as pl
import polars.selectors as cs
from sqlalchemy import Connection, Select
from sqlalchemy.orm import Session

from courselight.store.tables.base import Base

_SLICE = 50_000
_DECODED_AT_ONCE = 400  # parsed JSON takes many times the memory of its text
_SQLITE_TIME = "%Y-%m-%d %H:%M:%S%.6f"  # as SQLAlchemy writes and compares it


def append(session: Session, table: type[Base], rows: pl.DataFrame) -> None:
    """Insert `rows`, whose columns are named as the table's, within the session's transaction."""
    append_to(session.connection(), table.__tablename__, rows)


def append_to(connection: Connection, table: str, rows: pl.DataFrame) -> None:
    quote = connection.dialect.identifier_preparer.quote
    target = f"{quote(table)} ({', '.join(map(quote, rows.columns))})"
    with closing(connection.connection.cursor()) as cursor:
        if connection.dialect.name == "sqlite":
            plain = rows.with_columns(
                cs.date().cast(pl.String), cs.datetime().dt.to_string(_SQLITE_TIME)
            )
            marks = ", ".join("?" * rows.width)
            cursor.executemany(
                f"INSERT INTO {target} VALUES ({marks})", cast(Any, plain.iter_rows())
            )
        else:
            plain = rows.with_columns(cs.binary().bin.encode("hex").str.replace("^", r"\x"))
            with cursor.copy(f"COPY {target} FROM STDIN (FORMAT csv)") as copy:
                for part in plain.iter_slices(_SLICE):
                    copy.write(part.write_csv(include_header=False, quote_style="non_numeric"))


def fetch(session: Session, query: Select[*tuple[Any, ...]], schema: pl.Schema) -> pl.DataFrame:
    """The result of `query`, whose columns are in the order of `schema`."""
    with session.connection().execute(query) as result:
        parts = [schema.to_frame()]
        while rows := result.cursor.fetchmany(_SLICE):
            # `zip(*rows)` would make an iterator for each row, and so set off the collector.
            columns = (
                _typed(name, kind, list(map(itemgetter(place), rows)))
                for place, (name, kind) in enumerate(schema.items())
            )
            parts.append(pl.DataFrame(list(columns)))
    return pl.concat(parts)


def _typed(name: str, kind: pl.DataType, values: Sequence[Any]) -> pl.Series:
    series = pl.Series(name, values)
    if series.dtype == pl.String and kind == pl.Datetime:  # SQLite keeps times as text
        return series.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", time_unit="us", time_zone="UTC")
    if series.dtype == pl.String and kind == pl.Date:
        return series.str.to_date("%Y-%m-%d")
    return series.cast(kind)


def pack(
    rows: pl.DataFrame, key: Sequence[str], fields: pl.Schema, **totals: pl.Expr
) -> pl.DataFrame:
    """One row for each `key`, with its `fields` as JSON lists in the column `packed`."""
    grouped = rows.group_by(key).agg(*fields, **totals).sort(key)
    return grouped.select(*key, *totals, packed=pl.struct(*fields).struct.json_encode())


def unpack(rows: pl.DataFrame, fields: pl.Schema) -> pl.DataFrame:
    """The reverse of `pack`."""
    lists = pl.Struct({name: pl.List(kind) for name, kind in fields.items()})
    decoded = pl.col("packed").str.json_decode(lists)
    parts = [part.with_columns(decoded) for part in rows.iter_slices(_DECODED_AT_ONCE)]
    whole = pl.concat(parts or [rows.with_columns(decoded)], rechunk=True)
    return whole.unnest("packed").explode(*fields)
