"""A base model corrected by a site's finished courses, as far as held-out courses bear it out."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from courselight.analytics.warnings.features import DIRECTIONS, FEATURE_NAMES
from courselight.analytics.warnings.logistic import Floats, fit_logistic, log_losses
from courselight.analytics.warnings.model import SiteFit, WarningModel

_FOLDS = 8
_FEWEST_OF_EACH_OUTCOME = 10
_TRUSTS = (0.25, 0.5, 0.75, 1.0)
_LEAST_GAIN = 0.001  # in log loss, that each further kind of correction must bring
_LEAST_SLOPE = 0.1  # the base model's order is never turned upside down

# Ridge penalties, each the inverse of a prior variance in log odds.
_INTERCEPT_PENALTY, _SLOPE_PENALTY, _SERIES_PENALTY, _FEATURE_PENALTY = 1.0, 10.0, 25.0, 200.0


@dataclass(frozen=True)
class Adaptation:
    model: WarningModel
    corrections: tuple[str, ...]  # those that earned their place; none leaves the base model
    held_out: Floats  # each example's log odds, corrected without its fold


def has_enough_outcomes(examples: pl.DataFrame) -> bool:
    failed = examples.unique(["course", "learner"])["failed"]
    return min(failed.eq(outcome).sum() for outcome in (0, 1)) >= _FEWEST_OF_EACH_OUTCOME


def folds_of(examples: pl.DataFrame) -> NDArray[np.uint32]:
    """By course, or by learner where there is only one."""
    unit = "course" if examples["course"].n_unique() > 1 else "learner"
    return np.asarray(examples[unit].rank("dense").to_numpy() % _FOLDS)


def adapt(base: WarningModel, examples: pl.DataFrame, *, seen: bool = False) -> Adaptation:
    """Try each kind of correction in turn, and keep it if it helps on courses left out of its fit.

    A single course has no other to be checked on, so it may only recalibrate, which leaves the
    order of learners as it was, and is checked on learners left out. If the base model has
    `seen` the courses, none is left out of it and it would win unfairly, so only the corrections'
    penalties hold them back.
    """
    base = replace(base, site=SiteFit(), rule=None)
    history, folds = _History(base, examples), folds_of(examples)
    several = examples["course"].n_unique() > 1
    if seen and several:
        every = tuple(history.possible_corrections())
        logits, _ = history.held_out(every, folds, trusts=(1.0,))
        return Adaptation(replace(base, site=history.site_fit(every, 1.0)), every, logits)

    kept: tuple[str, ...] = ()
    logits, trust = history.logits, 0.0
    for correction in history.possible_corrections() if several else ["calibration"]:
        tried, tried_trust = history.held_out((*kept, correction), folds)
        if history.loss(tried) < history.loss(logits) - _LEAST_GAIN:
            kept, logits, trust = (*kept, correction), tried, tried_trust
    model = replace(base, site=history.site_fit(kept, trust)) if kept else base
    return Adaptation(model, kept, logits)


class _History:
    """Columns: an intercept, the base model's log odds, one for each series, then the features."""

    def __init__(self, base: WarningModel, examples: pl.DataFrame) -> None:
        repeats = examples.height / examples.n_unique(["course", "learner"])
        self.failed = examples["failed"].to_numpy()
        self.logits = base.logits(examples)
        self._series = _largest_series(examples)
        members = examples.select(
            (pl.col("series") == name).fill_null(False).alias(str(place))
            for place, name in enumerate(self._series)
        )
        self._values = np.column_stack(
            [np.ones_like(self.logits), self.logits, *members, base.linear.standardise(examples)]
        )
        # Runs of one series differ about as much as series do, so one run is only half believed.
        one_run = 0.2 * examples.height / repeats / examples["course"].n_unique()
        counts = [1, 1, len(self._series), len(FEATURE_NAMES)]
        self._corrections = np.repeat(["calibration", "calibration", "series", "features"], counts)
        self._directions = np.array([0] * sum(counts[:3]) + DIRECTIONS)
        self._penalties = repeats * np.repeat(
            [_INTERCEPT_PENALTY, _SLOPE_PENALTY, _SERIES_PENALTY + one_run, _FEATURE_PENALTY],
            counts,
        )

    def possible_corrections(self) -> list[str]:
        return list(dict.fromkeys(self._corrections.tolist()))

    def loss(self, logits: Floats) -> float:
        return float(log_losses(logits, self.failed).mean())

    def held_out(
        self,
        corrections: tuple[str, ...],
        folds: NDArray[np.uint32],
        trusts: tuple[float, ...] = _TRUSTS,
    ) -> tuple[Floats, float]:
        """The log odds with the least loss, and the share of the correction that gives them."""
        shifts = np.zeros_like(self.logits)
        for fold in np.unique(folds):
            held_out = folds == fold
            shifts[held_out] = self._values[held_out] @ self._fit(corrections, ~held_out)
        best = min(trusts, key=lambda trust: self.loss(self.logits + trust * shifts))
        return self.logits + best * shifts, best

    def site_fit(self, corrections: tuple[str, ...], trust: float) -> SiteFit:
        everyone = np.ones(len(self.failed), dtype=bool)
        intercept, slope, *rest = (trust * self._fit(corrections, everyone)).round(6).tolist()
        return SiteFit(
            slope=1 + slope,
            intercept=intercept,
            series=dict(zip(self._series, rest[: len(self._series)], strict=True)),
            weights=dict(zip(FEATURE_NAMES, rest[len(self._series) :], strict=True)),
        )

    def _fit(self, corrections: tuple[str, ...], rows: NDArray[np.bool_]) -> Floats:
        columns = np.isin(self._corrections, corrections)
        weights = np.zeros(len(columns))
        weights[columns] = fit_logistic(
            self._values[np.ix_(rows, columns)],
            np.ones((rows.sum(), 1)),
            self.failed[rows],
            directions=self._directions[columns].tolist(),
            penalties=self._penalties[columns],
            offsets=self.logits[rows],
        ).ravel()
        weights[1] = max(weights[1], _LEAST_SLOPE - 1)
        return weights


def _largest_series(examples: pl.DataFrame, most: int = 200) -> list[str]:
    sizes = examples.drop_nulls("series").group_by("series").len()
    return sizes.sort(-pl.col("len").cast(pl.Int64), "series")["series"].head(most).to_list()
