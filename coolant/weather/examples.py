"""The study's examples: a place, then the place and temperature of each input station."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.checks import Array, whole_number
from coolant.core.settings import check_size
from coolant.runs.run import Run, experiment
from coolant.tables.data import Data, Rows
from coolant.weather.geometry import longitudes
from coolant.weather.region import JAPAN
from coolant.weather.splits import INPUT_STATIONS, Days, Estimator, Split

INPUTS = ("lat", "lon", *(f"{x}{k}" for k in range(INPUT_STATIONS) for x in ("lat", "lon", "T")))
TARGET = "T"
# Where the input stations' numbers stand among the inputs.
LATITUDES = slice(2, None, 3)
LONGITUDES = slice(3, None, 3)
READINGS = slice(4, None, 3)
ROWS_AT_ONCE = 10_000  # in a prediction, to keep the table of 77 columns small
SWEEP_FILE = JAPAN / "sweep.csv"  # what `coolant.search` wrote for the full grid of chapter 09
SCALE_GROUPS = tuple(name.rstrip("0123456789") for name in (*INPUTS, TARGET))

# The study's size and activation, but trained with Adam, z-scores and a steeper logistic function.
# These were chosen on the validation sets.
NETWORK_77: dict[str, Any] = {
    "hidden": (20, 10),
    "activation": "logistic",
    "slope": 2.0,
    "optimizer": "adam",
    "learning_rate": 0.002,
    "batch_size": 128,
    "epochs": 80,
}


def example_inputs(split: Split, places: pd.DataFrame, days: Days) -> Array:
    """The 77 inputs for every place on the first day, then every place on the next, and so on."""
    places = split.places(places)
    readings = split.readings(days)
    check_size(len(readings) * len(places), len(INPUTS))
    x = np.empty((len(readings), len(places), len(INPUTS)))
    x[..., 0] = places["latitude"]
    x[..., 1] = longitudes(places, split.inputs)
    x[..., LATITUDES] = split.inputs["latitude"]
    x[..., LONGITUDES] = longitudes(split.inputs, split.inputs)
    x[..., READINGS] = readings[:, None]
    return x.reshape(-1, len(INPUTS))


def example_rows(split: Split, stations: pd.DataFrame, days: Days) -> Rows:
    """An example for each reading of these stations on these days, labelled (date, station)."""
    inputs = split.inputs["name"][split.inputs.index.isin(stations.index)]
    if len(inputs):
        raise ValueError(f"{inputs.iloc[0]} is an input, so it cannot also be a target.")
    y = split.observed(stations, days).ravel()
    labels = pd.MultiIndex.from_product(
        [split.dates(days), stations.index], names=["date", "station"]
    )
    measured = ~np.isnan(y)
    x = example_inputs(split, stations, days)[measured]
    return Rows(x, y[measured], labels[measured])


def example_table(split: Split, stations: pd.DataFrame, days: Days) -> pd.DataFrame:
    """The same as a table: the 77 inputs, then the target `T`."""
    rows = example_rows(split, stations, days)
    return pd.DataFrame(np.column_stack([rows.x, rows.y]), rows.index, [*INPUTS, TARGET])


def example_data(split: Split, every: int = 1) -> Data:
    """Data for `coolant.experiment`: each part's own stations, on that part's own days.

    `every=3` keeps one training day in three, for a quicker run.
    """
    every = whole_number("every", every, 1, len(split.train_days))
    train = example_rows(split, split.train, split.train_days[::every])
    validation = example_rows(split, split.validation, split.validation_days)
    test = example_rows(split, split.test, split.test_days)
    method = "by station and by date"
    return Data(INPUTS, TARGET, train, validation, test, method, scale_groups=SCALE_GROUPS)


def network_estimator(split: Split, run: Run) -> Estimator:
    """Let a network that was trained on these examples answer in the same way as a baseline."""
    predict = replace(run, data=None).predict  # the rows would fill the memory

    def estimate(places: pd.DataFrame, days: Days) -> Array:
        dates = split.dates(days)
        step = max(1, ROWS_AT_ONCE // len(places))
        parts = [
            predict(example_inputs(split, places, dates[start : start + step]))
            for start in range(0, len(dates), step)
        ]
        return np.concatenate(parts).reshape(len(dates), len(places))

    return estimate


def network_77(split: Split) -> Estimator:
    """The tuned 77-20-10-1 network of chapter 08."""
    data = example_data(replace(split, train_days=split.network_days))
    return network_estimator(split, experiment(data, **NETWORK_77))
