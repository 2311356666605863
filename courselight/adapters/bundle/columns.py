"""The tables of a bundle, and what each of their columns holds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import polars as pl

from courselight.adapters.saved.table import SavedTable
from courselight.adapters.saved.values import read_choices, read_flags, read_ids, read_numbers
from courselight.analytics.styles.vocabulary import DIMENSIONS, LARGEST_SCORE
from courselight.clock import timezone_names
from courselight.i18n import _
from courselight.records import schemas
from courselight.text import UNWANTED


@dataclass(frozen=True)
class Column:
    dtype: pl.DataType
    read: Callable[[SavedTable, str], pl.Series] | None  # times are read together instead
    required: bool = False
    default: str | int | bool | None = None


def _text(table: SavedTable, column: str) -> pl.Series:
    return table.rows[column].cast(pl.String).str.replace_all(UNWANTED, "")


def _word(table: SavedTable, column: str) -> pl.Series:
    words = _text(table, column)
    return (
        words
        if all(word == word.lower() for word in words.unique().drop_nulls())
        else words.str.to_lowercase()
    )


def _zone(table: SavedTable, column: str) -> pl.Series:
    written = _text(table, column).str.to_lowercase()
    zones = written.replace_strict(_zone_names(), default=None, return_dtype=pl.String)
    cause = _("is not the name of a time zone, such as Europe/Madrid.")
    table.refuse(written.is_not_null() & zones.is_null(), column, cause)
    return zones


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in timezone_names()}


def _one_of(*words: str, **synonyms: str) -> Column:
    meanings = {word: word for word in words} | synonyms
    return Column(pl.String(), partial(read_choices, meanings=meanings))


def _number(least: float, most: float) -> Column:
    return Column(pl.Float64(), partial(read_numbers, least=least, most=most))


def _whole(default: int | None = None) -> Column:
    return Column(
        pl.Int32(), partial(read_numbers, least=0, most=10**6, whole=True), default=default
    )


def _required(column: Column) -> Column:
    return replace(column, required=True)


_ID = Column(pl.String(), read_ids)
_KEY = _required(_ID)
_TEXT = Column(pl.String(), _text)
_WORD = Column(pl.String(), _word)
_TIME = Column(schemas.TIME, None)
_FLAG = Column(pl.Boolean(), read_flags)
_YES_IF_ABSENT = replace(_FLAG, default=True)

TABLES: dict[str, dict[str, Column]] = {
    "courses": {
        "course": _KEY,
        "title": _TEXT,
        "series": _ID,
        "start": _TIME,
        "end": _TIME,
        "timezone": Column(pl.String(), _zone, default="UTC"),
        "category": _TEXT,
        "description": _TEXT,
        "difficulty": _TEXT,
        "instructor": _TEXT,
        "rating": _number(0, 100),
        "length_days": _number(0, 10**5),
        "visible": _YES_IF_ABSENT,
        "open": _YES_IF_ABSENT,
    },
    "enrolments": {
        "course": _KEY,
        "learner": _KEY,
        "name": _TEXT,
        "enrolled_at": _TIME,
        "left_at": _TIME,
        "outcome": _one_of(
            "pass", "fail", "withdrawn", passed="pass", distinction="pass", failed="fail"
        ),
    },
    "items": {
        "course": _KEY,
        "item": _KEY,
        "title": _TEXT,
        "kind": _WORD,
        "section": _TEXT,
        "position": _whole(),
        "url": _TEXT,
        "visible": _YES_IF_ABSENT,
    },
    "events": {
        "course": _KEY,
        "learner": _KEY,
        "time": _required(_TIME),
        "item": _ID,
        "kind": _WORD,
        "count": _whole(default=1),
    },
    "assessments": {
        "course": _KEY,
        "assessment": _KEY,
        "title": _TEXT,
        "due_at": _TIME,
        "weight": _number(0, 10**6),
        "kind": _one_of("assignment", "quiz", "exam", assign="assignment"),
    },
    "submissions": {
        "course": _KEY,
        "assessment": _KEY,
        "learner": _KEY,
        "submitted_at": _required(_TIME),
        "graded_at": _TIME,
        "released_at": _TIME,
        "score": _number(0, 100),
    },
    "answers": {
        "course": _KEY,
        "learner": _KEY,
        "question": _KEY,
        "topic": _ID,
        "time": _required(_TIME),
        "correct": _FLAG,
    },
    "styles": {
        "learner": _KEY,
        "dimension": _required(_one_of(*DIMENSIONS)),
        "score": _required(_number(-LARGEST_SCORE, LARGEST_SCORE)),
    },
    "groups": {
        "course": _KEY,
        "learner": _KEY,
        "attribute": _required(_TEXT),
        "value": _required(_TEXT),
    },
}

# Tables with one row for each thing, and the columns that name it.
KEYS = {
    "courses": ["course"],
    "enrolments": ["course", "learner"],
    "items": ["course", "item"],
    "assessments": ["course", "assessment"],
}
