"""Chapter 12: a leak to find, a range flag, a residual model and a conformal margin."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import coolant
from coolant.cooling import INPUTS, TARGET
from coolant.core.checks import Array
from coolant.exercises.declare import exercise, require, require_numbers

Marks = NDArray[np.bool_]
HISTORY = ["load_change", "last_outlet", "outlet_change"]


def _logs() -> list[tuple]:
    import pandas as pd

    load = [410.0, 655.0, 590.0, 935.0, 870.0, 320.0, 505.0]
    outlet = [21.3, 26.1, 24.9, 33.4, 31.2, 19.6, 23.8]
    log = pd.DataFrame({"heat_load_kw": load, "outlet_c": outlet})
    return [(log,), (log[::-1] * np.sqrt(2),)]


def _history(answer: Callable, log: Any) -> tuple[Array, ...]:
    """The three new columns, from the third row on: the first two have no full past."""
    table = answer(log)
    found = getattr(table, "columns", ())
    for name in [*log.columns, *HISTORY]:
        require(name in found, f"the result should be a table with the column `{name}`.")
    require(len(table) == len(log), "the result should keep every row of the log.")
    require(table[log.columns].equals(log), "the log's own columns have changed.")
    return tuple(table[name].to_numpy()[2:] for name in HISTORY)


@exercise(
    cases=_logs,
    use=_history,
    returns=HISTORY,
    bug=['last_outlet.diff() -> log["outlet_c"].diff()'],
    hints=[
        "For each new input, write down which rows of which column it is made from.",
        "What is `last_outlet + outlet_change`?",
        "The latest change that is already known is the one between the two rows before this one.",
    ],
)
def add_history(log: Any) -> Any:
    load_change = log["heat_load_kw"].diff()
    last_outlet = log["outlet_c"].shift(1)
    outlet_change = last_outlet.diff()
    return log.assign(load_change=load_change, last_outlet=last_outlet, outlet_change=outlet_change)


add_history.mistakes_from("""
    last_outlet.diff() -> log["outlet_c"].diff().shift(-1)
        `shift(-1)` takes the value of the next row, which lies in the future. `shift(1)` takes
        that of the row before.
    last_outlet.diff() -> log["outlet_c"].diff(2)
        A change over two rows still ends at the present outlet, which is the target.
    last_outlet.diff() -> last_outlet * 0
        That removes the leak, and the input with it. Use the latest change that is already known.
    ["heat_load_kw"].diff() -> ["heat_load_kw"].diff().shift(1)
        The present heat load is an input, so its change is known in time. It was no leak.
    .shift(1) -> .shift(2)
        That is older than it need be. The outlet of the row before is already known.
    .shift(1) ->
        `last_outlet` is now the present outlet, which is the target.
""")


@exercise(
    cases=lambda: [
        (
            np.array([[100.0, 10], [800, 30], [300, 25]]),
            np.array([[400.0, 20], [900, 20], [400, 5], [800, 10], [50, 40]]),
        ),
        (
            np.array([[200.0, 4, 12], [1500, 15, 10], [0, 9, 15], [600, 7, 11], [900, 5, 14]]),
            np.array([[700.0, 8, 11], [700, 8, 24], [0, 3, 12], [3000, 20, 25], [-5, 2, 8]]),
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
    low = train.min(axis=0)
    high = train.max(axis=0)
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


def _plants() -> list[tuple]:
    """Two plants that depart from the heat balance, each in its own way. Later loads are higher."""
    settings = {"optimizer": "adam", "learning_rate": 0.01, "epochs": 500}
    plants = []
    for column, factor in [("inlet_c", 0.2), ("flow_kg_s", -0.25)]:
        past = coolant.generate()
        later = coolant.generate(seed=12)
        later["heat_load_kw"] *= 4
        for rows in (past, later):
            rows[TARGET] = coolant.heat_balance(rows[list(INPUTS)]) + factor * rows[column]
        later[TARGET] += np.sin(np.arange(len(later)))  # noise, which sets the RMSE above the MAE
        plants.append((past, later, settings))
    return plants


def _review_outlets(result: tuple, past: Any, later: Any, settings: dict) -> str:
    predicted = require_numbers("predicted", np.asarray(result[0]), (len(later),))
    rmse = coolant.score(later[TARGET], predicted).rmse
    formula = coolant.score(later[TARGET], coolant.heat_balance(later[list(INPUTS)])).rmse
    scores = f"{rmse:.3g} °C, and the heat balance's is {formula:.3g} °C."
    require(rmse < formula / 2, f"the aim is half the heat balance's RMSE. Yours is {scores}")
    returned = require_numbers("rmse", result[1])
    require(
        abs(returned - rmse) < 0.01,
        f"you returned {returned:.3g}, but the RMSE of your predictions is {rmse:.3g} °C.",
    )
    return f"On one of the check's plants your RMSE is {scores}"


def _probe_outlets(answer: Callable) -> None:
    """Predictions must follow `settings`, but not the outlets of `later`, which only score them."""
    past, later, settings = _plants()[0]

    def predict(shift: float) -> Array:
        shifted = later.assign(**{TARGET: later[TARGET] + shift})
        return np.asarray(answer(past.copy(), shifted, dict(settings))[0])

    first = predict(0)
    chance = np.abs(predict(0) - first).max()  # above 0 if the answer draws its own seeds
    for shift in (-100, 100):
        require(
            np.abs(predict(shift) - first).max() <= 10 * chance + 1e-6,
            "your predictions change when only the outlets of `later` change.",
            "That is a leak. Learn and choose from `past` alone.",
        )
    reseeded = answer(past.copy(), later.copy(), settings | {"seed": 7})[0]
    require(
        not np.array_equal(reseeded, first),
        "your predictions stay the same when `settings` holds another seed.",
        "Pass them on, with `coolant.experiment(data, **settings)`.",
    )


@exercise(
    cases=_plants,
    review=_review_outlets,
    probe=_probe_outlets,
    returns=["predicted", "rmse"],
    hints=[
        "The residual is `past[TARGET]` minus the heat balance of `past`.",
        'Train on `coolant.split(past.assign(r=residual), INPUTS, "r")`.',
        "The prediction is the heat balance of `later`, plus `run.predict(later)`.",
    ],
)
def residual_model(past: Any, later: Any, settings: dict) -> tuple[Array, float]:
    residual = past[TARGET] - coolant.heat_balance(past[list(INPUTS)])
    data = coolant.split(past.assign(r=residual), INPUTS, "r")
    run = coolant.experiment(data, **settings)
    predicted = coolant.heat_balance(later[list(INPUTS)]) + run.predict(later)
    return predicted, coolant.score(later[TARGET], predicted).rmse


residual_model.mistakes_from("""
    + run.predict -> - run.predict
        the aim is half
    + run.predict(later) ->
        half the heat balance's RMSE
    , **settings ->
        when `settings` holds another seed
    past = later
        only the outlets of `later` change
    predicted).rmse -> predicted).mae
        the RMSE of your predictions is
    coolant.score(later[TARGET], predicted).rmse -> run.validation_report().rmse
        you returned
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
