"""CSV with any usual separator and line end, title rows, blank rows and padded cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

import polars as pl

from courselight.adapters.saved.cells import MOST_COLUMNS, too_wide
from courselight.adapters.saved.decoding import as_text
from courselight.adapters.saved.table import ROW, SavedTable, row_error, without_blanks_and_headers
from courselight.errors import InputError
from courselight.i18n import _

_SEPARATORS = ",;\t|"
ROWS_ABOVE_HEADER = 50
_HEAD_BYTES = 1 << 16
_BEYOND = "#beyond"
# Our own names, and those that Polars takes for a pattern.
_UNFIT_NAME = re.compile(rf"|{ROW}|{_BEYOND}|#\d+|\*|\^.*\$", re.DOTALL)
_MOST_MISSING_CELLS = 10_000_000

HeaderScore = Callable[[Sequence[str]], int]


@dataclass(frozen=True)
class _Header:
    cells: list[str]
    separator: str
    row: int
    lines: int  # up to and including the header; a quoted title may take several


def wordy_cells(cells: Sequence[str]) -> int:
    """For headers in an unknown language: unlike most data, they hold no digits."""
    return sum(any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell)) for cell in cells)


def read_delimited(
    stream: BinaryIO, file: str, header_score: HeaderScore = wordy_cells
) -> SavedTable:
    """The cells as trimmed text, null where empty, under the headers as they are written.

    The header is the first of the top rows to get the highest `header_score`. Columns without a
    header are named `#1`, `#2` and so on by their place.
    """
    content = _as_utf8(stream, file)
    header = _find_header(content, file, header_score)
    names = column_names(header.cells, file, header.row)
    # A cell that is written takes a byte at least, but one that is left out takes memory too.
    if content.count(b"\n") * len(names) > len(content) + _MOST_MISSING_CELLS:
        raise InputError(_("%s is mostly empty rows or columns. Delete them.") % file)
    if f'{header.separator} "'.encode() in content[:_HEAD_BYTES]:
        content = _requoted(content, header.separator, file)
    try:
        cells = _cells(content, header, [*names, _BEYOND])
    except pl.exceptions.PolarsError:
        cells = _cells(_requoted(content, header.separator, file), header, [*names, _BEYOND])
    rows = without_blanks_and_headers(cells.with_row_index(ROW, header.row + 1), header.cells)
    if (overlong := rows.filter(pl.col(_BEYOND).is_not_null())).height:
        cause = _('there are more cells than headers. Put quotes around text that holds "%s".')
        raise row_error(file, overlong[ROW][0], cause % header.separator)
    return SavedTable(file, rows.drop(_BEYOND), header.separator)


def column_names(header: Sequence[str], file: str, row: int) -> list[str]:
    if any(header[MOST_COLUMNS:]):
        raise too_wide(file, row)
    cells = enumerate(header[:MOST_COLUMNS], 1)
    names = [f"#{place}" if _UNFIT_NAME.fullmatch(cell) else cell for place, cell in cells]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise row_error(file, row, _('two columns are called "%s".') % twice[0])
    return names


def _as_utf8(stream: BinaryIO, file: str) -> bytes:
    """With plain line ends and no NUL. In pieces, as a large file would not fit in memory twice."""
    content = io.BytesIO()
    with as_text(stream, file) as text:
        while piece := text.read(1 << 20):
            content.write(piece.replace("\0", "").encode())
    return content.getvalue()


def _find_header(content: bytes, file: str, score: HeaderScore) -> _Header:
    head = content[:_HEAD_BYTES].decode(errors="ignore")
    best = max(_top_rows(head), key=lambda row: (score(row.cells), -row.row), default=None)
    if best is None or not score(best.cells):
        raise InputError(_("%s has no header row that names its columns.") % file)
    return best


def _top_rows(head: str) -> Iterator[_Header]:
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for row, cells in enumerate(islice(reader, ROWS_ABOVE_HEADER), 1):
                yield _Header([cell.strip() for cell in cells], separator, row, reader.line_num)


def _cells(content: bytes, header: _Header, names: list[str]) -> pl.DataFrame:
    schema = dict.fromkeys(names, pl.String)
    cells = pl.scan_csv(
        content,
        has_header=False,
        separator=header.separator,
        skip_lines=header.lines,
        schema=schema,
        missing_columns="insert",
        extra_columns="ignore",
        truncate_ragged_lines=True,
        raise_if_empty=False,
    )
    return cells.select(pl.all().str.strip_chars().replace("", None)).collect(engine="streaming")


def _requoted(content: bytes, separator: str, file: str) -> bytes:
    """Typed files have quotes after a blank or within a bare cell, which only `csv` follows."""
    lines = io.TextIOWrapper(io.BytesIO(content), "utf-8")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    mended = io.StringIO()
    writer = csv.writer(mended, delimiter=separator, lineterminator="\n")
    row = 1
    try:
        for cells in reader:
            writer.writerow(cells)
            row += 1
    except csv.Error:
        raise row_error(
            file, row, _("a quotation mark is not closed where its cell ends.")
        ) from None
    return mended.getvalue().encode()
