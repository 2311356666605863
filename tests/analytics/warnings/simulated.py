"""Simulated courses in which keener learners click more, hand in more and fail less."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

from courselight.records import schemas
from courselight.records.course_records import CourseRecords

START = datetime(2025, 1, 6, tzinfo=UTC)
KINDS = ["page", "quiz", "forum", "file"]
TABLES = ("courses", "enrolments", "activity", "assessments", "submissions")


def day(number):
    return START + timedelta(days=number)


def table(schema, rows, course="C"):
    return schemas.conform(pl.DataFrame(rows), schema).with_columns(course=pl.lit(course))


def simulate(course="C", *, learners=60, days=84, seed=0, fail_below=0.4, series=None):
    random = np.random.default_rng(seed)
    keenness = random.uniform(0.1, 0.9, learners)
    names = np.array([f"s{number:03}" for number in range(learners)])
    failed = keenness + random.normal(0, 0.15, learners) < fail_below
    who, when = np.nonzero(random.random((learners, days)) < keenness[:, None])
    items = when // 7 * 4 + random.integers(0, 4, len(who))
    deadlines = range(13, days, 14)
    author, task = np.nonzero(random.random((learners, len(deadlines))) < keenness[:, None] + 0.3)
    handed_in = [day(deadlines[number] + random.uniform(-2, 0.5)) for number in task]
    marked = [time + timedelta(days=5) for time in handed_in]
    tables = {
        "courses": {"start": [START], "end": [day(days)], "timezone": "UTC", "series": series},
        "enrolments": {"learner": names, "outcome": np.where(failed, "fail", "pass")},
        "activity": {
            "learner": names[who],
            "day": np.datetime64(START.date()) + when,
            "item": items.astype(str),
            "kind": np.array(KINDS)[items % 4],
            "count": random.integers(1, 9, len(who)),
        },
        "assessments": {
            "assessment": [str(number) for number in range(len(deadlines))],
            "due_at": [day(number) for number in deadlines],
        },
        "submissions": {
            "assessment": task.astype(str),
            "learner": names[author],
            "submitted_at": handed_in,
            "graded_at": marked,
            "released_at": marked,
            "score": (40 + 50 * keenness[author] + random.normal(0, 5, len(task))).round(),
        },
    }
    return CourseRecords(
        **{name: table(getattr(schemas, name.upper()), tables[name], course) for name in TABLES}
    )


def together(*courses):
    return CourseRecords(
        **{name: pl.concat(getattr(records, name) for records in courses) for name in TABLES}
    )


def with_learner(records, name, *, active_on=(), enrolled_at=None):
    """One more learner, who hands in nothing and opens each week's page on the days given."""
    enrolment = table(schemas.ENROLMENTS, {"learner": [name], "enrolled_at": [enrolled_at]})
    clicks = {
        "learner": [name] * len(active_on),
        "day": [day(number).date() for number in active_on],
        "item": [str(number // 7 * 4) for number in active_on],
        "kind": ["page"] * len(active_on),
        "count": [5] * len(active_on),
    }
    return replace(
        records,
        enrolments=pl.concat([records.enrolments, enrolment]),
        activity=pl.concat([records.activity, table(schemas.ACTIVITY, clicks)]),
    )
