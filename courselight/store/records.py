"""Stored courses in the form that analyses read. Ids are those of our rows, as text."""

from collections.abc import Collection
from datetime import date, timedelta
from typing import Any

import polars as pl
from sqlalchemy import Select, Text, cast, func, null, select
from sqlalchemy.orm import Session, aliased

from courselight.records import schemas
from courselight.records.course_records import CourseRecords
from courselight.store.activity import days
from courselight.store.activity.events import stored_events
from courselight.store.frames import fetch, unpack
from courselight.store.tables.activity import ActivityDay, Assessment, EventWeek, Item, Submission
from courselight.store.tables.base import Base
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.privacy import IS_ANALYSED

_OUR_NAMES = {"course": "course_id", "learner": "person_id"}
_DERIVED = {"attempt_ended_at"}
_LINES = pl.Schema(dict.fromkeys(("course", "learner", "line"), pl.String()))


def load_records(session: Session, course_ids: Collection[int]) -> CourseRecords:
    """Real students who have not opted out, those who left included."""

    def load(table: type[Base], schema: pl.Schema, *conditions: Any) -> pl.DataFrame:
        return fetch(session, _query(table, schema, course_ids).where(*conditions), schema)

    enrolments = load(Membership, schemas.ENROLMENTS, IS_ANALYSED)

    def of_students(rows: pl.DataFrame) -> pl.DataFrame:
        return rows.join(enrolments, ["course", "learner"], "semi", maintain_order="left")

    return CourseRecords(
        courses=_courses(session, course_ids),
        enrolments=enrolments,
        activity=unpack(of_students(_packed_days(session, course_ids)), days.FIELDS),
        items=load(Item, schemas.ITEMS),
        assessments=load(Assessment, schemas.ASSESSMENTS),
        submissions=of_students(load(Submission, schemas.SUBMISSIONS)),
    )


def load_earlier_runs(session: Session, course_ids: Collection[int]) -> CourseRecords:
    """The courses' students as they were enrolled in other runs of the same series."""
    theirs, present = aliased(Membership), aliased(Course)
    same_series = (
        select(Membership.course_id)
        .join(Course)
        .join(theirs, theirs.person_id == Membership.person_id)
        .join(present, present.id == theirs.course_id)
        .where(present.id.in_(course_ids), present.series == Course.series, present.id != Course.id)
    )
    runs = session.scalars(same_series.distinct()).all()
    enrolments = _query(Membership, schemas.ENROLMENTS, runs).where(IS_ANALYSED)
    return CourseRecords(_courses(session, runs), fetch(session, enrolments, schemas.ENROLMENTS))


def load_events(session: Session, course_id: int, person_ids: Collection[int]) -> pl.DataFrame:
    """Events in order of time, for what the roll-up cannot tell. `source` sets routes apart, as
    one click may be there once for each."""
    theirs = (EventWeek.course_id == course_id) & EventWeek.person_id.in_(person_ids)
    events = stored_events(session, theirs).with_columns(
        course=course_id, learner="person_id", time=pl.col("second") * 1_000_000, source="source_id"
    )
    schema = pl.Schema({**schemas.EVENTS, "source": pl.Int64()})
    return schemas.conform(events, schema).sort("time", "learner", "source", "item", "kind")


def _packed_days(session: Session, course_ids: Collection[int]) -> pl.DataFrame:
    """Fetched as one text for each person, since the driver's cost is by the row."""
    key = (ActivityDay.course_id, ActivityDay.person_id)
    lines = func.aggregate_strings(cast(ActivityDay.day, Text) + ActivityDay.packed, "\n")
    query = select(*key, lines).where(ActivityDay.course_id.in_(course_ids))
    line, date_length = pl.col("line"), len("2026-01-31")
    return (
        fetch(session, query.group_by(*key).order_by(*key), _LINES)
        .with_columns(line.str.split("\n").list.sort())
        .explode("line")
        .select(
            *("course", "learner"),
            day=line.str.head(date_length).str.to_date("%Y-%m-%d"),
            packed=line.str.slice(date_length),
        )
    )


def _query(
    table: type[Base], schema: pl.Schema, course_ids: Collection[int]
) -> Select[*tuple[Any, ...]]:
    columns: dict[str, Any] = {**table.__table__.c, "enrolled_at": Membership.watched_from}
    return (
        select(*(null() if n in _DERIVED else columns[_OUR_NAMES.get(n, n)] for n in schema))
        .where(columns["course_id"].in_(course_ids))
        .order_by(*table.__table__.primary_key)
    )


def _courses(session: Session, course_ids: Collection[int]) -> pl.DataFrame:
    courses = session.scalars(select(Course).where(Course.id.in_(course_ids)).order_by(Course.id))
    rows = [
        {
            "course": str(course.id),
            "title": course.title,
            "series": course.series,
            "start": course.starts_at,
            "end": course.ends_at,
            "timezone": course.timezone,
            "holidays": [
                date.fromisoformat(monday) + timedelta(days=day)
                for monday in sorted(course.holiday_weeks)
                for day in range(7)
            ],
        }
        for course in courses
    ]
    return pl.DataFrame(rows, schemas.COURSES)
