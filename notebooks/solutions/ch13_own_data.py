"""Chapter 13: impute gaps, find each ship's bias, and model a known fleet."""

from collections.abc import Callable
from typing import Any

import numpy as np

import coolant
from coolant.core.checks import Array
from coolant.exercises.declare import exercise, require, require_numbers
from coolant.exercises.watch import recording
from coolant.runs.model import Model

GOAL = 1.25  # t/day. It takes knowing each ship's hull


@exercise(
    cases=lambda: [
        (np.array([3.1, np.nan, 14.9, 4.6, 2.2, 5.3]), np.array([9.5, np.nan, 12.8, 11.4])),
        (np.array([7.0, 1.3, 2.4, 3.1]) / 7, np.array([np.nan, 0.0, 8.2, np.nan, 6.1]) / 3),
        (np.array([np.nan, 6.2, 1.7, 2.5]), np.array([2.5, 4.4])),
    ],
    returns=["filled", "indicator"],
    hints=[
        "`np.isnan(new)` is True at the gaps, and `.astype(float)` turns that into 1 and 0.",
        "`np.nanmedian(train)` is the median of the values that are there.",
        "`np.where(is_gap, median, new)` takes the median at the gaps, and `new` elsewhere.",
    ],
)
def impute(train: Array, new: Array) -> tuple[Array, Array]:
    is_gap = np.isnan(new)
    filled = np.where(is_gap, np.nanmedian(train), new)
    return filled, is_gap.astype(float)


impute.mistakes_from("""
    nanmedian(train) -> nanmedian(new)
        You took the median of `new`. A row's prediction would then depend on the rows that come
        with it. Take it from `train`.
    nanmedian(train) -> nanmedian(np.append(train, new))
        You took the median of both arrays, so held-out rows leak into it. Use `train` alone.
    np.nanmedian -> np.median
        `np.median` gives NaN if any value is NaN. Use `np.nanmedian`.
    np.nanmedian -> np.nanmean
        That is the mean. Use the median, which a few wild readings cannot move far.
    np.nanmedian(train) -> 0
        You filled the gaps with 0, which says that there was no wind. Use the training median.
    is_gap.astype(float) -> np.isnan(filled).astype(float)
        Your indicator is 0 everywhere. Find the gaps in `new`, before they are filled.
    is_gap.astype(float) -> 1.0 - is_gap
        The indicator is the wrong way round. It is 1 at the gaps.
    np.isnan(new) -> new == np.nan
        You found no gap. NaN equals nothing, not even `np.nan`, so use `np.isnan`.
""")


def _errors() -> list[tuple[Array, Array, Array]]:
    ships = np.array(["Eider", "Tern", "Eider", "Tern", "Tern", "Skua"])
    actual = np.array([20.0, 30, 24, 28, 35, 18])
    predicted = np.array([21.0437, 27, 23.5, 29, 30, 20])
    return [(ships[:4], actual[:4], predicted[:4]), (ships, actual, predicted)]


@exercise(
    cases=_errors,
    returns=["the result"],
    hints=[
        "An error is predicted minus actual. Keep its sign.",
        "`errors[ships == name]` picks one ship's errors. Loop over `np.unique(ships)`.",
        "With pandas it is one step: `pd.Series(errors).groupby(ships).mean()`.",
    ],
)
def bias_by_ship(ships: Array, actual: Array, predicted: Array) -> list[float]:
    errors = predicted - actual
    return [np.mean(errors[ships == name]) for name in np.unique(ships)]


bias_by_ship.mistakes_from("""
    predicted - actual -> actual - predicted
        The signs are the wrong way round. An error is predicted minus actual.
    predicted - actual -> abs(predicted - actual)
        You dropped the signs, which gives each ship's MAE. A bias keeps them.
    np.mean -> np.sum
        You summed, so a ship with more rows looks worse. Take the mean.
    return np.mean(predicted - actual)
        That is one mean for the whole fleet, in which the ships cancel. Take one for each ship.
    np.unique(ships) -> dict.fromkeys(ships)
        The biases are right, but the ships are not in alphabetical order. `np.unique(ships)` sorts
        them.
    return dict(zip(np.unique(ships), bias_by_ship(ships, actual, predicted)))
        The biases are right. Return only the numbers, as a list or an array, without the names.
    np.unique(ships) -> np.sort(ships)
        That is one number for each row. `np.unique(ships)` names each ship once.
""")


def _year() -> tuple[Any, Any, Any]:
    """The reports before October, the rest, and their fuel. The test ships are left out."""
    table = coolant.read_table(coolant.NOON_REPORTS).dropna(subset="Fuel")
    table = table.drop(index=coolant.split(table, ["Speed"], "Fuel", group="Ship").test.index)
    table = table.dropna()
    is_past = table["Date"].dt.month < 10
    return table[is_past], table[~is_past].drop(columns="Fuel"), table["Fuel"][~is_past]


def _review_fleet(result: tuple, past: Any, later: Any) -> str:
    _, _, fuel = _year()
    predicted = require_numbers("predicted", np.asarray(result[0]), (len(fuel),))
    rmse = coolant.score(fuel, predicted).rmse
    require(rmse < GOAL, f"the RMSE is {rmse:.3g} t/day, and the aim is below {GOAL}.")
    expected = float(require_numbers("expected", result[1]))
    words = f"expected {expected:.3g} t/day, and the RMSE was {rmse:.3g}."
    require(rmse / 2 < expected < 2 * rmse, f"you {words} That is not within a factor of two.")
    return f"You {words}"


def _probe_fleet(answer: Callable) -> None:
    """Give it a thirstier fleet, and see which score it offers as the RMSE to expect."""
    past, later, fuel = _year()
    with recording(Model, "predict") as calls:
        result = answer(past.assign(Fuel=8 * past["Fuel"]), later)
    expected = float(require_numbers("expected", result[1]))
    for model in {call.arguments["self"] for call in calls}:
        data = model.own_rows()
        for part in (data.train, data.validation, data.test):
            scores = coolant.score(part.y, model.predict(part.x))
            require(not np.isclose(expected, scores.mae), "`expected` is an MAE, not an RMSE.")
            if np.isclose(expected, scores.rmse):
                require(part is not data.train, "`expected` is the RMSE on the training set.")
                require(
                    part.time is not None,
                    f"`expected` comes from a split {data.method}.",
                    "The question is about later rows, so only later rows can estimate its error.",
                )
    rmse = coolant.score(8 * fuel, result[0]).rmse
    require(
        rmse < 16 * GOAL and rmse / 3 < expected < 3 * rmse,
        f"for a fleet that burns 8 times as much, you expected {expected:.3g} t/day, and the RMSE "
        f"was {rmse:.3g}. Both results should follow from `past`.",
    )


@exercise(
    cases=lambda: [_year()[:2]],
    review=_review_fleet,
    probe=_probe_fleet,
    returns=["predicted", "expected"],
    hints=[
        "Which column tells of the hull? Does your split let training meet every ship?",
        'These ships are all known, so "Ship" can be an input. The use is later: `time="Date"`.',
        "`coolant.fit(data)` gives a model with `.predict(later)` and `.validation_report().rmse`.",
    ],
)
def own_fleet(past: Any, later: Any) -> tuple[Array, float]:
    data = coolant.split(past, ["Ship", "Length", "Speed", "Draught", "Wind"], "Fuel", time="Date")
    model = coolant.fit(data, progress=None)
    return model.predict(later), model.validation_report().rmse


own_fleet.mistakes_from("""
    "Ship", ->
        the aim is below
    , time="Date" ->
        comes from a split at random
""")
