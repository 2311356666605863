"""Ids, numbers and choices, however they are spelled."""

from collections.abc import Mapping
from math import inf

import polars as pl

from courselight.adapters.saved.table import SavedTable
from courselight.i18n import _

_NO_VALUE = [
    "-",
    "\N{EN DASH}",
    "\N{EM DASH}",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "nat",
    "null",
    "none",
    r"\n",
]
_YES = ["true", "t", "yes", "y", "1", "1.0", "wahr", "vrai", "verdadero"]
_NO = ["false", "f", "no", "n", "0", "0.0", "falsch", "faux", "falso"]
_EXACT_IN_A_FLOAT = 2**53


def stated(table: SavedTable, column: str) -> pl.Series:
    """The column as lower-case text, null where a word such as `N/A` stands for no value."""
    return table.rows[column].cast(pl.String).str.to_lowercase().replace(_NO_VALUE, None)


def read_ids(table: SavedTable, column: str) -> pl.Series:
    ids = table.rows[column]
    rounded = _("was rounded as a number. Export the column again as text.")
    if ids.dtype.is_float():
        ids = ids.fill_nan(None)
        table.refuse((ids != ids.floor()) | (ids.abs() > _EXACT_IN_A_FLOAT), column, rounded)
        return ids.cast(pl.Int64).cast(pl.String)
    ids = ids.cast(pl.String)
    if table.separator is None:
        return ids
    table.refuse(ids.str.contains(r"^\d([.,]\d+)?[Ee]\+\d+$"), column, rounded)
    # Data frames write whole numbers this way once their column has a gap.
    return ids.str.strip_suffix(".0") if ids.str.contains(r"^\d+\.0$").all() else ids


def read_choices(table: SavedTable, column: str, meanings: Mapping[str, str]) -> pl.Series:
    words = stated(table, column)
    chosen = words.replace_strict(meanings, default=None, return_dtype=pl.String)
    cause = _("is not one of: %s.") % ", ".join(dict.fromkeys(meanings.values()))
    table.refuse(words.is_not_null() & chosen.is_null(), column, cause)
    return chosen


def read_flags(table: SavedTable, column: str) -> pl.Series:
    meanings = dict.fromkeys(_YES, "true") | dict.fromkeys(_NO, "false")
    return read_choices(table, column, meanings) == "true"


def read_numbers(
    table: SavedTable, column: str, *, least: float = -inf, most: float = inf, whole: bool = False
) -> pl.Series:
    """With a decimal point or a decimal comma, whichever makes sense of the whole column."""

    def unfit(numbers: pl.Series) -> pl.Series:
        outside = ~numbers.is_between(least, most) | numbers.is_infinite()
        return outside | (numbers != numbers.floor()) if whole else outside

    if table.rows[column].dtype.is_numeric():
        numbers = table.rows[column].cast(pl.Float64).fill_nan(None)
    else:
        texts = stated(table, column)
        numbers = texts.cast(pl.Float64, strict=False)
        plain = numbers.null_count() == texts.null_count()
        if not plain or (table.separator != "," and texts.str.contains(r"\.\d{3}$").any()):
            numbers, other = sorted(
                (
                    _with_marks(texts, decimal=".", group=","),
                    _with_marks(texts, decimal=",", group="."),
                ),
                key=lambda reading: (reading.null_count(), unfit(reading).sum()),
            )
            table.refuse(texts.is_not_null() & numbers.is_null(), column, _("is not a number."))
            if other.null_count() == numbers.null_count() and not unfit(other).any():
                cause = _("may be thousands or a fraction. Write it without a thousands mark.")
                table.refuse(numbers != other, column, cause)
    span = {"least": f"{least:.15g}", "most": f"{most:.15g}"}
    if whole:
        cause = _("is not a whole number from %(least)s to %(most)s.")
    else:
        cause = _("is not a number from %(least)s to %(most)s.")
    table.refuse(unfit(numbers), column, cause % span)
    return numbers


def _with_marks(texts: pl.Series, *, decimal: str, group: str) -> pl.Series:
    bare = texts.str.replace(r"\s*%$", "").str.replace("\N{MINUS SIGN}", "-")
    groups = rf"[{group}\s'\u2019]"
    shape = rf"^[+-]?(\d*|[1-9]\d{{0,2}}({groups}\d{{3}})+)([{decimal}]\d*)?(e[+-]?\d+)?$"
    digits = bare.str.replace_all(groups, "").str.replace(decimal, ".", literal=True)
    return digits.cast(pl.Float64, strict=False).set(
        ~bare.str.contains(shape).fill_null(False), None
    )
