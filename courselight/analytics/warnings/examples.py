"""Finished courses replayed as labelled examples."""

from collections.abc import Iterable, Mapping
from datetime import datetime

import polars as pl

from courselight.analytics.warnings.features import features_of, measure
from courselight.analytics.warnings.snapshot import course_periods, take_snapshot
from courselight.records.course_records import CourseRecords

# Shares of a course's length. Early ones lie closer together, since that is when a warning helps.
STAGES = (0.02, 0.05, 0.08, 0.11, 0.16, 0.22, 0.28, 0.35, 0.45, 0.55, 0.7, 0.85)


def finished_courses(records: CourseRecords) -> pl.DataFrame:
    """The courses with outcomes, whatever their dates."""
    with_outcomes = records.enrolments.drop_nulls("outcome")
    periods = course_periods(records).drop_nulls("start")
    return periods.join(with_outcomes, on="course", how="semi").sort("course")


def examples_at_stages(records: CourseRecords, stages: Iterable[float] = STAGES) -> pl.DataFrame:
    """Examples from every finished course, once for each share of its length."""
    periods = finished_courses(records).select("course", "start", "end").rows()
    return pl.concat(
        examples_at(
            records, {course: start + (end - start) * stage for course, start, end in periods}
        )
        for stage in stages
    )


def examples_at(records: CourseRecords, as_of: Mapping[str, datetime]) -> pl.DataFrame:
    """`course`, `learner`, `failed` and the features of those still enrolled at `as_of`."""
    measures = measure(take_snapshot(records, as_of))
    outcomes = (
        records.enrolments.drop_nulls("outcome")
        .group_by("course", "learner")
        .agg(failed=(pl.col("outcome") != "pass").all().cast(pl.Float64))
    )
    return (
        measures.select("course", "learner")
        .hstack(features_of(measures))
        .join(outcomes, on=["course", "learner"], maintain_order="left")
    )
