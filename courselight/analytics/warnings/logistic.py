"""Ridge logistic regression with sign limits, which scikit-learn does not offer."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def chance(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def log_losses(logits: Floats, failed: Floats) -> Floats:
    return np.asarray(np.logaddexp(0, logits) - failed * logits)


def fit_logistic(
    values: Floats,
    situations: Floats,
    failed: Floats,
    *,
    directions: list[int],
    penalties: Floats,
    offsets: Floats | float = 0.0,
) -> Floats:
    """A weight for each column of `values` in each of `situations`, whose products are the terms.

    No weight points against its column's direction (1, -1, or 0 for either).
    """
    from scipy.optimize import minimize  # slow to import, and only training needs it

    shape = (values.shape[1], situations.shape[1])
    ridge = np.repeat(penalties, shape[1])

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        logits = offsets + np.einsum("ij,ij->i", values @ flat.reshape(shape), situations)
        slopes = values.T @ ((chance(logits) - failed)[:, None] * situations)
        return (
            (log_losses(logits, failed).sum() + ridge @ flat**2 / 2) / len(failed),
            (slopes.ravel() + ridge * flat) / len(failed),
        )

    allowed = {1: (0, None), -1: (None, 0), 0: (None, None)}
    best = minimize(
        loss_and_gradient,
        np.zeros(ridge.size),
        jac=True,
        method="L-BFGS-B",
        bounds=[allowed[direction] for direction in np.repeat(directions, shape[1])],
        options={"ftol": 1e-7},
    )
    return np.asarray(best.x.reshape(shape))
