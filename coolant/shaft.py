"""A made-up problem with one input, so that a model is a curve which can be drawn."""

import math

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array, finite_array, whole_number
from coolant.core.random_numbers import Mulberry32
from coolant.core.settings import MAX_ROWS
from coolant.tables.data import Data, Rows

SLOWEST, FASTEST = 40, 140  # turns a minute
NOISE = 1.5  # mm/s either way
NOISE_FLOOR = NOISE / math.sqrt(3)
SPEEDS = np.linspace(SLOWEST, FASTEST, 201)[:, None]  # rows along which to draw a curve


def vibration(speeds: ArrayLike) -> Array:
    """The true vibration in mm/s. It grows with the speed, and has a hump at 75 turns a minute."""
    speed = finite_array("speeds", speeds).ravel()
    hump = 4 * np.exp(-(((speed - 75) / 15) ** 2))
    rise = 4 / (1 + np.exp(19.4 - 0.16 * speed))
    return 2 + hump + rise


def trial(seed: int, rows: int = 20) -> Data:
    """Noisy readings: `rows` to train on, evenly spaced, and 20 + 500 held out between them."""
    rows = whole_number("rows", rows, 2, MAX_ROWS)
    stream = Mulberry32(seed)

    def read(speed: Array) -> Rows:
        return Rows(speed[:, None], vibration(speed) + NOISE * (2 * stream.draw(len(speed)) - 1))

    # The held-out rows are drawn first, so that they stay the same whatever `rows` is.
    test = read(SLOWEST + (FASTEST - SLOWEST) * stream.draw(500))
    validation = read(SLOWEST + (FASTEST - SLOWEST) * stream.draw(20))
    train = read(np.linspace(SLOWEST, FASTEST, rows))
    return Data(("speed_rpm",), "vibration_mm_s", train, validation, test)
