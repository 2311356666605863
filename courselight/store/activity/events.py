"""Each source's events, kept so that the same click stored twice counts once."""

from collections.abc import Sequence
from datetime import datetime

import polars as pl
from sqlalchemy import ColumnElement, and_, delete, select
from sqlalchemy.orm import Session

from courselight.store.activity import days
from courselight.store.batches import batches
from courselight.store.frames import append, fetch, pack, unpack
from courselight.store.tables.activity import ActivityDay, EventWeek
from courselight.store.tables.courses import Course

_WEEK = 7 * 24 * 3600
_LONGEST_DAY = 27 * 3600  # with room for any change of the clocks
_KEY = pl.Schema(dict.fromkeys(("person_id", "week", "source_id"), pl.Int64()))
_FIELDS = pl.Schema(
    {
        "second": pl.Int64(),  # since 1970
        "item": pl.String(),
        "kind": pl.String(),
        "count": pl.Int64(),
        "id": pl.String(),
    }
)
# By the minute, because a spreadsheet that saves a log again drops the seconds.
_SAME_CLICKS = ("person_id", (pl.col("second") // 60).alias("minute"), "item", "kind", "id")
# Both bound memory.
_PEOPLE_AT_ONCE = 400
_EVENTS_AT_ONCE = 100_000


def add_events(session: Session, course: Course, source_id: int, events: pl.DataFrame) -> None:
    """Merge `events` (person_id, time, item, kind, count, id) in, and roll their days up anew."""
    clicks = (
        events.with_columns(pl.col("count").fill_null(1), second=pl.col("time").dt.epoch("s"))
        .filter(pl.col("count") > 0)
        .select("person_id", *_FIELDS)
        .cast(_FIELDS)
    )
    everyone = clicks["person_id"].unique().sort().to_list()
    at_once = len(everyone) * _EVENTS_AT_ONCE // (clicks.height + 1) + 1
    for people in batches(everyone, min(at_once, _PEOPLE_AT_ONCE)):
        theirs = clicks.filter(pl.col("person_id").is_between(people[0], people[-1]))
        _merge(session, course, source_id, people, theirs)


def remove_events(session: Session, course: Course, source_id: int) -> None:
    if session.scalar(select(EventWeek.week).filter_by(source_id=source_id).limit(1)) is not None:
        session.execute(delete(EventWeek).filter_by(source_id=source_id))
        roll_up_again(session, course)


def remove_events_after(session: Session, course: Course, moment: datetime) -> None:
    second = int(moment.timestamp())
    from_then = (EventWeek.course_id == course.id) & (EventWeek.week >= second // _WEEK)
    that_week = stored_events(session, from_then & (EventWeek.week == second // _WEEK))
    session.execute(delete(EventWeek).where(from_then))
    _append(session, course, that_week.filter(pl.col("second") <= second))
    roll_up_again(session, course)


def roll_up_again(session: Session, course: Course) -> None:
    """Rebuild the course's whole roll-up, as after a change of time zone."""
    session.execute(delete(ActivityDay).filter_by(course_id=course.id))
    everyone = session.scalars(
        select(EventWeek.person_id).filter_by(course_id=course.id).distinct()
    )
    for people in batches(everyone.all(), _PEOPLE_AT_ONCE):
        days.add(session, course, stored_events(session, _of(course, people)))


def stored_events(session: Session, which: ColumnElement[bool]) -> pl.DataFrame:
    query = select(EventWeek.person_id, EventWeek.week, EventWeek.source_id, EventWeek.packed)
    weeks = fetch(session, query.where(which), pl.Schema({**_KEY, "packed": pl.String()}))
    return unpack(weeks, _FIELDS)


def _merge(
    session: Session, course: Course, source_id: int, people: Sequence[int], clicks: pl.DataFrame
) -> None:
    earliest, latest = clicks.select(a=pl.min("second"), z=pl.max("second")).row(0)
    first, last = earliest // _WEEK, latest // _WEEK
    # The course's first and last days may reach into the weeks on either side.
    weeks = (earliest - _LONGEST_DAY) // _WEEK, (latest + _LONGEST_DAY) // _WEEK
    nearby = stored_events(session, _of(course, people) & EventWeek.week.between(*weeks))
    rewritten = (pl.col("source_id") == source_id) & pl.col("week").is_between(first, last)
    once_if_named = pl.when(pl.col("id").first().is_null()).then(pl.sum("count"))
    merged = _by_click(clicks, once_if_named.otherwise(pl.max("count")))
    if (known := nearby.filter(rewritten).select(merged.columns)).height:
        merged = _by_click(pl.concat([known, merged]), pl.max("count"))
        if merged["count"].sum() == known["count"].sum():
            return  # counts only grow, so nothing is new
    merged = merged.with_columns(
        week=pl.col("second") // _WEEK, source_id=pl.lit(source_id, pl.Int64)
    ).select(nearby.columns)
    session.execute(
        delete(EventWeek)
        .where(_of(course, people), EventWeek.week.between(first, last))
        .filter_by(source_id=source_id)
    )
    _append(session, course, merged)
    events = pl.concat([nearby.filter(~rewritten), merged])
    days.replace(session, course, people, events, earliest, latest)


def _append(session: Session, course: Course, events: pl.DataFrame) -> None:
    append(session, EventWeek, pack(events, list(_KEY), _FIELDS).with_columns(course_id=course.id))


def _by_click(clicks: pl.DataFrame, count: pl.Expr) -> pl.DataFrame:
    grouped = clicks.group_by(_SAME_CLICKS).agg(pl.max("second"), count.alias("count"))
    return grouped.select("person_id", *_FIELDS)


def _of(course: Course, people: Sequence[int]) -> ColumnElement[bool]:
    return and_(EventWeek.course_id == course.id, EventWeek.person_id.in_(people))
