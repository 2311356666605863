"""SHAP values for any model, by walking from classmates to the student one feature at a time.

Each walk's steps add up to the whole difference, so the values always sum to the output. A walk
and its reverse are exact for effects of one or two features; more walks average out the rest.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.stats import rankdata

from courselight.analytics.styles.methods import Floats

_CORRELATED = 0.8  # Spearman
_CLASSMATES = 32
_MORE_WALKS = 12  # from each classmate, where two estimates leave the top reason in doubt
_WALKS_AT_ONCE = 2048  # so that they stay in the processor's cache


def correlated_groups(features: Floats) -> list[list[int]]:
    """The columns that vary, grouped where every two of a group go together."""
    varied = np.flatnonzero(np.ptp(features, axis=0) > 0)
    if len(varied) < 2:
        return [[column] for column in varied.tolist()]
    correlation = np.corrcoef(rankdata(features[:, varied], axis=0).T)
    distances = (1 - correlation[np.triu_indices(len(varied), 1)]).clip(0)
    group = fcluster(linkage(distances, "complete"), 1 - _CORRELATED, "distance")
    return sorted(varied[group == number].tolist() for number in np.unique(group))


def background_of(features: Floats) -> Floats:
    """Classmates at even steps from the least to the most active."""
    order = np.argsort(np.nansum(features, axis=1), kind="stable")
    count = min(_CLASSMATES, len(order))
    steps = (2 * np.arange(count) + 1) * len(order) // (2 * count)
    return features.take(order[steps], axis=0)


def explain(
    output: Callable[[Floats], Floats],
    students: Floats,
    background: Floats,
    groups: Sequence[Sequence[int]],
) -> tuple[float, Floats]:
    """The mean output over `background`, and each student's value for each group of columns."""
    walk = partial(_walk, output, groups, np.random.default_rng(0))
    once, again = walk(students, background), walk(students, background)
    values = (once + again) / 2
    if len(groups) > 1:
        second, first = np.sort(np.abs(values), axis=1)[:, -2:].T
        close = first - second < np.abs(once - again).max(axis=1)
        if close.any():
            more = walk(students[close], np.tile(background, (_MORE_WALKS, 1)))
            values[close] = np.average([values[close], more], axis=0, weights=[2, _MORE_WALKS])
    base = float(output(background).mean())
    if not np.allclose(base + values.sum(axis=1), output(students), rtol=0, atol=1e-9):
        raise ArithmeticError("The attributions do not sum to the model's output.")
    return base, values


def _walk(
    output: Callable[[Floats], Floats],
    groups: Sequence[Sequence[int]],
    random: np.random.Generator,
    students: Floats,
    starts: Floats,
) -> Floats:
    """The mean step for each group, over a walk from each start and the same in reverse order."""
    turns = random.permuted(np.tile(np.arange(len(groups)), (len(starts), 1)), axis=1)
    turns, starts = np.vstack([turns, len(groups) - 1 - turns]), np.vstack([starts, starts])
    switched = np.zeros((*turns.shape, students.shape[1]), dtype=bool)  # by walk, step and column
    for group, columns in enumerate(groups):
        switched[:, :, columns] = (turns[:, [group]] <= np.arange(len(groups)))[:, :, None]

    at_start, at_once = output(starts)[:, None], max(_WALKS_AT_ONCE // len(turns), 1)
    values = []
    for first in range(0, len(students), at_once):
        points = np.where(switched, students[first : first + at_once, None, None], starts[:, None])
        reached = output(points.reshape(-1, students.shape[1])).reshape(points.shape[:3])
        steps = np.diff(reached, prepend=np.tile(at_start, (len(points), 1, 1)))
        values.append(np.take_along_axis(steps, turns[None], axis=2).mean(axis=1))
    return np.vstack(values)
