"""The capstone: a ship's stopping distance, from a blank page. Any sound method passes."""

from itertools import cycle
from math import isclose
from typing import Any

import numpy as np

from coolant.core.baselines import straight_line
from coolant.core.checks import Array
from coolant.core.formatting import number
from coolant.core.metrics import rmse
from coolant.core.random_numbers import Mulberry32
from coolant.exercises.declare import Function, exercise, require, require_numbers
from coolant.exercises.watch import row_numbers

SISTER_SHIP = 1.3  # the checks use a heavier ship, so that they reveal no test score
GOAL = 0.4  # of linear regression's RMSE
LEEWAY = 1.4  # how far, as a factor, an honest claim may be from the real RMSE
FEWEST_HELD_OUT = 20
EXTREME = 1_000  # times a real trial's values
KNOT = 0.5144  # m/s


def stopping_trials(count: int = 400, seed: int = 1, size: float = 1.0) -> tuple[Array, Array]:
    """Invented trials, slowest first: x (knots, tonnes, % astern, wind in m/s) and metres run."""
    draws = Mulberry32(seed).draw(5 * count).reshape(count, 5)
    low = np.array([6, 20_000 * size, 40, -15])
    high = np.array([18, 60_000 * size, 100, 15])
    x = low + (high - low) * draws[draws[:, 0].argsort(), :4]
    speed, mass, astern, wind = x.T
    braking = 8_000 * astern + 400 * wind * abs(wind)  # newtons
    drag = 8_000  # newtons for each (m/s)²
    distance = 1_000 * mass / (2 * drag) * np.log1p(drag * (KNOT * speed) ** 2 / braking)
    return x, distance + 60 * (draws[:, 4] - 0.5)


def _sisters_book() -> tuple[Array, Array]:
    """As many rows as in the captain's book, so that a split into 320 and 80 fits both."""
    return stopping_trials(400, 2, SISTER_SHIP)


def _sisters_new_trials() -> tuple[Array, Array]:
    return stopping_trials(300, 3, SISTER_SHIP)


def _linear_regression(x: Array, y: Array, new_x: Array) -> Array:
    return straight_line(x, y)(new_x)


def _metres(distance: float) -> str:
    return f"{number(distance, decimals=0)} m"


def _review_predictions(predicted: Any, x: Array, y: Array, new_x: Array) -> str:
    truth = _sisters_new_trials()[1]
    require(
        np.shape(predicted) != y.shape,
        "there is a prediction for each row of `x`, not of `new_x`. Train on `x` and `y`. Then "
        "run the forward pass once more, on `new_x`.",
    )
    predicted = require_numbers("your result", predicted, truth.shape)
    error = rmse(predicted - truth)
    baseline = rmse(_linear_regression(x, y, new_x) - truth)
    goal = GOAL * baseline
    scores = f"your RMSE is {_metres(error)}, and linear regression's is {_metres(baseline)}."
    if error > goal:
        finding = f"on the sister ship {scores} The goal is {_metres(goal)} or less."
        require(
            rmse(predicted * y.std() + y.mean() - truth) > baseline,
            finding,
            "Your predictions are in standardised units. Turn them back into metres.",
        )
        require(False, f"{finding} {_what_to_try(predicted, truth, error / baseline)}")
    return f"On the sister ship {scores}"


def _what_to_try(predicted: Array, truth: Array, times_baseline: float) -> str:
    """The result alone does not show why a network is poor, so this names no cause."""
    if predicted.std() < 0.2 * truth.std():
        return (
            "Your predictions hardly vary. Check that the initial weights are not all zero, and "
            "that both `x` and `new_x` are scaled."
        )
    if times_baseline > 1.3:
        return (
            "That is well behind linear regression. Draw your training loss. If it does not fall, "
            "check the scaling and the gradients, and lower η. If it does, check how you scale "
            "`new_x` and unscale the predictions."
        )
    return (
        "Draw your training loss. If it still falls, train for longer. If it jumps up and down, "
        "lower η."
    )


