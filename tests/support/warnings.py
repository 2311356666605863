"""Courses that have been through a real sync and analysis."""

from datetime import UTC, datetime, timedelta

import polars as pl
from sqlalchemy import select

from courselight.services.sources import connect_source
from courselight.store.tables.courses import Person
from courselight.store.tables.warnings import Prediction
from tests.support.factories import make_course
from tests.support.jobs import run_due_jobs

START = datetime(2026, 2, 2, tzinfo=UTC)  # a Monday
QUIET = "0"  # the one student who stops after the first week and hands nothing in


def write_class(folder, *, students=12, days=38, name="Fictional {}", work=True):
    """Everyone but `QUIET` clicks five times a day at noon, and does the essay due on day 20."""
    learners = [str(number) for number in range(students)]
    tables = {
        "courses": [{"title": "Biology", "start": START, "end": START + timedelta(weeks=14)}],
        "enrolments": [{"learner": who, "name": name.format(who) or None} for who in learners],
        "events": [
            {"learner": who, "time": START + timedelta(days=day, hours=12), "count": 5}
            for who in learners
            for day in range(min(days, 7) if who == QUIET else days)
        ],
    }
    if work:
        essay = {"assessment": "essay"}
        tables["assessments"] = [essay | {"due_at": START + timedelta(days=20), "weight": 50}]
        tables["submissions"] = [
            essay | {"learner": who, "submitted_at": START + timedelta(days=19)}
            for who in learners[1:]
        ]
    folder.mkdir(exist_ok=True)
    for table, rows in tables.items():
        pl.DataFrame(rows).with_columns(course=pl.lit("BIO")).write_parquet(
            folder / f"{table}.parquet"
        )
    return folder


def connected_course(site, folder, **columns):
    dates = {"starts_at": START, "ends_at": START + timedelta(weeks=14)}
    course = make_course(site, **dates | columns)
    connect_source(site, course.id, "bundle", {"folder": folder, "course": "BIO"})
    return course


def analysed_course(site, folder, **columns):
    course = connected_course(site, folder, **columns)
    run_due_jobs(site)
    return course


def predictions(site, course, lms_id=None):
    query = (
        select(Prediction)
        .filter_by(course_id=course.id)
        .join(Person, Person.id == Prediction.person_id)
        .order_by(Prediction.week, Person.id)
    )
    with site.database.read() as session:
        return list(session.scalars(query.where(Person.lms_id == lms_id) if lms_id else query))
