"""The topics that raise a risk, each backed by a fact that an instructor can check."""

from dataclasses import dataclass

import polars as pl

from courselight.analytics.warnings.activity_measures import FORTNIGHT
from courselight.analytics.warnings.features import SETTLING_DAYS, TOPICS
from courselight.analytics.warnings.logistic import Floats
from courselight.records.anonymity import SMALLEST_GROUP

_LEAST_WEIGHT = 0.05  # in log odds


@dataclass(frozen=True)
class _Finding:
    code: str
    topic: str
    holds: pl.Expr  # only where the fact is true and counts against the learner
    facts: dict[str, pl.Expr]

    def facts_as_json(self) -> pl.Expr:
        named = [fact.alias(name) for name, fact in self.facts.items()]
        return pl.struct(named).struct.json_encode() if named else pl.lit("{}")


def _fewer_days(code: str, topic: str, measure: str, days: pl.Expr) -> _Finding:
    active, median = pl.col(measure), pl.col(measure).median().over("cohort")
    same_days_as_class = pl.col("calendar_exposure") >= days
    return _Finding(
        code,
        topic,
        _quotable & same_days_as_class & (active <= 0.7 * median) & (active <= median - 2),
        {"active": active, "days": days, "median": median},
    )


def _never_used(code: str, topic: str, measure: str) -> _Finding:
    users = (pl.col(measure) > 0).sum().over("cohort")
    return _Finding(
        code,
        topic,
        _quotable & _all_seen & (pl.col(measure) == 0) & (2 * users > pl.col("class_size")),
        {"users": users, "class_size": pl.col("class_size")},
    )


_quotable = pl.col("class_size") >= SMALLEST_GROUP
_all_seen = ~pl.col("partly_watched")
_silence = pl.col("silence")
_unseen = (_silence >= SETTLING_DAYS) & pl.col("silent_days").is_null()
_unusual_silence = (_silence >= SETTLING_DAYS) & (
    ~_quotable | (_silence > _silence.median().over("cohort"))
)
_this_fortnight, _last_fortnight = (
    pl.col(f"days_active_{which}_fortnight") for which in ("this", "last")
)
_opened = pl.col("common_items_opened")

# Within a topic, the first finding that holds speaks for it.
_FINDINGS = (
    _Finding("never_active", "recent_activity", _unseen & _all_seen, {}),
    _Finding("inactive", "recent_activity", _unseen, {"days": pl.col("calendar_exposure")}),
    _Finding("inactive", "recent_activity", _unusual_silence, {"days": pl.col("silent_days")}),
    _fewer_days(
        "few_recent_days",
        "recent_activity",
        "days_active_this_fortnight",
        pl.col("elapsed").clip(None, FORTNIGHT),
    ),
    _Finding(
        "fading",
        "recent_activity",
        (_last_fortnight >= 4)
        & (2 * _this_fortnight <= _last_fortnight)
        & (pl.col("trend") < 0.8 * pl.col("trend").median().over("cohort")),
        {"active": _this_fortnight, "before": _last_fortnight, "days": pl.lit(FORTNIGHT)},
    ),
    _fewer_days("few_days", "overall_activity", "days_active", pl.col("elapsed")),
    _Finding(
        "unopened_items",
        "materials",
        _quotable
        & _all_seen
        & pl.col("coverage").is_not_null()
        & (_opened <= 0.75 * _opened.median().over("cohort"))
        & (pl.col("common_items") >= 3),
        {"opened": _opened, "items": pl.col("common_items")},
    ),
    _never_used("no_quizzes", "quizzes", "quiz_use"),
    _never_used("no_discussion", "discussion", "interaction_use"),
    _Finding(
        "missing_work",
        "missing_work",
        pl.col("work_missing") > 0,
        {"missing": pl.col("work_missing"), "due": pl.col("work_due")},
    ),
    _Finding(
        "late_work",
        "late_work",
        pl.col("work_late") > pl.col("work_late").median().over("cohort"),
        {"late": pl.col("work_late"), "done": pl.col("work_done")},
    ),
    _Finding(
        "low_marks",
        "marks",
        (pl.col("average_mark").count().over("cohort") >= SMALLEST_GROUP)
        & (pl.col("average_mark") <= pl.col("class_mark") - 5),
        {
            "average": pl.col("average_mark").round().cast(pl.Int32),
            "median": pl.col("class_mark").round().cast(pl.Int32),
            "marks": pl.col("marks"),
            "released": pl.col("marks_released"),
        },
    ),
    _Finding("repeating", "earlier_attempt", pl.col("repeating"), {}),
)


def reasons_for(measures: pl.DataFrame, contributions: Floats) -> pl.Series:
    """Each learner's reasons as a JSON list, strongest first."""
    by_topic = pl.DataFrame(contributions, schema=TOPICS, orient="row")
    weights = by_topic.select(pl.all().round(3).name.suffix("_weight"))
    learners = measures.hstack(weights).lazy()
    found = pl.concat(
        learners.select(
            "row",
            holds=finding.holds,
            topic=pl.lit(finding.topic),
            precedence=precedence,
            weight=f"{finding.topic}_weight",
            json=pl.format(
                '{{"code":"{}","facts":{},"weight":{}}}',
                pl.lit(finding.code),
                finding.facts_as_json(),
                f"{finding.topic}_weight",
            ),
        )
        for precedence, finding in enumerate(_FINDINGS)
    )
    lists = (
        found.filter("holds", pl.col("weight") >= _LEAST_WEIGHT)
        .filter(pl.col("precedence") == pl.col("precedence").min().over("row", "topic"))
        .group_by("row")
        .agg(pl.col("json").sort_by(-pl.col("weight"), "precedence").str.join(","))
    )
    return (
        learners.select("row")
        .join(lists, on="row", how="left")
        .sort("row")
        .select(reasons="[" + pl.col("json").fill_null("") + "]")
        .collect()
        .to_series()
    )
