"""Excel's workbooks, a row at a time."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO
from zipfile import BadZipFile

from openpyxl import load_workbook

from courselight.adapters.saved.cells import (
    MOST_COLUMNS,
    Allowance,
    Row,
    Sheets,
    as_shown,
    too_wide,
)
from courselight.errors import InputError

_LAST_ROW = 1_048_576  # of the format
_ROW_CELLS = 4  # what a row counts for by itself, as the library also hands out each missing one


def xlsx_sheets(stream: BinaryIO, allowance: Allowance) -> Sheets:
    with _library_tamed():
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        yield sheet.title, _rows(sheet, allowance)


def _rows(sheet: Any, allowance: Allowance) -> Iterator[Row]:
    sheet.reset_dimensions()  # which some programs get wrong
    with _library_tamed():
        for number, row in enumerate(sheet.iter_rows(), 1):
            if number > _LAST_ROW:
                raise BadZipFile
            cells = ["" if cell.value is None else _text(cell) for cell in row]
            allowance.take(cells=len(cells) + _ROW_CELLS, size=sum(map(len, cells)))
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > MOST_COLUMNS:
                raise too_wide(allowance.file, number)
            if cells:
                yield number, cells


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).replace("_x000D_", "").strip()
    percent = "%" in cell.number_format
    return (
        str(value) if isinstance(value, int) and not percent else as_shown(value, percent=percent)
    )


@contextmanager
def _library_tamed() -> Iterator[None]:
    """It has no error type of its own, and warns about styles, which do not matter here."""
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise BadZipFile from error
