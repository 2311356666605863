"""Clicks by week, for charts. Weeks run seven days each from the course's first day."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from statistics import median

from sqlalchemy import ColumnElement, Date, Integer, cast, func, literal, select
from sqlalchemy.orm import Session

from courselight.records.periods import Period
from courselight.records.streams import Stream
from courselight.services.access import SMALLEST_GROUP, analysed_students, count_analysed
from courselight.services.sync.freshness import freshness
from courselight.store.tables.activity import ActivityDay
from courselight.store.tables.class_weeks import ClassWeek
from courselight.store.tables.courses import Course, Membership

_WEEK = timedelta(weeks=1)


@dataclass(frozen=True)
class Week:
    number: int  # from 1
    first_day: date
    known: bool  # whether any source covers some of it
    complete: bool  # whether all of it is covered, which the running week is not


@dataclass(frozen=True)
class WeeklyActivity:
    """Every list has an entry for each of `weeks`, and None where that is unknown."""

    weeks: list[Week]
    clicks: dict[int, list[int | None]]  # by person id
    medians: list[float | None]  # as last analysed, idle students included, if enough


def weekly_activity(
    session: Session, course: Course, person_ids: Collection[int], *, until: datetime | None = None
) -> WeeklyActivity:
    """From the course's start to `until`, or else as far as clicks are known; never past its end.

    The caller makes sure that the viewer may see `person_ids`.
    """
    weeks = _weeks(session, course, until)
    totals = _totals(session, course, weeks, ActivityDay.person_id.in_(person_ids))
    clicks = {
        person: [totals[week.number].get(person, 0) if week.known else None for week in weeks]
        for person in person_ids
    }
    medians: dict[date, float] = {}
    if count_analysed(session, course.id) >= SMALLEST_GROUP:  # it may have shrunk since
        stored = select(ClassWeek.first_day, ClassWeek.median_clicks)
        medians = dict(session.execute(stored.filter_by(course_id=course.id)).all())
    return WeeklyActivity(
        weeks, clicks, [medians.get(week.first_day) if week.known else None for week in weeks]
    )


def class_weeks(session: Session, course: Course) -> list[ClassWeek]:
    """For the analysis to store, as this reads every day of every student."""
    weeks = _weeks(session, course, until=None)
    totals = _totals(session, course, weeks)
    watched = select(Membership.person_id, Membership.watched_from)
    students = dict(session.connection().execute(watched.where(analysed_students(course.id))).all())
    found = []
    for week in weeks:
        end = course.midnight(week.first_day + _WEEK)
        enrolled = [person for person, since in students.items() if since is None or since < end]
        if week.known and len(enrolled) >= SMALLEST_GROUP:
            middle = median(totals[week.number].get(person, 0) for person in enrolled)
            found.append(
                ClassWeek(course_id=course.id, first_day=week.first_day, median_clicks=middle)
            )
    return found


def _weeks(session: Session, course: Course, until: datetime | None) -> list[Week]:
    covered = freshness(session, course).periods(Stream.EVENTS)
    until = until or (covered[-1].end if covered else None)
    if course.starts_at:
        day: date | None = course.day_of(course.starts_at)
    else:
        day = session.scalar(select(func.min(ActivityDay.day)).filter_by(course_id=course.id))
    weeks: list[Week] = []
    while day and until and course.midnight(day) < min(until, course.ends_at or until):
        week = Period(course.midnight(day), course.midnight(day + _WEEK))
        known = any(part.start < week.end and week.start < part.end for part in covered)
        complete = any(part.start <= week.start and week.end <= part.end for part in covered)
        weeks.append(Week(len(weeks) + 1, day, known, complete))
        day += _WEEK
    return weeks


def _totals(
    session: Session, course: Course, weeks: list[Week], *only: ColumnElement[bool]
) -> dict[int, dict[int, int]]:
    """By week number, then by person."""
    totals: dict[int, dict[int, int]] = defaultdict(dict)
    if not weeks:
        return totals
    first = literal(weeks[0].first_day, Date)
    if session.get_bind().dialect.name == "sqlite":
        days = cast(func.julianday(ActivityDay.day) - func.julianday(first), Integer)
    else:
        days = cast(ActivityDay.day - first, Integer)
    query = (
        select((days // 7 + 1).label("week"), ActivityDay.person_id, func.sum(ActivityDay.clicks))
        .where(ActivityDay.course_id == course.id, ActivityDay.day >= first, *only)
        .group_by(ActivityDay.person_id, "week")
    )
    for week, person, clicks in session.connection().execute(query).all():
        totals[week][person] = clicks
    return totals
