"""Impute a station's gaps from what the other stations read on the same day."""

import numpy as np

from coolant.core.checks import Array
from coolant.core.threads import one_thread

ROUNDS = 5  # of fitting and refilling the training rows
PENALTY = 0.1  # of the ridge regression, as a share of the mean variance


def fill_gaps(readings: Array, training: Array) -> Array:
    """Replace each NaN by its regression on the rest of its row, as fitted on `training`."""
    if not np.isnan(readings).any():
        return readings
    # The training rows have gaps too. Start from "as much warmer than usual as the others are",
    # then fit and refill in turn.
    usual = np.nanmean(training, axis=0)
    first_guess = usual + np.nanmean(training - usual, axis=1, keepdims=True)
    filled = np.where(np.isnan(training), first_guess, training)
    with one_thread():
        for _ in range(ROUNDS):
            filled = _fill(training, filled)
        return _fill(readings, filled)


def _fill(rows: Array, complete: Array) -> Array:
    """The expected value of each gap, if a day's readings are Gaussian like those of `complete`."""
    mean = complete.mean(axis=0)
    covariance = np.cov(complete, rowvar=False)
    stations = len(mean)
    ridge = PENALTY * np.trace(covariance) / len(complete) / stations + 1e-6  # never singular
    precision = np.linalg.inv(covariance + ridge * np.eye(stations))
    missing = np.isnan(rows)
    anomalies = np.where(missing, 0, rows - mean)
    from_measured = anomalies @ precision
    counts = missing.sum(axis=1)
    for count in np.unique(counts[counts > 0]):  # rows with equally many gaps are solved at once
        days = np.flatnonzero(counts == count)[:, None]
        gaps = np.nonzero(missing[days[:, 0]])[1].reshape(-1, count)
        among_gaps = precision[gaps[:, :, None], gaps[:, None, :]]
        solved = np.linalg.solve(among_gaps, -from_measured[days, gaps, None])
        anomalies[days, gaps] = solved[..., 0]
    return np.where(missing, mean + anomalies, rows)
