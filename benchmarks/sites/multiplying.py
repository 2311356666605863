"""An institution from one faculty, by copying its running courses and its people within SQL.

Simulating and analysing them all would take ten times as long, and give jobs no other work.
"""

from pathlib import Path

import polars as pl
from sqlalchemy import Column, Integer, Table, Text, case, cast, func, insert, select, text
from sqlalchemy.orm import Session

from benchmarks.sites import lms
from benchmarks.sites.shapes import Shape
from courselight.services.history.finished import ONLY_HISTORY
from courselight.services.site import Site
from courselight.store.tables.activity import Source
from courselight.store.tables.base import Base
from courselight.store.tables.courses import Course, Person
from courselight.store.tables.history import BUNDLE_PREFIX

_LEFT_OUT = ("jobs", "past_courses")


def multiply(site: Site, faculty: Shape, times: int, folder: Path) -> None:
    with site.database.write() as session:
        _copy_rows(session, faculty, times)
        bundles = select(Source, Course.lms_id).join(Course).where(Source.kind == "bundle")
        for source, lms_id in session.execute(bundles):
            source.settings = source.settings | {"course": lms_id}
    for original in list((folder / "next-day").iterdir()):
        _copy_lms(folder, original, faculty, times)


def _copy_rows(session: Session, faculty: Shape, times: int) -> None:
    tables = _owned_tables()
    keys = [table.c.id for table in tables if table.autoincrement_column is not None]
    spans = {key: session.scalar(select(func.coalesce(func.max(key), 0))) for key in keys}
    running = session.scalars(select(Course.id).where(~ONLY_HISTORY)).all()
    sources = session.scalars(select(Source.id).where(Source.course_id.in_(running))).all()
    copy = func.generate_series(1, times - 1, type_=Integer).column_valued(
        "copy_number", joins_implicitly=True
    )
    steps = {"courses": faculty.courses, "people": faculty.students}

    def moved(column: Column) -> object:
        if (key := _key_behind(column)) in spans:
            return column + copy * spans[key]
        if column.table.name in steps and column.name in ("lms_id", "context_id", "subject"):
            number = cast(column, Integer)
            further = cast(number + copy * steps[column.table.name], Text)
            return case(
                (column.regexp_match(r"^\d+$"), further), else_=func.concat(column, "+", copy)
            )
        return column

    limits = {Course.__table__.c.id: running, Source.__table__.c.id: sources}
    for table in tables:
        ours = [c.in_(limits[_key_behind(c)]) for c in table.c if _key_behind(c) in limits]
        if table is Person.__table__:
            ours.append(~Person.lms_id.startswith(BUNDLE_PREFIX))
        rows = select(*map(moved, table.c)).where(*ours).order_by(copy)
        session.execute(insert(table).from_select(table.c.keys(), rows))
    for key, span in spans.items():
        session.execute(text(f"SELECT setval('{key.table.name}_id_seq', {span * times + 1})"))


def _owned_tables() -> list[Table]:
    owned = [Course.__table__, Person.__table__]
    for table in Base.metadata.sorted_tables:
        if table.name not in _LEFT_OUT and any(k.column.table in owned for k in table.foreign_keys):
            owned.append(table)
    return owned


def _key_behind(column: Column) -> Column:
    while column.foreign_keys:
        column = next(iter(column.foreign_keys)).column
    return column


def _copy_lms(folder: Path, original: Path, faculty: Shape, times: int) -> None:
    """A copy's log holds only the last days."""
    tables = {file.stem: pl.read_parquet(file) for file in original.iterdir()}
    log = pl.read_parquet(folder / "log" / f"{original.name}.parquet")
    log = log.filter(pl.col("timecreated") > pl.max("timecreated") - 3 * 86_400)
    for copy in range(1, times):
        course, step = int(original.name) + copy * faculty.courses, copy * faculty.students
        learner = (pl.col("^learner$").cast(pl.Int64) + step).cast(pl.String)
        moved = {
            name: rows.with_columns(learner, course=pl.lit(str(course)))
            for name, rows in tables.items()
        }
        lms.write_bundle(folder / "next-day" / str(course), moved)
        clicks = log.with_columns(pl.col("userid") + step, courseid=course)
        lms.write_bundle(folder / "log", {str(course): clicks})
