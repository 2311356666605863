"""Which days a written date can mean."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from babel import Locale

ORDERS = ("ymd", "dmy", "mdy")
Span = tuple[date, date]

_LANGUAGES = (
    "en de es fr pt it nl ca eu gl sv da nb fi pl cs sk sl hr hu ro el tr ru uk bg ar he id ms"
)
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th|er)\b")
_FILLERS = frozenset(
    {"de", "del", "d", "of", "at", "um", "à", "\u0433", "年", "月", "日", "년", "월", "일"}
)
_AROUND_A_COURSE = timedelta(days=90)  # in which it is set up and looked back on
_LAST_SHORT_YEAR = 68  # as POSIX has it: 69 is 1969


def readings(text: str, span: Span | None = None) -> dict[str, date]:
    """The day that `text` names under each order of year, month and day that it allows.

    A date without a year is read only if `span`, or else the months around it, hold it once.
    """
    tokens = _TOKEN.findall(_ORDINAL.sub("", text.lower()))
    numbers = [token for token in tokens if token.isdecimal()]
    words = [token for token in tokens if not token.isdecimal() and token not in _FILLERS]
    if len(numbers) == 1 and len(numbers[0]) == 8:
        numbers = [numbers[0][:4], numbers[0][4:6], numbers[0][6:]]
    if not words:
        return _by_order(numbers, None, span)
    months, weekdays = _names()
    # "mar" is a month or a Tuesday, so of two such words the later one is the month.
    month_word = next((word for word in reversed(words) if word in months), None)
    if any(word != month_word and word not in weekdays for word in words):
        return {}
    if month_word is None or len(numbers) == len("ymd"):
        return _by_order(numbers, None, span)
    if len(months[month_word]) > 1:
        return {}
    days = _by_order(numbers, min(months[month_word]), span)
    return days | {"ymd": days["dmy"]} if "dmy" in days else days  # 02-Jan-27 is never 2002


def _by_order(numbers: list[str], month: int | None, span: Span | None) -> dict[str, date]:
    days = {}
    for order in ORDERS:
        fields = order.replace("m", "") if month else order
        if len(numbers) == len(fields) - 1:
            fields = fields.replace("y", "")
        if len(numbers) != len(fields):
            continue
        parts = dict(zip(fields, numbers, strict=True))
        if any(
            len(digits) not in ((2, 4) if field == "y" else (1, 2))
            for field, digits in parts.items()
        ):
            continue
        found = list(_days(parts, month or int(parts["m"]), span))
        if len(found) == 1:
            days[order] = found[0]
    if len(set(days.values())) == 1 and (month or len(numbers[0]) == 4):
        return dict.fromkeys(ORDERS, next(iter(days.values())))  # says nothing of other dates
    return days


def _days(parts: dict[str, str], month: int, span: Span | None) -> Iterable[date]:
    if "y" in parts:
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year += 2000 if year <= _LAST_SHORT_YEAR else 1900
        with suppress(ValueError):
            yield date(year, month, int(parts["d"]))
    elif span:
        days = []
        for year in range(span[0].year - 1, span[1].year + 2):
            with suppress(ValueError):
                days.append(date(year, month, int(parts["d"])))
        away = {day: max(span[0] - day, day - span[1], timedelta()) for day in days}
        within = [day for day in days if not away[day]]
        yield from within or (day for day in days if away[day] <= _AROUND_A_COURSE)


@cache
def _names() -> tuple[dict[str, set[int]], set[str]]:
    months: dict[str, set[int]] = defaultdict(set, sept={9})
    weekdays: set[str] = set()
    for locale in map(Locale, _LANGUAGES.split()):
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in locale.months[context][width].items():
                    months[_TOKEN.findall(name.lower())[-1]].add(number)
                for name in locale.days[context][width].values():
                    weekdays.update(_TOKEN.findall(name.lower()))
    return dict(months), weekdays
