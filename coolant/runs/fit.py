"""`fit`: a good model with no hyperparameters given. Read `_recipe` first: it lists every step.

Its constants were chosen by trial, on other tables than those of `docs/benchmarks.md`.
Errors here are in scaled units, where the target's standard deviation is 1.
"""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from coolant.core.baselines import straight_line
from coolant.core.batches import Pausing
from coolant.core.checks import Array
from coolant.core.metrics import rmse
from coolant.core.network import Network
from coolant.core.scaling import extremes
from coolant.core.settings import Settings, check_size
from coolant.core.threads import one_thread
from coolant.core.training import ScaledRows, train_afresh
from coolant.runs import interval
from coolant.runs.fitted import Fit
from coolant.runs.importance import importances, shuffled
from coolant.runs.model import as_data
from coolant.runs.waiting import Interrupted, print_progress
from coolant.tables.data import Data, Rows


class Stage(NamedTuple):
    """How one of the networks is trained."""

    activation: str
    weight_decay: float  # for one training row: it is divided by their number
    share: float  # of the steps of all four
    is_screening: bool  # brief and strongly regularised, to find the inputs that matter


# What all four networks have in common.
SHARED = Settings(hidden=(32, 32), learning_rate=0.03, optimizer="adam", early_stopping=True)
STAGES = [
    Stage("relu", weight_decay=3.0, share=0.15, is_screening=True),
    Stage("relu", weight_decay=1.0, share=0.1, is_screening=True),
    Stage("tanh", weight_decay=0.015, share=0.4, is_screening=False),
    Stage("relu", weight_decay=0.06, share=0.35, is_screening=False),
]

# How long the networks train, in steps of all four together.
FEWEST_STEPS = 1000
STEPS_PER_ROW = 7  # for each of the first `SMALL_TABLE` rows
SMALL_TABLE = 1500
EXTRA_STEPS_PER_ROW = 1 / 8  # for every row, so that a large table is still read many times
WIDE_TABLE = 600  # columns, with which a step is so slow that there are half as many
BATCHES = 50  # in an epoch, if that gives a size within `BATCH_SIZES`
BATCH_SIZES = (64, 256)

# The noise is estimated by the lowest validation RMSE so far. A noisy table gains little from
# long training, and a quiet one needs little weight decay.
NOISY = 0.4  # above this, the steps fall with the square of the noise
LEAST_EFFORT = 0.15  # down to this share of them
QUIET = 0.25  # below this, the weight decay falls with the noise to the power 1.5
LEAST_DECAY = 0.05**1.5  # down to this share of it

FEWEST_TO_COMPARE = 5  # validation rows: with 4, chance alone wins on every row once in 16
LARGEST_SCALE = 1.5  # the standard deviation that the most important input is given
SMALLEST_IMPORTANCE = 0.03  # as a share of the largest, so that a dismissed input can come back
SAMPLE = 5000  # training rows: enough to measure an error
TINY = 1e-12  # keeps a perfect fit from dividing by zero
HELD_LEVEL = 0.0  # two of the values of `Fit.trends`
LEFT_TO_NETWORKS = None
TRAINING_SHARE = 0.95  # of the progress bar
PARTS_OF_WORK = 20  # in the progress bar
_print_parts = partial(print_progress, what="parts of the work")


def _recipe(model: Fit, data: Data) -> Iterator[float | None]:
    """Fill in `model`. Each `yield` is a chance to pause, and may give the share of work done."""
    train = model.scaled(data.train)
    validation = model.scaled(data.validation)

    # 1. Linear regression.
    model.line = _linear_regression(*train)
    yield None

    # 2. Give the networks each long-tailed input twice: as it is, and with its tail compressed.
    model.tails = _find_tails(train[0])
    yield None

    # 3. Train the networks, one after another.
    errors = yield from _train_networks(model, train, validation)

    # 4. Average all the models. The larger the validation set, the more a low error counts.
    power = math.sqrt(len(data.validation)) / 2
    weights = (min(errors) / np.array(errors)) ** power
    model.shares = weights / weights.sum()

    # 5. Shrink the average towards linear regression, as far as its gain could be chance.
    shrinkage = _shrinkage(model, train, validation)
    model.shares *= 1 - shrinkage
    model.shares[0] += shrinkage
    if shrinkage == 1:
        model.shares = np.ones(1)
        model.networks = []

    # 6. Decide what each trend does after the training period.
    _choose_trends(model, data)

    # 7. Calibrate the interval, and measure the permutation importances.
    _calibrate(model, data)
    model.importance = yield from importances(model, data.validation)


def _linear_regression(z: Array, y: Array) -> Array:
    """Its weights and then its bias, from its values at each unit input and at zero."""
    *at_units, at_zero = straight_line(z, y)(np.eye(z.shape[1] + 1, z.shape[1]))
    return np.append(np.subtract(at_units, at_zero), at_zero)


