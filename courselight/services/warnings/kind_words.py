"""A student's progress as sentences addressed to them, always in the same order."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum, auto
from statistics import fmean

from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import format_percent

from courselight.i18n import _, current_locale, ngettext
from courselight.services.warnings.progress import Progress, Visits

_LONG_AWAY_DAYS = 7
_MOST_NAMED = 3


class Subject(StrEnum):
    WORK = auto()
    VISITS = auto()
    MARKS = auto()
    PRACTICE = auto()


@dataclass(frozen=True)
class Fact:
    subject: Subject
    text: str
    needs_attention: bool = False


def facts_of(progress: Progress) -> list[Fact]:
    found = (_work(progress), _visits(progress.visits), _marks(progress), _practice(progress))
    return [fact for fact in found if fact]


def _named(titles: list[str]) -> str:
    """Such as "“Essay”, “Quiz 2”, “Quiz 3”, and 2 more"."""
    names = [_("“%s”") % title for title in titles[:_MOST_NAMED]]
    if more := len(titles) - len(names):
        names.append(ngettext("%d more", "%d more", more) % more)
    return format_list(names, locale=current_locale())


def _work(progress: Progress) -> Fact | None:
    if missing := progress.missing:
        text = _("There is no record yet of %s being handed in.")
        return Fact(Subject.WORK, text % _named([each.title for each in missing]), True)
    if not progress.work:
        return None
    text = _("You have handed in everything that was expected so far.")
    if late := sum(each.late for each in progress.work):
        text = ngettext(
            "You have handed in everything that was expected so far, %d piece after its due date.",
            "You have handed in everything that was expected so far, %d pieces after the due date.",
            late,
        )
        text %= late
    return Fact(Subject.WORK, text)


def _visits(visits: Visits | None) -> Fact | None:
    if visits is None:
        return None
    away = visits.days_away >= _LONG_AWAY_DAYS
    if visits.last_day is None:
        return Fact(Subject.VISITS, _("No visit to the course has been recorded yet."), away)
    if away or not visits.active:
        text = _("Your last recorded visit to the course was on %s.")
        return Fact(Subject.VISITS, text % _day(visits.last_day), away)
    figures = {"active": visits.active, "days": visits.days, "before": visits.active_before}
    if visits.active_before >= 4 and 2 * visits.active <= visits.active_before:
        text = _(
            "You visited the course on %(active)d of the last %(days)d days, "
            "and on %(before)d in the two weeks before."
        )
    else:
        text = ngettext(
            "You visited the course on %(active)d of the last %(days)d day.",
            "You visited the course on %(active)d of the last %(days)d days.",
            visits.days,
        )
    return Fact(Subject.VISITS, text % figures)


def _marks(progress: Progress) -> Fact | None:
    marks = [each.score for each in progress.work if each.score is not None]
    if not marks:
        return None
    text = ngettext(
        "You have %(marks)d mark so far, which is %(average)s.",
        "Your %(marks)d marks so far average %(average)s, which may differ from your course total.",
        len(marks),
    )
    average = format_percent(fmean(marks) / 100, locale=current_locale())
    return Fact(Subject.MARKS, text % {"marks": len(marks), "average": average})


def _practice(progress: Progress) -> Fact | None:
    seen = sum(topic.seen for topic in progress.topics)
    if not seen:
        return None
    text = ngettext(
        "You have tried %(seen)d question, and got %(known)d right at the latest try.",
        "You have tried %(seen)d questions, and got %(known)d right at the latest try.",
        seen,
    )
    known = sum(topic.known for topic in progress.topics)
    return Fact(Subject.PRACTICE, text % {"seen": seen, "known": known})


def _day(day: date) -> str:
    return format_date(day, "long", current_locale())
