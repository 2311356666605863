"""`courselight analyse recall`."""

from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import click
import polars as pl

from courselight.adapters.bundle.tables import Bundle
from courselight.analytics.memory.backtest import backtest
from courselight.cli.analyse import output


def _time(context: click.Context, option: click.Parameter, text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise click.BadParameter(f'"{text}" is not like 2030-03-04 or 2030-03-04T09:00Z.') from None
    return moment


@click.command("recall")
@click.argument("bundle", type=output.BUNDLE)
@click.option(
    "--from",
    "start",
    required=True,
    metavar="TIME",
    callback=_time,
    help="An ISO 8601 date or time. Without an offset, it is in each course's time zone.",
)
@output.out
def command(bundle: Path, start: datetime, out: Path) -> None:
    """Write the predicted chance of a right answer, for each answer at or after TIME.

    Each is predicted from earlier answers only, by the memory model as the service would have
    updated and refitted it. `row` counts from 0 in the answers table of BUNDLE.
    """
    output.report(f"Reading {bundle}")
    tables = Bundle(bundle)
    answers = tables.table("answers")
    courses = tables.table("courses", required=False)
    starts = {
        course: _microseconds(start, zone or "UTC")
        for course, zone in courses.select("course", "timezone").iter_rows()
    }
    own_start = pl.col("course").replace_strict(
        starts, default=_microseconds(start, "UTC"), return_dtype=pl.Int64
    )
    output.report(f"Replaying {answers.height:,} answers")
    predicted = backtest(answers, wanted=pl.col("time").dt.epoch("us") >= own_start)
    output.write_csv(predicted.with_columns(pl.col("p_correct").round(8)), out)


def _microseconds(moment: datetime, zone: str) -> int:
    aware = moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(zone))
    return (aware - datetime.fromtimestamp(0, UTC)) // datetime.resolution
