"""xlsx and ods workbooks, with title rows, and with one table running over several sheets."""

import re
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import fastexcel
import polars as pl

from courselight.adapters.saved.delimited import ROWS_ABOVE_HEADER, column_names, wordy_cells
from courselight.adapters.saved.table import ROW, SavedTable, without_blanks_and_headers
from courselight.errors import InputError
from courselight.i18n import _

LARGEST_UNPACKED = 1024 << 20  # bytes

# A sheet is held as a full rectangle, so one filled cell far to the right could take gigabytes.
_FAR_IN_XLSX = re.compile(rb' r="([A-Z]{2,3}\d+)"[^>/]*>')
_FAR_IN_ODS = re.compile(
    rb'columns-repeated="(?:2[6-9]|[3-9]\d|\d{3,})"(?:(?!table-row).){0,1000}?<text:p'
)


def read_workbook(path: Path, file: str) -> SavedTable:
    """The longest sheet with any that share its header. A date cell reads 2026-03-31 14:05:00."""
    try:
        _refuse_oversized(path, file)
        book = fastexcel.read_excel(path.read_bytes())
        sheets = [_table(book, name, file) for name in book.sheet_names]
    except (BadZipFile, zlib.error, EOFError, RuntimeError, fastexcel.FastExcelError):
        raise InputError(_("%s is not an xlsx or ods workbook, or is damaged.") % file) from None
    longest = max(sheets, key=lambda sheet: (sheet.height, sheet.width), default=None)
    if longest is None or not longest.width:
        raise InputError(_("%s has no header row that names its columns.") % file)
    alike = (sheet for sheet in sheets if sheet.columns == longest.columns)
    return SavedTable(file, pl.concat(alike))


def _refuse_oversized(path: Path, file: str) -> None:
    with ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            cause = _("%(file)s unpacks to more than %(limit)d MB. Save it as CSV.")
            raise InputError(cause % {"file": file, "limit": LARGEST_UNPACKED >> 20})
        for name in archive.namelist():
            # Reading to the end also fails on a part that is larger than it says.
            with archive.open(name) as part:
                while piece := part.read(1 << 24):
                    _refuse_far_cells(name, piece, file)


def _refuse_far_cells(part: str, xml: bytes, file: str) -> None:
    if "worksheets/" in part and (stray := _FAR_IN_XLSX.search(xml)):
        cause = _("%(file)s: cell %(cell)s lies beyond column Z. Delete it.")
        raise InputError(cause % {"file": file, "cell": stray[1].decode()})
    if part == "content.xml" and _FAR_IN_ODS.search(xml):
        raise InputError(_("%s has filled cells beyond column Z. Delete them.") % file)


def _table(book: fastexcel.ExcelReader, sheet: str, file: str) -> pl.DataFrame:
    cells = (
        book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string")
        .to_polars()
        .select(pl.all().str.strip_chars().replace("", None))
    )
    top = [[cell or "" for cell in row] for row in cells.head(ROWS_ABOVE_HEADER).rows()]
    header = max(top, key=wordy_cells, default=[])
    if not wordy_cells(header):
        return pl.DataFrame()
    row = top.index(header) + 1
    cells.columns = column_names(header, file, row)
    return without_blanks_and_headers(cells.with_row_index(ROW, 1).slice(row), header)
