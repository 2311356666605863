"""What passes from one database to another, directly or through a file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

import polars as pl
from sqlalchemy import JSON, Table

BLOCK_BYTES = 2 << 20  # a block ends with the row that takes it past this

_KINDS: dict[type, pl.DataType] = {
    bool: pl.Boolean(),
    bytes: pl.Binary(),
    date: pl.Date(),
    datetime: pl.Datetime("us", "UTC"),
    float: pl.Float64(),
    int: pl.Int64(),
    str: pl.String(),
}


class Block(NamedTuple):
    table: str
    rows: pl.DataFrame


@dataclass(frozen=True)
class Contents:
    revision: str
    last_ids: Mapping[str, int]  # by table, so that the id of a removed row is never given again
    blocks: Iterator[Block]


def block_schema(table: Table) -> pl.Schema:
    """JSON stays the text that it is stored as."""
    return pl.Schema(
        (column.name, _KINDS[str if isinstance(column.type, JSON) else column.type.python_type])
        for column in table.columns
    )
