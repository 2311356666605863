"""A table that remembers where its rows stood, so that a message can point at one."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from courselight.errors import InputError
from courselight.i18n import _

ROW = "#row"  # as a spreadsheet numbers it
UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException)  # as damaged files make it
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class SavedTable:
    file: str
    rows: pl.DataFrame  # with a `ROW` column
    separator: str | None = None

    def refuse(self, faulty: pl.Expr | pl.Series, column: str, cause: str) -> None:
        """Raise for the first `faulty` row, if there is one, quoting its cell in `column`."""
        if place := self.place(faulty, column):
            raise InputError(f"{place} {cause}")

    def place(self, wanted: pl.Expr | pl.Series, column: str) -> str | None:
        """The start of a message about the first `wanted` row's cell in `column`."""
        found = self.rows.select(ROW, pl.col(column).alias("cell"), wanted=wanted).filter("wanted")
        if found.is_empty():
            return None
        row, value = found.row(0)[:2]
        cell = column if value is None else f'{column} "{str(value)[:_LONGEST_QUOTE]}"'
        return str(row_error(self.file, row, cell))


def trimmed(texts: pl.Expr) -> pl.Expr:
    """Null where empty, and without the NUL that PostgreSQL cannot store."""
    return texts.str.replace_all("\0", "", literal=True).str.strip_chars().replace("", None)


def without_blanks_and_headers(rows: pl.DataFrame, header: Sequence[str]) -> pl.DataFrame:
    """Files that were pasted together repeat their header."""
    blank = pl.all_horizontal(pl.exclude(ROW).is_null())
    repeated_header = pl.all_horizontal(
        pl.col(name).eq_missing(cell or None)
        for name, cell in zip(rows.drop(ROW).columns, header, strict=False)
    )
    return rows.filter(~blank & ~repeated_header)


def row_error(file: str, row: int, cause: str) -> InputError:
    return InputError(
        _("%(file)s, row %(row)d: %(cause)s") % {"file": file, "row": row, "cause": cause}
    )
