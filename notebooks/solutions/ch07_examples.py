"""Chapter 07: lay out an example, scale it onto an interval, and come back."""

from typing import Any

import numpy as np

import coolant
from coolant.core.checks import Array
from coolant.exercises.declare import exercise, require, require_numbers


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
        rows. Otherwise 20 °C would scale to another number on every day.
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


def _tables() -> list[tuple]:
    split = coolant.weather.split_region()
    table = coolant.weather.example_table(split, split.train, split.train_days[::30])
    new = coolant.weather.example_table(split, split.validation, split.validation_days)
    new["T"] += 3  # so that no mix-up of the two tables can pass
    return [(table, new, {"hidden": 9, "optimizer": "adam", "learning_rate": 0.01, "epochs": 150})]


def _review_scores(result: tuple, *case: Any) -> str:
    promised, delivered = require_numbers("the pair of RMSEs", np.array(result), (2,))
    ours = promised_and_delivered(*case)
    advice = "Pass `**settings`, keep `T` out of the inputs, and take the report's `.rmse`."
    require(abs(promised / ours[0] - 1) < 0.2, f"{promised:.2f} °C is not the promise.", advice)
    advice = "Score the same run on `new`, without training on it."
    require(abs(delivered / ours[1] - 1) < 0.2, f"it does not deliver {delivered:.2f} °C.", advice)
    return f"On the check's own tables, it promised {promised:.1f} °C and gave {delivered:.1f} °C."


@exercise(
    cases=_tables,
    review=_review_scores,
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
    run.validation_report().rmse -> run.validation_mse
        is not the promise
    new = table
        does not deliver
""")
