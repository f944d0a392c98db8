"""Ridge regression: least squares, with a penalty on large weights."""

import numpy as np

from coolant.core.checks import Array
from coolant.core.threads import one_thread

PENALTIES = 10.0 ** np.arange(-2, 8.1, 0.5)


def ridge(x: Array, y: Array) -> tuple[Array, Array]:
    """Weights and an intercept for each column of `y`. Predict with `x @ weights + intercepts`.

    Each column is fitted on the rows where it is not NaN, with the penalty that leave-one-out
    cross-validation chooses for it.
    """
    weights = np.empty((x.shape[1], y.shape[1]))
    intercepts = np.empty(y.shape[1])
    same_gaps: dict[bytes, list[int]] = {}  # such columns are fitted in one go
    for column, values in enumerate(y.T):
        same_gaps.setdefault(np.isnan(values).tobytes(), []).append(column)
    with one_thread():
        for columns in same_gaps.values():
            rows = ~np.isnan(y[:, columns[0]])
            weights[:, columns], intercepts[columns] = _fit(x[rows], y[rows][:, columns])
    return weights, intercepts


def _fit(x: Array, y: Array) -> tuple[Array, Array]:
    x_centred = x - x.mean(axis=0)
    y_centred = y - y.mean(axis=0)
    # The principal components are uncorrelated, so each penalty costs only a division.
    eigenvalues, eigenvectors = np.linalg.eigh(x_centred.T @ x_centred)
    components = x_centred @ eigenvectors
    squares = components**2
    projections = components.T @ y_centred
    errors = []
    for penalty in PENALTIES:
        shrinkage = 1 / (eigenvalues + penalty)
        residuals = y_centred - components @ (shrinkage[:, None] * projections)
        leverage = squares @ shrinkage + 1 / len(x)  # how much of a row's fit comes from itself
        leave_one_out = residuals / (1 - leverage)[:, None]
        errors.append((leave_one_out**2).sum(axis=0))
    best = PENALTIES[np.argmin(errors, axis=0)]
    weights = eigenvectors @ (projections / (eigenvalues[:, None] + best))
    return weights, y.mean(axis=0) - x.mean(axis=0) @ weights
