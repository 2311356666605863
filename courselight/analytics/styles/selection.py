"""The paper's procedure for choosing a method, and the test that the choice must then pass.

Methods are compared on three fifths of the students. One for each dimension is then tested on the
rest, so trying more methods cannot raise the chance of a false find, and no shuffle needs a refit.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from courselight.analytics.styles import methods
from courselight.analytics.styles.methods import Floats, Labels, asserted, leaning, poles, train
from courselight.analytics.styles.results import Survey, Verdict
from courselight.analytics.styles.scoring import auc_within, chance_if_shuffled, score
from courselight.analytics.styles.vocabulary import DIMENSIONS, FEWEST_LABELLED

FALSE_FINDS = 0.01

_MOST_LABELLED = 3000
_FOLDS, _PARTS = 3, 5  # the parts beyond the folds are held out
_CORRELATED = 0.2
_ROWS_FOR_POWERSET, _ROWS_FOR_NETWORK = 100, 500
_NEAR_TIE = 0.005  # in AUC


class Example(NamedTuple):
    course: str
    learner: str
    features: Sequence[float | None]
    scores: Mapping[str, float]  # by dimension


@dataclass(frozen=True)
class Labelled:
    """Students who all have a score on each of `dimensions`."""

    dimensions: list[str]
    features: Floats
    labels: Labels  # two columns for each dimension
    courses: NDArray[np.intp]
    parts: NDArray[np.intp]

    def only(self, rows: Labels) -> "Labelled":
        return Labelled(
            self.dimensions,
            self.features[rows],
            self.labels[rows],
            self.courses[rows],
            self.parts[rows],
        )


def labelled_sets(examples: Sequence[Example]) -> list[Labelled]:
    """Dimensions that the same students answered are learned together.

    A student counts once, and always falls in the same part, so that running again is no second
    try at the test.
    """
    once = {example.learner: example for example in sorted(examples, key=lambda one: one.course)}
    drawn = sorted(once.values(), key=_lot)
    together: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for dimension in DIMENSIONS:
        rows = [row for row, example in enumerate(drawn) if dimension in example.scores]
        if len(rows) >= FEWEST_LABELLED:
            together[tuple(rows[:_MOST_LABELLED])].append(dimension)
    return [_labelled([drawn[row] for row in rows], names) for rows, names in together.items()]


def select(sets: Sequence[Labelled]) -> dict[str, Verdict]:
    """A verdict for each dimension that has enough labels."""
    tried = sum(len(students.dimensions) for students in sets)
    return dict(verdict for students in sets for verdict in _verdicts(students, tried))


def survey(students: Labelled) -> Survey:
    sides = students.labels[:, 1::2].astype(float) - students.labels[:, ::2]
    varied = sides[:, sides.std(axis=0) > 0]
    between = np.triu(np.corrcoef(varied.T), 1) if varied.shape[1] > 1 else np.zeros(1)
    return Survey(
        rows=len(sides),
        rarest_label=students.labels.mean(axis=0).min(),
        missing=float(np.isnan(students.features).mean()),
        label_correlation=np.abs(between).max(),
    )


def candidates(found: Survey) -> list[str]:
    correlated = found.label_correlation >= _CORRELATED
    suits = {
        methods.CHAIN: correlated,
        methods.POWERSET: correlated and found.rows >= _ROWS_FOR_POWERSET,
        methods.NETWORK: found.rows >= _ROWS_FOR_NETWORK,
    }
    return [method for method in methods.METHODS if suits.get(method, True)]


def _lot(example: Example) -> int:
    return int.from_bytes(blake2b(example.learner.encode(), digest_size=8).digest())


def _labelled(examples: Sequence[Example], dimensions: list[str]) -> Labelled:
    scores = np.array([[example.scores[name] for name in dimensions] for example in examples])
    return Labelled(
        dimensions,
        np.array([example.features for example in examples], dtype=float),
        np.stack([scores < 0, scores > 0], axis=2).reshape(len(scores), -1),
        np.unique([example.course for example in examples], return_inverse=True)[1],
        np.array([_lot(example) % _PARTS for example in examples]),
    )


def _verdicts(students: Labelled, tried: int) -> Iterator[tuple[str, Verdict]]:
    seen, unseen = students.only(students.parts < _FOLDS), students.only(students.parts >= _FOLDS)
    found = survey(seen)
    aucs = {method: _cross_validated(method, seen) for method in candidates(found)}
    best = np.max(list(aucs.values()), axis=0)
    chosen = [
        next(method for method, auc in aucs.items() if auc[pair] >= top - _NEAR_TIE)
        for pair, top in enumerate(best)
    ]
    models = {method: train(method, seen.features, seen.labels) for method in set(chosen)}
    for pair, (dimension, method) in enumerate(zip(students.dimensions, chosen, strict=True)):
        chances, truth = models[method](unseen.features, pair), unseen.labels[:, poles(pair)]
        sided = truth[:, 0] != truth[:, 1]
        test = unseen.courses[sided], truth[sided, 1], leaning(chances)[sided]
        p_value = min(chance_if_shuffled(*test) * tried, 1.0)
        usual = np.tile(seen.labels[:, poles(pair)].mean(axis=0), (len(truth), 1))
        verdict = Verdict(
            survey=found,
            compared={name: auc[pair] for name, auc in aucs.items()},
            method=method,
            tested_on=len(truth),
            auc=auc_within(*test),
            p_value=p_value,
            serves=p_value <= FALSE_FINDS,
            scores=score(truth, asserted(chances)),
            majority=score(truth, asserted(usual)),
        )
        yield dimension, verdict


def _cross_validated(method: str, students: Labelled) -> Floats:
    """The AUC for each dimension, as the mean over its two labels."""
    chances = np.zeros(students.labels.shape)
    for fold in np.unique(students.parts):
        out = students.parts == fold
        predict = train(method, students.features[~out], students.labels[~out])
        for pair in range(len(students.dimensions)):
            chances[out, poles(pair)] = predict(students.features[out], pair)
    classes = students.courses * _FOLDS + students.parts  # two folds' models have no common scale
    aucs = [auc_within(classes, *label) for label in zip(students.labels.T, chances.T, strict=True)]
    return np.add(aucs[::2], aucs[1::2]) / 2