def _find_tails(z: Array) -> Array:
    """`Fit.tails`: a column has a long tail if its middle half is narrow, or sits to one side."""
    sample = z[:: len(z) // 10_000 + 1]
    # Each is a value that occurs, so that a column of 0s and 1s can have no tail.
    quartiles = np.quantile(sample, [0, 0.25, 0.5, 0.75, 1], axis=0, method="nearest")
    lowest, low, median, high, highest = quartiles
    middle_half = high - low
    deviation = sample.std(axis=0)
    is_narrow = middle_half < 0.9 * deviation  # a normal distribution has 1.35
    is_skewed = np.abs(median - sample.mean(axis=0)) > 0.25 * deviation
    has_tail = (is_narrow | is_skewed) & (highest - lowest > 2 * middle_half)
    return np.array([median, np.where(has_tail, middle_half / 2, 0)])


def _train_networks(
    model: Fit, train: ScaledRows, validation: ScaledRows
) -> Generator[float | None, None, list[float]]:
    """Set `model.networks`. Returns the validation RMSE of linear regression, and then of each."""
    z, y = train
    z_validation, y_validation = validation
    x = model.features(z)
    x_validation = model.features(z_validation)
    lowest, highest = extremes(x)
    spreads = np.where(highest > lowest, x.std(axis=0), np.inf)  # a constant gets a scale of 0
    scales = 1 / spreads
    # As a z-score, a rare level would be a huge input. So 0 and 1 are put 2 apart instead.
    indicators = model.encoding.indicators
    scales[indicators] *= 2 * model.scaler.spread[indicators]

    errors = [rmse(model.members(z_validation)[0] - y_validation) + TINY]
    done = 0.0
    for seed, stage in enumerate(STAGES):
        settings = _settings(stage, seed, x.shape, noise=min(errors))
        network = Network(len(scales), settings.layers, stage.activation).randomise(seed)
        rescaled_train = (x * scales, y)
        rescaled_validation = (x_validation * scales, y_validation)
        for share_done in _train(network, rescaled_train, rescaled_validation, settings):
            yield TRAINING_SHARE * (done + stage.share * share_done)
        done += stage.share

        network.weights[0][:] *= scales  # from now on it takes its inputs as they are
        model.networks.append(network)
        errors.append(rmse(network.predict(x_validation) - y_validation) + TINY)
        if stage is not STAGES[-1]:  # scale the next one's inputs by their importance in this one
            effects = yield from _effects(network, x)
            importance = np.maximum(effects / effects.max(), SMALLEST_IMPORTANCE)
            scales = LARGEST_SCALE * importance / spreads
    return errors


def _steps(rows: int, columns: int, noise: float) -> float:
    """The number of steps for all four networks together."""
    effort = np.clip((NOISY / noise) ** 2, LEAST_EFFORT, 1)
    steps = effort * (FEWEST_STEPS + STEPS_PER_ROW * min(rows, SMALL_TABLE))
    steps = max(steps, FEWEST_STEPS) + EXTRA_STEPS_PER_ROW * rows
    return steps / (1 + columns / WIDE_TABLE)


def _settings(stage: Stage, seed: int, shape: tuple[int, ...], noise: float) -> Settings:
    """The hyperparameters of one network, for a training set of this shape."""
    rows, columns = shape
    batches = math.ceil(rows / np.clip(rows // BATCHES, *BATCH_SIZES))
    steps = stage.share * _steps(rows, columns, noise)
    weight_decay = stage.weight_decay
    if not stage.is_screening:
        weight_decay *= np.clip((noise / QUIET) ** 1.5, LEAST_DECAY, 1)
    return replace(
        SHARED,
        activation=stage.activation,
        weight_decay=weight_decay / rows,
        epochs=math.ceil(steps / batches),
        batch_size=math.ceil(rows / batches),
        seed=seed,
    )


def _train(
    network: Network, train: ScaledRows, validation: ScaledRows, settings: Settings
) -> Iterator[float]:
    """Train with a learning rate that falls to zero along a cosine. Yields the share done."""

    def eta(epochs_done: float) -> float:
        return settings.learning_rate * (1 + math.cos(math.pi * epochs_done / settings.epochs)) / 2

    return train_afresh(network, train, validation, settings, eta)


def _effects(network: Network, x: Array) -> Pausing[Array]:
    """How far the network's predictions move when each of its inputs is shuffled."""
    columns = [slice(column, column + 1) for column in range(x.shape[1])]
    rows, copies = shuffled(x, columns, count=min(2 * len(x), 300))
    unshuffled = network.predict(x[rows])
    effects = []
    for copy in copies:
        effects.append(rmse(network.predict(copy) - unshuffled) + TINY)
        yield
    return np.array(effects)


def _shrinkage(model: Fit, train: ScaledRows, validation: ScaledRows) -> float:
    """How far to distrust the model's gain over linear regression, from 0 to 1."""
    errors, linear_errors = _errors(model, *validation)
    if len(errors) < FEWEST_TO_COMPARE:
        return 1
    ratio = rmse(errors) / rmse(linear_errors)
    relative_error = 1 / math.sqrt(len(errors))  # roughly, the standard error of such a ratio
    gains = linear_errors**2 - errors**2
    standard_error = gains.std() * relative_error
    is_steady = gains.mean() > 2 * standard_error > 0
    is_large = ratio < 1 - relative_error
    if not (is_steady or is_large):
        return 1

    # The gain should show on the training set too. There the error of linear regression is
    # optimistic, by about the share of columns to rows.
    z, y = train
    errors, linear_errors = _errors(model, z[:SAMPLE], y[:SAMPLE])
    allowance = max(1 - z.shape[1] / len(errors), 0)
    training_ratio = allowance * rmse(errors) / (rmse(linear_errors) + TINY)
    # Each standard error of gain cuts the shrinkage to about a seventh: e⁻².
    return float(min(max(ratio, training_ratio), 1) ** (2 / relative_error))


def _errors(model: Fit, z: Array, y: Array) -> tuple[Array, Array]:
    """The errors of the weighted mean, and those of linear regression."""
    members = model.members(z)
    return model.shares @ members - y, members[0] - y


def _choose_trends(model: Fit, data: Data) -> None:
    """Set `model.trends`: a line, unless the validation set clearly favours another."""
    model.trends = dict.fromkeys(model.trend_columns, HELD_LEVEL)
    if not model.looked_ahead:
        return
    units = interval.independent_units(data.validation)

    def mse_of_each_unit(name: str, trend: float | None) -> Array:
        model.trends[name] = trend
        squares = (model.predict(data.validation.x) - data.validation.y) ** 2
        return np.bincount(units, squares) / np.bincount(units)

    alternatives = [HELD_LEVEL, LEFT_TO_NETWORKS] if model.networks else [HELD_LEVEL]
    for name, column in model.trend_columns.items():
        best: float | None = _trend_slope(model, data.train, column)
        of_line = mse_of_each_unit(name, best)
        largest_gain = 0.0
        for trend in alternatives:
            gains = of_line - mse_of_each_unit(name, trend)
            standard_error = gains.std() / math.sqrt(len(gains))
            if gains.mean() > max(standard_error, largest_gain):
                best = trend
                largest_gain = gains.mean()
        model.trends[name] = best


def _trend_slope(model: Fit, train: Rows, column: int) -> float:
    """The slope over time of what the model cannot explain when time stands still."""
    sample = slice(None, None, len(train) // SAMPLE + 1)
    x = train.x[sample].copy()
    time = x[:, column] - x[:, column].mean()
    x[:, column] -= time
    residuals = train.y[sample] - model.predict(x)
    return float(time @ residuals / (time @ time + TINY))


def _calibrate(model: Fit, data: Data) -> None:
    """Set the interval: its shape from the training set, and its size from the validation set."""
    predicted = model.predict(data.validation.x)
    errors = predicted - data.validation.y
    units = interval.independent_units(data.validation)
    model.why_no_interval = interval.why_none(data.validation, errors, units)
    if model.why_no_interval:
        return
    centres, typical = interval.typical_errors(model.predict(data.train.x), data.train.y)
    relative_errors = np.abs(errors) / np.interp(predicted, centres, typical)
    size = interval.conformal_quantile(relative_errors, units)
    stops_at_zero = bool(min(data.train.y.min(), data.validation.y.min()) >= 0)
    model.widths = interval.Interval(centres, size * typical, stops_at_zero)
    model.margin = interval.conformal_quantile(np.abs(errors), units)


class Fitting:
    """A `fit` under way. Widgets advance it a little at a time, and cancel it by dropping it."""

    def __init__(self, data: Data | None) -> None:
        data = as_data(data)
        check_size(len(data), len(data.columns))
        self.done = 0.0
        self._model = Fit.untrained(data, SHARED)
        self._steps = _recipe(self._model, data)

    @property
    def finished(self) -> bool:
        """Whether the model is ready. Until then, `done` is the share of the work behind it."""
        return self.done == 1

    def advance(self, should_pause: Callable[[], object] | None = None) -> None:
        """Work to the end, or until `should_pause()`, which is asked often, says yes."""
        with one_thread(), np.errstate(all="ignore"):
            for done in self._steps:
                if done is not None:
                    self.done = done
                if should_pause is not None and should_pause():
                    return
        if not self._model.importance:  # the recipe's last step never came
            raise ValueError("This fit was stopped by an error or an interrupt. Start a new one.")
        self.done = 1

    def finish(self) -> Fit:
        """Work to the end."""
        self.advance()
        return self._model


def fit(
    data: Data | None = None,
    *,
    progress: Callable[[int, int], object] | None = _print_parts,
) -> Fit:
    """A good model for `data` from `coolant.split`. It never reads a test row.

    `progress(done, total)` is called as the work goes on; `None` is silent.
    """
    fitting = Fitting(data)
    shown = -1

    def parts_done() -> int:
        return int(fitting.done * PARTS_OF_WORK)

    def has_more_to_show() -> bool:
        return parts_done() > shown

    try:
        while not fitting.finished:
            fitting.advance(should_pause=has_more_to_show)
            shown = parts_done()
            if progress:
                progress(shown, PARTS_OF_WORK)
    except KeyboardInterrupt:
        words = f"The fit was stopped at {fitting.done:.0%}, and gave no model. Call it again."
        raise Interrupted(words) from None
    return fitting.finish()
