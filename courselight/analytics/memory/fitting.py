"""Fitting a course's weights to its own log."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear

from courselight.analytics.memory.learning import LATER_DAY
from courselight.analytics.memory.numbers import logistic
from courselight.analytics.memory.prediction import DEFAULT_WEIGHTS, LEAST_WEIGHTS, Weights, inputs
from courselight.analytics.memory.replay import Floats, Log
from courselight.analytics.memory.state import State

_MOST_ROWS = 50_000  # the latest; more would not move 21 weights
_HELD_OUT = 0.2
_PULL = 5  # towards the defaults
_SAME_DAY_WEIGHT = 0.2  # the model is for planning days ahead
_LONGEST_STEP = 1.0

_DEFAULTS = np.array(list(DEFAULT_WEIGHTS.values()))
_LEAST = np.array([LEAST_WEIGHTS.get(name, -np.inf) for name in DEFAULT_WEIGHTS])


class Examples(NamedTuple):
    inputs: Floats  # a row for each answer, a column for each weight
    right: Floats
    importance: Floats

    def part(self, rows: slice) -> "Examples":
        return Examples(self.inputs[rows], self.right[rows], self.importance[rows])

    def chances(self, weights: Weights) -> Floats:
        return np.asarray(logistic(self.inputs @ [weights[name] for name in DEFAULT_WEIGHTS]))


class Fit(NamedTuple):
    weights: Weights | None  # None where the defaults did as well
    loss: float  # log loss on the latest answers, of a fit that had not seen them
    default_loss: float


def examples(log: Log, before: State) -> Examples:
    values = inputs(before, log.day)
    columns = np.empty((len(log.day), len(DEFAULT_WEIGHTS)))
    for column, name in enumerate(DEFAULT_WEIGHTS):
        columns[:, column] = values[name]
    same_day = (before.card.meetings > 0) & (log.day - before.card.day < LATER_DAY)
    importance = np.where(same_day, _SAME_DAY_WEIGHT, 1) * ((log.right | log.wrong) & log.counts)
    return Examples(columns, log.right.astype(float), importance)


def fit(known: Examples) -> Fit:
    latest = known.part(slice(-_MOST_ROWS, None))
    cut = int(len(latest.right) * (1 - _HELD_OUT))
    trial, unseen = _solve(latest.part(slice(cut)), _DEFAULTS), latest.part(slice(cut, None))
    loss, default_loss = _loss(unseen, trial), _loss(unseen, _DEFAULTS)
    if loss >= default_loss:
        return Fit(None, loss, default_loss)
    weights = dict(zip(DEFAULT_WEIGHTS, _solve(latest, trial).tolist(), strict=True))
    return Fit(weights, loss, default_loss)


def _solve(known: Examples, weights: Floats) -> Floats:
    """Newton's method, each step being a least-squares problem within the bounds."""
    for _ in range(30):
        chance = logistic(known.inputs @ weights)
        errors = known.importance * (chance - known.right)
        gradient = errors @ known.inputs + _PULL * (weights - _DEFAULTS)
        curvature = (known.inputs.T * (known.importance * chance * (1 - chance))) @ known.inputs
        root = np.linalg.cholesky(curvature + _PULL * np.eye(len(weights)))
        bounds = (_LEAST - weights, np.inf)
        step = lsq_linear(root.T, -np.linalg.solve(root, gradient), bounds, method="bvls").x
        length = np.abs(step).max()
        weights = np.maximum(weights + step / max(1, length / _LONGEST_STEP), _LEAST)
        if length < 1e-3:
            break
    return weights


def _loss(known: Examples, weights: Floats) -> float:
    losses = np.logaddexp(0, (1 - 2 * known.right) * (known.inputs @ weights))
    return float(losses @ known.importance / max(known.importance.sum(), 1))
