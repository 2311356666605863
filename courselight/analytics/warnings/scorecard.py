"""How a model's warnings would have done in finished courses, beside counting active days."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from courselight.analytics.warnings.logistic import Floats
from courselight.records.anonymity import SMALLEST_GROUP

_LISTED_SHARE = 0.2  # of the class, as the two bands together
_REPLAY = ("course", "stage")  # one course on one day
_ENROLMENT = ("course", "learner")

_failed = pl.col("failed") == 1


@dataclass(frozen=True)
class Figures:
    auc: float | None  # within a course on one day; None if no course had both outcomes
    precision: float  # the share of the weekly list who did not pass
    calibration_error: float
    caught: float | None  # the share of those who did not pass that the list ever held
    weeks_of_warning: float | None  # their median, from first listing to leaving or the end
    auc_by_stage: list[tuple[float, float | None]]


@dataclass(frozen=True)
class GroupErrors:
    """Shares of weekly lists. One that would rest on fewer than five people is None."""

    attribute: str
    value: str
    learners: int
    missed: float | None  # of those who did not pass, not listed
    false_alarms: float | None  # of those who passed, listed


def figures_of(examples: pl.DataFrame, risks: Floats) -> Figures:
    rows = _with_lists(examples, risks)
    warned = (
        rows.filter(_failed)
        .group_by(_ENROLMENT)
        .agg(weeks=pl.col("weeks_left").filter("listed").max())
    )
    caught, weeks = warned.select(
        caught=pl.col("weeks").is_not_null().mean(), weeks=pl.col("weeks").median()
    ).row(0)
    return Figures(
        auc=auc_within(rows, *_REPLAY),
        precision=rows.select(pl.col("failed").filter("listed").mean()).item(),
        calibration_error=calibration_error(rows["failed"].to_numpy(), risks),
        caught=caught,
        weeks_of_warning=weeks,
        auc_by_stage=[
            (stage, auc_within(rows.filter(stage=stage), "course"))
            for stage in rows["stage"].unique().sort()
        ],
    )


def errors_by_group(
    examples: pl.DataFrame, risks: Floats, groups: pl.DataFrame
) -> list[GroupErrors]:
    def rate(wrong: pl.Expr, among: pl.Expr) -> pl.Expr:
        enough = pl.col("learner").filter(among).n_unique() >= SMALLEST_GROUP
        return pl.when(enough).then(wrong.filter(among).mean())

    rates = (
        _with_lists(examples, risks)
        .join(groups, on=_ENROLMENT)
        .group_by("attribute", "value")
        .agg(
            learners=pl.col("learner").n_unique(),
            missed=rate(~pl.col("listed"), _failed),
            false_alarms=rate(pl.col("listed"), ~_failed),
        )
        .filter(pl.col("learners") >= SMALLEST_GROUP)
        .sort("attribute", "value")
    )
    return [GroupErrors(**row) for row in rates.iter_rows(named=True)]


def auc_within(rows: pl.DataFrame, *key: str) -> float | None:
    """The AUC of `risk` for `failed` in each group with both outcomes, averaged by their sizes."""
    failures, passes = _failed.sum().cast(pl.Float64), (~_failed).sum().cast(pl.Float64)
    mean_rank = pl.col("risk").rank().filter(_failed).mean()
    groups = (
        rows.group_by(key, maintain_order=True)
        .agg(auc=(mean_rank - (failures + 1) / 2) / passes, size=pl.len())
        .filter(pl.col("auc").is_finite())
    )
    return float(np.average(groups["auc"], weights=groups["size"])) if groups.height else None


def calibration_error(failed: Floats, risks: Floats) -> float:
    """How far the mean risk lies from the share who failed, over ten bins of risk."""
    bins = np.minimum((risks * 10).astype(int), 9)
    return float(np.abs(np.bincount(bins, risks - failed)).sum() / len(failed))


def _with_lists(examples: pl.DataFrame, risks: Floats) -> pl.DataFrame:
    place = pl.col("risk").rank("ordinal", descending=True)
    return examples.select(
        *_REPLAY, "learner", "failed", "weeks_left", risk=pl.Series(risks)
    ).with_columns(listed=(place <= (_LISTED_SHARE * pl.len()).ceil()).over(_REPLAY))
