"""The subject of Part I: a ship's cooling water, made up by a rule that we can read."""

from __future__ import annotations

import math
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array, finite_rows, positive_number, whole_number
from coolant.core.random_numbers import Mulberry32
from coolant.core.settings import MAX_ROWS, Settings
from coolant.core.splits import SPLIT_SEED, at_random
from coolant.files import FilePath
from coolant.tables.data import Data, Rows
from coolant.tables.export import export_rows

if TYPE_CHECKING:
    import pandas as pd

DATA_SEED = 20261008
SPECIFIC_HEAT = 4.18  # kJ/(kg·°C), for water
NOISE = 0.3  # °C either way
NOISE_FLOOR = NOISE / math.sqrt(3)  # its standard deviation: no model does better on average

RANGES = {"heat_load_kw": (100.0, 800.0), "flow_kg_s": (10.0, 40.0), "inlet_c": (10.0, 30.0)}
INPUTS = tuple(RANGES)
TARGET = "outlet_c"
LABELS = {
    "heat_load_kw": "heat load Q (kW)",
    "flow_kg_s": "flow m (kg/s)",
    "inlet_c": "inlet Tᵢ (°C)",
    "outlet_c": "outlet Tₒ (°C)",
}


def heat_balance(inputs: ArrayLike) -> Array:
    """The outlet temperature Tᵢ + Q/(4.18 m) in °C, for rows of (Q, m, Tᵢ)."""
    heat_load, flow, inlet = finite_rows("inputs", inputs, 3).T
    if (flow <= 0).any():
        raise ValueError("The heat balance needs a flow above 0 kg/s in every row of inputs.")
    return inlet + heat_load / (SPECIFIC_HEAT * flow)


def generate(rows: int = 240, seed: int = DATA_SEED, noise: float = NOISE) -> pd.DataFrame:
    """The lesson's rows: `heat_load_kw`, `flow_kg_s`, `inlet_c` and `outlet_c`."""
    import pandas as pd

    return pd.DataFrame(readings(rows, seed, noise), columns=[*INPUTS, TARGET])


def readings(rows: int = 240, seed: int = DATA_SEED, noise: float = NOISE) -> Array:
    """The rows of `generate`, as an array.

    Each row takes four draws: Q, m, Tᵢ, and an error of up to `noise` °C either way.
    """
    rows = whole_number("rows", rows, 1, MAX_ROWS)
    noise = positive_number("noise", noise, or_zero=True)
    low, high = np.array([*RANGES.values(), (-noise, noise)]).T
    values = low + (high - low) * Mulberry32(seed).draw(4 * rows).reshape(rows, 4)
    values[:, 3] += heat_balance(values[:, :3])
    return values


@cache
def lesson_data() -> Data:
    """The 240 rows, split into 144 for training, 48 for validation and 48 for the test."""
    values = readings()
    parts = at_random(len(values))
    train, validation, test = (Rows(values[rows, :3], values[rows, 3], rows) for rows in parts)
    return Data(INPUTS, TARGET, train, validation, test, f"at random (seed {SPLIT_SEED})")


def export(path: FilePath, weight_seed: int = Settings.seed) -> Path:
    """Write the lesson's rows as CSV, with the software version, the seeds and each row's split."""
    weight_seed = Settings(seed=weight_seed).seed
    seeds = {"data seed": DATA_SEED, "split seed": SPLIT_SEED, "weight seed": weight_seed}
    return export_rows(lesson_data(), path, seeds)


def has_heat_balance(data: Data) -> bool:
    """Whether these rows have the lesson's columns, with water flowing in every one."""
    return (data.columns, data.target) == (INPUTS, TARGET) and all(
        rows.x[:, 1].min() > 0 for rows in (data.train, data.validation, data.test)
    )
