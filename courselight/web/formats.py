"""Template filters for times and numbers, in the viewer's language and the course's zone."""

from datetime import UTC, date, datetime, tzinfo
from functools import lru_cache

from babel import dates, numbers
from flask import g

from courselight.i18n import _, current_locale
from courselight.web.guards import current_site

# A page with charts shows hundreds of numbers, and mostly the same ones.
_decimal = lru_cache(4096, typed=True)(numbers.format_decimal)
_percent = lru_cache(1024, typed=True)(numbers.format_percent)


def day(when: date, pattern: str = "medium") -> str:
    local = when.astimezone(_zone()).date() if isinstance(when, datetime) else when
    return dates.format_date(local, pattern, current_locale())


def moment(when: datetime) -> str:
    local = when.astimezone(_zone())
    clock = dates.format_time(local, "short", locale=current_locale())
    return f"{day(local)}, {clock} {local.tzname()}"


def relative(when: datetime) -> str:
    """Such as "3 hours ago" or "in 2 days"."""
    distance = when - current_site().now()
    if abs(distance.total_seconds()) < 45:
        return _("just now") if distance.total_seconds() <= 0 else _("in a moment")
    return dates.format_timedelta(distance, "minute", add_direction=True, locale=current_locale())


def number(value: float) -> str:
    return _decimal(value, locale=current_locale())


def percent(share: float) -> str:
    return _percent(share, locale=current_locale())


def _zone() -> tzinfo:
    return g.viewer.course.zone if "viewer" in g else UTC


FILTERS = {show.__name__: show for show in (day, moment, relative, number, percent)}
