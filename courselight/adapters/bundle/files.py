"""Finding a bundle's files, and the known columns in them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from courselight.adapters.bundle.columns import TABLES
from courselight.adapters.saved.delimited import read_delimited
from courselight.adapters.saved.table import ROW, UNREADABLE, SavedTable, trimmed
from courselight.errors import InputError
from courselight.i18n import _


def table_file(folder: Path, name: str) -> Path | None:
    try:
        files = sorted(
            file
            for file in folder.iterdir()
            if file.name.lower() in (f"{name}.parquet", f"{name}.csv")
        )
    except OSError as error:
        raise _unreadable(folder, error.strerror) from None
    if len(files) > 1:
        raise InputError(
            _("%(one)s and %(other)s are the same table. Remove one of them.")
            % {"one": files[0], "other": files[1].name}
        )
    return files[0] if files else None


def read_file(file: Path, name: str, course: str | None = None) -> SavedTable:
    """The columns of table `name` that the file has, under their proper names, not yet checked.

    With `course`, rows of other courses may be left out.
    """
    try:
        if file.suffix.lower() == ".parquet":
            return _read_parquet(file, name, course)
        with file.open("rb") as stream:
            table = read_delimited(
                stream, str(file), lambda cells: len(TABLES[name].keys() & map(_plain, cells))
            )
    except OSError as error:
        raise _unreadable(file, error.strerror or str(error)) from None
    except UNREADABLE as error:
        raise _unreadable(file, str(error).partition("\n")[0]) from None
    headers = _known_headers(file, name, table.rows.drop(ROW).columns)
    return replace(table, rows=table.rows.select(ROW, **headers))


def _read_parquet(file: Path, name: str, course: str | None) -> SavedTable:
    scan = pl.scan_parquet(file, glob=False, row_index_name=ROW, row_index_offset=1)
    rows = scan.select(ROW, **_known_headers(file, name, scan.drop(ROW).collect_schema().names()))
    for column, dtype in rows.collect_schema().items():
        if dtype.is_nested():
            cause = _('%(file)s has lists or records in the column "%(column)s".')
            raise InputError(cause % {"file": file, "column": column})
    rows = rows.cast({pl.Binary: pl.String})
    if course is not None and rows.collect_schema().get("course") == pl.String:
        rows = rows.filter(pl.col("course").str.strip_chars() == course)
    table = rows.collect()
    return SavedTable(str(file), table.with_columns(map(_trimmed, table.select(pl.col(pl.String)))))


def _trimmed(texts: pl.Series) -> pl.Series:
    distinct, column = texts.unique().to_frame(), pl.col(texts.name)
    if distinct.select(trimmed(column).eq_missing(column).all()).item():
        return texts
    return texts.to_frame().select(trimmed(column)).to_series()


def _known_headers(file: Path, name: str, headers: Sequence[str]) -> dict[str, pl.Expr]:
    known = {}
    for column, spec in TABLES[name].items():
        places = [header for header in headers if _plain(header) == column]
        details = {"file": file, "column": column, "headers": ", ".join(headers)[:200]}
        if len(places) > 1:
            raise InputError(_('%(file)s has two columns called "%(column)s".') % details)
        if places:
            known[column] = pl.col(places[0])
        elif spec.required:
            raise InputError(
                _('%(file)s has no column "%(column)s". It has: %(headers)s') % details
            )
    return known


def _plain(header: str) -> str:
    """`Due at`, `due-at` and `dueAt` are all `due_at`."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    return "_".join(words).lower().replace("time_zone", "timezone")


def _unreadable(path: Path, cause: str | None) -> InputError:
    return InputError(_("Cannot read %(path)s: %(cause)s") % {"path": path, "cause": cause})
