"""Chapter 07: lay out an example, scale it onto an interval, and come back."""

from functools import cache
from typing import Any

import numpy as np

import coolant
from coolant.core.checks import Array
from coolant.exercises.declare import Function, exercise, require, require_numbers
from coolant.exercises.watch import recording, row_numbers


def _stations() -> list[tuple[Array, Array, Array, float]]:
    places = np.array([[43.0, 141], [35, 139], [26, 127], [33, 130], [38.2617, 140.8967]])
    readings = np.array([-4.0, 6, 18, 9, 2.4])
    return [
        (np.array([36.0, 137]), places[:4], readings[:4], 1.5),
        (np.array([38.0, 140]), places, readings, 2.5),
    ]


@exercise(
    cases=_stations,
    returns=["the example"],
    hints=[
        "There are three pieces: the place, then three numbers for each station, then the target.",
        "`np.column_stack([input_places, readings])` has one row for each station: lat, lon, T.",
        "`.ravel()` lays those rows end to end. Join the pieces with `np.concatenate([...])`; the "
        "target needs brackets of its own: `[target]`.",
    ],
)
def make_example(place: Array, input_places: Array, readings: Array, target: float) -> Array:
    triples = np.column_stack([input_places, readings])
    return np.concatenate([place, triples.ravel(), [target]])


make_example.mistakes_from("""
    triples.ravel() -> input_places.ravel(), readings
        All the coordinates come first, and all the temperatures after them. Each station's
        temperature must follow its own latitude and longitude.
    triples.ravel() -> triples.T.ravel()
        You went column by column: every latitude, then every longitude, then every temperature. Go
        station by station. `np.column_stack` gives each station a row.
    , [target] ->
        The target is missing. These are the inputs; an example ends with the answer.
    [place, -> [
        The place is missing. Without it the network cannot know where we are asking about.
    triples.ravel(), [target] -> [target], triples.ravel()
        The target stands third, among the inputs. The network would be given the answer. It goes
        last.
    input_places, readings -> readings, input_places
        Each station's temperature comes before its position. The order is lat, lon, T.
    [target] -> target
        `np.concatenate` joins only arrays and lists, and the target is a single number. Put it in a
        list: `[target]`.
    .ravel() ->
        One of the pieces is still a table, with rows and columns. Make it flat with `.ravel()`
        before you join it to the others.
    return [place, input_places, readings, target]
        The four pieces are still separate. Join their numbers into one flat array.
""")


@cache
def _tables() -> list[tuple]:
    split = coolant.weather.split_region()
    table = coolant.weather.example_table(split, split.train, split.train_days[::30])
    new = coolant.weather.example_table(split, split.validation, split.validation_days)
    return [(table, new, {"hidden": 9, "optimizer": "adam", "learning_rate": 0.01, "epochs": 100})]


def _review_scores(result: tuple, *case: Any) -> str:
    require_numbers("`promised`", result[0])
    require_numbers("`delivered`", result[1])
    return "Both numbers come from one run: on its validation set, and on the new examples."


def _probe_scores(answer: Function) -> None:
    table, new, settings = _tables()[0]
    with (
        recording(coolant.Training, "finish") as trainings,
        recording(coolant.Run, "test_report") as looks,
    ):
        promised, delivered = answer(table.copy(), new.copy(), dict(settings))
    require(not looks, "your function called `test_report()`.", "Use `validation_report()`.")
    require(len(trainings) == 1, f"your function trained {len(trainings)} networks. Train one.")
    run = trainings[0].result
    inputs = list(run.inputs)
    require("T" not in inputs, "the target `T` is among the inputs, which is a leak.")
    require(set(inputs) == set(table) - {"T"}, "every column but `T` must be an input.")
    for name, value in settings.items():
        used = getattr(run.settings, name)
        require(used == value, f"the run has `{name}={used!r}`.", "Pass `**settings`.")

    train = row_numbers(run.data.train.x, table[inputs])
    validation = row_numbers(run.data.validation.x, table[inputs])
    require(None not in train + validation, "the split holds rows that are not in `table`.")
    require(not set(train) & set(validation), "the run has trained on its validation rows.")
    for level in ("date", "station"):
        labels = table.index.get_level_values(level)
        mixed = labels[validation].isin(labels[train]).any()
        require(mixed, f"your split keeps each {level} on one side. Split at random.")

    scores = {
        "promised": (promised, run.validation_report().rmse, "its validation set"),
        "delivered": (delivered, coolant.score(new["T"], run.predict(new)).rmse, "`new`"),
    }
    for name, (yours, right, rows) in scores.items():
        finding = f"`{name}` is {yours:.4g}, but your run's RMSE on {rows} is {right:.4g} °C."
        require(abs(yours - right) <= 0.005, finding)