def _probe_for_a_leak(answer: Function) -> None:
    """A prediction must not depend on which other rows are asked about.

    Extreme rows ruin any scaler that is fitted on them, by far more than another seed could.
    """
    x, y = _sisters_book()
    new_x, truth = _sisters_new_trials()
    baseline = rmse(_linear_regression(x, y, new_x) - truth)
    extreme = EXTREME * np.tile(new_x, (3, 1))  # most of all rows, so that they move a median too
    asked = np.vstack([new_x, extreme])
    predicted = answer(x, y, asked.copy())
    require(
        np.shape(predicted) == (len(asked),),
        f"for {len(asked):,} new rows, your result has the shape `{np.shape(predicted)}`. "
        "It needs one prediction for each row of `new_x`.",
    )
    error = rmse(np.asarray(predicted)[: len(new_x)] - truth)
    score = f"is {_metres(error)}" if np.isfinite(error) else "is not a number"
    require(
        error <= baseline,
        "your predictions were good. Then we added some extreme rows to `new_x`, and your RMSE on "
        f"the same trials as before {score}. A prediction must not depend on the other rows of "
        "`new_x`, since that is a leak. Check that μ and σ come from `x` alone. If they do, your "
        "training may succeed with only some seeds.",
    )


@exercise(
    cases=lambda: [(*_sisters_book(), _sisters_new_trials()[0])],
    returns=["the array of predictions"],
    review=_review_predictions,
    probe=_probe_for_a_leak,
    patience=6,
    hints=[
        "Plan five steps: scale, choose initial weights, train, predict, unscale. Get each to "
        "work in a cell of its own before you join them.",
        "Find μ and σ from `x` and `y` alone, and scale `new_x` with the same ones. The target "
        "needs scaling too: it is in thousands of metres.",
        "Chapter 03's formulas hold for any number of inputs. Only the shape of `w` changes.",
        "As in chapter 05, a network that only equals linear regression may need more epochs.",
    ],
)
def learn(x: Array, y: Array, new_x: Array) -> Array:
    mu = x.mean(axis=0)
    sigma = x.std(axis=0)
    z = (x - mu) / sigma
    target = (y - y.mean()) / y.std()

    H = 8
    eta = 0.2
    random = np.random.default_rng(0)
    w = random.uniform(-0.5, 0.5, (H, x.shape[1]))
    b = np.zeros(H)
    v = random.uniform(-0.5, 0.5, H)
    c = 0.0
    for _ in range(2000):
        a = np.tanh(z @ w.T + b)
        d = 2 * (a @ v + c - target) / len(z)
        delta = np.outer(d, v) * (1 - a**2)
        w = w - eta * delta.T @ z
        b = b - eta * delta.sum(axis=0)
        v = v - eta * a.T @ d
        c = c - eta * d.sum()

    new_z = (new_x - mu) / sigma
    y_hat = np.tanh(new_z @ w.T + b) @ v + c
    return y_hat * y.std() + y.mean()


learn.mistakes_from("""
    y_hat * y.std() + y.mean() -> y_hat
        standardised units
    (x - mu) / sigma -> x
        diverged
    -0.5, 0.5 -> 0, 0
        hardly vary
    (new_x - mu) -> (x - mu)
        not of `new_x`
    (new_x - mu) -> new_x
        well behind linear regression
    2000 -> 50
        train for longer
    (new_x - mu) / sigma -> (new_x - new_x.mean(axis=0)) / new_x.std(axis=0)
        added some extreme rows
    mu = x.mean(axis=0) -> mu = np.vstack([x, new_x]).mean(axis=0)
        that is a leak
""")


class _KnownErrors:
    """A method that looks the targets up, and misses them by amounts that we choose.

    On rows that it was not trained on, it takes its errors from `unseen_errors`, in turn.
    """

    def __init__(self, unseen_errors: list[float], training_error: float = 0) -> None:
        self.x, self.y = _sisters_book()
        self.unseen_errors = cycle(unseen_errors)
        self.training_error = training_error
        self.splits: list[tuple[set[int], set[int]]] = []  # each call's training and held-out rows

    def __call__(self, x: Array, y: Array, new_x: Array) -> Array:
        trained = self._rows(x)
        asked = self._rows(new_x)
        require(
            np.array_equal(y, self.y[trained]),
            "the targets that you gave `method` are not those of the rows that you gave it. Pick "
            "both with the same row numbers, and leave the scaling to `method`.",
        )
        seen = set(trained)
        self.splits.append((seen, set(asked) - seen))
        errors = [self.training_error if row in seen else next(self.unseen_errors) for row in asked]
        return self.y[asked] + errors

    def claim_of(self, answer: Function) -> float:
        claim = answer(self, self.x.copy(), self.y.copy())
        return float(require_numbers("the error", claim))

    def _rows(self, table: Array) -> list[int]:
        rows = row_numbers(np.atleast_2d(table), self.x)
        require(
            None not in rows,
            "you gave `method` rows that are not in the `x` of your `def` line. Pass rows of that "
            "`x` as they are: `method` does its own scaling.",
        )
        return [row for row in rows if row is not None]


