"""Clusters of courses, by the mix of feature classes that their students use."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from courselight.analytics.knowledge.behaviour import Behaviour, Numbers

# Hellinger distances, from 0 for the same mix to 1 for mixes with nothing in common.
_WITHIN_A_CLUSTER = 0.2
_TOO_UNLIKE = 0.4


def mix_of(run: Behaviour) -> list[float] | None:
    """The shares of the feature classes, and last of activity of no known class."""
    days = run.days[run.present].sum(axis=0)
    unclassed = (run.active - run.days.sum(axis=2)).clip(0)[run.present].sum()
    counts = np.append(days, unclassed)
    return (counts / counts.sum()).round(4).tolist() if counts.any() else None


def clusters_of(mixes: Mapping[int, Sequence[float]]) -> list[list[int]]:
    """By average linkage, so their number follows from the courses. An outlier stands alone."""
    if len(mixes) < 2:
        return [[course] for course in mixes]
    points = _points(list(mixes.values()))
    labels = fclusterdata(points, _WITHIN_A_CLUSTER, "distance", method="average")
    clusters: dict[int, list[int]] = {}
    for course, label in zip(mixes, labels, strict=True):
        clusters.setdefault(label, []).append(course)
    return list(clusters.values())


def nearest_cluster(
    mix: Sequence[float], clusters: Sequence[Sequence[int]], mixes: Mapping[int, Sequence[float]]
) -> list[int]:
    """Its courses, most alike first. None of them if every cluster is too unlike `mix`."""
    if not clusters:
        return []
    lengths = np.linalg.norm(_points(list(mixes.values())) - _points([mix]), axis=1)
    distance = dict(zip(mixes, lengths, strict=True))
    spread, nearest = min(
        (np.mean([distance[c] for c in courses]), courses) for courses in clusters
    )
    return sorted(nearest, key=distance.__getitem__) if spread < _TOO_UNLIKE else []


def _points(mixes: Sequence[Sequence[float]]) -> Numbers:
    return np.asarray(np.sqrt(np.array(mixes) / 2))
