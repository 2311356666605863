"""Steps 7 to 10: which features explain which weeks, and how usual a learner's pattern is.

The paper names these steps without formulas. Here a week is a document, and its words are the
features that weigh most in it for each learner.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from courselight.analytics.warnings.dnna.tracking import TOP
from courselight.analytics.warnings.logistic import Floats
from courselight.analytics.warnings.sequences import CHANNELS

Flags = NDArray[np.bool_]

_DISCRIMINANTS = 2  # in each week


class Edge(NamedTuple):
    source: str  # a feature
    relation: str
    target: str | int  # a feature, or a week counted back from today


def leading(heat_maps: Floats) -> Flags:
    """Where a feature is among the five that weigh most in its week. The last axes are kept."""
    sizes = np.abs(heat_maps)
    fifth = np.take(np.sort(sizes, axis=-2), [-TOP], axis=-2)
    return (sizes >= fifth) & (sizes > 0)


def features_of_weeks(heat_maps: Floats) -> Flags:
    """Features by weeks: those that lead for the class as a whole."""
    return leading(np.abs(heat_maps).mean(axis=0))


def edges(weeks: Flags) -> list[Edge]:
    """Step 7: a feature `interprets` a week, and is `juxtaposed` with that week's others."""
    named = [[CHANNELS[place].name for place in np.flatnonzero(week)] for week in weeks.T]
    pairs = sorted({pair for names in named for pair in combinations(names, 2)})
    return [
        *(Edge(name, "interprets", week) for week, names in enumerate(named) for name in names),
        *(Edge(first, "juxtaposed", second) for first, second in pairs),
    ]


def similarity(weeks: Flags) -> Floats:
    """Step 8: the Jaccard coefficient of each two weeks' features."""
    first, second = weeks[:, :, None], weeks[:, None, :]
    return np.asarray((first & second).sum(axis=0) / (first | second).sum(axis=0).clip(1))


def tf_idf(heat_maps: Floats) -> Floats:
    """Learners by features by weeks. A feature that leads in every week tells no week apart."""
    words, weeks = leading(heat_maps), features_of_weeks(heat_maps)
    frequency = words / words.sum(axis=1, keepdims=True).clip(1)
    rarity = np.log((1 + weeks.shape[1]) / (1 + weeks.sum(axis=1, keepdims=True))) + 1
    return np.asarray(frequency * rarity)


def discriminant_features(weights: Floats) -> list[list[str]]:
    """Step 9: for each week, the features with the highest TF-IDF across the class."""
    return [
        [CHANNELS[place].name for place in np.flatnonzero(week)]
        for week in _discriminants(weights).T
    ]


def credibility(weights: Floats) -> Floats:
    """Step 10: from each learner's mean squared error against the class on those features.

    1 for a learner just like the class, a half for one as far from it as the average learner.
    """
    own = weights[:, _discriminants(weights)]
    errors = ((own - own.mean(axis=0)) ** 2).sum(axis=1) / max(own.shape[1], 1)
    return np.asarray(1 / (1 + errors / (errors.mean() or 1)))


def _discriminants(weights: Floats) -> Flags:
    means = weights.mean(axis=0)
    places = np.argsort(-means, axis=0, kind="stable").argsort(axis=0)
    return np.asarray((places < _DISCRIMINANTS) & (means > 0))