def _probe_the_split(answer: Function) -> None:
    method = _KnownErrors([100], training_error=1e6)
    claim = method.claim_of(answer)
    require(method.splits, "your function never called `method`, so the claim is not about it.")
    splits = [(trained, held) for trained, held in method.splits if held]
    require(splits, "`method` was asked only about rows that it was trained on. Hold some out.")
    for trained, held in splits:
        require(
            len(trained) >= len(method.y) / 2,
            f"`method` got only {len(trained)} of the {len(method.y)} rows to train on. Give it "
            "most of them, or you measure a poorer model than the one that goes to sea.",
        )
        is_one_block = max(held) - min(held) + 1 == len(held)
        require(
            len(held) < 10 or not is_one_block,
            f"you held out rows {min(held)} to {max(held)}, in one block. The trials are listed "
            "slowest first, so those rows are unlike the rest. Shuffle before you split.",
        )
    require(
        claim <= 10 * abs(_KnownErrors([100]).claim_of(answer)) + 100,
        "your claim changes with the errors on the rows that `method` was trained on. Score only "
        "the rows that you held out.",
    )
    held_out = len(set().union(*(held for _, held in splits)))
    require(
        held_out >= FEWEST_HELD_OUT,
        f"you held out only {held_out} of the rows. Hold out at least {FEWEST_HELD_OUT}.",
    )


def _probe_the_score(answer: Function, errors: list[float], described: str) -> None:
    method = _KnownErrors(errors)
    claim = method.claim_of(answer)
    real = rmse(np.array(errors, float))
    counts = [len(held) for _, held in method.splits]
    # A cause is named only if it gives this very claim.
    causes = {
        real**2: "That is the mean squared error. Take its square root.",
        np.abs(errors).mean(): "That is the mean absolute error. The RMSE squares each error.",
        real * np.sqrt(counts[0]): "You added the squared errors up. Take their mean.",
    }
    cause = next((words for value, words in causes.items() if isclose(claim, value)), "")
    require(
        real / LEEWAY <= claim <= real * LEEWAY,
        f"we gave you a method that misses {described}. Its RMSE is {_metres(real)}, but you "
        f"claim {_metres(claim)}.",
        cause,
    )


def _probe_claim(answer: Function) -> None:
    _probe_the_split(answer)
    _probe_the_score(answer, [100], "every new row by 100 m")
    _probe_the_score(answer, [200, 0, 0, 0, -200, 0, 0, 0], "one new row in four, by 200 m")


def _review_claim(claim: Any, method: Function, x: Array, y: Array) -> str:
    require_numbers("the error", claim)
    return "Your claim is close to the method's RMSE on rows that it was not trained on."


@exercise(
    cases=lambda: [(_linear_regression, *_sisters_book())],
    returns=["the error"],
    review=_review_claim,
    probe=_probe_claim,
    hints=[
        "`method` is a function like your `learn`. Call it as `method(some_x, some_y, other_x)`.",
        "Hold out about a fifth of the rows, and compare its predictions with their targets.",
        "`np.random.default_rng(0).permutation(len(y))` gives the row numbers, shuffled.",
    ],
)
def honest_error(method: Function, x: Array, y: Array) -> float:
    order = np.random.default_rng(0).permutation(len(y))
    held = order[: len(y) // 5]
    train = order[len(y) // 5 :]
    errors = method(x[train], y[train], x[held]) - y[held]
    return np.sqrt(np.mean(errors**2))


honest_error.mistakes_from("""
    method(x[train], y[train], x[held]) -> y[train].mean()
        never called `method`
    x[train], y[train] -> x, y
        only about rows that it was trained on
    x[held]) - y[held] -> x) - y
        Score only the rows that you held out
    np.random.default_rng(0).permutation(len(y)) -> np.arange(len(y))[::-1]
        Shuffle before you split
    y[train] -> y[np.sort(train)]
        same row numbers
    x[train] -> x[train] / x.std(axis=0)
        does its own scaling
    len(y) // 5 -> 320
        got only 80 of the 400 rows
    len(y) // 5 -> 5
        held out only 5
    np.sqrt(np.mean(errors**2)) -> np.mean(errors**2)
        Take its square root
    np.sqrt(np.mean(errors**2)) -> np.mean(np.abs(errors))
        mean absolute error
    np.mean -> np.sum
        Take their mean
    np.sqrt(np.mean(errors**2)) -> np.std(errors)
        but you claim 0 m
""")
