"""The cells of any workbook, as text."""

from collections.abc import Iterator
from dataclasses import dataclass

from courselight.errors import InputError
from courselight.i18n import _

MOST_COLUMNS = 1000

Row = tuple[int, list[str]]  # its number, and its cells up to the last that is filled
Sheets = Iterator[tuple[str, Iterator[Row]]]  # by title. Each is read to its end before the next

_CELL_BYTES = 16  # what a table takes for a cell besides its text


@dataclass
class Allowance:
    """A workbook writes a repeated text or an empty stretch only once, so its size says little."""

    file: str
    largest: int  # bytes
    used: int = 0

    def take(self, *, cells: int = 0, size: int = 0) -> None:
        self.used += cells * _CELL_BYTES + size
        if self.used > self.largest:
            cause = _("%(file)s unpacks to more than %(limit)d MB. Save it as CSV.")
            raise InputError(cause % {"file": self.file, "limit": self.largest >> 20})


def as_shown(number: float, *, percent: bool) -> str:
    """With the 15 digits that a spreadsheet keeps."""
    return f"{number * 100:.15g}%" if percent else f"{number:.15g}"


def too_wide(file: str, row: int) -> InputError:
    cause = _("%(file)s, row %(row)d: there are cells beyond column %(limit)s. Delete them.")
    return InputError(cause % {"file": file, "row": row, "limit": f"{MOST_COLUMNS:,}"})
