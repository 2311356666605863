"""CSV files in which a spreadsheet runs and rewrites nothing."""

import csv
import re
from collections.abc import Iterable
from io import StringIO

FORMULA_SIGN = r"[=+\-@\uff1d\uff0b\uff0d\uff20]"  # Polars reads this pattern too
# Where the list separator is a semicolon or a tab, a cell can also begin after one of those.
_FORMULA = re.compile(rf"(^|[;\t\r\n])(?=[\s\"]*{FORMULA_SIGN})")
# Leading zeros, more digits than a spreadsheet keeps, exponents, and what passes for a date.
_MISREAD = re.compile(r"0\d+|\d{12,}|\d+[eE]\d+|\d+([-/.:]\d+)+")


def as_text(cell: str) -> str:
    return f"'{cell}" if _MISREAD.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    """Pass every cell that a user wrote through `as_text` first."""
    file = StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(rows)
    return file.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads accents
