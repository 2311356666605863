"""The moment that a course's warnings speak of."""

from datetime import date, datetime, timedelta

from courselight.records.streams import Stream
from courselight.services.courses.calendar import course_now, start_of_week
from courselight.services.site import Site
from courselight.services.sync.freshness import Freshness
from courselight.store.tables.courses import Course

_STALE_AFTER = timedelta(days=2)


def data_date(site: Site, course: Course, fresh: Freshness) -> datetime | None:
    """Up to when both clicks and work are known, so that a late sync looks like nobody's absence.

    None while neither is known. Nor is anyone absent once the course is over.
    """
    known = [
        until for stream in (Stream.EVENTS, Stream.SUBMISSIONS) if (until := fresh.until(stream))
    ]
    now = course_now(site, course)
    return min(*known, now, course.ends_at or now) if known else None


def is_stale(course: Course, as_of: datetime, now: datetime) -> bool:
    return min(now, course.ends_at or now) - as_of > _STALE_AFTER


def monday_of(course: Course, moment: datetime) -> date:
    return start_of_week(course.day_of(moment))


def last_day_of(course: Course, until: datetime) -> date:
    """The last day that has begun by `until`, which a day has not at its own midnight."""
    return course.day_of(until - timedelta.resolution)
