"""What a student may be told about themselves, on their own page or in a message.

Nothing here reads a prediction. The model has seen unreleased marks, so even the choice and the
order of its reasons could give one away.
"""

from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from courselight.records.streams import Stream
from courselight.roles import Role
from courselight.services.access import Viewer, has_opted_out
from courselight.services.courses.calendar import course_now, start_of_week
from courselight.services.features import Feature
from courselight.services.knowledge.path import PathItem, unopened_on_path
from courselight.services.practice.overview import Standing as Topic
from courselight.services.practice.overview import overview
from courselight.services.practice.settings import practice_settings
from courselight.services.site import Site
from courselight.services.sync.freshness import Freshness, freshness
from courselight.services.warnings.coursework import Work, as_the_student_knows_it
from courselight.services.warnings.timing import data_date, last_day_of
from courselight.store.tables.activity import ActivityDay
from courselight.store.tables.courses import Course, Membership

FORTNIGHT = 14


@dataclass(frozen=True)
class Visits:
    days: int  # the latest ones that are known and since they joined, up to a fortnight
    active: int  # of those
    active_before: int  # in the fortnight before those
    last_day: date | None
    days_away: int  # since then, without holidays


@dataclass(frozen=True)
class Progress:
    as_of: datetime | None
    visits: Visits | None  # None while unknown
    work: list[Work]
    unopened: list[PathItem]
    topics: list[Topic]  # to practise

    @property
    def missing(self) -> list[Work]:
        return [each for each in self.work if each.missing]

    @property
    def topics_by_need(self) -> list[Topic]:
        """The most often missed first, then those with questions ready."""
        useful = (topic for topic in self.topics if topic.missed or topic.ready)
        return sorted(useful, key=lambda topic: (-topic.missed / (topic.seen or 1), -topic.due))


def progress_of(site: Site, viewer: Viewer, student: Membership) -> Progress:
    """The caller makes sure that `viewer` may see `student`."""
    course, now = viewer.course, course_now(site, viewer.course)
    with site.database.read() as session:
        if has_opted_out(session, student.person_id):
            return Progress(None, None, [], [], [])
    as_student = replace(viewer, membership=student, role=Role.STUDENT)
    topics = overview(site, as_student).topics if Feature.PRACTICE in viewer.features else []
    with site.database.read() as session:
        if (
            viewer.person_id != student.person_id
            and practice_settings(session, course.id).anonymous
        ):
            topics = []
        fresh = freshness(session, course)
        as_of = data_date(site, course, fresh)
        if as_of is None or (course.starts_at and as_of <= course.starts_at):
            return Progress(None, None, [], [], topics)
        knows_work, knows_clicks = fresh.until(Stream.SUBMISSIONS), fresh.activity_until
        return Progress(
            as_of,
            _visits(session, course, student, fresh, as_of) if knows_clicks else None,
            as_the_student_knows_it(session, course, student, as_of, now) if knows_work else [],
            unopened_on_path(session, course, student.person_id, now) if knows_clicks else [],
            topics,
        )


def _visits(
    session: Session, course: Course, student: Membership, fresh: Freshness, as_of: datetime
) -> Visits | None:
    today = last_day_of(course, as_of)
    began = max(filter(None, (course.starts_at, student.watched_from, fresh.activity_from)))
    known_days = (as_of - began).days + bool((as_of - began) % timedelta(days=1))
    if known_days < 1:
        return None
    visited = session.scalars(
        select(ActivityDay.day)
        .filter_by(course_id=course.id, person_id=student.person_id)
        .where(ActivityDay.clicks > 0)
    ).all()
    # Clicks can be known for longer than work is, and a visit since then must not be denied.
    ages = [(today - day).days for day in visited]
    days = min(FORTNIGHT, known_days)
    away = (today - timedelta(days=age) for age in range(min([known_days, *ages])))
    return Visits(
        days,
        active=sum(0 <= age < days for age in ages),
        active_before=sum(days <= age < days + FORTNIGHT for age in ages),
        last_day=max(visited, default=None),
        days_away=sum(str(start_of_week(day)) not in course.holiday_weeks for day in away),
    )
