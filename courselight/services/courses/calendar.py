"""Time as a course knows it."""

from datetime import date, datetime, timedelta

from sqlalchemy import ColumnElement, or_

from courselight.services.site import Site
from courselight.store.tables.courses import Course


def course_now(site: Site, course: Course) -> datetime:
    """The present, or the moment at which a replayed term stands."""
    return course.replayed_at or site.now()


def not_ended_by(moment: datetime) -> ColumnElement[bool]:
    """A condition on `Course`. One without an end runs on."""
    return or_(Course.ends_at.is_(None), Course.ends_at > moment)


def start_of_week(day: date) -> date:
    """Its Monday, which names a week of holidays or of warnings."""
    return day - timedelta(days=day.weekday())
