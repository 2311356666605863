"""Structural equation models of observed variables, with no loops among their paths.

Outcomes come in blocks that share their causes and whose residuals may covary. For such a model,
least squares block by block is the maximum likelihood estimate.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from courselight.analytics.knowledge.behaviour import Numbers
from courselight.analytics.knowledge.lesson import PathCoefficient, PathFit


@dataclass(frozen=True)
class Block:
    outcomes: Sequence[str]
    causes: Sequence[str] = ()  # outcomes of earlier blocks


def variables_of(blocks: Sequence[Block]) -> list[str]:
    return [name for block in blocks for name in block.outcomes]


def fit_paths(blocks: Sequence[Block], correlations: Numbers, students: int) -> PathFit:
    """`correlations` is positive definite, and in the order of `variables_of(blocks)`."""
    names = variables_of(blocks)
    size = len(names)
    effects, residuals = np.zeros((size, size)), np.zeros((size, size))
    paths, parameters = [], 0
    for block in blocks:
        ys, xs = ([names.index(name) for name in side] for side in (block.outcomes, block.causes))
        inverse = np.linalg.inv(correlations[np.ix_(xs, xs)])
        slopes = correlations[np.ix_(ys, xs)] @ inverse
        residual = correlations[np.ix_(ys, ys)] - slopes @ correlations[np.ix_(xs, ys)]
        effects[np.ix_(ys, xs)], residuals[np.ix_(ys, ys)] = slopes, residual
        parameters += slopes.size + len(ys) * (len(ys) + 1) // 2

        freedom = students - len(xs) - 1
        errors = np.sqrt(np.outer(residual.diagonal(), inverse.diagonal()) / freedom)
        chances = 2 * stats.t.sf(np.abs(slopes / errors), freedom)
        paths += [
            PathCoefficient(
                cause=block.causes[x],
                outcome=block.outcomes[y],
                estimate=float(slopes[y, x]),
                error=float(errors[y, x]),
                p=chances[y, x],
            )
            for y, x in np.ndindex(slopes.shape)
        ]

    total_effects = np.linalg.inv(np.eye(size) - effects)
    implied = total_effects @ residuals @ total_effects.T
    chi_square = (students - 1) * _discrepancy(correlations, implied)
    degrees = size * (size + 1) // 2 - parameters
    misfit = max(chi_square - degrees, 0) if degrees else 0
    unrelated = (students - 1) * _discrepancy(correlations, np.eye(size)) - size * (size - 1) / 2
    return PathFit(
        students=students,
        paths=paths,
        chi_square=chi_square,
        degrees=degrees,
        p=stats.chi2.sf(chi_square, degrees) if degrees else None,
        rmsea=np.sqrt(misfit / (degrees * (students - 1))) if degrees else None,
        cfi=1 - misfit / max(unrelated, misfit) if misfit else 1,
        srmr=np.sqrt(np.mean((correlations - implied)[np.tril_indices(size)] ** 2)),
    )


def _discrepancy(observed: Numbers, implied: Numbers) -> float:
    ratio = np.linalg.solve(implied, observed)
    return max(0.0, float(np.trace(ratio) - np.linalg.slogdet(ratio).logabsdet - len(ratio)))
