"""Which column of an activity file is which, and its times. A doubt becomes a question."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date

import polars as pl
from babel.dates import format_date

from courselight.adapters.activity_reading import ReadingOptions
from courselight.adapters.activity_upload import COLUMN, DATE_ORDER, Choice, QuestionError
from courselight.adapters.saved.table import ROW, SavedTable
from courselight.adapters.saved.times import UnsettledDatesError, read_times
from courselight.errors import InputError
from courselight.i18n import _, current_locale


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


def _in_words(day: date) -> str:
    return format_date(day, "d MMMM y", current_locale())
