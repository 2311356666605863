"""Simulated courses, written as a bundle so that they enter as real ones do."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import product
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from courselight.demo.cohort import Cohort
from courselight.demo.subjects import SUBJECTS
from courselight.demo.syllabus import Syllabus

ZONE = ZoneInfo("Europe/London")
DEFAULT_WEEKS_IN = 6


def write_simulated_bundle(
    folder: Path,
    now: datetime,
    *,
    seed: int,
    courses: int = 2,
    students: int = 60,
    weeks: int = 14,
    weeks_in: int = DEFAULT_WEEKS_IN,
    past_runs: int = 0,
) -> list[str]:
    """Write what is known at `now`, and return the ids of the current courses.

    Each course has `students` students, lasts `weeks` weeks, has `weeks_in` whole weeks behind it
    and comes with `past_runs` finished runs. A student makes about 35 events a week. The same
    seed with a later `now`, and `weeks_in` raised to match, continues the same courses.
    """
    today = now.astimezone(ZONE).date()
    start = datetime.combine(today - timedelta(today.weekday(), weeks=weeks_in), time(), ZONE)
    tables = defaultdict(list)
    for place, (run, number) in enumerate(product(range(past_runs + 1), range(courses))):
        lap, index = divmod(number, len(SUBJECTS))
        subject = SUBJECTS[index]
        course = subject.series + (f"-{lap + 1}" if lap else "") + (f"-past-{run}" if run else "")
        syllabus = Syllabus(course, subject, start - timedelta(weeks=run * (weeks + 4)), weeks)
        numbers = range(place * students, (place + 1) * students)
        cohort = Cohort(syllabus, numbers, np.random.default_rng([seed, place]))
        for name, rows in known_at(now.astimezone(UTC), syllabus, cohort):
            tables[name].append(rows)

    folder.mkdir(parents=True, exist_ok=True)
    for name, parts in tables.items():
        pl.concat(parts).write_parquet(folder / f"{name}.parquet")
    return [rows["course"].item() for rows in tables["courses"][:courses]]


def known_at(
    now: datetime, syllabus: Syllabus, cohort: Cohort
) -> Iterator[tuple[str, pl.DataFrame]]:
    def once_past(column: str) -> pl.Expr:
        return pl.when(pl.col(column) <= now).then(pl.col(column))

    course = {
        "course": syllabus.course,
        "title": syllabus.subject.title,
        "series": syllabus.subject.series,
        "start": syllabus.start.astimezone(UTC),
        "end": syllabus.end.astimezone(UTC),
        "timezone": ZONE.key,
    }
    submissions = cohort.submissions()
    enrolments = cohort.enrolments(submissions).with_columns(
        once_past("left_at"), pl.when(syllabus.end <= now).then("outcome")
    )
    submissions = submissions.filter(pl.col("submitted_at") <= now).with_columns(
        once_past("graded_at"),
        once_past("released_at"),
        pl.when(pl.col("graded_at") <= now).then("score"),
    )
    yield "courses", pl.DataFrame([course])
    yield "enrolments", enrolments
    yield "items", syllabus.items()
    yield "events", cohort.events(submissions).filter(pl.col("time") <= now)
    yield "assessments", syllabus.assessments()
    yield "submissions", submissions
