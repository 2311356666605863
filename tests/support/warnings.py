"""Courses that have been through a real sync and analysis."""

from datetime import UTC, datetime, timedelta

import polars as pl
from sqlalchemy import delete, select, update

from courselight.services.access import current_students
from courselight.services.sources import connect_source
from courselight.store.tables.courses import Membership, Person
from courselight.store.tables.warnings import Prediction
from tests.support.clients import page_of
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


def member(site, course, lms_id):
    query = select(Membership).filter_by(course_id=course.id).join(Person)
    with site.database.read() as session:
        return session.scalars(query.where(Person.lms_id == lms_id)).one()


def change(site, table, where, **values):
    with site.database.write() as session:
        session.execute(update(table).filter_by(**where).values(**values))


def rank(site, course, week, *flagged):
    """Makes up one week's predictions, in which only `flagged` are, most urgent first."""
    latest = predictions(site, course)[-1]
    key = {"course_id": course.id, "week": (START + timedelta(weeks=week - 1)).date()}
    with site.database.write() as session:
        session.execute(delete(Prediction).filter_by(**key))
        students = select(Person).join(Membership).where(current_students(course.id))
        for person in session.scalars(students).all():
            listed = person.lms_id in flagged
            session.add(
                Prediction(
                    **key,
                    person_id=person.id,
                    model=latest.model,
                    as_of=latest.as_of,
                    risk=0.9 - flagged.index(person.lms_id) / 100 if listed else 0.1,
                    band="high" if listed else "low",
                    reasons=[{"code": "inactive", "facts": {"days": 9}}] if listed else [],
                )
            )


def form_of(client, path, button):
    """The address and the fields that a browser would submit for the first such button."""
    page = page_of(client.get(path))
    pressed = next(each for each in page.select("button") if each.text.strip().startswith(button))
    form = pressed.find_parent("form")
    inputs = form.select("input:not([type=radio], [type=checkbox]), input[checked]")
    fields = {each["name"]: each.get("value", "") for each in inputs}
    fields |= {each["name"]: each.text.removeprefix("\n") for each in form.select("textarea")}
    if pressed.get("name"):
        fields[pressed["name"]] = pressed["value"]
    return pressed.get("formaction", form["action"]), fields


def submit(client, form, **typed):
    address, fields = form
    return client.post(address, data=fields | typed, follow_redirects=True)


def press(client, path, button, **typed):
    return submit(client, form_of(client, path, button), **typed)
