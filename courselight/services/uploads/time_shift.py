"""Noticing a file that was read in another time zone than earlier ones, and would count twice."""

from datetime import timedelta

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.adapters.activity_files import ActivityFile
from courselight.records.streams import Stream
from courselight.services.sources import find_source
from courselight.store.activity.events import stored_events
from courselight.store.tables.activity import EventWeek, Feed
from courselight.store.tables.courses import Course, Person

_PEOPLE, _CLICKS_EACH = 20, 100  # a sample is enough
_FEWEST_MATCHES = 5
_STEP, _WIDEST = 15, 26 * 60  # minutes by which zones differ


def shift_from_stored(session: Session, course: Course, file: ActivityFile) -> timedelta | None:
    """How much later the file has clicks that are stored already. None unless most are shifted."""
    source = find_source(session, course.id, file.kind)
    feed = session.get(Feed, (source.id, Stream.EVENTS)) if source else None
    if source is None or feed is None or not feed.periods:
        return None
    covered = pl.any_horizontal(pl.col("time").is_between(p.start, p.end) for p in feed.periods)
    again = file.events.filter(covered)
    learners = again["learner"].unique().sort().head(_PEOPLE).to_list()
    known = select(Person.lms_id, Person.id).filter_by(deployment_id=course.deployment_id)
    people = dict(session.execute(known.where(Person.lms_id.in_(learners))).all())
    sample = _by_minute(
        again.filter(pl.col("learner").is_in(list(people))).with_columns(
            person_id=pl.col("learner").replace_strict(people, return_dtype=pl.Int64),
            second=pl.col("time").dt.epoch("s"),
        )
    ).filter(pl.int_range(pl.len()).over("person_id") < _CLICKS_EACH)
    theirs = (EventWeek.source_id == source.id) & EventWeek.person_id.in_(people.values())
    stored = _by_minute(stored_events(session, theirs))
    pairs = sample.join(stored, ["person_id", "item", "phase"], nulls_equal=True)
    shifts = (pairs["minute"] - pairs["minute_right"]).alias("minutes")
    counts = dict(shifts.filter(shifts.abs() <= _WIDEST).value_counts().iter_rows())
    minutes = max(counts, key=lambda shift: (counts[shift], -abs(shift)), default=0)
    if minutes and counts[minutes] >= max(_FEWEST_MATCHES, sample.height / 2):
        return timedelta(minutes=minutes)
    return None


def _by_minute(events: pl.DataFrame) -> pl.DataFrame:
    minute = pl.col("second") // 60
    clicks = events.select("person_id", "item", minute=minute, phase=minute % _STEP)
    return clicks.unique(maintain_order=True)
