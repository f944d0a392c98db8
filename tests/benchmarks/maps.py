"""Example files, maps and the widgets of chapters 07 and 08, on 3 years and on 30."""

import tempfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import coolant
from coolant import weather
from coolant.weather.example_file import read_examples, write_examples
from coolant.weather.maps import Map, coastline
from coolant.widgets.example import example_explorer
from coolant.widgets.field import field_explorer
from tests.benchmarks.harness import Row, seconds, side_by_side, timed


def measure() -> Iterator[Row]:
    region = weather.load_region()
    for copies in (1, 10):
        scatter = np.random.default_rng(0).normal(0, 0.2, (100 * copies, 2))
        yield _map(pd.concat([region.stations[["latitude", "longitude"]]] * copies) + scatter)
        repeated = pd.concat([region.temperatures] * copies)
        repeated.index = pd.date_range("1990-01-01", periods=len(repeated), name="date")
        split = weather.split_region(weather.load_region(region.stations, repeated))
        with tempfile.TemporaryDirectory() as folder:
            yield from _files(split, Path(folder))
        run, size = coolant.experiment(weather.example_data(split), epochs=0), len(repeated)
        yield timed(f"field_explorer: open, {size:,} days", partial(field_explorer, split, run), 1)
        yield from _example(split, f"{size:,} days")


def _map(stations: pd.DataFrame) -> Row:
    def ours() -> str:
        chart = Map(stations)
        chart.stations(stations)
        return chart.picture("Stations").svg

    def theirs() -> None:
        figure = Figure(figsize=(4.3, 4.2))
        axes = figure.subplots()
        axes.fill(*(column for shape in coastline() for column in shape.T[::-1]), color="0.9")
        axes.plot(stations["longitude"], stations["latitude"], ".")
        figure.savefig(BytesIO(), format="svg")

    return side_by_side(f"map of {len(stations):,} stations", ours, "matplotlib", theirs)


def _files(split: weather.Split, folder: Path) -> Iterator[Row]:
    table = weather.example_table(split, split.train, split.train_days)
    ours, theirs, size = folder / "ours.csv", folder / "theirs.csv", f"{len(table):,} examples"
    writing = seconds(lambda: write_examples(table, ours))
    peer = seconds(lambda: np.savetxt(theirs, table, "%s", ","))
    yield Row(f"write {size}", writing, "s", "numpy.savetxt", peer)
    reading = seconds(lambda: read_examples(ours))
    peer = seconds(lambda: np.loadtxt(theirs, delimiter=","))
    yield Row(f"read and check {size}", reading, "s", "numpy.loadtxt", peer)


def _example(split: weather.Split, size: str) -> Iterator[Row]:
    yield timed(f"example_explorer: open, {size}", partial(example_explorer, split), 1)
    explorer = example_explorer(split)
    days = iter(split.train_days[1:])
    yield timed(f"example_explorer: next day, {size}", lambda: explorer.set(day=next(days)))
