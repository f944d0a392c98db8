"""Chapter 12: a rule for faulty readings, a range flag and a conformal margin."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import coolant
from coolant.cooling import INPUTS, TARGET
from coolant.core.checks import Array
from coolant.exercises.declare import exercise, require, require_numbers

Marks = NDArray[np.bool_]


@exercise(
    cases=lambda: [
        (np.array([40.0, 40, 40, 40]), np.array([40.5, 45, 35, 42]), 2),
        (np.array([20.0, 60, 75, np.nan, 30]), np.array([21, 59.75, 70, 50, np.nan]), 0.5),
    ],
    returns=["the result"],
    hints=[
        "Either sensor may be the higher one. Only the size of the difference matters.",
        "Compare `np.abs(first - second)` with `limit`. Any comparison with NaN gives False.",
    ],
)
def sensors_disagree(first: Array, second: Array, limit: float) -> Marks:
    return np.abs(first - second) > limit


sensors_disagree.mistakes_from("""
    np.abs ->
        You catch the first sensor reading too high, but not too low. Take `np.abs` of the
        difference, and then compare.
    np.abs(first - second) -> second - first
        You catch the second sensor reading too high, but not too low. Take `np.abs` of the
        difference, and then compare.
    > limit -> >= limit
        A difference of exactly `limit` is still allowed. Use `>`, not `>=`.
    > limit -> <= limit
        You marked the rows that agree. A rule is True where it finds the fault.
    return first != second
        You marked every difference. Two real sensors almost never read the same: allow `limit`.
    return sensors_disagree(first, second, limit).any()
        That is one answer for the whole log. Return one for each pair of readings.
""")


@exercise(
    cases=lambda: [
        (
            np.array([[100.0, 10], [800, 30], [300, 25]]),
            np.array([[400.0, 20], [900, 20], [400, 5], [800, 10], [50, 40]]),
        ),
        (
            np.array([[200.0, 4, 12], [1500, 15, 10], [0, 9, 15], [600, 7, 11], [900, 5, 14]]),
            np.array([[700.0, 8, 11], [700, 8, 24], [0, 3, 12], [3000, 20, 25]]),
        ),
    ],
    returns=["the result"],
    hints=[
        "`train.min(axis=0)` gives the lowest value of each input, and `max` the highest.",
        "`(new < low) | (new > high)` has one True or False for every single value.",
        "`.any(axis=1)` then turns each row into one answer.",
    ],
)
def range_flag(train: Array, new: Array) -> Marks:
    low, high = train.min(axis=0), train.max(axis=0)
    return ((new < low) | (new > high)).any(axis=1)


range_flag.mistakes_from("""
    .any -> .all
        You flag a row only when all of its inputs are outside. One is enough: use `.any(axis=1)`.
    .any(axis=1) ->
        You gave an answer for every value. Combine those of each row with `.any(axis=1)`.
    axis=1 -> axis=0
        You gave an answer for each input. For one answer per row, use `.any(axis=1)`.
    (axis=0) -> ()
        You took one range for the whole table, so temperatures are compared with kilowatts. Give
        `min` and `max` the argument `axis=0`.
    (new < low) | ->
        You only look above the range. A value below the lowest is just as new to the network.
    < low -> <= low
    > high -> >= high
        You flag a value that equals the lowest or the highest. Training did see that value, so use
        `<` and `>`.
    return -> return ~
        Your answers are the wrong way round. True should mean outside the range.
    | -> &
        No value is too low and too high at once. Join the two tests with `|` (or), not `&` (and).
    | -> or
        Python's `if`, `or` and `and` take single values. For arrays, write
        `(new < low) | (new > high)`.
    (new < low) | (new > high) -> new < low | new > high
        Python works out `|` before `<` and `>`. Put brackets round each comparison.
