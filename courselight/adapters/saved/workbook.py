"""A workbook's table, which may have title rows and may run over several sheets."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import polars as pl

from courselight.adapters.saved.cells import Allowance, Row
from courselight.adapters.saved.delimited import ROWS_ABOVE_HEADER, column_names, wordy_cells
from courselight.adapters.saved.sheets import open_sheets
from courselight.adapters.saved.table import ROW, SavedTable, without_blanks_and_headers
from courselight.errors import InputError
from courselight.i18n import _

_ROWS_AT_ONCE = 2000


def read_workbook(path: Path, file: str, largest: int) -> SavedTable:
    """The longest sheet with any that share its header."""
    with open_sheets(path, file, largest) as sheets:
        allowance = Allowance(file, largest)
        tables = [_table(rows, allowance) for _title, rows in sheets]
    longest = max(tables, key=lambda table: (table.height, table.width), default=None)
    if longest is None or not longest.width:
        raise InputError(_("%s has no header row that names its columns.") % file)
    alike = (table for table in tables if table.columns == longest.columns)
    return SavedTable(file, pl.concat(alike))


def _table(rows: Iterator[Row], allowance: Allowance) -> pl.DataFrame:
    top = list(islice(rows, ROWS_ABOVE_HEADER))
    high = (row for row in top if row[0] <= ROWS_ABOVE_HEADER)
    number, header = max(high, key=lambda row: wordy_cells(row[1]), default=(0, []))
    if not wordy_cells(header):
        return pl.DataFrame()
    parts: list[pl.DataFrame] = []
    batch, width = [row for row in top if row[0] > number], len(header)
    height = 0
    while batch or not parts:
        # Every row is padded to the widest.
        padded, height = height * width, height + len(batch)
        width = max([width, *(len(cells) for _number, cells in batch)])
        allowance.take(cells=height * width - padded)
        parts.append(_frame(batch, width))
        batch = list(islice(rows, _ROWS_AT_ONCE))
    header = header + [""] * (width - len(header))
    table = pl.concat(parts, how="diagonal")
    table.columns = [ROW, *column_names(header, allowance.file, number)]
    return without_blanks_and_headers(table, header)


def _frame(rows: list[Row], width: int) -> pl.DataFrame:
    columns = (
        pl.Series(str(at), [c[at] or None if at < len(c) else None for _n, c in rows], pl.String)
        for at in range(width)
    )
    return pl.DataFrame([pl.Series(ROW, [number for number, _cells in rows], pl.Int64), *columns])
