"""Simple predictors that a network has to beat. Each is fitted on the training set."""

from collections.abc import Callable

import numpy as np

from coolant.core.checks import Array
from coolant.core.scaling import Scaler
from coolant.core.threads import one_thread

Predictor = Callable[[Array], Array]


def training_mean(y: Array) -> Predictor:
    """Ignore the inputs, and always predict the mean training target."""
    mean = y.mean()
    return lambda inputs: np.full(len(inputs), mean)


def straight_line(x: Array, y: Array) -> Predictor:
    """Linear regression by least squares: a constant, plus one weight for each input."""
    scaler = Scaler.zscore(x)
    mean = y.mean()
    with one_thread():
        weights = np.linalg.lstsq(scaler.scale(x), y - mean)[0]
    return lambda inputs: scaler.scale(inputs) @ weights + mean