@exercise(
    cases=_tables,
    review=_review_scores,
    probe=_probe_scores,
    returns=["promised", "delivered"],
    hints=[
        "The inputs are all the columns but the last: `list(table.columns[:-1])`.",
        'The second number is `coolant.score(new["T"], run.predict(new)).rmse`.',
    ],
)
def promised_and_delivered(table: Any, new: Any, settings: dict) -> tuple[float, float]:
    data = coolant.split(table, list(table.columns[:-1]), "T")
    run = coolant.experiment(data, **settings)
    return run.validation_report().rmse, coolant.score(new["T"], run.predict(new)).rmse


promised_and_delivered.mistakes_from("""
    validation_report -> test_report
        called `test_report()`
    run.validation_report().rmse -> run.validation_mse
        `promised` is
    new = table
        `delivered` is
    table = new
        not in `table`
    , **settings ->
        Pass `**settings`
""")


def _intervals() -> list[tuple[Array, float, float, float, float]]:
    return [
        (np.array([-10.0, 0, 30]), -10.0, 30.0, 0.0, 1.0),
        (np.array([25.0, 31, 40]), 24.0, 44.0, -1.0, 1.0),
        (np.array([-15.0, 12.3456, 35]), -10.0, 30.0, 0.1, 0.9),
    ]


@exercise(
    cases=_intervals,
    returns=["z"],
    hints=[
        "`(x - low) / (high - low)` says how far along x lies: 0 at `low` and 1 at `high`.",
        "Stretch that share to the width `d2 - d1`, and then move it so that it starts at `d1`.",
    ],
)
def minmax_scale(x: Array, low: float, high: float, d1: float, d2: float) -> Array:
    return (x - low) * (d2 - d1) / (high - low) + d1


minmax_scale.mistakes_from("""
    d1, d2 = 0, 1
        This always scales onto [0, 1]. Multiply by the width d₂ − d₁, and add d₁.
    + d1 ->
        The width is right, but the interval starts at 0. Add d₁ at the end.
    low, high = x.min(), x.max()
        You took the extremes from x itself. Use `low` and `high`, which come from the training
        set. Otherwise 20 °C would scale to another number on every day.
    x = x.clip(low, high)
        You clipped the result. A new value may lie beyond the training extremes. Clipping would
        hide that, and no inverse could bring the value back.
    (high - low) -> high
        You divided by the maximum. Divide by the whole range, `high - low`.
    (high - low) -> high - low
        Python divides before it subtracts. Put brackets round `high - low`.
    (x - low) -> x - low
        Python multiplies before it subtracts. Put brackets round `x - low`.
""")


@exercise(
    cases=lambda: [(minmax_scale(x, *ends), *ends) for x, *ends in _intervals()],
    returns=["x"],
    hints=[
        "Undo the steps in reverse order. Adding d₁ came last, so subtract it first.",
        "The inverse is a min–max scaling too: from [d₁, d₂] onto [low, high].",
    ],
)
def minmax_unscale(z: Array, low: float, high: float, d1: float, d2: float) -> Array:
    return (z - d1) * (high - low) / (d2 - d1) + low


minmax_unscale.mistakes_from("""
    d1, d2 = 0, 1
        This undoes [0, 1] only. First subtract d₁ and divide by the width d₂ − d₁.
    + low ->
        That is the distance above the minimum. Add `low` to get the value itself.
    (z - d1) -> z
        d₁ is still in there. Subtract it from z before you stretch.
    return minmax_scale(z, low, high, d1, d2)
        You scaled a second time. On the way back, the two intervals change places.
    (high - low) / (d2 - d1) -> (d2 - d1) / (high - low)
        The fraction is upside down. On the way back, multiply by `high - low` and divide by
        `d2 - d1`.
    z - d1 -> z + d1
        Scaling added d₁, so the way back must subtract it.
    + low -> - low
        Scaling subtracted `low`, so the way back must add it.
    (z - d1) -> z - d1
        Python multiplies before it subtracts. Put brackets round `z - d1`.
""")
