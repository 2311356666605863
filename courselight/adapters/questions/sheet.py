"""The spreadsheet template, filled in and saved as CSV, xlsx or ods."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from courselight.adapters.questions.limits import LARGEST_TEXT, MOST_QUESTIONS
from courselight.adapters.questions.listed import Listed
from courselight.adapters.questions.sheet_rows import Row
from courselight.adapters.saved.sheets import open_sheets
from courselight.errors import InputError
from courselight.i18n import _

_ROWS_ABOVE_HEADER = 50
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


def list_csv(path: Path, file: str) -> Iterator[Listed]:
    from courselight.adapters.saved.delimited import read_delimited  # Polars is slow to load

    with path.open("rb") as stream:
        table = read_delimited(stream, file, _is_header)
    rows = ((number, [cell or "" for cell in cells]) for number, *cells in table.rows.iter_rows())
    return _list(table.rows.columns[1:], rows, file, points_may_group=table.separator == ";")


def list_workbook(path: Path, file: str) -> Iterator[Listed]:
    """From every sheet that has the header."""
    with open_sheets(path, file, LARGEST_TEXT) as opened:
        most = MOST_QUESTIONS + _ROWS_ABOVE_HEADER + 1
        sheets = {title: list(islice(rows, most)) for title, rows in opened}
    found = False
    for title, rows in sheets.items():
        for place, (_number, cells) in enumerate(rows[:_ROWS_ABOVE_HEADER]):
            if _is_header(cells):
                found, sheet = True, title if len(sheets) > 1 else ""
                yield from _list(cells, rows[place + 1 :], file, sheet=sheet)
                break
    if not found:
        raise InputError(_("%s has no sheet with the columns Question and Answer.") % file)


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
