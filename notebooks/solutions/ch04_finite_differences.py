"""Chapter 04: measure a slope, and then a whole gradient, without any calculus."""

from collections.abc import Callable

import numpy as np

from coolant.core.checks import Array
from coolant.exercises.declare import exercise

Loss = Callable[[Array], float]


@exercise(
    # Long nudges, so that formulas which agree as h shrinks can be told apart.
    cases=lambda: [(lambda x: x**3, 2.0, 0.1), (np.tanh, -0.5, 0.2), (np.exp, 1.0, 0.001)],
    returns=["the slope"],
    hints=[
        "Call `f` twice: a little above x, and a little below.",
        "A slope is a rise divided by a distance. How far apart are x + h and x − h?",
    ],
)
def central_difference(f: Callable[[float], float], x: float, h: float) -> float:
    return (f(x + h) - f(x - h)) / (2 * h)


central_difference.mistakes_from("""
    return (f(x + h) - f(x)) / h
        That is a one-sided difference, from x to x + h. Its error shrinks only like h. Use a point
        on each side of x, and the error shrinks like h².
    return (f(x) - f(x - h)) / h
        That is a one-sided difference, from x − h to x. Use x + h as the upper point.
    (2 * h) -> h
        You divided by h, but the two points are 2h apart. Your slope is twice too large.
    (2 * h) -> 2 * h
        `/ 2 * h` divides by 2 and then multiplies by h. Write `/ (2 * h)`.
    f(x - h) -> f(x)
        You divide by 2h, but your points are only h apart. The lower one is x − h.
    return f(x + h) - f(x - h) / (2 * h)
        Only the second term was divided. Put brackets round the whole difference.
    return f(x + h) - f(x - h) / 2 * h
        Python needs brackets round the top of a fraction, and round its bottom: `(...) / (2 * h)`.
    return (f(x - h) - f(x + h)) / (2 * h)
        The sign is flipped. Subtract the value at the lower point from that at the upper one.
""")


@exercise(
    cases=lambda: [
        (lambda t: t[0] ** 3 * t[1], np.array([2.0, 5.0]), 0.1),
        (lambda t: (t[2] * np.tanh(t[0] - t[1]) - 0.2) ** 2, np.array([0.2, 0.7, 0.5]), 0.01),
        (lambda t: np.exp(t).sum() * t[0], np.array([0.3, -0.1, 0.8, 0.4]), 0.001),
    ],
    returns=["the gradient"],
    hints=[
        "Loop over `k in range(len(theta))`, and find one slope in each turn.",
        "Make a fresh `nudge = np.zeros(len(theta))` in each turn, and set `nudge[k] = h`.",
        "`theta + nudge` and `theta - nudge` are new arrays, so `theta` itself stays as it was.",
    ],
)
def numerical_gradient(loss: Loss, theta: Array, h: float) -> Array:
    gradient = np.zeros(len(theta))
    for k in range(len(theta)):
        nudge = np.zeros(len(theta))
        nudge[k] = h
        gradient[k] = (loss(theta + nudge) - loss(theta - nudge)) / (2 * h)
    return gradient


numerical_gradient.mistakes_from("""
    return central_difference(loss, theta, h)
        `theta + h` nudges every parameter at once, which gives a single slope. Nudge one parameter,
        and hold the others still.
    return np.array([central_difference(loss, one, h) for one in theta])
        You gave `loss` one parameter, but it needs them all. Pass it the whole array, with one
        place nudged.
    gradient = np.zeros(len(theta)) -> gradient = np.zeros(6)
        Your gradient always has six places. Give it one for each parameter: `len(theta)`.
    nudge[k] = h -> nudge[:] = h
        Every slope is the same, because `theta + h` nudges all the parameters. Nudge only place k.
    nudge[k] = h -> nudge[: k + 1] = h
        The earlier nudges are still there when you measure the next slope. Start each turn afresh.
    nudge[k] = h -> nudge[k] = 0
        Every slope is zero. `up = theta` gives the same array a second name, so your two nudges
        cancel. Use `theta.copy()`.
    loss(theta - nudge)) / (2 * h) -> loss(theta)) / h
        Your differences are one-sided. Nudge each parameter down as well as up.
    theta - nudge -> theta
        Your lower point is θ itself: after adding h, subtracting h only brings you back. Go down to
        θ − h.
    (2 * h) -> h
        Every slope is twice too large. The two points are 2h apart, so divide by `(2 * h)`.
    (2 * h) -> 2 * h
        Every slope is far too small. `/ 2 * h` multiplies by h; write `/ (2 * h)`.
""")
