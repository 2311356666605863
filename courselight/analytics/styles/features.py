"""The twelve features, from clicks and from answers in practice sessions."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from courselight.analytics.styles.vocabulary import FEATURES
from courselight.records.activity_classes import style_feature
from courselight.records.anonymity import SMALLEST_GROUP

FEWEST_ACTIONS = 20

TALLY = pl.Schema(
    {"learner": pl.String(), "feature": pl.String(), "actions": pl.Int64(), "amount": pl.Float64()}
)

_TIMED = ["content_text_stay", "no_connections_links", "ques_detail"]
FEATURE_OF_FOCUS = {"facts": "ques_facts", "concepts": "ques_concepts", "details": "ques_detail"}
_VISIT_ENDS_AFTER = 30  # minutes
_UNTIMED_CLICK = 1  # minutes
_LONGEST_ANSWER = 5  # minutes


@dataclass(frozen=True)
class Behaviour:
    """The students of one course who did enough to be compared, by feature.

    Values are percentiles within the course, and NaN for a feature that it cannot give.
    """

    learners: list[str]
    amounts: NDArray[np.float64]  # how much they do: the classifiers' input
    shares: NDArray[np.float64]  # how much of all that they do: their habits


def tally_events(events: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
    """All the events of some of one course's students. `source` is an optional column."""
    if "source" not in events:
        events = events.with_columns(source=0)
    media = items.filter(style_feature(pl.col("kind")) == "video_pictures")["item"]
    kinds = events.select(pl.col("kind").unique()).with_columns(
        feature=style_feature(pl.col("kind")).cast(pl.String)
    )
    same_trail = pl.all_horizontal(pl.col(n) == pl.col(n).shift(-1) for n in ("learner", "source"))
    gap = (pl.col("time").shift(-1) - pl.col("time")).dt.total_seconds() / 60
    timed = same_trail & (pl.col("count") == 1) & gap.is_between(0, _VISIT_ENDS_AFTER, "right")
    minutes = pl.when(timed).then(gap).otherwise(pl.col("count") * _UNTIMED_CLICK)
    # Moodle logs a video as it does any file, so only the item can tell.
    on_media = pl.col("item").is_in(media.implode())
    by_day = ["learner", "day", "feature"]
    return (
        events.lazy()
        .join(kinds.lazy(), "kind", "left")
        .with_columns(feature=pl.when(on_media).then(pl.lit("video_pictures")).otherwise("feature"))
        .sort("learner", "source", "time", "item", "kind")
        .with_columns(
            day=pl.col("time").dt.date(),
            amount=pl.when(pl.col("feature").is_in(_TIMED)).then(minutes).otherwise("count"),
        )
        .group_by(*by_day, "source")
        .agg(pl.sum("count", "amount"))
        .group_by(by_day)  # a click that came by two routes counts once
        .agg(pl.max("count", "amount"))
        .group_by("learner", "feature")
        .agg(actions=pl.sum("count"), amount=pl.sum("amount"))
        .cast(TALLY)
        .collect()
    )


def tally_answers(answers: pl.DataFrame) -> pl.DataFrame:
    """Columns: learner, session, started_at (of the session), answered_at, focus."""
    shown_at = pl.col("answered_at").shift().over("session").fill_null(pl.col("started_at"))
    minutes = (pl.col("answered_at") - shown_at).dt.total_seconds() / 60
    return (
        answers.sort("answered_at")
        .with_columns(
            feature=pl.col("focus").replace_strict(FEATURE_OF_FOCUS, default=None),
            amount=minutes.clip(0, _LONGEST_ANSWER),
        )
        .group_by("learner", "feature")
        .agg(actions=pl.len(), amount=pl.sum("amount"))
        .cast(TALLY)
    )


def behaviour(tally: pl.DataFrame) -> Behaviour:
    """A feature that nobody in the course shows is missing, not zero."""
    totals = (
        tally.group_by("learner")
        .agg(
            pl.sum("actions"),
            # Rounded, so that the order of a sum cannot break a tie.
            *(
                pl.col("amount").filter(feature=name).sum().round(6).alias(name)
                for name in FEATURES
            ),
        )
        .filter(pl.col("actions") >= FEWEST_ACTIONS)
        .sort("learner")
    )
    if totals.height < SMALLEST_GROUP:
        totals = totals.clear()

    def percentiles(per: pl.Expr) -> NDArray[np.float64]:
        return totals.select(
            pl.when(pl.max(name) > 0).then(((pl.col(name) / per).rank() - 0.5) / pl.len())
            for name in FEATURES
        ).to_numpy()

    return Behaviour(
        totals["learner"].to_list(), percentiles(pl.lit(1)), percentiles(pl.col("actions"))
    )
