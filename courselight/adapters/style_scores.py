"""An instructor's spreadsheet of Index of Learning Styles scores."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from courselight.adapters.saved.formats import read_saved_table
from courselight.adapters.saved.table import ROW, SavedTable, row_error
from courselight.adapters.saved.values import stated
from courselight.analytics.styles.vocabulary import DIMENSIONS, LARGEST_SCORE
from courselight.errors import InputError
from courselight.i18n import _

LARGEST_UNPACKED = 16 << 20  # bytes
MOST_ROWS = 40_000

_MOST_MESSAGES = 20
_LONGEST_QUOTE = 60
# The surest first, where a file has several.
_STUDENT_HEADERS = (
    "email",
    "emailaddress",
    "learner",
    "student",
    "studentid",
    "userid",
    "id",
    "name",
    "fullname",
)
# A column that starts like a dimension is taken for one, so that a slip in it loses no scores.
_POLE = re.compile("|".join(DIMENSIONS).replace("_", "|"))
_PLAIN_MARKS = str.maketrans("\N{MINUS SIGN}\N{EN DASH},_", "--. ")


def spelling(text: str) -> str:
    """The form in which ids, emails and names are compared."""
    return " ".join(normalize("NFKC", text).casefold().split())


def read_scores(
    path: Path, file: str, students: Mapping[str, Collection[int]]
) -> dict[tuple[int, str], int]:
    """Scores by person and dimension, or an error with a line for each faulty row.

    `students` maps each `spelling` to those who go by it.
    """
    table = read_saved_table(path, file, LARGEST_UNPACKED)
    if table.rows.height > MOST_ROWS:
        raise InputError(_("%(file)s has over %(most)d rows.") % {"file": file, "most": MOST_ROWS})
    scores: dict[tuple[int, str], int] = {}
    faults: dict[int, str] = {}
    for row, who, dimension, text in _cells(table):
        try:
            key, score = (_student(who, students), _dimension(dimension)), _score(text)
            if scores.setdefault(key, score) != score:
                raise InputError(_("%s has another score in an earlier row.") % _quoted(who))
        except InputError as fault:
            faults.setdefault(row, str(row_error(file, row, str(fault))))
    if faults:
        lines = [faults[row] for row in sorted(faults)[:_MOST_MESSAGES]]
        if len(faults) > _MOST_MESSAGES:
            lines.append(_("Further rows with faults: %d.") % (len(faults) - _MOST_MESSAGES))
        raise InputError("\n".join(lines))
    if not scores:
        raise InputError(_("%s holds no scores.") % file)
    return scores


def _cells(table: SavedTable) -> Iterator[tuple[int, str | None, str | None, str]]:
    """Row, student, dimension and score, from a column for each dimension or a row for each."""
    headers = {_letters(name): name for name in table.rows.drop(ROW).columns}
    student = next((headers[name] for name in _STUDENT_HEADERS if name in headers), None)
    by_row = {"dimension", "score"} <= headers.keys()
    columns = [name for name in table.rows.columns if _POLE.match(_letters(name))]
    if student is None or not (by_row or columns):
        cause = _("%(file)s needs a column called student, and one or more of: %(columns)s.")
        raise InputError(cause % {"file": table.file, "columns": ", ".join(DIMENSIONS)})
    for column in [headers["score"]] if by_row else columns:
        names = table.rows[headers["dimension"]] if by_row else [column] * table.rows.height
        cells = zip(table.rows[ROW], table.rows[student], names, stated(table, column), strict=True)
        yield from (cell for cell in cells if cell[3] is not None)


def _student(who: str | None, students: Mapping[str, Collection[int]]) -> int:
    if who is None:
        raise InputError(_("the student is missing."))
    found = students.get(spelling(who)) or students.get(spelling(who).removesuffix(".0"), ())
    if not found:
        raise InputError(_("%s is not one of your students.") % _quoted(who))
    if len(found) > 1:
        raise InputError(_("%s fits several students. Use their email.") % _quoted(who))
    return min(found)


def _dimension(name: str | None) -> str:
    if dimension := _DIMENSIONS.get(_letters(name or "")):
        return dimension
    cause = _("%(name)s is not one of: %(dimensions)s.")
    raise InputError(cause % {"name": _quoted(name), "dimensions": ", ".join(DIMENSIONS)})


def _score(text: str) -> int:
    with suppress(ValueError):
        number = float(spelling(text).translate(_PLAIN_MARKS))
        if number.is_integer() and abs(number) <= LARGEST_SCORE:
            return int(number)
    raise InputError(_("%s is not a whole number from -11 to 11.") % _quoted(text))


def _quoted(text: str | None) -> str:
    return f'"{" ".join((text or "").split())[:_LONGEST_QUOTE]}"'


def _letters(header: str) -> str:
    return "".join(filter(str.isalpha, header.casefold()))


_DIMENSIONS = {_letters(dimension): dimension for dimension in DIMENSIONS}
