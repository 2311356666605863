"""LibreOffice's workbooks, a row at a time.

Libraries lay a sheet out in full first, so that one stray or repeated cell can take gigabytes.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import IO
from xml.parsers import expat
from zipfile import BadZipFile

from courselight.adapters.saved.cells import (
    MOST_COLUMNS,
    Allowance,
    Sheets,
    as_shown,
    too_wide,
)
from courselight.errors import InputError
from courselight.i18n import _

MOST_REPEATS = 10_000  # of a filled row. More is a fill that ran to the end of the sheet

_CELLS = ("table:table-cell", "table:covered-table-cell")
_BLANKS = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
_DEEPEST = 64


def ods_sheets(content: IO[bytes], allowance: Allowance) -> Sheets:
    for title, stretches in groupby(_stretches(content, allowance), key=lambda one: one[0]):
        yield title, ((number, cells) for _title, numbers, cells in stretches for number in numbers)


_Stretch = tuple[str, range, list[str]]  # a sheet's title, and rows of it with the same cells


def _stretches(content: IO[bytes], allowance: Allowance) -> Iterator[_Stretch]:
    reader, parser = _Reader(allowance), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = reader.text, _refuse
    try:
        while True:
            piece = content.read(1 << 20)
            parser.Parse(piece, not piece)
            yield from reader.done
            reader.done.clear()
            if not piece:
                return
    except (expat.ExpatError, LookupError) as error:  # the second for an unknown encoding
        raise BadZipFile from error


def _refuse(*_anything: object) -> None:
    raise BadZipFile


class _Reader:
    def __init__(self, allowance: Allowance) -> None:
        self.done: list[_Stretch] = []
        self._allowance = allowance
        self._open: list[tuple[str, dict[str, str]]] = []
        self._title, self._row, self._column = "", 1, 0
        self._cells: list[str] = []
        self._words: list[str] = []
        self._in_text = False  # of a cell, and not of a comment on it

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._title, self._row = attributes.get("table:name", ""), 1
        elif tag == "text:p" and self._open and self._open[-1][0] in _CELLS:
            self._in_text = True
            self._words.append("\n")
        elif tag in _BLANKS:
            self.text(_BLANKS[tag] * min(_times(attributes, "text:c"), MOST_COLUMNS))
        self._open.append((tag, attributes))
        if len(self._open) > _DEEPEST:
            _refuse()

    def text(self, words: str) -> None:
        if self._in_text:
            self._allowance.take(size=len(words))
            self._words.append(words)

    def end(self, tag: str) -> None:
        attributes = self._open.pop()[1]
        if tag == "text:p":
            self._in_text = False
        elif tag in _CELLS:
            value = _value(attributes) or "".join(self._words).strip()
            self._end_cell(value, _times(attributes, "table:number-columns-repeated"))
        elif tag == "table:table-row":
            self._end_row(_times(attributes, "table:number-rows-repeated"))

    def _end_cell(self, value: str, times: int) -> None:
        if value:
            if self._column + times > MOST_COLUMNS:
                raise too_wide(self._allowance.file, self._row)
            self._cells += [""] * (self._column - len(self._cells)) + [value] * times
        self._column += times
        self._words.clear()

    def _end_row(self, times: int) -> None:
        if cells := self._cells:
            self._allowance.take(cells=len(cells) * times, size=sum(map(len, cells)) * times)
            if times > MOST_REPEATS:
                cause = _("%(file)s, row %(row)d is repeated %(times)s times. Delete the copies.")
                file, count = self._allowance.file, f"{times:,}"
                raise InputError(cause % {"file": file, "row": self._row, "times": count})
            self.done.append((self._title, range(self._row, self._row + times), cells))
        self._row, self._column, self._cells = self._row + times, 0, []


def _times(attributes: dict[str, str], name: str) -> int:
    times = int(attributes.get(name, 1))
    if not 0 < times < 1 << 25:
        _refuse()
    return times


def _value(cell: dict[str, str]) -> str:
    """Where the cell's text is only how the value looks."""
    if number := cell.get("office:value"):
        percent = cell.get("office:value-type") == "percentage"
        return (
            number
            if number.isdecimal() and not percent
            else as_shown(float(number), percent=percent)
        )
    return cell.get("office:date-value", "").replace("T", " ") or cell.get(
        "office:boolean-value", ""
    )
