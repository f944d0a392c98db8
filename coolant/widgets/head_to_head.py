"""Set one weather method against another, on the validation days."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from coolant.core.metrics import rmse
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import DIVERGING, GREY, INK, PURPLE
from coolant.views.svg import beside
from coolant.weather.maps import Map
from coolant.weather.splits import Estimator, Split
from coolant.widgets.controls import choice
from coolant.widgets.explorer import Explorer, View

CHANGE_SCALE = Axis("change in RMSE (°C)", -0.5, 0.5)  # fixed, so that pairs can be compared

Errors = dict[str, pd.DataFrame]  # of each method: a row for each day, a column for each station


def head_to_head_explorer(split: Split, methods: Mapping[str, Estimator]) -> Explorer:
    """Any two of `methods`, starting with the first two. It scores no test station or day."""
    if len(methods) < 2:
        raise ValueError("methods needs at least two entries, each a name and an estimator.")
    days = split.validation_days
    stations = pd.concat([split.validation, split.train])
    errors = {
        name: pd.DataFrame(split.errors(method, stations, days), days, stations.index)
        for name, method in methods.items()
    }
    first, second, *_ = methods
    change = _change(errors[first], errors[second])
    most_changed = change[split.validation.index].abs().fillna(0).idxmax()
    labelled = [(_label(split, station), station) for station in stations.index]
    return Explorer(
        partial(view, split, errors),
        before=choice("before", list(methods), first),
        after=choice("after", list(methods), second),
        station=choice("station", labelled, most_changed),
    )


def view(split: Split, errors: Errors, before: str, after: str, station: str) -> View:
    """The change in each station's RMSE on a map, and one station's errors day by day."""
    old = errors[before]
    new = errors[after]
    change = _change(old, new)
    stations = split.region.stations
    chart = Map(stations, "Blue: better. Red: worse.", 422, 380, CHANGE_SCALE, DIVERGING)
    chart.stations(split.inputs, INK, "input", shape="square", radius=1.5)
    chart.readings(split.train, change[split.train.index], "known", radius=3.2)
    chart.readings(split.validation, change[split.validation.index], "unseen", radius=5)
    chart.name(stations.loc[[station]].iloc[0], stations["name"][station])
    alt = f"A map. The error falls at {(change.round(6) < 0).sum()} of {change.count()} stations."

    days = split.validation_days
    elapsed = (days - days[0]).days
    time = Axis(f"days from {days[0]:%Y-%m-%d}", 0, max(elapsed[-1], 1))
    error = Axis.around("estimated − measured (°C)", old[station], new[station], [-4, 4])
    plot = Plot(time, error, _label(split, station), 422, 380)
    plot.level(0, INK, dash=None)
    plot.line(elapsed, old[station], GREY, f"before: {before}", 1.6, "4 3")
    plot.line(elapsed, new[station], PURPLE, f"after: {after}", 1.6)
    curves = plot.picture(f"Each validation day's error by both methods. {plot.title}.")

    groups = {"Known": split.train.index, "Unseen": split.validation.index}
    groups[plot.title] = pd.Index([station])
    changes = [f"{name}: {_rmse(old[ids])} -> {_rmse(new[ids])}." for name, ids in groups.items()]
    return View(beside(chart.picture(alt), curves), " ".join(["RMSE in °C.", *changes]))


def _label(split: Split, station: str) -> str:
    kind = "known" if station in split.train.index else "unseen"
    return f"{split.region.stations['name'][station]} ({kind})"


def _change(before: pd.DataFrame, after: pd.DataFrame) -> pd.Series:
    return (after**2).mean() ** 0.5 - (before**2).mean() ** 0.5


def _rmse(errors: pd.DataFrame) -> str:
    answered = errors.to_numpy()[errors.notna()]
    return f"{rmse(answered):.2f}" if len(answered) else "no answer"