""")


@exercise(
    cases=lambda: [
        (np.array([0.3, -2.0, 0.1, -0.7, 1.1, -0.4]), 0.5),
        (np.array([0.2, -0.9, 3.5, -0.1, 0.6, -1.4, 0.8, -2.6, 0.4, -1.9]), 0.75),
        (np.array([-0.5, 1.6, -0.2, 0.9, -3.0, 0.1, -1.2]), 0.6),
        (np.array([0.4, -1.7, 0.2, 2.9, -0.8, 1.1, -0.6]), 0.75),  # k needs no rounding
        (np.sin(np.arange(50.0)) * np.arange(50) - 3, 0.9),
    ],
    returns=["the margin"],
    hints=[
        "A miss of −2 °C is as large as one of +2 °C. Start from `np.sort(np.abs(errors))`.",
        "`k = int(np.ceil(level * (len(errors) + 1)))`.",
        "Python counts from 0, so the k-th smallest is at position `k - 1`.",
    ],
)
def margin_for(errors: Array, level: float) -> float:
    sizes = np.sort(np.abs(errors))
    k = int(np.ceil(level * (len(errors) + 1)))
    return sizes[k - 1]


margin_for.mistakes_from("""
    np.abs ->
        You sorted the errors with their signs, so a large negative error counts as a small one.
        Take `np.abs` before you sort.
    k - 1 -> k
        You went one place too far. Python counts from 0: the k-th smallest is `sizes[k - 1]`.
    (len(errors) + 1) -> len(errors)
        You used n where the rule has n + 1. The new row takes a place too; without it the margin is
        a little too small.
    np.ceil -> np.floor
        You rounded k down, so the margin holds fewer rows than promised. Round up with `np.ceil`.
    np.sort ->
        You took the k-th error as it came. Sort the sizes first, from small to large.
    return np.quantile(np.abs(errors), level)
        A plain quantile is close, but it blends two neighbours and leaves no place for the new row.
        Pick the k-th smallest size itself.
    sizes[k - 1] -> k
        That is k. Return the k-th smallest size.
    level = 0.9
        Your level is always 0.9. Use the argument `level`.
    np.ceil -> 1 + np.floor
        You rounded down and added 1. That is one too many when the product is a whole number
        already. Round up with `np.ceil`.
""")


def _plant() -> list[tuple]:
    past, later = coolant.generate(), coolant.generate(seed=12)
    later["heat_load_kw"] *= 4
    for rows, drift in ((past, 0.0), (later, 0.7)):  # nothing in the past tells of the drift
        rows[TARGET] = coolant.heat_balance(rows[list(INPUTS)]) + 0.2 * rows["inlet_c"] + drift
    return [(past, later, {"optimizer": "adam", "learning_rate": 0.01, "epochs": 1000})]


def _review_outlets(result: tuple, past: Any, later: Any, settings: dict) -> str:
    predicted = require_numbers("predicted", np.asarray(result[0]), (len(later),))
    rmse = coolant.score(later[TARGET], predicted).rmse
    formula = coolant.score(later[TARGET], coolant.heat_balance(later[list(INPUTS)])).rmse
    advice = "Train on measured minus the heat balance, and add the heat balance of `later` back."
    require(rmse < formula / 2, f"{rmse:.1f} °C is no clear gain on {formula:.1f} °C.", advice)
    require(rmse > 0.3, "this is too good to be true.", "Learn from `past` alone.")
    require(abs(require_numbers("rmse", result[1]) - rmse) < 0.01, "that is not their RMSE.")
    return f"Your model scores {rmse:.1f} °C, and the heat balance {formula:.1f} °C."


@exercise(
    cases=_plant,
    review=_review_outlets,
    returns=["predicted", "rmse"],
    hints=[
        'Train on `coolant.split(past.assign(r=residual), INPUTS, "r")`.',
        "The prediction is the heat balance of `later`, plus `run.predict(later)`.",
    ],
)
def residual_model(past: Any, later: Any, settings: dict) -> tuple[Array, float]:
    residual = past[TARGET] - coolant.heat_balance(past[list(INPUTS)])
    run = coolant.experiment(coolant.split(past.assign(r=residual), INPUTS, "r"), **settings)
    predicted = coolant.heat_balance(later[list(INPUTS)]) + run.predict(later)
    return predicted, coolant.score(later[TARGET], predicted).rmse


residual_model.mistakes_from("""
    + run.predict -> - run.predict
        no clear gain
    past = later
        too good to be true
""")
