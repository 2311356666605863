"""The spreadsheet template, filled in and saved as CSV or xlsx."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from courselight.adapters.questions.archive import Archive
from courselight.adapters.questions.limits import (
    LARGEST_TEXT,
    MOST_LINES,
    MOST_QUESTIONS,
    refuse_larger,
)
from courselight.adapters.questions.listed import Listed
from courselight.adapters.questions.sheet_rows import Row
from courselight.errors import InputError
from courselight.i18n import _

_ROWS_ABOVE_HEADER = 50
_MOST_COLUMNS = 64
_NEEDED = {"question", "answer"}
_OTHER_NAMES = {
    "questiontext": "question",
    "correct": "answer",
    "correctanswer": "answer",
    "questiontype": "type",
    "category": "topic",
    "feedback": "explanation",
}
_OPTION = re.compile(r"(?:option|choice)?([a-z])")

_Rows = Iterable[tuple[int, Sequence[str]]]  # each with its number


def has_header(lines: list[str]) -> bool:
    return any(_is_header(re.split(r"[,;\t|]", line)) for line in lines[:_ROWS_ABOVE_HEADER])


def is_workbook(archive: Archive) -> bool:
    return "xl/workbook.xml" in archive.sizes


def list_csv(path: Path, file: str) -> Iterator[Listed]:
    from courselight.adapters.saved.delimited import read_delimited  # Polars is slow to load

    with path.open("rb") as stream:
        table = read_delimited(stream, file, _is_header)
    rows = ((number, [cell or "" for cell in cells]) for number, *cells in table.rows.iter_rows())
    return _list(table.rows.columns[1:], rows, file, points_may_group=table.separator == ";")


def list_workbook(path: Path, archive: Archive) -> Iterator[Listed]:
    """From every sheet that has the header."""
    size = sum(size for name, size in archive.sizes.items() if name.endswith(".xml"))
    refuse_larger(LARGEST_TEXT, size, archive.file, _("unpacks to more than %s MB"))
    sheets, found = _sheets(path, archive.file), False
    for title, rows in sheets.items():
        for place, (_number, cells) in enumerate(rows[:_ROWS_ABOVE_HEADER]):
            if _is_header(cells):
                found, sheet = True, title if len(sheets) > 1 else ""
                yield from _list(cells, rows[place + 1 :], archive.file, sheet=sheet)
                break
    if not found:
        raise InputError(_("%s has no sheet with the columns Question and Answer.") % archive.file)


def _sheets(path: Path, file: str) -> dict[str, list[tuple[int, list[str]]]]:
    # The reader of other tables rounds 6.6e-34 to 0, and cannot tell 5% from 0.05.
    from openpyxl import load_workbook

    sheets = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                rows = enumerate(islice(sheet.iter_rows(), MOST_LINES), 1)
                texts = ((number, list(map(_shown, row[:_MOST_COLUMNS]))) for number, row in rows)
                filled = (row for row in texts if any(row[1]))
                sheets[sheet.title] = list(islice(filled, MOST_QUESTIONS + _ROWS_ABOVE_HEADER + 1))
    except Exception:  # the library has no error type of its own for a damaged file
        raise InputError(_("%s is not an xlsx workbook, or is damaged.") % file) from None
    return sheets


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else str(value).strip()
    return f"{value * 100:.15g}%" if "%" in cell.number_format else f"{value:.15g}"


def _column(header: str) -> str:
    name = re.sub(r"[\W_]", "", header.lower())
    if numbered := re.fullmatch(r"(?:option|choice)([1-9]|1\d|2[0-6])", name):
        return chr(ord("A") + int(numbered[1]) - 1)
    lettered = _OPTION.fullmatch(name)
    return lettered[1].upper() if lettered else _OTHER_NAMES.get(name, name)


def _is_header(cells: Sequence[str]) -> bool:
    return _NEEDED.issubset(map(_column, cells))


def _list(
    header: Sequence[str],
    rows: _Rows,
    file: str,
    *,
    sheet: str = "",
    points_may_group: bool = False,
) -> Iterator[Listed]:
    columns = list(map(_column, header))
    if twice := [
        name for name, one in zip(header, columns, strict=True) if one and columns.count(one) > 1
    ]:
        raise InputError(
            _("%(file)s has the column “%(name)s” twice.") % {"file": file, "name": twice[0]}
        )
    for number, texts in rows:
        if _is_header(texts):
            continue
        cells = {column: text for column, text in zip(columns, texts, strict=False) if text}
        options = {column: cells[column] for column in sorted(cells) if column.isupper()}
        yield Listed(
            Row(cells, options, points_may_group).read,
            ", ".join(filter(None, [sheet, _("row %d") % number])),
            name=cells.get("name") or cells.get("id", ""),
            text=cells.get("question", ""),
            topic=cells.get("topic", ""),
            id=cells.get("id", ""),
        )
