"""The capstone: a ship's stopping distance, from a blank page, judged by the result."""

from typing import Any

import numpy as np

from coolant.core.baselines import straight_line
from coolant.core.checks import Array
from coolant.core.metrics import rmse
from coolant.core.random_numbers import Mulberry32
from coolant.exercises.declare import Function, exercise, require, require_numbers

SISTER_SHIP = 1.3  # the checks use a heavier ship, so that they reveal no test score
GOAL = 0.4  # of the straight line's error
LEEWAY = 1.4  # how far, as a factor, an honest estimate may be from the real error


def stopping_trials(count: int = 400, seed: int = 1, size: float = 1.0) -> tuple[Array, Array]:
    """Invented trials, slowest first: x (knots, tonnes, % astern, wind in m/s) and metres run."""
    draws = Mulberry32(seed).draw(5 * count).reshape(count, 5)
    low, high = np.array([[6, 20_000 * size, 40, -15], [18, 60_000 * size, 100, 15]])
    x = low + (high - low) * draws[draws[:, 0].argsort(), :4]
    speed, mass, astern, wind = x.T
    braking = 8_000 * astern + 400 * wind * abs(wind)  # newtons
    drag = 8_000  # newtons for each (m/s)²
    distance = 1_000 * mass / (2 * drag) * np.log1p(drag * (0.5144 * speed) ** 2 / braking)
    return x, distance + 60 * (draws[:, 4] - 0.5)


def _sister(count: int, seed: int) -> tuple[Array, Array]:
    return stopping_trials(count, seed, SISTER_SHIP)


def _review_predictions(predicted: Any, x: Array, y: Array, new_x: Array) -> str:
    truth = _sister(len(new_x), 3)[1]
    require(
        np.shape(predicted) != y.shape,
        "there is a prediction for each row of `x`, not of `new_x`.",
        "Train on `x` and `y`. Then run the forward pass once more, on `new_x`.",
    )
    require(
        not isinstance(predicted, np.ndarray) or np.isfinite(predicted).all(),
        "your predictions hold `nan` or `inf`, so training has probably diverged.",
        "Check that both the inputs and the target are scaled. Then lower η.",
    )
    predicted = require_numbers("your result", predicted, truth.shape)
    error, line = rmse(predicted - truth), rmse(straight_line(x, y)(new_x) - truth)
    if abs(predicted).max() < 50:
        cause = "These look like standardised units. Turn them back into metres."
    elif predicted.std() < 0.2 * truth.std():
        cause = (
            "The predictions hardly vary. Unscaled inputs saturate every tanh, and weights that "
            "start at zero never move. Check both, and that `new_x` is scaled as `x` was."
        )
    elif error > 1.3 * line:
        cause = (
            "That is well behind the line. Draw your training loss. If it does not fall, check "
            "your gradients by finite differences, and lower η. If it does, check how you scale "
            "`new_x` and unscale the predictions."
        )
    else:
        cause = (
            "The network has not learned the bends yet. Draw your training loss. If it still "
            "falls, train for longer. If it jumps up and down, lower η."
        )
    scores = f"RMSE is {error:,.0f} m, and the straight line's is {line:.0f} m."
    goal = f"The goal is {GOAL * line:.0f} m or less."
    require(error <= GOAL * line, f"on the sister ship your {scores} {goal}", cause)
    return f"On the sister ship your {scores}"


@exercise(
    cases=lambda: [(*_sister(400, 2), _sister(300, 3)[0])],
    returns=["the array of predictions"],
    review=_review_predictions,
    hints=[
        "Plan five steps: scale, choose starting weights, train, predict, unscale. Get each to "
        "work in a cell of its own before you join them.",
        "Find μ and σ from `x` and `y` alone, and scale `new_x` with the same ones. The target "
        "needs scaling too: it is in thousands of metres.",
        "Chapter 03's formulas hold for any number of inputs. Only the shape of `w` changes.",
        "Chapter 05's lesson holds too: a network that is level with the line needs more training.",
    ],
)
def learn(x: Array, y: Array, new_x: Array) -> Array:
    mu, sigma = x.mean(axis=0), x.std(axis=0)
    z, target = (x - mu) / sigma, (y - y.mean()) / y.std()

    H, eta, epochs = 8, 0.2, 2000
    random = np.random.default_rng(0)
    w, b = random.uniform(-0.5, 0.5, (H, x.shape[1])), np.zeros(H)
    v, c = random.uniform(-0.5, 0.5, H), 0.0
    for _ in range(epochs):
        a = np.tanh(z @ w.T + b)
        d = 2 * (a @ v + c - target) / len(z)
        delta = np.outer(d, v) * (1 - a**2)
        w, b = w - eta * delta.T @ z, b - eta * delta.sum(axis=0)
        v, c = v - eta * a.T @ d, c - eta * d.sum()

    y_hat = np.tanh((new_x - mu) / sigma @ w.T + b) @ v + c
    return y_hat * y.std() + y.mean()


learn.mistakes_from("""
    y_hat * y.std() + y.mean() -> y_hat
        standardised units
    x.mean(axis=0), x.std(axis=0) -> 0, 1
        diverged
    -0.5, 0.5 -> 0, 0
        hardly vary
    (new_x - mu) -> (x - mu)
        not of `new_x`
    (new_x - mu) -> new_x
        well behind the line
    2000 -> 50
        not learned the bends
""")


def _copy_the_nearest_row(x: Array, y: Array, new_x: Array) -> Array:
    z = x / np.std(x, axis=0)
    return np.array([y[((z - row) ** 2).sum(axis=1).argmin()] for row in new_x / np.std(x, axis=0)])


def _review_claim(claim: Any, method: Function, x: Array, y: Array) -> str:
    claim = float(require_numbers("the error", claim))
    new_x, truth = _sister(1_000, 3)
    real = rmse(method(x, y, new_x) - truth)
    if claim < real:
        cause = (
            "This method copies the nearest row that it was given, so it is perfect on its own "
            "training rows. Score it, in metres, on rows that you kept from it."
        )
    elif claim > 10 * real:
        cause = "That may be a mean squared error. Take its square root."
    else:
        cause = (
            "The trials are listed slowest first, so rows from one end of the table are unlike "
            "the rest. Shuffle before you split, and give the method most of the rows."
        )
    scores = f"claim is {claim:.0f} m, and the real error on new trials is {real:.0f} m."
    require(
        real / LEEWAY <= claim <= real * LEEWAY, f"for one of our methods, your {scores}", cause
    )
    return f"For one of our methods, your {scores}"


@exercise(
    cases=lambda: [(_copy_the_nearest_row, *_sister(1_000, 2))],
    returns=["the error"],
    review=_review_claim,
    hints=[
        "`method` is a function like your `learn`. Call it as `method(some_x, some_y, other_x)`.",
        "Hold out about a fifth of the rows, and compare its predictions with their targets.",
        "`np.random.default_rng(0).permutation(len(y))` gives the row numbers, shuffled.",
    ],
)
def honest_error(method: Function, x: Array, y: Array) -> float:
    order = np.random.default_rng(0).permutation(len(y))
    held, train = order[: len(y) // 5], order[len(y) // 5 :]
    errors = method(x[train], y[train], x[held]) - y[held]
    return np.sqrt(np.mean(errors**2))


honest_error.mistakes_from("""
    x[train], y[train] -> x, y
        rows that you kept from it
    np.sqrt(np.mean(errors**2)) -> np.mean(errors**2)
        square root
    np.random.default_rng(0).permutation(len(y)) -> np.arange(len(y))[::-1]
        Shuffle before you split
""")
