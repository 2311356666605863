"""Stored courses as behaviour, and the choice of those to learn from. Only workers import this."""

from dataclasses import replace
from datetime import date, datetime, timedelta

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.analytics.knowledge.behaviour import Behaviour, behaviour_of
from courselight.analytics.knowledge.clusters import clusters_of, mix_of, nearest_cluster
from courselight.records.anonymity import SMALLEST_GROUP
from courselight.records.course_records import CourseRecords
from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.services.knowledge.basis import Basis, BasisKind, EarlierRun, Finished
from courselight.services.site import Site
from courselight.services.sync.freshness import freshness
from courselight.store.records import load_records
from courselight.store.tables.courses import Course
from courselight.store.tables.knowledge import RunProfile
from courselight.store.upsert import put

MOST_RUNS = 4
MOST_CLUSTERED = 300
_DAY = timedelta(days=1)
_USUAL_LENGTH = timedelta(weeks=14)


def running_behaviour(
    session: Session, course: Course, records: CourseRecords, now: datetime, series: list[Finished]
) -> Behaviour | None:
    """Of the current students. A course without an end is taken to last as its last run did."""
    lengths = [run.ended_at - run.course.starts_at for run in series if run.course.starts_at]
    length = lengths[-1] if lengths else _USUAL_LENGTH
    return _behaviour(session, course, records, now, pl.col("left_at").is_null(), length)


def finished_behaviour(site: Site, run: Finished) -> Behaviour | None:
    """Of those whose fate is known."""
    known = pl.col("outcome").is_not_null() | pl.col("left_at").is_not_null()
    with site.database.read() as session:
        records = load_records(session, [run.course.id])
        return _behaviour(session, run.course, records, site.now(), known, _USUAL_LENGTH)


def openers_in(records: CourseRecords, until: date) -> dict[str, int]:
    """What `items.count_openers` asks of the database, from records that are in hand."""
    present = records.enrolments.filter(pl.col("left_at").is_null())
    opened = records.activity.filter(pl.col("day") <= until).select("item", "learner").unique()
    counts = opened.drop_nulls().join(present, "learner", "semi").group_by("item").len()
    return dict(counts.sort("item").iter_rows())


def choose_runs(
    site: Site, running: Behaviour | None, series: list[Finished], earlier: list[Finished]
) -> tuple[Basis, list[Finished]]:
    """The latest runs of the course's own series, or else the most alike of its cluster."""
    if not earlier:
        return Basis(kind=BasisKind.NO_HISTORY), []
    if running is None:
        return Basis(kind=BasisKind.TOO_EARLY), []
    usable = _mixes(site, series)
    if own := [run for run in series if run.course.id in usable][-MOST_RUNS:]:
        return Basis(kind=BasisKind.SERIES, runs=_named(own)), own
    mixes = _mixes(site, earlier[-MOST_CLUSTERED:])
    if not mixes:
        return Basis(kind=BasisKind.NONE_USABLE), []
    if (mix := mix_of(running)) is None:
        return Basis(kind=BasisKind.TOO_EARLY), []
    clusters = clusters_of(mixes)
    nearest = nearest_cluster(mix, clusters, mixes)
    alike = [run for run in earlier if run.course.id in nearest[:MOST_RUNS]]
    basis = Basis(
        kind=BasisKind.CLUSTER if alike else BasisKind.NONE_ALIKE,
        runs=_named(alike),
        clusters=[len(cluster) for cluster in clusters],
        cluster_size=len(nearest),
    )
    return basis, alike


def _behaviour(
    session: Session,
    course: Course,
    records: CourseRecords,
    now: datetime,
    who: pl.Expr,
    usual_length: timedelta,
) -> Behaviour | None:
    covered = freshness(session, course).periods(Stream.EVENTS)
    first_day = records.activity.select(pl.min("day")).item()
    start = course.starts_at or (first_day and course.midnight(first_day))
    if not start or not covered:
        return None
    end = course.ends_at or max(start + usual_length, now)
    records = replace(
        records,
        courses=records.courses.with_columns(start=start, end=end),
        enrolments=records.enrolments.filter(who),
    )
    # A saved log is known only up to its last click, which comes a little before the end.
    known = [
        Period(part.start, end + _DAY if now >= end and part.end >= end - _DAY else part.end)
        for part in covered
    ]
    return behaviour_of(records, [Period(part.start, min(part.end, now)) for part in known])


def _mixes(site: Site, runs: list[Finished]) -> dict[int, list[float]]:
    """By course id, of those that can be learnt from. Each is stored as soon as it is known, so
    a job that runs out of time loses nothing."""
    wanted = RunProfile.course_id.in_([run.course.id for run in runs])
    with site.database.read() as session:
        rows = session.scalars(select(RunProfile).where(wanted))
        stored = {(row.course_id, row.version): row.mix for row in rows}
    mixes = {}
    for run in runs:
        key = (run.course.id, run.version)
        if mix := stored[key] if key in stored else _profile(site, run):
            mixes[run.course.id] = mix
    return mixes


def _profile(site: Site, run: Finished) -> list[float] | None:
    past = finished_behaviour(site, run)
    mix = mix_of(past) if past and past.passed.sum() >= SMALLEST_GROUP else None
    profile = {"version": run.version, "mix": mix}
    with site.database.write() as session:
        if session.get(Course, run.course.id, with_for_update={"read": True, "key_share": True}):
            put(session, RunProfile, {"course_id": run.course.id}, profile)
    return mix


def _named(runs: list[Finished]) -> list[EarlierRun]:
    return [EarlierRun(title=run.course.title, ended_at=run.ended_at) for run in runs]
