"""One formula serves a single answer and a whole log, so it takes numbers and arrays alike.

NumPy's own functions would turn a number into an array, at many times the cost.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = float | NDArray[Any]
Flags = bool | NDArray[np.bool_]


def either(condition: Any, if_so: Numbers, if_not: Numbers) -> Numbers:
    if isinstance(condition, np.ndarray):
        return np.where(condition, if_so, if_not)
    return if_so if condition else if_not


def at_least(value: Numbers, least: float) -> Numbers:
    return np.maximum(value, least) if isinstance(value, np.ndarray) else max(value, least)


def at_most(value: Numbers, most: Numbers) -> Numbers:
    return np.minimum(value, most) if isinstance(value, np.ndarray) else min(value, float(most))


def logit(chance: Numbers) -> Numbers:
    return np.log(chance / (1 - chance))


def logistic(log_odds: Numbers) -> Numbers:
    odds_against: Numbers = np.exp(-log_odds)
    return 1 / (1 + odds_against)
