"""Chapter 11: take an error apart, allow for height, and learn what kriging misses."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

import coolant
from coolant import weather
from coolant.core.checks import Array
from coolant.exercises.declare import Function, exercise, require, require_numbers
from coolant.exercises.watch import recording
from coolant.tables.data import PARTS


@exercise(
    cases=lambda: [
        (np.array([[2.0, -1], [4, -1], [3, -4]]),),
        (np.array([[0.5, -2, 1], [1.5, -1, -3], [0, -2.5, 2], [2, -0.5, 1]]),),
    ],
    returns=["the bias", "the standard deviation"],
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


def _examples() -> list[tuple]:
    split = weather.split_region()
    heights = split.region.stations["elevation_m"]

    def height(part: Any) -> Array:
        return heights[part.index.get_level_values("station")].to_numpy()

    return [(weather.example_data(split, every=20), height, weather.NETWORK_77 | {"epochs": 5})]


def _train_once(answer: Function, data: "coolant.Data", height: Function, settings: dict) -> Any:
    with recording(coolant.Run, "test_report") as looks:
        result = answer(data, height, settings)
    require(not looks, "your function called `test_report()`.", "Use `validation_report()`.")
    return result


def _review_height(result: tuple, data: "coolant.Data", height: Function, settings: dict) -> str:
    run, claimed = result
    require(isinstance(run, coolant.Run) and run.data, "the first value must be the run.")
    for name in PARTS:
        same = np.array_equal(getattr(run.data, name).y, getattr(data, name).y)
        require(same, f"the run's `{name}` part does not hold the rows of `data.{name}`.")

    # Columns may come in any order and unit, so each is looked for by its correlation.
    x = np.vstack([getattr(run.data, name).x for name in PARTS])
    parts = [getattr(data, name) for name in PARTS]
    given = np.vstack([part.x for part in parts])

    def is_input(values: Array) -> bool:
        return any(abs(np.corrcoef(values, column)[0, 1]) > 1 - 1e-9 for column in x.T)

    targets = np.concatenate([part.y for part in parts])
    require(not is_input(targets), "the target is among the inputs, which is a leak.")
    wanted: dict[str, Any] = {
        "the height": [np.concatenate([height(part) for part in parts])],
        "the latitude or the longitude": given[:, :2].T,
        "one of the 25 readings": given[:, 4::3].T,
    }
    for what, columns in wanted.items():
        require(all(map(is_input, columns)), f"{what} is missing from the inputs of some part.")
    require(x.shape[1] == 28, f"the run has {x.shape[1]} inputs. It should have 28.")
    for name, value in settings.items():
        used = getattr(run.settings, name)
        require(used == value, f"the run has `{name}={used!r}`.", "Pass `**settings`.")
    rmse = run.validation_report().rmse
    finding = f"`rmse` is not the run's validation RMSE, which is {rmse:.3g} °C."
    require(abs(require_numbers("`rmse`", claimed) - rmse) <= 0.005, finding)
    return "Each part keeps its rows, with the place, its height and the 25 readings as inputs."


@exercise(
    cases=_examples,
    use=_train_once,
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
        height is missing
    height(part) -> part.y
        target is among the inputs
    test = parts -> test = parts[0], parts[0], parts[2]
        does not hold the rows of `data.validation`
    4::3 -> 3::3
        readings is missing
    validation_report -> test_report
        called `test_report()`
    run.validation_report().rmse -> run.validation_mse
        not the run's validation RMSE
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


@cache
def _short_records() -> list[tuple]:
    """With few training days, ridge regression leans visibly on kriging."""
    split = weather.split_region()
    split = replace(split, train=split.train[::4], train_days=split.train_days[::9])
    weather.baselines.kriging(split)  # fitted once here, and remembered by every copy of the split
    return [(split, split.validation_days[:40]), (split, split.validation_days[-3:])]


@exercise(
    cases=_short_records,
    returns=["the result"],
    hints=[
        "With `past = split.train_days`, the residuals are "
        "`split.observed(split.train, past) - kriging(split.train, past)`.",
        "Fit them: `weights, intercepts = weather.ridge(weather.day_features(split, past), "
        "residuals)`.",
        "The correction is `weather.day_features(split, days) @ weights + intercepts`. Add it to "
        "`kriging(split.train, days)`.",
    ],
)
def corrected_kriging(split: Any, days: Any) -> Array:
    kriging = weather.baselines.kriging(split)
    past = split.train_days
    residuals = split.observed(split.train, past) - kriging(split.train, past)
    weights, intercepts = weather.ridge(weather.day_features(split, past), residuals)
    correction = weather.day_features(split, days) @ weights + intercepts
    return kriging(split.train, days) + correction


corrected_kriging.mistakes_from("""
    past = split.train_days -> past = days
        You fitted on `days`, so the regression has seen the readings that it should estimate. That
        is a leak. Fit on `split.train_days`.
    + correction -> - correction
        The correction has the wrong sign. A residual is measured minus estimated, and is added.
    kriging(split.train, days) + ->
        That is the correction alone. Add it to kriging's estimate for `days`.
    + correction ->
        That is kriging's estimate alone. Add the predicted residual to it.
    + intercepts ->
        The intercepts are missing. Add them to `features @ weights`.
    - kriging(split.train, past) ->
        You fitted the temperatures and then added kriging, so they count twice. Fit the residuals.
    return split.observed(split.train, days)
        These are the measured readings of `days`. No method may see them.
""")
