"""A stored course as a bundle, under the LMS's ids. Loads Polars.

Parquet, because the marks that keep a CSV safe in a spreadsheet would change its ids.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from courselight.adapters.bundle.columns import TABLES
from courselight.records.schemas import conform
from courselight.services.privacy.archive import Archive
from courselight.services.site import Site
from courselight.services.uploads.reading import working_folder
from courselight.store.frames import fetch
from courselight.store.records import load_events
from courselight.store.tables.activity import Assessment, Item, Submission
from courselight.store.tables.courses import Course, Membership, Person
from courselight.store.tables.history import BUNDLE_PREFIX, AuditGroup
from courselight.store.tables.practice import Answer, PracticeSession
from courselight.store.tables.privacy import IS_ANALYSED
from courselight.store.tables.questions import Question, QuestionVersion, Topic
from courselight.store.tables.styles import Origin, StyleScore

_STUDENTS_AT_ONCE = 100  # bounds memory


def add_bundle(site: Site, archive: Archive, course: Course) -> Iterator[bytes]:
    with working_folder(site) as folder:
        with site.database.read() as session:
            _write(session, course, folder)
        for name in TABLES:
            file = folder / f"{name}.parquet"
            with file.open("rb") as source, archive.open(f"bundle/{file.name}") as target:
                shutil.copyfileobj(source, target)
            yield from archive.written()


def _write(session: Session, course: Course, folder: Path) -> None:
    students = select(Person.id, Person.lms_id).join(Membership)
    learners = {
        str(person_id): lms_id.removeprefix(BUNDLE_PREFIX)
        for person_id, lms_id in session.execute(
            students.where(Membership.course_id == course.id, IS_ANALYSED)
        )
    }

    def as_in_bundle(name: str, rows: pl.DataFrame) -> pl.DataFrame:
        if "learner" in rows:
            theirs = pl.col("learner").replace_strict(
                learners, default=None, return_dtype=pl.String
            )
            rows = rows.with_columns(theirs).drop_nulls("learner")
        own_id = pl.lit(course.lms_id.removeprefix(BUNDLE_PREFIX))
        return conform(rows.with_columns(course=own_id), _schema(name))

    for name, query in _queries(course.id).items():
        schema = pl.Schema({one.name: _schema(name)[one.name] for one in query.selected_columns})
        rows = fetch(session, query, schema)
        if name == "styles":
            rows = rows.unique(["learner", "dimension"], keep="last", maintain_order=True)
        as_in_bundle(name, rows).write_parquet(folder / f"{name}.parquet")
    people, parts = sorted(map(int, learners)), []
    for first in range(0, len(people) or 1, _STUDENTS_AT_ONCE):
        events = load_events(session, course.id, people[first : first + _STUDENTS_AT_ONCE])
        parts.append(folder / f"part-{first}")
        as_in_bundle("events", _each_click_once(events, course)).write_parquet(parts[-1])
    pl.scan_parquet(parts, glob=False).sink_parquet(folder / "events.parquet")


def _queries(course_id: int) -> dict[str, Select[*tuple[Any, ...]]]:
    def of(table: Any, *names: str, **renamed: Any) -> Select[*tuple[Any, ...]]:
        columns = {name: getattr(table, name) for name in names} | renamed
        query = select(*(column.label(name) for name, column in columns.items()))
        here = table.id if table is Course else table.course_id
        return query.select_from(table).where(here == course_id)

    def of_students(table: Any, *names: str, **renamed: Any) -> Select[*tuple[Any, ...]]:
        return of(table, *names, learner=table.person_id, **renamed)

    answers = of_students(
        PracticeSession,
        question=Question.key,
        topic=Topic.title,
        time=Answer.answered_at,
        correct=Answer.score == 1,
    )
    return {
        "courses": of(
            Course, "title", "series", "timezone", start=Course.starts_at, end=Course.ends_at
        ),
        "enrolments": of_students(
            Membership, "left_at", "outcome", enrolled_at=Membership.watched_from, name=Person.name
        ).join(Person),
        "items": of(Item, "item", "title", "kind", "section", "position", "url", "visible"),
        "assessments": of(Assessment, "assessment", "title", "due_at", "weight", "kind"),
        "submissions": of_students(
            Submission, "assessment", "submitted_at", "graded_at", "released_at", "score"
        ),
        "answers": answers.join(Answer)
        .join(QuestionVersion, QuestionVersion.id == Answer.version_id)
        .join(Question, Question.id == QuestionVersion.question_id)
        .join(Topic, Topic.id == Question.topic_id)
        .where(Answer.counts)
        .order_by(Answer.id),
        "styles": of_students(StyleScore, "dimension", "score")
        .where(StyleScore.origin.in_((Origin.INDEX, Origin.UPLOAD)))
        .order_by(StyleScore.given_at),
        "groups": of_students(AuditGroup, "attribute", "value"),
    }


def _each_click_once(events: pl.DataFrame, course: Course) -> pl.DataFrame:
    """A student's day comes from the source that saw most of it, so it totals as the roll-up."""
    day = [pl.col("learner"), pl.col("time").dt.convert_time_zone(course.timezone).dt.date()]
    seen = events.with_columns(seen=pl.sum("count").over(*day, "source"))
    return seen.filter(
        pl.col("source") == pl.col("source").sort_by("seen", "source").last().over(day)
    )


def _schema(name: str) -> pl.Schema:
    return pl.Schema({column: spec.dtype for column, spec in TABLES[name].items()})
