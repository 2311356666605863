"""DNNA's input: what each learner did week by week, against the class's mean for that week."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl
from numpy.typing import NDArray

from courselight.analytics.warnings.features import FEWEST_TO_COMPARE, Source
from courselight.analytics.warnings.snapshot import Snapshot
from courselight.analytics.warnings.work_measures import tasks_of
from courselight.records.activity_classes import ACTIVITY_CLASSES, activity_class

WEEKS = 20  # counted back from today, so that a course of any length fits


@dataclass(frozen=True)
class Channel:
    name: str
    source: Source
    topic: str

    @property
    def column(self) -> str:
        return f"weekly_{self.name}"

    def needs(self, source: Source) -> bool:
        return source in (self.source, "classmates")


_TOPICS_OF_CLASSES = {"quiz": "quizzes", "interaction": "discussion", "cooperation": "discussion"}

# The paper's nine feature classes, then what a source without kinds can still tell, then work.
CHANNELS = (
    *(
        Channel(name, "kinds", _TOPICS_OF_CLASSES.get(name, "materials"))
        for name in ACTIVITY_CLASSES
    ),
    Channel("clicks", "clicks", "overall_activity"),
    Channel("active_days", "clicks", "recent_activity"),
    Channel("missing_work", "work", "missing_work"),
    Channel("marks", "marks", "marks"),
)


def weekly_sequences(snapshot: Snapshot) -> pl.DataFrame:
    """A row for each learner and a column for each channel, holding its weeks, latest first.

    Zero is the class's mean, and stands for whatever is unknown or came before the learner joined.
    """
    learners = snapshot.learners
    cells = pl.concat([_activity(snapshot), _work(snapshot)], how="vertical_relaxed")
    values = np.zeros((learners.height, len(CHANNELS), WEEKS), dtype=np.float32)
    values[tuple(cells.select("row", "channel", "week").to_numpy().T)] = cells["value"]

    last_week = learners.select(
        pl.when("joined_late").then(pl.col("exposure") // 7).otherwise(WEEKS)
    )
    comparable = (learners["class_size"] >= FEWEST_TO_COMPARE).to_numpy()
    present = ((np.arange(WEEKS) < last_week.to_numpy()) & comparable[:, None])[:, None]
    _, firsts, cohorts = np.unique(learners["cohort"], return_index=True, return_inverse=True)
    if learners.height:
        totals = np.add.reduceat(values * present, firsts, dtype=np.float64)
        means = totals / np.add.reduceat(present, firsts, dtype=np.int64).clip(1)
        values = ((values - means[cohorts]) * present).astype(np.float32)
    return pl.DataFrame(
        pl.Series(channel.column, values[:, place], pl.Array(pl.Float32, WEEKS))
        for place, channel in enumerate(CHANNELS)
    )


def as_array(examples: pl.DataFrame) -> NDArray[np.float32]:
    """Learners by channels by weeks."""
    values: NDArray[np.float32] = np.stack([examples[c.column].to_numpy() for c in CHANNELS], 1)
    return np.nan_to_num(values)


def _place(name: str) -> pl.Expr:
    return pl.lit([channel.name for channel in CHANNELS].index(name))


def _activity(snapshot: Snapshot) -> pl.DataFrame:
    clicks = pl.col("count").cast(pl.Int64).sum().log1p()
    kinds = snapshot.activity.select(pl.col("kind").unique()).with_columns(
        channel=activity_class(pl.col("kind").cast(pl.String)).to_physical().cast(pl.Int32)
    )
    recent = snapshot.activity.with_columns(week=pl.col("age") // 7).filter(pl.col("week") < WEEKS)
    weeks = recent.group_by("row", "week").agg(clicks=clicks, days=pl.col("age").n_unique() / 2)
    by_class = recent.join(kinds.drop_nulls(), on="kind").group_by("row", "week", "channel")
    return pl.concat(
        [
            by_class.agg(value=clicks),
            weeks.select("row", "week", channel=_place("clicks"), value="clicks"),
            weeks.select("row", "week", channel=_place("active_days"), value="days"),
        ]
    )


def _work(snapshot: Snapshot) -> pl.DataFrame:
    since_due = (pl.col("now") - pl.col("deadline")) / timedelta(weeks=1)
    weight = pl.col("weight").sqrt()
    weeks = (
        tasks_of(snapshot)
        .group_by("row", week=since_due.clip(0, WEEKS - 1).cast(pl.Int32))
        .agg(
            missing_work=(4 * weight * pl.col("missing")).sum(),
            marks=(4 * weight * (pl.col("standing") - 0.5)).sum(),
        )
    )
    return pl.concat(
        weeks.select("row", "week", channel=_place(name), value=name)
        for name in ("missing_work", "marks")
    )
