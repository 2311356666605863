"""The time, as something that is passed in."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from zoneinfo import available_timezones

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


@cache
def timezone_names() -> list[str]:
    return sorted(available_timezones() - {"Factory", "localtime"})
