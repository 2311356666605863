"""A course's calendar and features."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from courselight.clock import timezone_names
from courselight.errors import InputError
from courselight.i18n import _
from courselight.services.access import Permission, Viewer
from courselight.services.courses.calendar import start_of_week
from courselight.services.features import site_features
from courselight.services.jobs.queue import enqueue
from courselight.services.site import Site
from courselight.store.tables.courses import Course

_YEARS = range(2000, 2101)
_MOST_WEEKS_OFFERED = 104
_DAY = timedelta(days=1)
_NEARLY_A_DAY = _DAY - timedelta(seconds=1)


@dataclass(frozen=True)
class CourseSettings:
    starts_on: date
    ends_on: date | None  # the last day; None for a course that runs on
    timezone: str
    holiday_weeks: list[date]  # any day of each
    features: list[str]


def settings_of(viewer: Viewer, today: date) -> CourseSettings:
    course = viewer.course
    starts_at, ends_at = course.starts_at, course.ends_at
    return CourseSettings(
        starts_on=_day_beginning_at(starts_at, course) if starts_at else today,
        # A course that ends at midnight has its last day before it.
        ends_on=_day_beginning_at(ends_at, course, _NEARLY_A_DAY) - _DAY if ends_at else None,
        timezone=course.timezone,
        holiday_weeks=[date.fromisoformat(monday) for monday in course.holiday_weeks],
        features=[*viewer.features],
    )


def weeks_on_offer(settings: CourseSettings, today: date) -> list[date]:
    """The Mondays that can be marked as holidays: the course's, or half a year ahead."""
    last = settings.ends_on or max(today, settings.starts_on) + timedelta(weeks=26)
    first = start_of_week(settings.starts_on)
    count = (last - first).days // 7 + 1
    weeks = (first + timedelta(weeks=n) for n in range(max(0, count - _MOST_WEEKS_OFFERED), count))
    return sorted({*weeks, *map(start_of_week, settings.holiday_weeks)})


def save_settings(site: Site, viewer: Viewer, settings: CourseSettings) -> None:
    viewer.require(Permission.CONFIGURE)
    _check(settings)
    with site.database.write() as session:
        course = session.get_one(Course, viewer.course.id)
        course.timezone = settings.timezone
        course.starts_at = course.midnight(settings.starts_on)
        last_day = settings.ends_on
        course.ends_at = course.midnight(last_day + _DAY) if last_day else None
        course.holiday_weeks = sorted(
            {start_of_week(day).isoformat() for day in settings.holiday_weeks}
        )
        # What the admin has switched off was not on the form, so keeps the instructor's last word.
        offered = site_features(session)
        kept_off = set(course.features_off).difference(offered)
        course.features_off = sorted(kept_off.union(offered.difference(settings.features)))
        course.set_up_at = course.set_up_at or site.now()
        enqueue(site, session, "sync_course", course_id=course.id)


def _check(settings: CourseSettings) -> None:
    if settings.timezone not in timezone_names():
        raise InputError(_("Choose a time zone from the list."))
    for day in filter(None, [settings.starts_on, settings.ends_on, *settings.holiday_weeks]):
        if day.year not in _YEARS:
            raise InputError(_("The year of %s looks wrong.") % day.isoformat())
    if settings.ends_on and settings.ends_on < settings.starts_on:
        raise InputError(_("The last day is before the first."))


def _day_beginning_at(instant: datetime, course: Course, slack: timedelta = timedelta()) -> date:
    if course.set_up_at is None and course.timezone == "UTC":
        # The LMS named no zone, but meant a midnight there, from 10 hours behind to 13 ahead.
        slack = timedelta(hours=13)
    return (instant.astimezone(course.zone) + slack).date()
