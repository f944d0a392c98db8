"""Part II's regions, methods and comparison: on Japan, and on ten times as many stations."""

import tempfile
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern
from sklearn.linear_model import RidgeCV

from coolant import weather
from coolant.weather.kriging import Kriging
from coolant.weather.regression import PENALTIES, ridge
from coolant.widgets.head_to_head import head_to_head_explorer
from tests.benchmarks.harness import Row, seconds, side_by_side, timed


def measure() -> Iterator[Row]:
    japan = weather.load_region()
    large = _ten_japans(japan)
    for region in (japan, large):
        yield from _pieces(region, f"{len(region.stations):,} stations")
    yield Row("compare, 100 stations, five splits", seconds(weather.compare))
    one_split = seconds(lambda: weather.compare(large.stations, large.temperatures, splits=1))
    yield Row("compare, 1,000 stations, one split of the five", one_split)


def _ten_japans(japan: weather.Region) -> weather.Region:
    """Copies side by side, each with some noise of its own."""
    shifted = [
        japan.stations.assign(longitude=japan.stations["longitude"] - 5 * k) for k in range(10)
    ]
    stations = pd.concat(shifted, ignore_index=True).rename_axis("station")
    readings = np.tile(japan.temperatures, 10)
    readings += np.random.default_rng(0).normal(0, 0.5, readings.shape)
    return weather.load_region(stations, pd.DataFrame(readings.round(1), japan.temperatures.index))


def _pieces(region: weather.Region, size: str) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "stations.csv"), Path(folder, "temperatures.csv")
        region.stations.to_csv(files[0])
        region.temperatures.to_csv(files[1])
        yield side_by_side(
            f"read and check {size}",
            lambda: weather.load_region(*files),
            "pandas.read_csv, unchecked",
            lambda: [pd.read_csv(file) for file in files],
            repeats=3,
        )
    split = weather.split_region(region)
    yield timed(f"split {size}", lambda: weather.split_region(region), 3)
    yield timed(f"77-input examples, {size}", lambda: weather.example_data(split), 1)
    yield timed(f"fit the four baselines, {size}", lambda: weather.fit_baselines(split), 1)

    x, y = split.readings(split.train_days), split.observed(split.train, split.train_days)
    yield side_by_side(
        f"{y.shape[1]} station regressions",
        lambda: ridge(x, y),
        "scikit-learn RidgeCV",
        lambda: RidgeCV(PENALTIES, alpha_per_target=True).fit(x, y),
        repeats=3,
    )
    sources, targets = split.points(split.inputs), split.points(region.stations)
    kernel = Matern(400, nu=0.5) + ConstantKernel(1e6)
    process = GaussianProcessRegressor(kernel, alpha=0.03, optimizer=None)
    yield side_by_side(
        f"krige {len(x)} days at {size}",
        lambda: Kriging(stretch=1).estimate(x, sources, targets),
        "scikit-learn Gaussian process",
        lambda: process.fit(sources[:, :3], x.T).predict(targets[:, :3]),
    )
    widget = head_to_head_explorer(split, weather.fit_baselines(split))
    stations = cycle(split.train.index[:2])
    yield timed(
        f"head_to_head: next station, {size}",
        lambda: widget.set(station=next(stations)),
    )
