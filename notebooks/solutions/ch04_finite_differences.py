"""Chapter 04: measure a gradient by finite differences, and debug one with them."""

from collections.abc import Callable

import numpy as np

from coolant.core.checks import Array
from coolant.exercises.declare import exercise

Loss = Callable[[Array], float]


@exercise(
    cases=lambda: [
        (lambda t: t[0] ** 3 * t[1], np.array([2.0, 5.0]), 0.1),
        (lambda t: (t[2] * np.tanh(t[0] - t[1]) - 0.2) ** 2, np.array([0.2, 0.7, 0.5]), 0.01),
        (lambda t: np.exp(t).sum() * t[0], np.array([0.3, -0.1, 0.8, 0.4]), 0.001),
    ],
    returns=["the gradient"],
    hints=[
        "Loop over `k in range(len(theta))`, and find one derivative in each turn.",
        "Make a fresh `step = np.zeros(len(theta))` in each turn, and set `step[k] = h`.",
        "`theta + step` and `theta - step` are new arrays, so `theta` itself stays as it was.",
    ],
)
def numerical_gradient(loss: Loss, theta: Array, h: float) -> Array:
    gradient = np.zeros(len(theta))
    for k in range(len(theta)):
        step = np.zeros(len(theta))
        step[k] = h
        gradient[k] = (loss(theta + step) - loss(theta - step)) / (2 * h)
    return gradient


numerical_gradient.mistakes_from("""
    return (loss(theta + h) - loss(theta - h)) / (2 * h)
        `theta + h` moves every parameter at once, which gives a single number. Move one parameter,
        and hold the others still.
    return np.array([(loss(one + h) - loss(one - h)) / (2 * h) for one in theta])
        You gave `loss` one parameter, but it needs them all. Pass it the whole array, with one
        place moved.
    gradient = np.zeros(len(theta)) -> gradient = np.zeros(6)
        Your gradient always has six places. Give it one for each parameter: `len(theta)`.
    step[k] = h -> step[:] = h
        Every derivative is the same, because all the parameters move at once. Move only place k.
    step[k] = h -> step[: k + 1] = h
        The earlier places are still moved when you measure the next one. Start each turn afresh.
    step[k] = h -> step[k] = 0
        Every derivative is zero, so your two losses are equal. Did you write `up = theta`? That
        gives the same array a second name. Use `theta.copy()`.
    loss(theta - step)) / (2 * h) -> loss(theta)) / h
        Your differences are one-sided. Move each parameter down as well as up.
    theta - step -> theta
        Your lower point is θ itself: after adding h, subtracting h only brings you back. Go down to
        θ − h.
    (2 * h) -> h
        Every derivative is twice too large. The two points are 2h apart, so divide by `(2 * h)`.
    (2 * h) -> 2 * h
        Every derivative is far too small. `/ 2 * h` multiplies by h; write `/ (2 * h)`.
""")


@exercise(
    cases=lambda: [
        (np.array([0.9, -0.4, 0.3, 0.2, 0.7, -0.1]), np.array([1.1, 0.6, -0.8]), 0.27),
        (np.array([-0.31, 0.57, 0.83, -0.6, -1.3, 0.45]), np.array([0.43, -1.7, 0.29]), -0.9),
    ],
    returns=["the gradient"],
    hints=[
        "If small steps against the gradient go uphill, it points the wrong way. Compare d with "
        "the worked example.",
        "Once the loss falls, see which parameters fail the gradient check. What do they share?",
        "δ has three factors: d, v and the derivative of tanh.",
    ],
    bug=["(v * a + c - y) -> (y - (v * a + c))", "* (1 - a**2) ->"],
)
def row_gradient(theta: Array, z: Array, y: float) -> Array:
    w, (b, v, c) = theta[:3], theta[3:]
    a = np.tanh(w @ z + b)
    d = 2 * (v * a + c - y)
    delta = d * v * (1 - a**2)
    return np.array([*(delta * z), delta, d * a, d])


row_gradient.mistakes_from("""
    * (1 - a**2) ->
        The sign is right now, so the loss will fall. The gradient check shows the other bug.
    (v * a + c - y) -> (y - (v * a + c))
        Every partial derivative has the right size now, and the wrong sign.
    d * a, d] -> -d * a, -d]
        The parts for w and b are right. Those for v and c have the wrong sign: look at d itself.
    (1 - a**2) -> (1 - (w @ z + b) ** 2)
        The derivative of tanh is 1 − a², with the activation a. You have the sum s in its place.
""")
