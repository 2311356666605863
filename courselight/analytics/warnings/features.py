"""The model's inputs. Most compare a learner with their class, so they carry to other sites."""

from dataclasses import dataclass
from typing import Literal

import polars as pl

from courselight.analytics.warnings.activity_measures import measure_activity
from courselight.analytics.warnings.snapshot import Snapshot
from courselight.analytics.warnings.work_measures import measure_work

SETTLING_DAYS = 7  # teaching days before a learner's activity means anything
FEWEST_TO_COMPARE = 3

Source = Literal["calendar", "visits", "clicks", "items", "kinds", "work", "marks", "classmates"]


@dataclass(frozen=True)
class Feature:
    name: str
    value: pl.Expr
    source: Source  # without which it is null
    topic: str  # features of one topic explain a risk together
    direction: int  # 1 if more can only raise the risk, -1 if only lower it, 0 for either

    def needs(self, source: Source) -> bool:
        return source == self.source or (source == "classmates" and self.name not in _ABSOLUTE)


def _plain(name: str, source: Source, topic: str, direction: int = -1) -> Feature:
    return Feature(name, pl.col(name), source, topic, direction)


def _logged(name: str, source: Source, topic: str, direction: int) -> Feature:
    return Feature(f"log_{name}", pl.col(name).log1p(), source, topic, direction)


def _ranked(name: str, source: Source, topic: str, direction: int = -1) -> Feature:
    percentile = ((pl.col(name).rank() - 0.5) / pl.col(name).count()).over("cohort")
    return Feature(f"{name}_rank", percentile, source, topic, direction)


def _compared(
    name: str, source: Source, topic: str, direction: int = -1
) -> tuple[Feature, Feature]:
    """The learner's percentile, and their distance from the class's mean on a log scale."""
    ratio = (pl.col(name) / pl.col(name).mean().over("cohort")).fill_nan(1)
    return (
        _ranked(name, source, topic, direction),
        Feature(f"{name}_ratio", (ratio.clip(0, 4) + 0.1).log(), source, topic, direction),
    )


# Sheer volume has no direction: on the same days and items, more clicks can mean being stuck.
FEATURES = (
    _plain("progress", "calendar", "context", 0),
    Feature("class_coverage", pl.col("coverage").mean().over("cohort"), "items", "context", -1),
    _logged("work_due", "work", "context", 0),
    _logged("marks", "marks", "context", 0),
    _logged("silence", "visits", "recent_activity", 1),
    _ranked("silence", "visits", "recent_activity", 1),
    *_compared("presence_now", "clicks", "recent_activity"),
    *_compared("presence_lately", "clicks", "recent_activity"),
    *_compared("effort_now", "clicks", "recent_activity", 0),
    *_compared("effort_lately", "clicks", "recent_activity", 0),
    _ranked("trend", "clicks", "recent_activity", 0),
    _ranked("active_share", "clicks", "overall_activity"),
    *_compared("presence_overall", "clicks", "overall_activity"),
    *_compared("effort_overall", "clicks", "overall_activity", 0),
    *_compared("regularity", "clicks", "overall_activity"),
    _ranked("days_active_before_start", "clicks", "overall_activity"),
    *_compared("coverage", "items", "materials"),
    *_compared("coverage_lately", "items", "materials"),
    _plain("coverage", "items", "materials"),
    _plain("coverage_lately", "items", "materials"),
    _ranked("promptness", "items", "materials"),
    _ranked("revisits", "items", "materials", 0),
    _ranked("lag", "items", "materials", 0),
    _ranked("questionnaire_use", "kinds", "materials", 0),
    _ranked("resource_use", "kinds", "materials", 0),
    _ranked("download_use", "kinds", "materials", 0),
    _ranked("quiz_use", "kinds", "quizzes", 0),
    _ranked("interaction_use", "kinds", "discussion", 0),
    _ranked("cooperation_use", "kinds", "discussion", 0),
    _plain("missing_share", "work", "missing_work", 1),
    _plain("missing_lately", "work", "missing_work", 1),
    _plain("missing_for_long", "work", "missing_work", 1),
    _logged("missing_surprise", "work", "missing_work", 1),
    *_compared("completion", "work", "missing_work"),
    _plain("lead", "work", "late_work"),
    _plain("late_share", "work", "late_work", 1),
    _logged("days_late", "work", "late_work", 1),
    _plain("mark_standing", "marks", "marks"),
    _plain("mark_standing_lately", "marks", "marks"),
    _plain("worst_mark_standing", "marks", "marks"),
    _plain("mark_gap", "marks", "marks"),
    _plain("mark_of_median", "marks", "marks"),
    _plain("poor_mark_share", "marks", "marks", 1),
    _plain("quiz_standing", "marks", "marks"),
    _plain("carried_over", "work", "earlier_attempt", 1),
    _plain("repeating", "calendar", "earlier_attempt", 1),
)
FEATURE_NAMES = [feature.name for feature in FEATURES]
DIRECTIONS = [feature.direction for feature in FEATURES]
TOPICS = tuple(dict.fromkeys(feature.topic for feature in FEATURES))
ACTIVE_DAYS = "active_share_rank"  # all that the simple rule looks at

# The features that mean something without a class to compare with.
_ABSOLUTE = {
    *("progress", "log_work_due", "log_silence", "late_share", "log_days_late"),
    *("missing_share", "missing_lately", "missing_for_long", "repeating"),
}

# Totals that a learner who joined late has had no chance to build up.
_CUMULATIVE = ("coverage", "promptness", "days_active_before_start")


def measure(snapshot: Snapshot) -> pl.DataFrame:
    """`snapshot.learners` with every measure, in the units that reasons quote."""
    activity = measure_activity(snapshot)
    newcomer = pl.col("joined_late") & (pl.col("exposure") < SETTLING_DAYS)
    behind = pl.col("elapsed") - pl.col("calendar_exposure") > SETTLING_DAYS
    active = pl.col("days_active") + pl.col("days_active_before_start")
    watched = pl.col("silence").is_not_null() & (pl.col("exposure") >= SETTLING_DAYS)
    return (
        snapshot.learners.hstack(activity)
        .hstack(measure_work(snapshot))
        .with_columns(pl.when(~newcomer).then(pl.col(activity.columns)).name.keep())
        .with_columns(
            active_share=active / pl.col("calendar_exposure").clip(1),
            enough_data=watched | (pl.col("work_due") + pl.col("marks") > 0).fill_null(False),
        )
        .with_columns(pl.when(~behind).then(pl.col(_CUMULATIVE)).name.keep())
        # Sums differ in their last bits with the order of adding, which must not break a tie.
        .cast({pl.Float64: pl.Float32})
    )


def features_of(measures: pl.DataFrame) -> pl.DataFrame:
    """`FEATURES` for each row of `measures`, with the course's `series`."""
    compared = pl.col([feature.name for feature in FEATURES if feature.needs("classmates")])
    return (
        measures.cast({pl.Float32: pl.Float64})
        .with_columns(feature.value.cast(pl.Float32).alias(feature.name) for feature in FEATURES)
        .with_columns(pl.when(pl.col("class_size") >= FEWEST_TO_COMPARE).then(compared).name.keep())
        .select("series", *FEATURE_NAMES)
    )
