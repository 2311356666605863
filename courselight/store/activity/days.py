"""The daily roll-up, in which a click that came by two routes counts once."""

from collections.abc import Sequence
from datetime import datetime

import polars as pl
from sqlalchemy import delete
from sqlalchemy.orm import Session

from courselight.records import schemas
from courselight.store.frames import append, pack
from courselight.store.tables.activity import ActivityDay
from courselight.store.tables.courses import Course

FIELDS = pl.Schema({name: schemas.ACTIVITY[name] for name in ("item", "kind", "count")})
_KEY = ["person_id", "day"]


def add(session: Session, course: Course, events: pl.DataFrame) -> None:
    _append(session, course, events.with_columns(day=_day(course)))


def replace(
    session: Session,
    course: Course,
    people: Sequence[int],
    events: pl.DataFrame,
    first_second: int,
    last_second: int,
) -> None:
    """Rewrite the days that hold these seconds. `events` has all that `people` did on them."""
    first, last = (
        datetime.fromtimestamp(at, course.zone).date() for at in (first_second, last_second)
    )
    session.execute(
        delete(ActivityDay).where(
            ActivityDay.course_id == course.id,
            ActivityDay.person_id.in_(people),
            ActivityDay.day.between(first, last),
        )
    )
    dated = events.with_columns(day=_day(course))
    _append(session, course, dated.filter(pl.col("day").is_between(first, last)))


def _day(course: Course) -> pl.Expr:
    time = (pl.col("second") * 1_000_000).cast(schemas.TIME)
    return time.dt.convert_time_zone(course.timezone).dt.date()


def _append(session: Session, course: Course, events: pl.DataFrame) -> None:
    counts = events.group_by(*_KEY, "source_id", "item", "kind").agg(pl.sum("count"))
    if counts["source_id"].n_unique() > 1:
        counts = _from_the_fullest_source(counts)
    rows = pack(counts, _KEY, FIELDS, clicks=pl.sum("count"))
    append(session, ActivityDay, rows.with_columns(course_id=course.id))


def _from_the_fullest_source(counts: pl.DataFrame) -> pl.DataFrame:
    """Sources differ in grain, so their clicks cannot be matched one by one.

    A learner's day has as many clicks as the source that saw most. What they were is taken from
    the source that can name most of them, and the rest have no item or kind.
    """
    named = pl.col("item").is_not_null() | pl.col("kind").is_not_null()
    best = (
        counts.group_by(*_KEY, "source_id")
        .agg(total=pl.sum("count"), named=(pl.col("count") * named).sum())
        .sort("named", "total", "source_id")
        .group_by(_KEY)
        .agg(pl.last("source_id"), count=pl.max("total") - pl.last("total"))
    )
    chosen = counts.join(best, [*_KEY, "source_id"], "semi")
    both = pl.concat([chosen, best.filter(pl.col("count") > 0)], how="diagonal")
    return both.group_by(*_KEY, "item", "kind").agg(pl.sum("count"))
