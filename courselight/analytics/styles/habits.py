"""Leanings by stated rules, where no classifier has earned its place."""

import numpy as np

from courselight.analytics.styles.features import Behaviour
from courselight.analytics.styles.results import Push, Reading
from courselight.analytics.styles.vocabulary import FEATURES, RULES


def read_habits(course: Behaviour, dimension: str) -> list[Reading]:
    """The rule is a sum, so its terms are its Shapley values against the class."""
    columns = dict(zip(FEATURES, course.shares.T, strict=True))
    rule = {
        name: side for name, side in RULES[dimension].items() if np.isfinite(columns[name]).any()
    }
    if not rule:
        return [Reading(dimension, "habits")] * len(course.learners)
    weight = 2 / max(len(rule), 2)  # one habit alone reaches half-way at most
    readings = []
    for standings in zip(*(columns[name].tolist() for name in rule), strict=True):
        pushes = tuple(
            Push((name,), side * weight * (standing - 0.5), standing)
            for (name, side), standing in zip(rule.items(), standings, strict=True)
        )
        readings.append(Reading(dimension, "habits", sum(p.value for p in pushes), 0.0, pushes))
    return readings
