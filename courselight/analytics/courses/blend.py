"""One score from many signals: a weighted sum, and trees for what a sum cannot say."""

from dataclasses import dataclass
from typing import Self

import lightgbm
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from courselight.analytics.courses.history import Places, Values

# What serves on day one, and what fitted weights are drawn towards.
STARTING_WEIGHTS = {
    "popularity/7": 0.2,
    "popularity/30": 0.3,
    "history/follows": 0.3,
    "history/together": 0.2,
    "text/likeness": 0.3,
    "category/share": 1.5,
    "rating/band": 0.05,
}
POPULARITY = "popularity/30"
_PULL = 10.0
_TREES = {
    "objective": "lambdarank",
    "metric": "ndcg",
    "eval_at": [10],
    "lambdarank_truncation_level": 12,
    "learning_rate": 0.08,
    "num_leaves": 15,
    "min_data_in_leaf": 200,
    "lambda_l2": 20,
    "max_bin": 63,
    "feature_fraction": 0.6,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass(frozen=True)
class Choices:
    """Shortlists from the past, each with the course that was taken."""

    names: list[str]
    signals: Values  # learner, course, signal
    real: NDArray[np.bool_]
    taken: NDArray[np.bool_]
    folds: Places

    @classmethod
    def joined(cls, parts: list["Choices"]) -> Self:
        columns = zip(*((p.signals, p.real, p.taken, p.folds) for p in parts), strict=True)
        return cls(parts[0].names, *map(np.concatenate, columns))

    def where(self, kept: NDArray[np.bool_]) -> "Choices":
        return Choices(
            self.names, self.signals[kept], self.real[kept], self.taken[kept], self.folds[kept]
        )


@dataclass(frozen=True)
class Blend:
    """The sum has two sets of weights, as a history says less about someone long away."""

    names: list[str]
    weights: Values  # for everyone, and added for those who enrolled lately
    trees: lightgbm.Booster | None = None

    @classmethod
    def fixed(cls, names: list[str], weights: dict[str, float]) -> Self:
        always = [weights.get(name, 0) for name in names]
        return cls(names, np.array([always, [0] * len(names)], np.float32))

    @classmethod
    def weighted(cls, choices: Choices) -> Self:
        """The weights under which the courses that were taken are likeliest."""
        start = cls.fixed(choices.names, STARTING_WEIGHTS)
        signals = choices.signals - choices.signals.mean(1, keepdims=True)
        presence = start._presence(choices.signals)

        def loss(flat: Values) -> tuple[float, Values]:
            weights = flat.reshape(2, -1).astype(np.float32)
            scores = (signals @ (presence @ weights)[..., None])[..., 0]
            logs = log_softmax(np.where(choices.real, scores, -1e4), axis=1)
            slope = presence.T @ ((np.exp(logs) - choices.taken)[:, None] @ signals)[:, 0]
            drift = weights - start.weights
            value = _PULL / 2 * (drift**2).sum() - logs[choices.taken].sum(dtype=float)
            return value, (slope + _PULL * drift).ravel().astype(float)

        best = minimize(
            loss, start.weights.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 60}
        )
        return cls(choices.names, best.x.reshape(2, -1).astype(np.float32))

    def with_trees(self, choices: Choices, rounds: int, check: Choices | None = None) -> "Blend":
        """With `check`, only as many trees as help there, which may be none."""
        if not rounds:
            return self
        trees = lightgbm.train(
            _TREES,
            self._dataset(choices),
            rounds,
            valid_sets=[self._dataset(check)] if check else None,
            callbacks=[lightgbm.early_stopping(25, verbose=False)] if check else None,
        )
        grown = Blend(self.names, self.weights, trees)
        return self if check and grown.merit(check) <= self.merit(check) else grown

    def scores(self, signals: Values, real: NDArray[np.bool_]) -> Values:
        scores = (signals @ (self._presence(signals) @ self.weights)[..., None])[..., 0]
        if self.trees:
            scores[real] += np.asarray(self.trees.predict(signals[real], num_threads=1))
        return np.where(real, scores, -np.inf)

    def ranks(self, choices: Choices) -> Places:
        """Of the course that was taken, from 0, where it is on the shortlist."""
        order = np.argsort(-self.scores(choices.signals, choices.real), kind="stable")
        return np.asarray(np.take_along_axis(choices.taken, order, 1).argmax(1))

    def merit(self, choices: Choices) -> float:
        return float(np.mean(1 / np.log2(self.ranks(choices) + 2)))

    def shap_values(self, signals: Values) -> Values:
        """How far each signal lifts a course above the others on the same shortlist."""
        values = signals * (self._presence(signals) @ self.weights)[:, None]
        if self.trees:
            flat = signals.reshape(-1, len(self.names))
            parts = np.asarray(self.trees.predict(flat, pred_contrib=True, num_threads=1))
            values += parts[:, :-1].reshape(signals.shape)
        return np.asarray(values - values.mean(1, keepdims=True))

    def _presence(self, signals: Values) -> Values:
        present = signals[:, 0, self.names.index("history/present")]
        return np.stack([np.ones_like(present), present], axis=1)

    def _dataset(self, choices: Choices) -> lightgbm.Dataset:
        real = choices.real
        return lightgbm.Dataset(
            choices.signals[real],
            choices.taken[real],
            group=real.sum(1),
            init_score=self.scores(choices.signals, real)[real],
        )
