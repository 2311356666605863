"""What each learner has handed in, how promptly, and how it was marked."""

from datetime import timedelta

import polars as pl

from courselight.analytics.warnings.owed_work import EXPECTED_UPTAKE, SETTLING_IN
from courselight.analytics.warnings.snapshot import Snapshot

_USUAL_EXTENSION = timedelta(days=7)
_LEAST_WEIGHT = 0.1  # of work that does not count towards the grade, against the average
_FAR_BELOW = 0.6  # of the class's median mark


def measure_work(snapshot: Snapshot) -> pl.DataFrame:
    """One row a learner, in order. Measures are null until there is work to judge by."""
    weight, uptake, score = pl.col("weight"), pl.col("uptake"), pl.col("score")
    done, owed, missing = pl.col("done"), pl.col("owed"), pl.col("missing")
    standing, lead = pl.col("standing"), pl.col("lead")
    recency = weight * 0.5 ** pl.col("owed_since")
    long_past = pl.col("due_at") < pl.col("now") - _USUAL_EXTENSION
    days_late = (pl.col("submitted_at") - pl.col("due_at")) / timedelta(days=1)
    of_median = (score / pl.col("class_mark")).fill_nan(None).clip(0, 1.5)
    began = pl.col("now") - pl.duration(days="elapsed")
    measures = (
        tasks_of(snapshot)
        .group_by("row")
        .agg(
            work_due=owed.sum(),
            work_missing=missing.sum(),
            work_done=done.sum(),
            work_late=pl.col("late").sum(),
            marks=score.count(),
            marks_released=pl.col("released").all(),
            average_mark=score.mean(),
            class_mark=pl.col("class_mark").filter(score.is_not_null()).mean(),
            missing_share=_mean(missing, weight * owed),
            missing_lately=_mean(missing, recency * owed),
            # Extensions and stragglers blur the first days after a deadline.
            missing_for_long=_mean(missing, weight * (owed & long_past)),
            # Missing what nearly everyone did says more than missing what half did.
            missing_surprise=(-(1.01 - uptake).log().clip(None, 0) * weight * missing).sum(),
            completion=_mean(done, weight * uptake * (done | pl.col("set_for_them"))),
            lead=_mean(lead, weight),
            late_share=_mean(pl.col("late"), weight * done),
            days_late=_mean(days_late.clip(0, 30), weight * pl.col("set_for_them")),
            mark_standing=_mean(standing, weight),
            mark_standing_lately=_mean(standing, recency),
            worst_mark_standing=standing.min(),
            mark_gap=_mean(pl.col("gap"), weight),
            mark_of_median=_mean(of_median, weight),
            poor_mark_share=(of_median < _FAR_BELOW).mean(),
            quiz_standing=standing.filter(pl.col("kind") == "quiz").mean(),
            carried_over=(pl.col("submitted_at") < began).mean(),
        )
        .with_columns(
            missing_surprise=pl.when(pl.col("work_due") > 0).then("missing_surprise"),
        )
    )
    rows = snapshot.learners.select("row")
    return rows.join(measures, on="row", how="left").sort("row").drop("row")


def tasks_of(snapshot: Snapshot) -> pl.DataFrame:
    """Every learner beside every assessment that someone in their class has handed in."""
    key, score, due = ["cohort", "assessment"], pl.col("score"), pl.col("due_at")
    learners = snapshot.learners.select(
        "row", "cohort", "class_size", "now", "elapsed", "enrolled_at", "joined_late"
    )
    relative_weight = (pl.col("weight") / pl.col("weight").mean().over("cohort")).fill_nan(None)
    assessments = (
        snapshot.submissions.group_by(key)
        .agg(
            handed_in=pl.len(),
            usual_time=pl.col("submitted_at").median(),
            class_mark=score.median(),
            spread=score.std(),
        )
        .join(snapshot.assessments, on=key, how="left")
        .with_columns(weight=relative_weight.fill_null(1).clip(_LEAST_WEIGHT))
    )
    deadline = pl.coalesce(due, "usual_time")
    set_for_them = ~pl.col("joined_late") | (deadline > pl.col("enrolled_at") + SETTLING_IN)
    past_due = (due < pl.col("now")).fill_null(False)
    comparable = score.count().over(key) > 1
    return (
        learners.join(assessments, on="cohort")
        .join(snapshot.submissions, on=["row", *key], how="left")
        .with_columns(
            uptake=pl.col("handed_in") / pl.col("class_size"),
            done=pl.col("submitted_at").is_not_null(),
            set_for_them=set_for_them,
        )
        .with_columns(
            owed=past_due & pl.col("set_for_them") & (pl.col("uptake") >= EXPECTED_UPTAKE),
            late=(pl.col("set_for_them") & (pl.col("submitted_at") > due)).fill_null(False),
            lead=pl.when("set_for_them").then(
                ((pl.col("usual_time") - pl.col("submitted_at")) / timedelta(days=1)).clip(-7, 7)
                + 7
            ),
            standing=pl.when(comparable).then(((score.rank() - 0.5) / score.count()).over(key)),
            gap=((score - pl.col("class_mark")) / (pl.col("spread") + 1)).clip(-4, 2) + 4,
        )
        .with_columns(
            missing=pl.col("owed") & ~pl.col("done"),
            deadline=deadline,
            owed_since=deadline.rank("dense", descending=True).over("cohort") - 1,
        )
    )


def _mean(values: pl.Expr, weights: pl.Expr) -> pl.Expr:
    """The weighted mean of the values that are known; null without any."""
    return ((values * weights).sum() / (values.is_not_null() * weights).sum()).fill_nan(None)
