"""Choose a station and a day, and see the example, its part and both scalings."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from coolant.core.checks import Array
from coolant.core.scaling import Scaler
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import GREY, INK, RED, SKY
from coolant.views.svg import Picture, above, beside
from coolant.weather.examples import SCALE_GROUPS, example_table
from coolant.weather.maps import Map
from coolant.weather.splits import Split
from coolant.widgets.controls import choice, slider
from coolant.widgets.explorer import Explorer, View

KINDS = {"lat": ("latitude", SKY), "lon": ("longitude", GREY), "T": ("temperature", RED)}
COLUMNS = Axis(
    "column", -2, 79, ticks={0: "lat", 19: "T5", 34: "T10", 49: "T15", 64: "T20", 77: "T"}
)
PARTS = {  # by whether the station, and whether the day, is a training one
    (True, True): "a training row",
    (True, False): "a validation row at a known station",
    (False, False): "a validation row at an unseen station",
    (False, True): "not used, because training on it would make the station known",
}


def example_explorer(split: Split) -> Explorer:
    """One example at a time. It offers no test station and no test day."""
    train = example_table(split, split.train, split.train_days).to_numpy()
    extremes = np.array([train.min(axis=0), train.max(axis=0)])
    stations = [
        (f"{name} ({part})", station)
        for part, table in (("training", split.train), ("validation", split.validation))
        for station, name in table["name"].sort_values().items()
    ]
    days = split.train_days.union(split.validation_days)
    return Explorer(
        partial(view, split, Scaler.zscore(train, SCALE_GROUPS), extremes),
        station=choice("station", stations, split.train.index[len(split.train) // 2]),
        day=slider("day", days, days[0], "{:%Y-%m-%d}".format),
    )


def view(split: Split, zscore: Scaler, extremes: Array, station: str, day: pd.Timestamp) -> View:
    """The example on a map, and as dots. `extremes` are those of the training set's columns."""
    place = split.region.stations.loc[[station]]
    here = place.iloc[0]
    chart = Map(split.region.stations, "One place, and the 25 inputs")
    for north, east in split.inputs[["latitude", "longitude"]].to_numpy():
        chart.line([here["longitude"], east], [here["latitude"], north], width=0.7, opacity=0.4)
    chart.roles(split)
    chart.stations(place, RED, "this place", radius=5.5, outline=INK)
    picture = chart.picture(f"A map with lines from {here['name']} to the input stations.")

    which = f"{here['name']} on {day:%Y-%m-%d}"
    if np.isnan(split.observed(place, day)).all():
        return View(picture, f"{which}: no example, because the station has no reading.")
    measured = np.vstack([example_table(split, place, day), extremes])
    standardised = zscore.scale(measured)
    minmax = Scaler.minmax(extremes, SCALE_GROUPS).scale(measured)
    strips = above(
        _strip(measured, "As measured", "degrees, °C", legend=True),
        _strip(standardised, "Z-score", "scaled"),
        _strip(minmax, "Min–max onto [0, 1]", "scaled"),
    )
    part = PARTS[station in split.train.index, day in split.train_days]
    target = f"{measured[0, -1]} °C, z-score {standardised[0, -1]:.2f}, min-max {minmax[0, -1]:.2f}"
    return View(beside(picture, strips), f"{which}: {part}. The target is {target}.")


def _strip(rows: Array, title: str, unit: str, legend: bool = False) -> Picture:
    """The first of `rows` as 78 dots. The others are the extremes that the axis should hold."""
    up = Axis.around(unit, rows, pad=0.1)
    plot = Plot(COLUMNS, replace(up, ticks=up.marks(4)), title, 430, 140)
    for kind, (label, colour) in KINDS.items():
        columns = np.flatnonzero(np.array(SCALE_GROUPS) == kind)
        plot.points(columns, rows[0, columns], colour, label if legend else "", 2.2)
    plot.points([77], rows[0, -1:], RED, "target" if legend else "", 4, outline=INK)
    return plot.picture(f"{title}: the 78 numbers as dots.")
