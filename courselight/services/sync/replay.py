"""Leaving out what was not yet known at the moment where a replayed term stands."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from courselight.records.members import Member
from courselight.records.streams import Stream
from courselight.store.tables.courses import Course


def members_then(course: Course, members: Sequence[Member]) -> Sequence[Member]:
    then = course.replayed_at
    if then is None:
        return members
    known = []
    for member in members:
        if member.enrolled_at and member.enrolled_at > then:
            continue
        if member.last_access_at and member.last_access_at > then:
            member = replace(member, last_access_at=None)
        has_left = member.left_at is not None and member.left_at <= then
        if not has_left and (member.left_at or not _was_over(course)):
            member = replace(member, left_at=None, active=True)
        if not (_was_over(course) or (has_left and member.outcome == "withdrawn")):
            member = replace(member, outcome=None)
        known.append(member)
    return known


def rows_then(course: Course, stream: Stream, rows: pl.DataFrame) -> pl.DataFrame:
    then = course.replayed_at
    if then is None or stream not in (Stream.EVENTS, Stream.SUBMISSIONS):
        return rows
    if stream is Stream.EVENTS:
        return rows.filter(pl.col("time") <= then)
    # A mark without a date is known to have been there only once the course was over.
    marked = (pl.coalesce("graded_at", "released_at") <= then).fill_null(_was_over(course))
    return rows.filter((pl.col("submitted_at") <= then).fill_null(True)).with_columns(
        pl.when(marked).then(pl.col("graded_at", "score")),
        pl.when(pl.col("released_at") <= then).then("released_at"),
    )


def _was_over(course: Course) -> bool:
    return bool(course.ends_at and course.replayed_at and course.ends_at <= course.replayed_at)
