"""Zips and tables in a form in which a mutation reaches what is inside, and not a checksum."""

import csv
import io
from zipfile import ZipFile

import polars as pl

PART = b"\x1e"  # starts a line with a name, which the part's content follows


def opened(packed: bytes) -> bytes:
    with ZipFile(io.BytesIO(packed)) as archive:
        return of_parts({name: archive.read(name) for name in archive.namelist()})


def of_parts(parts: dict[str, bytes]) -> bytes:
    return b"".join(PART + name.encode() + b"\n" + content for name, content in parts.items())


def parts_of(data: bytes) -> dict[str, bytes]:
    parts = (part.partition(b"\n") for part in data.split(PART)[1:])
    return {name.decode(errors="ignore")[:200]: content for name, _, content in parts}


def as_uploaded(data: bytes) -> bytes:
    """Parts become a zip, and those that are called Parquet but hold CSV become Parquet."""
    if not data.startswith(PART):
        return data
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in parts_of(data).items():
            with archive.open(name.partition("\0")[0] or "nameless", "w") as part:
                part.write(_parquet(content) if name.endswith(".parquet") else content)
    return packed.getvalue()


def rows_of(text: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text)))


def _parquet(table: bytes) -> bytes:
    try:
        pl.read_csv(table, try_parse_dates=True).write_parquet(written := io.BytesIO())
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, ValueError):
        return table
    return written.getvalue()
