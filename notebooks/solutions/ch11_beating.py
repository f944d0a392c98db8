"""Chapter 11: take an error apart, allow for height, and decide how far to trust a correction."""

from typing import Any

import numpy as np

import coolant
from coolant.core.checks import Array
from coolant.exercises.declare import Function, exercise, require, require_numbers


@exercise(
    cases=lambda: [
        (np.array([[2.0, -1], [4, -1], [3, -4]]),),
        (np.array([[0.5, -2, 1], [1.5, -1, -3], [0, -2.5, 2], [2, -0.5, 1]]),),
    ],
    returns=["the steady part", "the changing part"],
    hints=[
        "`errors.mean(axis=0)` gives one bias for each station.",
        "Square, take the mean, then the root: once for `bias`, and once for `errors - bias`.",
    ],
)
def steady_and_changing(errors: Array) -> tuple[float, float]:
    bias = errors.mean(axis=0)
    return np.sqrt(np.mean(bias**2)), np.sqrt(np.mean((errors - bias) ** 2))


steady_and_changing.mistakes_from("""
    errors = errors.T
        You took one mean for each day. A station's bias is a mean down its column: `axis=0`.
    axis=0 ->
        You took one mean of everything, so warm and cold stations cancel. Use `axis=0`.
    np.sqrt ->
        These are mean squares, in °C². Take the square root of each.
    (errors - bias) -> errors
        Your second number is the whole RMSE. Take each station's bias out of its errors first.
    return errors.mean(axis=0), errors - errors.mean(axis=0)
        These are the biases themselves. Make one number of them: square, take the mean, then the
        root. Do the same for the rest.
    (errors - bias) ** 2)) -> errors**2)) - np.sqrt(np.mean(bias**2))
        It is the squares of the two parts that add up, not the parts. Subtract each station's bias
        from its errors, and take the root mean square.
    errors - bias -> errors - np.sqrt(np.mean(bias**2))
        You subtracted one number from every error. Subtract each station's own bias:
        `errors - bias`.
""")


@exercise(
    cases=lambda: [
        (np.array([10.0, 6]), np.array([0.0, 0.4]), np.array([0.75, 0.25]), 1.0, -6.5),
        (np.array([3.0, -1, 8]), np.array([0.1, 0.9, 0]), np.array([0.6, 0.5, -0.1]), 0.237, -5.3),
    ],
    returns=["the estimate"],
    hints=[
        "A station at the height h reads `lapse * h` more than it would at sea level. "
        "`lapse` is negative, so that is in fact less.",
        "Take `weights @ (readings - lapse * heights)`, then add `lapse * height`.",
    ],
)
def by_way_of_sea_level(
    readings: Array, heights: Array, weights: Array, height: float, lapse: float
) -> float:
    return np.sum(weights * (readings - lapse * heights)) + lapse * height


by_way_of_sea_level.mistakes_from("""
    lapse = -lapse
        Your mountains are warmer than your plains. `lapse` already carries its minus sign.
    + lapse * height ->
        That is the estimate at sea level. Now go up to the place's own height.
    - lapse * heights ->
        The stations have heights too. Bring their readings down to sea level first, or the cold of
        a mountain station is counted twice.
    readings - -> readings +
        Going down and going up have opposite signs. Subtract `lapse * heights` from the readings.
    np.sum ->
        The sum over the stations is missing. Add up the weighted readings before you climb.
    np.sum -> np.mean
        The weights already add up to 1, so their sum is the mean. Use `np.sum`, not `np.mean`.
    )) + lapse * height -> ) + lapse * height)
        You climb once for each station. Add `lapse * height` after the sum.
    return weights @ readings
        The height has cancelled. Go down from the stations' `heights`, and up to the place's
        `height`.
""")


@exercise(
    cases=lambda: [
        (np.array([1.0, -2, 2]), np.array([0.9, -0.5, 1.5])),
        (np.array([0.1, -0.2, 0.1]), np.array([0.4, -0.5, 0.1])),
        (np.array([1.0, -1, 0.5]), np.array([-0.5, 0.3, 0.2])),
    ],
    returns=["the trust"],
    hints=[
        "`corrections @ residuals` multiplies the pairs and adds them up.",
        "Divide that by `corrections @ corrections`. `np.clip(t, 0, 1)` keeps t within its limits.",
    ],
)
def how_far_to_trust(corrections: Array, residuals: Array) -> float:
    return float(np.clip(corrections @ residuals / (corrections @ corrections), 0, 1))


how_far_to_trust.mistakes_from("""
    0, 1 -> -np.inf, np.inf
        The ratio is right, but it can leave the range from 0 to 1. Clip it.
    (corrections @ corrections) -> (residuals @ residuals)
        You divided by the squares of the residuals. The sum below the line is of the corrections.
    return np.clip(np.mean(residuals / corrections), 0, 1)
        You took the mean of single ratios, where one tiny correction can outweigh all the rest. Add
        up above and below the line first, then divide.
    return np.clip(residuals / corrections, 0, 1)
        That is one ratio for each row. Add up above and below the line first, then divide.
    (corrections @ corrections) -> corrections.sum() ** 2
        Square each correction first, and then add up: `np.sum(corrections**2)`.
    return 1.0
        Your t is always 1. `min(t, 1)` sets the upper limit, and `max(t, 0)` the lower.
""")


def _examples() -> list[tuple]:
    split = coolant.weather.split_region()
    heights = split.region.stations["elevation_m"]

    def height(part: Any) -> Array:
        return heights[part.index.get_level_values("station")].to_numpy()

    settings = coolant.weather.NETWORK_77 | {"epochs": 20, "learning_rate": 0.01}
    return [(coolant.weather.example_data(split, every=8), height, settings)]


def _review_height(result: tuple, data: "coolant.Data", height: Function, settings: dict) -> str:
    run, claimed = result
    same = isinstance(run, coolant.Run) and np.array_equal(run.own_rows().train.y, data.train.y)
    require(same, "the first value must be a run that was trained on the rows of `data.train`.")
    rmse = run.validation_report().rmse
    before = coolant.experiment(data, **settings).validation_report().rmse
    advice = "Is `height(part)` among the inputs, with all 25 readings? Did you pass `**settings`?"
    require(rmse < 0.92 * before, f"{rmse:.2f} °C is no clear gain on {before:.2f} °C.", advice)
    require(
        abs(require_numbers("rmse", claimed) - rmse) < 0.01, "that is not the run's RMSE in °C."
    )
    return f"In a short trial, the height takes the RMSE from {before:.2f} to {rmse:.2f} °C."


@exercise(
    cases=_examples,
    review=_review_height,
    returns=["run", "rmse"],
    hints=[
        "Loop over `[data.train, data.validation, data.test]`, and collect the three new parts.",
        "`np.column_stack` takes one list: `[part.x[:, :2], height(part), part.x[:, 4::3]]`.",
    ],
)
def network_with_height(data: "coolant.Data", height: Function, settings: dict) -> tuple:
    names = tuple(f"x{k}" for k in range(28))
    parts = []
    for part in [data.train, data.validation, data.test]:
        x = np.column_stack([part.x[:, :2], height(part), part.x[:, 4::3]])
        parts.append(coolant.Rows(x, part.y))
    train, validation, test = parts
    run = coolant.experiment(coolant.Data(names, "T", train, validation, test), **settings)
    return run, run.validation_report().rmse


network_with_height.mistakes_from("""
    height(part) -> 0 * height(part)
        no clear gain
    run.validation_report() -> run.test_report()
        not the run's RMSE
""")
