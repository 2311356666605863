"""Groups of students whose leanings have similar explanations."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from courselight.analytics.styles.results import Reading
from courselight.records.anonymity import SMALLEST_GROUP

_MOST_GROUPS = 5
_SAMPLE = 1000


def similar_students(readings: Mapping[str, Sequence[Reading]]) -> dict[str, int]:
    """Each student's group, from 1 for the largest. Empty if the class does not divide."""
    values = np.array(
        [[push.value for reading in own for push in reading.pushes] for own in readings.values()]
    )
    if not values.size:
        return {}
    most = min(_MOST_GROUPS, len(np.unique(values.round(6), axis=0)), len(values) // SMALLEST_GROUP)
    splits = (KMeans(k, n_init=3, random_state=0).fit_predict(values) for k in range(2, most + 1))
    best = max(
        (split for split in splits if np.bincount(split).min() >= SMALLEST_GROUP),
        key=lambda split: silhouette_score(values, split, sample_size=_SAMPLE, random_state=0),
        default=None,
    )
    if best is None:
        return {}
    number = np.argsort(np.argsort(-np.bincount(best), kind="stable")) + 1
    return dict(zip(readings, number[best].tolist(), strict=True))
