"""What the members of a blend have in common, and the two that a library runs."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Protocol, Self

import lightgbm
import numpy as np
import polars as pl

from courselight.analytics.warnings.features import DIRECTIONS, FEATURE_NAMES, FEATURES, TOPICS
from courselight.analytics.warnings.logistic import Floats
from courselight.analytics.warnings.sequences import CHANNELS, as_array

if TYPE_CHECKING:
    from courselight.analytics.warnings.dnna.network import Dnna

# OpenMP threads spin while they wait, which costs more than it gains beside other workers.
_THREADS = 1
# Few, shallow trees: they carry over better, and SHAP's cost grows with the square of the depth.
_TREE_SETTINGS = {
    "objective": "binary",
    "num_iterations": 200,
    "learning_rate": 0.08,
    "num_leaves": 10,
    "max_depth": 4,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.3,
    "extra_trees": True,
    "max_bin": 63,
    "monotone_constraints": DIRECTIONS,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": _THREADS,
    "seed": 0,
    "verbosity": -1,
}


class Member(Protocol):
    def logits(self, features: pl.DataFrame) -> Floats: ...

    def contributions(self, features: pl.DataFrame) -> Floats:
        """A column for each of `TOPICS`. Rows sum to `logits`."""


def by_topic(terms: Floats, topics: list[str] | None = None) -> Floats:
    """Sum columns by their `topics`, the features' unless given. A last column is the baseline."""
    topics = [*(topics or (feature.topic for feature in FEATURES)), "context"]
    return np.asarray(terms @ np.equal.outer(topics, TOPICS).astype(float))


@dataclass(frozen=True)
class Trees:
    text: str  # in LightGBM's own format

    @classmethod
    def fit(cls, features: pl.DataFrame, failed: Floats) -> Self:
        values = features.select(FEATURE_NAMES).to_numpy()
        rows = lightgbm.Dataset(values, failed, feature_name=FEATURE_NAMES)
        return cls(lightgbm.train(_TREE_SETTINGS, rows).model_to_string())

    def logits(self, features: pl.DataFrame) -> Floats:
        return self._predict(features, shap=False)

    def contributions(self, features: pl.DataFrame) -> Floats:
        return by_topic(self._predict(features, shap=True))

    def _predict(self, features: pl.DataFrame, *, shap: bool) -> Floats:
        values = features.select(FEATURE_NAMES).to_numpy()
        return np.asarray(
            _booster(self.text).predict(
                values, raw_score=True, pred_contrib=shap, num_threads=_THREADS
            )
        )


@dataclass(frozen=True)
class Network:
    """DNNA. torch is loaded when it is first trained or asked."""

    tensors: bytes  # as safetensors

    @classmethod
    def fit(cls, features: pl.DataFrame, failed: Floats) -> Self:
        from courselight.analytics.warnings.dnna.network import Dnna

        return cls(Dnna.fit(as_array(features), failed).to_bytes())

    def loaded(self) -> "Dnna":
        return _network(self.tensors)

    def logits(self, features: pl.DataFrame) -> Floats:
        return self.loaded().logits(as_array(features))

    def contributions(self, features: pl.DataFrame) -> Floats:
        parts = self.loaded().decompose(as_array(features))
        terms = np.column_stack([parts.concepts, parts.residual + parts.baseline])
        return by_topic(terms, [channel.topic for channel in CHANNELS])


@lru_cache(maxsize=4)
def _booster(text: str) -> lightgbm.Booster:
    return lightgbm.Booster(model_str=text)


@lru_cache(maxsize=4)
def _network(tensors: bytes) -> "Dnna":
    from courselight.analytics.warnings.dnna.network import Dnna

    return Dnna.from_bytes(tensors)
