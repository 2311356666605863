"""What the warning model's two accuracy benchmarks share: a bundle cut into past and future."""

from collections.abc import Iterable
from dataclasses import fields, replace
from datetime import timedelta
from pathlib import Path

import click
import polars as pl

from courselight.analytics.warnings.examples import examples_at
from courselight.analytics.warnings.model import WarningModel, load_base_model
from courselight.records.course_records import CourseRecords

DAYS = (14, 28, 56, 84, 140)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def only(records: CourseRecords, courses: pl.Expr) -> CourseRecords:
    tables = {field.name: getattr(records, field.name) for field in fields(records)}
    return replace(records, **{name: rows.filter(courses) for name, rows in tables.items()})


def base_and_past(folder: Path, records: CourseRecords) -> tuple[WarningModel, pl.Expr]:
    """The model, and which courses it learnt from. Figures come from the others."""
    base = load_base_model(folder)
    past = pl.col("course").is_in(base.trained_on)
    if records.courses.select(past.n_unique()).item() != 2:
        raise click.ClickException("The model must have learnt from some of the courses, not all.")
    return base, past


def on_days(records: CourseRecords, days: Iterable[int] = DAYS) -> pl.DataFrame:
    """Examples, with the place of their day among `days` as their `stage`."""
    starts = records.courses.select("course", "start").rows()
    return pl.concat(
        examples_at(
            records, {course: start + timedelta(day) for course, start in starts}, weeks=True
        ).with_columns(stage=place)
        for place, day in enumerate(days)
    )
