"""What the service would have predicted for each answer of a past log, at the time."""

import numpy as np
import polars as pl

from courselight.analytics.memory.fitting import examples, fit
from courselight.analytics.memory.prediction import DEFAULT_WEIGHTS
from courselight.analytics.memory.replay import Floats, Log, replay
from courselight.analytics.memory.schedule import CHECK_EVERY, next_fit_at
from courselight.analytics.memory.state import SECONDS_A_DAY

_PREDICTIONS = pl.Schema({"row": pl.UInt32(), "p_correct": pl.Float64()})


def backtest(answers: pl.DataFrame, wanted: pl.Expr) -> pl.DataFrame:
    """`row` and `p_correct` for the `wanted` rows of a bundle's answers, which are its latest."""
    ordered = answers.with_row_index("row").sort("time", maintain_order=True)
    parts = [_PREDICTIONS.to_frame()]
    for course in ordered.with_columns(wanted=wanted).partition_by("course"):
        if (first := course["wanted"].not_().sum()) < course.height:
            chances = _predict(_log(course), int(first))
            parts.append(course.filter("wanted").select("row", p_correct=pl.Series(chances)))
    return pl.concat(parts).sort("row")


def _log(course: pl.DataFrame) -> Log:
    ids = pl.col("learner", "question", "topic").fill_null("").rank("dense").cast(pl.Int64)
    columns = course.select(
        ids,
        day=pl.col("time").dt.epoch("us") / 1e6 / SECONDS_A_DAY,
        right=pl.col("correct").fill_null(False),
        wrong=pl.col("correct").not_().fill_null(False),
        counts=True,
    )
    return Log(*(column.to_numpy() for column in columns))


def _predict(log: Log, first: int) -> Floats:
    known = examples(log, replay(log))
    fits = _fitting_points(log.day)
    chances = []
    for start, end in zip(fits, [*fits[1:], len(log.day)], strict=True):
        if end > first:
            weights = fit(known.part(slice(start))).weights if start else None
            served = known.part(slice(max(start, first), end))
            chances.append(served.chances(weights or DEFAULT_WEIGHTS))
    return np.concatenate(chances)


def _fitting_points(days: Floats) -> list[int]:
    """The lengths of the log at which the job would have fitted."""
    checks = np.floor(days * SECONDS_A_DAY / CHECK_EVERY.total_seconds())
    points = [0]
    while (enough := next_fit_at(points[-1])) < len(days):
        points.append(int(np.searchsorted(checks, checks[enough - 1], side="right")))
    return [point for point in points if point < len(days)]
