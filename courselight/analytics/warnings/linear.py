"""Logistic regression whose weights shift with the stage of the course and the sources at hand."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from courselight.analytics.warnings.features import DIRECTIONS, FEATURE_NAMES
from courselight.analytics.warnings.logistic import Floats, fit_logistic
from courselight.analytics.warnings.members import by_topic

_PENALTY = 1e-3
# Where one source is missing, the others have to carry its weight.
_SITUATIONS = {
    "early": 1 - pl.col("progress").sqrt(),
    "late": pl.col("progress").sqrt(),
    "no_visits": pl.col("log_silence").is_null(),
    "no_clicks": pl.col("presence_lately_rank").is_null(),
    "no_classmates": pl.col("silence_rank").is_null() & pl.col("completion_rank").is_null(),
    "no_items": pl.col("coverage_lately_rank").is_null(),
    # At the start nobody has work or marks, and nothing is missed by lacking them.
    "no_work": pl.col("missing_share").is_null() * pl.col("progress").sqrt(),
    "no_marks": pl.col("mark_standing").is_null() * pl.col("progress").sqrt(),
}


@dataclass(frozen=True)
class Linear:
    """A missing feature stands at its mean and adds nothing."""

    means: Floats
    scales: Floats
    weights: Floats  # a row for each feature, a column for each situation
    intercepts: Floats  # one for each situation

    @classmethod
    def fit(cls, features: pl.DataFrame, failed: Floats) -> Self:
        """No weight may point against its feature's direction."""
        values = features.select(FEATURE_NAMES).cast(pl.Float64)
        means = values.mean().fill_null(0).to_numpy()[0]
        scales = values.std().fill_null(0).to_numpy()[0].clip(0.01)
        best = fit_logistic(
            np.column_stack([_standardise(features, means, scales), np.ones(len(failed))]),
            _situations(features),
            failed,
            directions=[*DIRECTIONS, 0],
            penalties=np.full(len(DIRECTIONS) + 1, _PENALTY * len(failed)),
        )
        return cls(means, scales, best[:-1], best[-1])

    def standardise(self, features: pl.DataFrame) -> Floats:
        return _standardise(features, self.means, self.scales)

    def logits(self, features: pl.DataFrame) -> Floats:
        return np.asarray(self.contributions(features).sum(axis=1))

    def contributions(self, features: pl.DataFrame) -> Floats:
        situations = _situations(features)
        terms = self.standardise(features) * (situations @ self.weights.T)
        return by_topic(np.column_stack([terms, situations @ self.intercepts]))


def _standardise(features: pl.DataFrame, means: Floats, scales: Floats) -> Floats:
    values: Floats = (features.select(FEATURE_NAMES).to_numpy() - means) / scales
    return np.nan_to_num(values)


def _situations(features: pl.DataFrame) -> Floats:
    return features.select(**_SITUATIONS).cast(pl.Float64).to_numpy()
