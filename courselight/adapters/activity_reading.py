"""What every reader of an activity file is given, and what it gives back."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal
from unicodedata import normalize
from zoneinfo import ZoneInfo

import polars as pl
from babel.dates import format_date

from courselight.adapters.activity_upload import COLUMN, DATE_ORDER, Choice, QuestionError
from courselight.adapters.interface import Page
from courselight.adapters.saved.dates import Span
from courselight.adapters.saved.table import ROW, SavedTable
from courselight.adapters.saved.times import UnsettledDatesError, read_times
from courselight.errors import InputError
from courselight.i18n import N_, _, current_locale
from courselight.records.periods import Period

SHARED_NAME = N_("no id, and a name that several people have")
UNKNOWN_NAME = N_("no id, and a name that is not on the roster")

_LONGEST_COURSE = timedelta(days=300)  # stands in for a date that is not set


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    starts_at: datetime | None = None
    ends_at: datetime | None = None
    timezone: str = "UTC"  # of times without an offset
    roster: Mapping[str, str] = field(default_factory=dict)  # names by LMS id
    last_visits: Mapping[str, datetime] = field(default_factory=dict)  # by LMS id, where known
    items: Mapping[str, str] = field(default_factory=dict)  # known ids by title, where unique
    lms_course_id: str | None = None  # as the LMS numbers the course
    own_links: Collection[str] = ()  # Courselight's activities, by course module id or title
    answers: Mapping[str, str] = field(default_factory=dict)  # to any `QuestionError` so far
    names_as_ids: bool = False  # for a look at a file away from any roster

    @property
    def span(self) -> Span | None:
        start = self.starts_at or (self.ends_at and self.ends_at - _LONGEST_COURSE)
        if start is None:
            return None
        end, zone = self.ends_at or start + _LONGEST_COURSE, ZoneInfo(self.timezone)
        return start.astimezone(zone).date(), end.astimezone(zone).date()


@dataclass(frozen=True, kw_only=True)
class ActivityFile:
    kind: Literal["moodle_logs", "canvas_activity"]
    rows: int  # in the file: the events and the dropped rows together
    events: pl.DataFrame  # as a page of events has them
    covers: Period | None
    dropped: Mapping[str, int]  # by reason, which is translated when it is shown
    gap: str | None
    items: pl.DataFrame  # item, title and kind, as a page of items has them
    people: Mapping[str, str]  # names by LMS id
    lms_course_ids: Collection[str]

    @property
    def page(self) -> Page:
        return Page(self.events, covers=self.covers, dropped=self.dropped, gap=self.gap)


def times_of(
    table: SavedTable, columns: Sequence[str], options: ReadingOptions, order: str | None = None
) -> list[pl.Series]:
    """The columns in UTC. `order` is what the dates' spelling shows where the course's do not."""
    try:
        return read_times(
            table, columns, options.timezone, options.span, options.answers.get(DATE_ORDER)
        )
    except UnsettledDatesError as doubt:
        if order in doubt.days:
            return read_times(table, columns, options.timezone, options.span, order)
        text = _("%(place)s could be %(days)s, and the course's dates do not settle which.")
        days = {order: _in_words(day) for order, day in doubt.days.items()}
        raise QuestionError(
            text % {"place": doubt.place, "days": _(" or ").join(days.values())},
            Choice(key=DATE_ORDER, label=_("Which day is it?"), options=days),
        ) from None


def answered_columns(table: SavedTable, options: ReadingOptions) -> dict[str, str]:
    """The header that the user chose for each field; empty where they said there is none."""
    chosen = {
        key.removeprefix(COLUMN): header
        for key, header in options.answers.items()
        if key.startswith(COLUMN)
    }
    if absent := [header for header in chosen.values() if header and header not in table.rows]:
        cause = _('%(file)s has no column called "%(header)s".')
        raise InputError(cause % {"file": table.file, "header": absent[0]})
    return chosen


def column_question(
    table: SavedTable, labels: Mapping[str, str], found: Mapping[str, str], missing: Collection[str]
) -> QuestionError:
    """Asks for every field in `labels`, suggesting what was `found`."""
    headers = {header: header for header in table.rows.columns if header != ROW}
    text = _("%(file)s lacks columns of a Moodle log or a Canvas activity report: %(fields)s.")
    return QuestionError(
        text % {"file": table.file, "fields": ", ".join(_(labels[name]) for name in missing)},
        *(
            Choice(
                key=COLUMN + name,
                label=_(label),
                options=headers,
                suggested=found.get(name),
                required=name in missing,
            )
            for name, label in labels.items()
        ),
    )


def plain_header(header: str) -> str:
    return "".join(filter(str.isalnum, header.casefold()))


@dataclass(frozen=True)
class Named:
    """What became of the rows that have a name but no id."""

    rows: pl.DataFrame  # those with a `learner`, now or before
    dropped: dict[str, int]
    gap: str | None


def learners_by_name(
    rows: pl.DataFrame, people: Mapping[str, str], options: ReadingOptions
) -> Named:
    """Fills in each missing `learner` from its `name`, if exactly one person is called so."""
    nameless = rows.filter(pl.col("learner").is_null())["name"].fill_null("")
    if nameless.is_empty():
        return Named(rows, {}, None)
    bearers = defaultdict(set)
    for lms_id, name in (*options.roster.items(), *people.items()):
        bearers[name_key(name)].add(lms_id)
    ids, refused = {}, defaultdict(list)
    for name in nameless.unique().sort():
        found = bearers[name_key(name)] if name else set()
        if len(found) == 1 or (name and not found and options.names_as_ids):
            ids[name] = min(found, default=name)
        else:
            refused[SHARED_NAME if found else UNKNOWN_NAME].append(name)
    by_name = pl.col("name").replace_strict(ids, default=None, return_dtype=pl.String)
    left_out = [name for names in refused.values() for name in names if name]
    gap = _("Rows without an id could not be matched to one person: %s.") % _some(left_out)
    return Named(
        rows.with_columns(learner=pl.coalesce("learner", by_name)).drop_nulls("learner"),
        {reason: int(nameless.is_in(names).sum()) for reason, names in refused.items()},
        gap if left_out else None,
    )


def name_key(name: str) -> tuple[str, ...]:
    """The same whether the family name comes first or last."""
    return tuple(sorted(normalize("NFKC", name).casefold().replace(",", " ").split()))


def _some(names: Iterable[str]) -> str:
    shown = list(names)
    return ", ".join(shown if len(shown) <= 10 else [*shown[:10], "\N{HORIZONTAL ELLIPSIS}"])


def _in_words(day: date) -> str:
    return format_date(day, "d MMMM y", current_locale())
