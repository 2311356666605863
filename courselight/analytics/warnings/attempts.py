"""Who is taking a course again."""

from dataclasses import replace

import polars as pl

from courselight.records.course_records import CourseRecords


def with_earlier_attempts(records: CourseRecords, history: CourseRecords) -> CourseRecords:
    """`records`, with the time at which each learner first failed or left an earlier run.

    Only runs of the same series count: what a learner did in other subjects is not the business
    of this course's staff.
    """
    key = ["course", "learner"]
    attempts = (
        history.enrolments.filter(pl.col("outcome") != "pass")
        .join(history.courses, on="course")
        .select("series", "learner", began="start", ended=pl.coalesce("left_at", "end"))
    )
    first = (
        records.enrolments.join(records.courses, on="course")
        .join(attempts, on=["series", "learner"])
        .filter(pl.col("began") < pl.col("start"))
        .group_by(key)
        .agg(attempt_ended_at=pl.col("ended").min())
    )
    return replace(records, enrolments=records.enrolments.update(first, on=key))
