"""A table that remembers where its rows stood, so that a message can point at one."""

from dataclasses import dataclass

import polars as pl

from courselight.errors import InputError
from courselight.i18n import _

ROW = "#row"  # as a spreadsheet numbers it
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class SavedTable:
    file: str
    rows: pl.DataFrame  # with a `ROW` column
    separator: str | None = None

    def refuse(self, faulty: pl.Expr | pl.Series, column: str, cause: str) -> None:
        """Raise for the first `faulty` row, if there is one, quoting its cell in `column`."""
        found = self.rows.select(ROW, column, faulty=faulty).filter("faulty")
        if found.height:
            row, value = found.row(0)[:2]
            cell = column if value is None else f'{column} "{str(value)[:_LONGEST_QUOTE]}"'
            raise row_error(self.file, row, f"{cell} {cause}")


def row_error(file: str, row: int, cause: str) -> InputError:
    return InputError(
        _("%(file)s, row %(row)d: %(cause)s") % {"file": file, "row": row, "cause": cause}
    )
