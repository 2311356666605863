"""`courselight analyse recall`."""

from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import polars as pl

from courselight.adapters.bundle.tables import Bundle
from courselight.analytics.memory.backtest import backtest
from courselight.cli.analyse import output


def run(bundle: Path, start: datetime, out: Path) -> None:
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
