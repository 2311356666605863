"""`courselight inspect logs`."""

import json
from datetime import datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

import click

from courselight.adapters.saved.dates import ORDERS
from courselight.errors import InputError

if TYPE_CHECKING:
    from courselight.adapters.activity_files import ActivityFile
    from courselight.adapters.activity_upload import Question

_DAY = click.DateTime(["%Y-%m-%d"])
_SLOW_BYTES = 20 << 20


def _day(context: click.Context, option: click.Parameter, day: datetime | None) -> datetime | None:
    if day and not 1970 <= day.year < 3000:
        raise click.BadParameter("its year looks wrong.")
    return day


def _zone(context: click.Context, option: click.Parameter, name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise click.BadParameter(f"{name} is not a zone such as Europe/Madrid.") from None


def _columns(
    context: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    from courselight.adapters.activity_upload import COLUMN

    if not all("=" in pair for pair in pairs):
        raise click.BadParameter('write it as FIELD=HEADER, such as time="First seen".')
    return dict((COLUMN + pair).split("=", 1) for pair in pairs)


@click.command("logs")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--start",
    type=_DAY,
    callback=_day,
    metavar="DATE",
    help="The course's first day, as 2026-09-14.",
)
@click.option("--end", type=_DAY, callback=_day, metavar="DATE", help="The course's last day.")
@click.option(
    "--timezone",
    "zone",
    default="UTC",
    show_default=True,
    metavar="ZONE",
    callback=_zone,
    help="The zone of the file's times: that of whoever downloaded it.",
)
@click.option("--date-order", type=click.Choice(ORDERS), help="Where the dates leave it open.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADER",
    callback=_columns,
    help="The column that holds a field, where the headers are unknown.",
)
@click.option("--same-course", is_flag=True, help="Read a file that lies outside the dates.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    file: Path,
    start: datetime | None,
    end: datetime | None,
    zone: ZoneInfo,
    date_order: str | None,
    columns: dict[str, str],
    same_course: bool,
    as_json: bool,
) -> None:
    """Say what an upload of FILE would keep and drop.

    FILE is Moodle's Logs report (CSV, xlsx, ods or JSON) or Canvas's course activity report.
    The course's dates settle which is the day, the month and the year.
    """
    from courselight.adapters.activity_files import ReadingOptions, read_activity_file
    from courselight.adapters.activity_upload import DATE_ORDER, SAME_COURSE, QuestionError

    if start and end and end < start:
        raise click.BadParameter("it is before --start.", param_hint="--end")
    options = ReadingOptions(
        starts_at=start and datetime.combine(start, time.min, zone),
        ends_at=end and datetime.combine(end, time.max, zone),
        timezone=zone.key,
        answers={
            DATE_ORDER: date_order or "",
            SAME_COURSE: "yes" if same_course else "",
            **columns,
        },
        names_as_ids=True,
    )
    if file.stat().st_size > _SLOW_BYTES:
        click.echo(f"Reading {file}", err=True)
    try:
        summary = _summary(read_activity_file(file, str(file), options), zone)
    except QuestionError as error:
        advice = _how_to_answer(error.question, dated=bool(start and end))
        raise InputError(f"{error} {advice}") from None
    click.echo(json.dumps(summary, indent=2) if as_json else _in_words(summary))


def _summary(file: "ActivityFile", zone: ZoneInfo) -> dict[str, Any]:
    times = file.events["time"].sort()
    first, last = (
        times[place].astimezone(zone).isoformat() if times.len() else None for place in (0, -1)
    )
    return {
        "kind": file.kind,
        "rows": file.rows,
        "events": file.events.height,
        "learners": file.events["learner"].n_unique(),
        "first": first,
        "last": last,
        "dropped": dict(sorted(file.dropped.items())),
        "gap": file.gap,
    }


def _in_words(summary: dict[str, Any]) -> str:
    lines = ["Kept {events:,} of {rows:,} rows. People: {learners:,}".format(**summary)]
    if summary["events"]:
        lines.append("From {first} to {last}".format(**summary))
    lines += [f"Dropped {count:,}: {reason}" for reason, count in summary["dropped"].items()]
    return "\n".join(filter(None, [*lines, summary["gap"]]))


def _how_to_answer(question: "Question", *, dated: bool) -> str:
    from courselight.adapters.activity_upload import COLUMN, DATE_ORDER, SAME_COURSE

    choice = question.choices[0]
    if choice.key == DATE_ORDER:
        orders = " or ".join(f"{order} ({day})" for order, day in choice.options.items())
        dates = "" if dated else "the course's --start and --end, or "
        return f"Give {dates}--date-order {orders}."
    if choice.key == SAME_COURSE:
        return "Check --start and --end, or add --same-course."
    fields = ", ".join(one.key.removeprefix(COLUMN) for one in question.choices)
    return f"If it is an activity report, give --column FIELD=HEADER for any of: {fields}."
