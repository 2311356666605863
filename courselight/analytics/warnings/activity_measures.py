"""How often, how lately and how widely each learner has used the course."""

import math

import polars as pl

from courselight.analytics.warnings.snapshot import TELLING_CLASS_SIZE, Snapshot
from courselight.records.activity_classes import activity_class

FORTNIGHT = 14
HALF_LIVES = {"now": 3, "lately": 10, "overall": 60}  # in teaching days
TRACKED_CLASSES = ("resource", "download", "quiz", "questionnaire", "interaction", "cooperation")
_WIDELY_USED = 0.1  # share of the class, below which a class of activity says nothing


def measure_activity(snapshot: Snapshot) -> pl.DataFrame:
    """One row a learner, in order. What the course's source cannot tell is null."""
    measures = snapshot.learners.select("row")
    for part in (_rhythm(snapshot), _items(snapshot), _classes(snapshot)):
        measures = measures.join(part, on="row", how="left")
    return _with_last_visits(measures.sort("row").drop("row"), snapshot.learners)


def _with_last_visits(measures: pl.DataFrame, learners: pl.DataFrame) -> pl.DataFrame:
    """The roster's last visit stands in where there are no clicks, and ends a silence where the
    source shows only some acts, such as posts."""
    absence = pl.min_horizontal("absence", "exposure")
    # With no clicks to show a holiday, time in which most of the class stayed away is not counted.
    shared = absence.filter(~pl.col("joined_late")).quantile(0.25).over("cohort").fill_null(0)
    forgiven = pl.when(pl.col("class_size") >= TELLING_CLASS_SIZE).then(shared).otherwise(0)
    told = pl.col("absence").is_not_null().any().over("cohort")
    visits = learners.select(
        "calendar_absence", absence=pl.when(told).then((absence - forgiven).clip(0).cast(pl.Int32))
    )
    return measures.with_columns(
        silence=pl.min_horizontal("silence", visits["absence"]),
        silent_days=pl.min_horizontal("silent_days", visits["calendar_absence"]),
    )


def _fading(half_life: float, age: str = "age") -> pl.Expr:
    return (pl.col(age) * (-math.log(2) / half_life)).exp()


def _attainable(half_life: float) -> pl.Expr:
    """What `_fading` sums to for someone who came on every teaching day since they started."""
    return ((1 - _fading(half_life, "exposure")) / (1 - math.exp2(-1 / half_life))).clip(1)


