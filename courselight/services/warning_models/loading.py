"""Stored models and courses, as the analysis takes them. Only workers import this."""

from collections.abc import Collection
from dataclasses import replace

import polars as pl
from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.analytics.warnings.attempts import with_earlier_attempts
from courselight.analytics.warnings.model import WarningModel
from courselight.analytics.warnings.site_history import REPLAYED_STAGES
from courselight.analytics.warnings.snapshot import course_periods
from courselight.records.course_records import CourseRecords
from courselight.services.sync.freshness import QUIET_SPELL, freshness
from courselight.store.records import load_earlier_runs, load_records
from courselight.store.tables.courses import Course
from courselight.store.tables.warning_models import ModelFile, ModelVersion


def stored_model(session: Session, version: ModelVersion | None) -> WarningModel | None:
    """None also for one that an upgrade made unusable, until the next replay replaces it."""
    if version is None:
        return None
    files = select(ModelFile.name, ModelFile.content).filter_by(version_id=version.id)
    try:
        return WarningModel.from_files(dict(session.execute(files).all()))
    except (ValueError, KeyError):
        return None


def warning_records(session: Session, course_ids: Collection[int]) -> CourseRecords:
    records = load_records(session, course_ids)
    return with_earlier_attempts(records, load_earlier_runs(session, course_ids))


def history_records(session: Session, course_ids: Collection[int]) -> CourseRecords:
    """Without the clicks of a course that has them for only a part of the time that is replayed,
    as when its log was purged. They would teach a model that idle students pass."""
    records, whole = warning_records(session, course_ids), []
    periods = course_periods(records).drop_nulls("start").select("course", "start", "end")
    for course, start, end in periods.rows():
        first, last = start + QUIET_SPELL, start + (end - start) * REPLAYED_STAGES[-1]
        watched = freshness(session, session.get_one(Course, int(course))).watched
        if any(period.start <= first and last <= period.end for period in watched):
            whole.append(course)
    return replace(records, activity=records.activity.filter(pl.col("course").is_in(whole)))
