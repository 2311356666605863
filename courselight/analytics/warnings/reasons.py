"""A stored reason in plain words. Pages import this, so it loads no numerical library."""

from collections.abc import Callable, Mapping
from typing import Any

from babel.numbers import format_decimal

from courselight.i18n import _, current_locale, ngettext

TOO_LITTLE_DATA = "too_little_data"

Facts = Mapping[str, Any]

_SENTENCES: dict[str, Callable[[Facts], str]] = {
    TOO_LITTLE_DATA: lambda facts: _("Too little data to judge yet"),
    "never_active": lambda facts: _("No activity recorded in this course"),
    "inactive": lambda facts: ngettext(
        "No activity for %(days)s day", "No activity for %(days)s days", facts["days"]
    ),
    "few_recent_days": lambda facts: _(
        "Active on %(active)s of the last %(days)s days; the class median is %(median)s"
    ),
    "fading": lambda facts: _(
        "Active on %(active)s of the last %(days)s days, down from %(before)s in the "
        "%(days)s days before"
    ),
    "few_days": lambda facts: _(
        "Active on %(active)s of the course's %(days)s days so far; the class median is %(median)s"
    ),
    "unopened_items": lambda facts: _(
        "Opened %(opened)s of the %(items)s items that most of the class has opened"
    ),
    "no_quizzes": lambda facts: _(
        "No quiz activity; %(users)s of %(class_size)s in the class have some"
    ),
    "no_discussion": lambda facts: _(
        "No discussion activity; %(users)s of %(class_size)s in the class have some"
    ),
    "repeating": lambda facts: _("Is taking this course again"),
    "missing_work": lambda facts: ngettext(
        "%(missing)s of %(due)s assessment missing",
        "%(missing)s of %(due)s assessments missing",
        facts["due"],
    ),
    "late_work": lambda facts: ngettext(
        "%(late)s of %(done)s assessment handed in late",
        "%(late)s of %(done)s assessments handed in late",
        facts["done"],
    ),
    "low_marks": lambda facts: ngettext(
        "Scored %(average)s%% on %(marks)s marked assessment; the class median is %(median)s%%",
        "Averages %(average)s%% on %(marks)s marked assessments; the class's typical mark on them "
        "is %(median)s%%",
        facts["marks"],
    ),
}


def describe(reason: Mapping[str, Any]) -> str:
    """One of `assess`'s reasons as a fact that can be checked in the LMS."""
    facts, locale = reason["facts"], current_locale()
    numbers = {
        name: format_decimal(value, locale=locale)
        for name, value in facts.items()
        if not isinstance(value, bool)
    }
    return _SENTENCES[reason["code"]](facts) % numbers