def _rhythm(snapshot: Snapshot) -> pl.DataFrame:
    learners, age, calendar_age = snapshot.learners, pl.col("age"), pl.col("calendar_age")
    days = (
        snapshot.activity.group_by("row", "calendar_age", "age")
        .agg(pl.col("count").cast(pl.Int64).sum())
        .join(learners.select("row", "exposure", "calendar_exposure"), on="row")
    )
    since_start = calendar_age < pl.col("calendar_exposure")
    on_the_calendar = days.group_by("row").agg(
        silent_days=calendar_age.min(),
        silence=age.min(),
        days_active=since_start.sum(),
        days_active_before_start=(~since_start).sum(),
        days_active_this_fortnight=(since_start & (calendar_age < FORTNIGHT)).sum(),
        days_active_last_fortnight=calendar_age.is_between(FORTNIGHT, 2 * FORTNIGHT - 1).sum(),
    )
    in_teaching_time = (
        days.filter(since_start)
        .group_by("row", "age")
        .agg(pl.col("count").sum())
        .with_columns(week=age // 7, effort=pl.col("count").sqrt())
        .group_by("row")
        .agg(
            *(_fading(life).sum().alias(f"presence_{span}") for span, life in HALF_LIVES.items()),
            *(
                (_fading(life) * pl.col("effort")).sum().alias(f"effort_{span}")
                for span, life in HALF_LIVES.items()
            ),
            regularity=pl.col("week").n_unique(),
        )
    )
    return (
        learners.join(snapshot.activity.select("cohort").unique(), on="cohort", how="semi")
        .select("row", "exposure")
        .join(on_the_calendar, on="row", how="left")
        .join(in_teaching_time, on="row", how="left")
        .with_columns(pl.exclude("silent_days", "silence").fill_null(0))
        .with_columns(
            *(
                pl.col(f"presence_{span}", f"effort_{span}") / _attainable(life)
                for span, life in HALF_LIVES.items()
            ),
            silence=pl.min_horizontal("silence", "exposure"),
            regularity=pl.col("regularity") / (pl.col("exposure") / 7).ceil().clip(1),
        )
        .with_columns(trend=(pl.col("effort_lately") + 0.1) / (pl.col("effort_overall") + 0.1))
        .drop("exposure")
    )


def _items(snapshot: Snapshot) -> pl.DataFrame:
    """Items count by how much of the class opened them, which needs no course structure."""
    learners = snapshot.learners.select("row", "cohort", "class_size")
    opened = (
        snapshot.activity.drop_nulls("item")
        .group_by("cohort", "item", "row")
        .agg(opened_age=pl.col("age").max(), seen_age=pl.col("age").min(), visits=pl.len())
    )
    items = (
        opened.group_by("cohort", "item")
        .agg(openers=pl.len(), age=pl.col("opened_age").median())
        .join(learners.drop("row").unique(), on="cohort")
        .with_columns(reach=pl.col("openers") / pl.col("class_size"))
        .select(
            *("cohort", "item", "age"),
            coverage="reach",
            coverage_lately=pl.col("reach") * _fading(HALF_LIVES["lately"]),
            common_items_opened=(pl.col("reach") > 0.5).cast(pl.Int32),
        )
    )
    sums = pl.col("coverage", "coverage_lately", "common_items_opened").sum()
    head_start = (pl.col("opened_age") - pl.col("age")).clip(-FORTNIGHT, FORTNIGHT) + FORTNIGHT
    behind = (pl.col("age") - pl.col("seen_age")).clip(0, HALF_LIVES["overall"])
    lately = _fading(HALF_LIVES["lately"], "seen_age")
    own = (
        opened.join(items, on=["cohort", "item"])
        .group_by("row")
        .agg(
            sums,
            promptness=(head_start * pl.col("coverage")).sum(),
            revisits=pl.col("visits").mean(),
            lag=(behind * lately).sum() / lately.sum(),
        )
    )
    return (
        learners.join(items.group_by("cohort").agg(sums.name.prefix("all_")), on="cohort")
        .join(own, on="row", how="left")
        .with_columns(pl.exclude("revisits", "lag").fill_null(0))
        .select(
            *("row", "common_items_opened", "revisits", "lag"),
            common_items="all_common_items_opened",
            coverage=pl.col("coverage") / pl.col("all_coverage"),
            coverage_lately=pl.col("coverage_lately") / pl.col("all_coverage_lately"),
            promptness=pl.col("promptness") / (pl.col("coverage") + 1),
        )
    )


def _classes(snapshot: Snapshot) -> pl.DataFrame:
    kinds = snapshot.activity.select(pl.col("kind").unique())
    kinds = kinds.with_columns(activity_class=activity_class(pl.col("kind").cast(pl.String)))
    used = (
        snapshot.activity.select("row", "kind", "age")
        .join(kinds, on="kind")
        .filter(pl.col("activity_class").is_in(TRACKED_CLASSES))
        .select("row", "activity_class", "age")
        .unique()
        .group_by("row", "activity_class")
        .agg(use=_fading(HALF_LIVES["overall"]).sum())
        .group_by("row")
        .agg(
            (pl.col("use") * (pl.col("activity_class") == name)).sum().alias(name)
            for name in TRACKED_CLASSES
        )
    )
    use = pl.col(TRACKED_CLASSES)
    return (
        snapshot.learners.select("row", "cohort", "exposure")
        .join(used, on="row", how="left")
        .with_columns(use.fill_null(0) / _attainable(HALF_LIVES["overall"]))
        .select(
            "row",
            pl.when((use > 0).mean().over("cohort") >= _WIDELY_USED).then(use).name.suffix("_use"),
        )
    )
