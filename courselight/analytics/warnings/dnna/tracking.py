"""Steps 4 to 6: the five weightiest features week by week, and whether they suffice."""

from dataclasses import dataclass

import numpy as np
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

from courselight.analytics.warnings.dnna.network import Dnna, Sequences
from courselight.analytics.warnings.logistic import Floats, chance
from courselight.analytics.warnings.sequences import CHANNELS

TOP = 5


@dataclass(frozen=True)
class Recognition:
    """One pass through the CNN. Without outcomes there is only the confidence."""

    confidence: float  # the mean chance given to the likelier outcome
    accuracy: float | None = None
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None


@dataclass(frozen=True)
class Reliability:
    all_features: Recognition
    top_features: Recognition
    score_change: float  # the mean distance between a learner's two risks
    agreement: float  # the share of learners on the same side of a half both times


def top_features(heat_maps: Floats) -> dict[str, list[float]]:
    """Step 4: the features with the largest mean contribution, each with its size by week."""
    importance = np.abs(heat_maps.sum(axis=2)).mean(axis=0)
    return {
        CHANNELS[place].name: np.abs(heat_maps[:, place]).mean(axis=0).tolist()
        for place in np.argsort(-importance, kind="stable")[:TOP]
        if importance[place] > 0
    }


def reliability(
    network: Dnna, sequences: Sequences, features: list[str], failed: Floats | None = None
) -> Reliability:
    """Steps 5 and 6: score again on `features` alone, and compare the two passes."""
    kept = np.array([channel.name in features for channel in CHANNELS])
    first = chance(network.logits(sequences))
    second = chance(network.logits(sequences * kept[:, None]))
    return Reliability(
        all_features=_recognition(first, failed),
        top_features=_recognition(second, failed),
        score_change=float(np.abs(first - second).mean()),
        agreement=float(((first > 0.5) == (second > 0.5)).mean()),
    )


def _recognition(risks: Floats, failed: Floats | None) -> Recognition:
    confidence = float(np.maximum(risks, 1 - risks).mean())
    if failed is None:
        return Recognition(confidence)
    scores = precision_recall_fscore_support(failed, risks > 0.5, average="binary", zero_division=0)
    return Recognition(confidence, accuracy_score(failed, risks > 0.5), *map(float, scores[:3]))
