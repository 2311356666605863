"""The finished courses that a map may be learnt from, and those that it was."""

import json
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from hashlib import sha256

from pydantic import BaseModel
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from courselight.services.history.finished import finished_course_ids
from courselight.store.tables.activity import Feed, Source
from courselight.store.tables.courses import Course, Membership
from courselight.store.tables.history import PastCourse
from courselight.store.tables.privacy import IS_ANALYSED, Erasure, OptOut


class BasisKind(StrEnum):
    SERIES = auto()
    CLUSTER = auto()
    NO_HISTORY = auto()
    NONE_USABLE = auto()  # they lack clicks, or too few passed
    NONE_ALIKE = auto()
    TOO_EARLY = auto()  # to tell which cluster the course belongs to


class EarlierRun(BaseModel):
    title: str
    ended_at: datetime


class Basis(BaseModel):
    kind: BasisKind
    runs: list[EarlierRun] = []
    clusters: list[int] = []  # the size of each, where the course was placed among them
    cluster_size: int = 0


@dataclass(frozen=True)
class Finished:
    course: Course
    ended_at: datetime
    version: str  # changes with its dates, its outcomes, and whatever a sync brings


def finished_courses(session: Session, platform_id: int) -> list[Course]:
    """Earliest end first."""
    courses = select(Course).where(Course.id.in_(finished_course_ids(session, platform_id)))
    return list(session.scalars(courses.order_by(Course.ends_at, Course.id)))


def with_versions(session: Session, courses: list[Course]) -> list[Finished]:
    """This reads all their memberships, so ask only for those that a map may use."""
    ids = [course.id for course in courses]
    outcomes = (Membership.course_id, Membership.outcome)
    facts = defaultdict(list)
    for query in (
        select(*outcomes, func.sum(Membership.person_id))
        .where(Membership.course_id.in_(ids), IS_ANALYSED)
        .group_by(*outcomes),
        select(Source.course_id, Source.id, func.sum(Feed.rows))
        .join(Feed)
        .where(Source.course_id.in_(ids))
        .group_by(Source.id),
    ):
        for course_id, *fact in session.execute(query):
            facts[course_id].append(str(fact))
    return [
        Finished(course, course.ends_at, version_of(calendar_of(course), sorted(facts[course.id])))
        for course in courses
        if course.ends_at
    ]


def history_version(session: Session, finished: list[Course]) -> str:
    """Cheap enough to ask for all day: it follows what changes memberships, and reads few."""
    ids = [course.id for course in finished]
    signs = (
        select(PastCourse.course_id, PastCourse.imported_at, PastCourse.pass_mark)
        .where(PastCourse.course_id.in_(ids))
        .order_by(PastCourse.course_id),
        select(func.sum(Feed.rows), func.date(func.max(Feed.succeeded_at)))
        .join(Source)
        .where(Source.course_id.in_(ids)),
        select(func.sum(OptOut.person_id))
        .join(Membership, Membership.person_id == OptOut.person_id)
        .where(Membership.course_id.in_(ids)),
        select(func.max(Erasure.id)),
    )
    return version_of(
        [(course.id, course.series, calendar_of(course)) for course in finished],
        [list(row) for sign in signs if finished for row in session.execute(sign)],
    )


def calendar_of(course: Course) -> list[object]:
    return [course.starts_at, course.ends_at, course.timezone, course.holiday_weeks]


def version_of(*parts: object) -> str:
    return sha256(json.dumps(parts, default=str).encode()).hexdigest()[:16]
