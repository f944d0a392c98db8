"""Measure a gradient without any calculus, to check the one that backpropagation gives."""

from copy import deepcopy

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array, positive_number
from coolant.core.network import Network


def finite_differences(network: Network, z: ArrayLike, y: ArrayLike, h: float = 1e-5) -> Array:
    """(L(θ + h) − L(θ − h)) / 2h, for one parameter at a time."""
    h = positive_number("h", h)
    shifted = deepcopy(network)
    gradient = np.empty_like(network.parameters)
    for k, value in enumerate(network.parameters):
        shifted.parameters[k] = value + h
        above, _ = shifted.loss_and_gradient(z, y)
        shifted.parameters[k] = value - h
        below, _ = shifted.loss_and_gradient(z, y)
        shifted.parameters[k] = value
        gradient[k] = (above - below) / (2 * h)
    return gradient
