"""From a course's stored records to its stored predictions. Only workers import this."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import polars as pl
from sqlalchemy import delete
from sqlalchemy.orm import Session

from courselight.analytics.warnings.assess import assess
from courselight.analytics.warnings.model import load_base_model
from courselight.records.course_records import CourseRecords
from courselight.records.schemas import TIME
from courselight.records.streams import Stream
from courselight.services.access import analysed_ids
from courselight.services.courses.locking import lock_course
from courselight.services.features import Feature, course_features
from courselight.services.site import Site
from courselight.services.sync.freshness import Freshness, freshness
from courselight.services.warning_models.loading import stored_model, warning_records
from courselight.services.warning_models.serving import serving_version
from courselight.services.warnings.bands import with_bands
from courselight.services.warnings.timing import data_date, monday_of
from courselight.services.warnings.weekly_activity import class_weeks
from courselight.store.frames import append
from courselight.store.tables.class_weeks import ClassWeek
from courselight.store.tables.courses import Course
from courselight.store.tables.warnings import Prediction


def analyse_course(site: Site, course_id: int) -> None:
    """Replace the predictions of the week that the data has reached. Other weeks stay."""
    with site.database.read() as session:
        course = session.get(Course, course_id)
        if course is None or Feature.WARNINGS not in course_features(session, course):
            return
        fresh = freshness(session, course)
        as_of = data_date(site, course, fresh)
        records = warning_records(session, [course_id])
        weeks = class_weeks(session, course)
        model = stored_model(session, serving_version(session, course))
    if as_of is not None:
        records = _trusted(records, fresh, as_of)
        if model is None or (model.rule and records.activity.is_empty()):
            model = load_base_model(site.settings.base_model)
        assessed = assess(
            records,
            {str(course_id): as_of},
            model,
            live=not course.replayed_at,
            clicks_from={
                str(course_id): period.start for period in fresh.watched if period.start <= as_of
            },
        )
        with site.database.write() as session:
            lock_course(session, course_id)
            _store_predictions(session, course, assessed, as_of, model.name)
            session.execute(delete(ClassWeek).filter_by(course_id=course_id))
            session.add_all(weeks)
    elif not fresh.sources:
        with site.database.write() as session:  # they go with the data that they were made from
            for table in (Prediction, ClassWeek):
                session.execute(delete(table).filter_by(course_id=course_id))


def _trusted(records: CourseRecords, fresh: Freshness, as_of: datetime) -> CourseRecords:
    """Without what a first sync left half read, where a missing row would count against someone."""
    roster_until = fresh.until(Stream.ROSTER)
    if roster_until is None or as_of - roster_until > timedelta(days=1):
        unknown = records.enrolments.with_columns(last_access_at=pl.lit(None, TIME))
        records = replace(records, enrolments=unknown)
    if fresh.until(Stream.EVENTS) is None:
        records = replace(records, activity=records.activity.clear())
    if fresh.until(Stream.SUBMISSIONS) is None:
        records = replace(
            records,
            assessments=records.assessments.clear(),
            submissions=records.submissions.clear(),
        )
    return records


def _store_predictions(
    session: Session, course: Course, assessed: pl.DataFrame, as_of: datetime, model: str
) -> None:
    key = {"course_id": course.id, "week": monday_of(course, as_of)}
    # Someone who has left since the data date must not take a place on the list.
    present = analysed_ids(session, course.id)
    banded = with_bands(assessed.filter(pl.col("learner").cast(pl.Int64).is_in(present)))
    rows = banded.select("risk", "band", "reasons", person_id=pl.col("learner").cast(pl.Int64))
    shared = {**key, "as_of": as_of.astimezone(UTC), "model": model}
    session.execute(delete(Prediction).filter_by(**key))
    append(session, Prediction, rows.with_columns(**{n: pl.lit(v) for n, v in shared.items()}))
