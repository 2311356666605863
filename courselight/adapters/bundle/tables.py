"""A bundle's tables, checked and typed."""

from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from pathlib import Path

import polars as pl

from courselight.adapters.bundle.columns import KEYS, TABLES
from courselight.adapters.bundle.files import read_file, table_file
from courselight.adapters.saved.dates import Span
from courselight.adapters.saved.table import ROW, SavedTable
from courselight.adapters.saved.times import read_times
from courselight.errors import InputError
from courselight.i18n import _
from courselight.records import schemas
from courselight.records.course_records import CourseRecords
from courselight.records.rollup import daily_activity

_DURING_THE_COURSE = frozenset({"events", "assessments", "submissions", "answers"})
_MARGIN = timedelta(days=30)


def read_records(folder: Path) -> CourseRecords:
    """Everything that the early warning reads. Only `courses` and `enrolments` must be there."""
    bundle = Bundle(folder)
    courses = schemas.conform(bundle.table("courses"), schemas.COURSES)
    return CourseRecords(
        courses=courses.with_columns(pl.col("holidays").fill_null([])),
        enrolments=schemas.conform(bundle.table("enrolments"), schemas.ENROLMENTS),
        activity=daily_activity(bundle.of_students("events"), courses),
        items=bundle.table("items", required=False),
        assessments=bundle.table("assessments", required=False),
        submissions=bundle.of_students("submissions"),
    )


def read_table(folder: Path, name: str, *, required: bool = True) -> pl.DataFrame:
    """Every column of the format in the file's row order; no rows if an optional file is absent."""
    return Bundle(folder).table(name, required=required)


def has_table(folder: Path, name: str) -> bool:
    return table_file(folder, name) is not None


class Bundle:
    """Reads each table once. With `course`, tables hold the rows of that course alone."""

    def __init__(self, folder: Path, course: str | None = None) -> None:
        self._folder = folder
        self._course = course
        self._tables: dict[str, SavedTable] = {}

    def table(self, name: str, *, required: bool = True) -> pl.DataFrame:
        if required or has_table(self._folder, name):
            return self._own_rows(name).rows.drop(ROW)
        return pl.DataFrame(schema={column: spec.dtype for column, spec in TABLES[name].items()})

    def of_students(self, name: str) -> pl.DataFrame:
        """An optional table without the rows of staff and others who are not enrolled."""
        rows = self.table(name, required=False)
        key = KEYS["enrolments"]
        enrolled, named = self.table("enrolments").select(key), rows.select(key).unique()
        strangers = named.join(enrolled, key, "anti")
        if strangers.is_empty():
            return rows
        # Another spelling of an enrolled id is damage, and would pass for an idle student.
        loosely = [
            pl.col("course"),
            pl.col("learner").str.strip_chars_start("0").str.to_lowercase(),
        ]
        idle = enrolled.join(named, key, "anti")
        damaged = strangers.join(idle, loosely, "semi")
        if strangers.height == named.height and enrolled.height:
            damaged = strangers
        self._own_rows(name).refuse(
            pl.struct(key).is_in(damaged.to_struct().implode()),
            "learner",
            _("is not in enrolments. Write ids alike in every table, leading zeros included."),
        )
        return rows.join(strangers, key, "anti", maintain_order="left")

    def _own_rows(self, name: str) -> SavedTable:
        table = self._read(name)
        if self._course is None or "course" not in table.rows:
            return table
        return replace(table, rows=table.rows.filter(pl.col("course") == self._course))

    def _read(self, name: str) -> SavedTable:
        if name not in self._tables:
            file = table_file(self._folder, name)
            if file is None:
                raise InputError(
                    _("%(folder)s has no %(name)s.parquet or %(name)s.csv.")
                    % {"folder": self._folder, "name": name}
                )
            saved = read_file(file, name, None if name == "courses" else self._course)
            self._tables[name] = _without_repeats(self._typed(saved, name), KEYS.get(name))
        return self._tables[name]

    def _typed(self, saved: SavedTable, name: str) -> SavedTable:
        columns = TABLES[name]
        present = {column: spec for column, spec in columns.items() if column in saved.rows}
        values = {column: spec.read(saved, column) for column, spec in present.items() if spec.read}
        zones = self._zones(replace(saved, rows=saved.rows.with_columns(**values)), name)
        times = [column for column in present if column not in values]
        span = self._span if name in _DURING_THE_COURSE else None
        values |= zip(times, read_times(saved, times, zones, span), strict=True)
        if "released_at" not in values and "graded_at" in values:
            values["released_at"] = values["graded_at"]
        for column, spec in present.items():
            if spec.required:
                saved.refuse(values[column].is_null(), column, _("is empty, and needs a value."))
        schema = pl.Schema({column: spec.dtype for column, spec in columns.items()})
        rows = schemas.conform(pl.DataFrame(values), schema).with_columns(
            saved.rows[ROW],
            *(pl.col(c).fill_null(s.default) for c, s in columns.items() if s.default is not None),
        )
        if name == "courses":
            saved.refuse(rows["end"] < rows["start"], "course", _("ends before it starts."))
        return replace(saved, rows=rows)

    def _zones(self, table: SavedTable, name: str) -> str | pl.Series:
        """The time zone of each row's course, which must be listed if any course is."""
        if name == "courses":
            return table.rows["timezone"].fill_null("UTC") if "timezone" in table.rows else "UTC"
        if "course" not in table.rows or not has_table(self._folder, "courses"):
            return "UTC"
        courses = self._read("courses").rows
        listed = pl.col("course").is_in(courses["course"].implode())
        table.refuse(~listed, "course", _("is not in the courses table."))
        if courses["timezone"].n_unique() == 1:
            return str(courses["timezone"][0])
        return table.rows["course"].replace_strict(
            courses["course"], courses["timezone"], default="UTC"
        )

    @cached_property
    def _span(self) -> Span | None:
        if not has_table(self._folder, "courses"):
            return None
        dates = self._read("courses").rows.select("start", "end")
        if dates.is_empty() or dates.height != dates.drop_nulls().height:
            return None
        first, last = dates.select(pl.min("start"), pl.max("end")).row(0)
        return first.date() - _MARGIN, min(last.date(), last.date().max - _MARGIN) + _MARGIN


def _without_repeats(table: SavedTable, key: list[str] | None) -> SavedTable:
    if key is None:
        return table
    table = replace(table, rows=table.rows.filter(pl.struct(pl.exclude(ROW)).is_first_distinct()))
    cause = _("is in an earlier row too, with other values. Keep one of the two.")
    table.refuse(~pl.struct(key).is_first_distinct(), key[-1], cause)
    return table
