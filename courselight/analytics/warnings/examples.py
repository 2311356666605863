"""Finished courses replayed as labelled examples."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

import polars as pl

from courselight.analytics.warnings.features import features_of, measure
from courselight.analytics.warnings.sequences import weekly_sequences
from courselight.analytics.warnings.snapshot import course_periods, take_snapshot
from courselight.records.course_records import CourseRecords

# Shares of a course's length. Early ones lie closer together, since that is when a warning helps.
STAGES = (0.02, 0.05, 0.08, 0.11, 0.16, 0.22, 0.28, 0.35, 0.45, 0.55, 0.7, 0.85)


def finished_courses(records: CourseRecords) -> pl.DataFrame:
    """The courses with outcomes, whatever their dates."""
    with_outcomes = records.enrolments.drop_nulls("outcome")
    periods = course_periods(records).drop_nulls("start")
    return periods.join(with_outcomes, on="course", how="semi").sort("course")


def examples_at_stages(
    records: CourseRecords, stages: Iterable[float] = STAGES, *, weeks: bool = False
) -> pl.DataFrame:
    """Examples from every finished course, once for each share of its length."""
    periods = finished_courses(records).select("course", "start", "end").rows()
    return pl.concat(
        examples_at(
            records,
            {course: start + (end - start) * stage for course, start, end in periods},
            weeks=weeks,
        ).with_columns(stage=pl.lit(stage, pl.Float64))
        for stage in stages
    )


def examples_at(
    records: CourseRecords, as_of: Mapping[str, datetime], *, weeks: bool = False
) -> pl.DataFrame:
    """The features of those still enrolled at `as_of`, with `weeks` also their sequences.

    Beside them stand `course`, `learner`, `enough_data`, and what came later: `failed`, and the
    `weeks_left` until they withdrew or the course ended.
    """
    snapshot = take_snapshot(records, as_of)
    measures = measure(snapshot)
    outcomes = (
        records.enrolments.drop_nulls("outcome")
        .join(course_periods(records), on="course")
        .group_by("course", "learner")
        .agg(
            failed=(pl.col("outcome") != "pass").all().cast(pl.Float64),
            over_at=pl.min_horizontal("left_at", "end").max(),
        )
    )
    return (
        measures.select("course", "learner", "enough_data", "now")
        .hstack(features_of(measures))
        .hstack(weekly_sequences(snapshot) if weeks else [])
        .join(outcomes, on=["course", "learner"], maintain_order="left")
        .with_columns(weeks_left=(pl.col("over_at") - pl.col("now")) / timedelta(weeks=1))
        .drop("over_at", "now")
    )
