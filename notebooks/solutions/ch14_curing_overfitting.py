"""Chapter 14: two kinds of regularisation, and two ways to train faster."""

from collections.abc import Callable
from typing import Any

import numpy as np

from coolant.core.checks import Array, Indices
from coolant.core.random_numbers import Mulberry32
from coolant.exercises.declare import exercise


@exercise(
    cases=lambda: [
        (0.5, np.array([0.1, 0.2]), np.array([3.0, 5.0]), np.array([1, 0]), 0.1),
        (0.2371, np.sin([1, 2, 4]), np.tan([2, 7, 8]), np.array([1, 0, 1]), 0.0137),
    ],
    returns=["new_loss", "new_gradient"],
    hints=[
        "`theta * is_weight` is θ with every bias set to zero.",
        "The penalty is `lam` times the sum of that array's squares. The derivative of w² is 2w.",
    ],
)
def with_decay(
    loss: float, gradient: Array, theta: Array, is_weight: Array, lam: float
) -> tuple[float, Array]:
    weights = theta * is_weight
    return loss + lam * np.sum(weights**2), gradient + 2 * lam * weights


with_decay.mistakes_from("""
    * is_weight ->
        The biases pay the penalty too. Multiply θ by `is_weight`, to leave them out.
    2 * lam * weights -> 2 * lam * theta
        Your gradient shrinks the biases too. They are not in the penalty, so it adds nothing.
    2 * lam -> lam
        The 2 is missing. The derivative of λw² is 2λw.
    gradient + -> gradient -
        That makes the weights grow. Add the penalty's derivative: the step supplies the minus sign.
    + 2 * lam * weights ->
        The gradient is unchanged, so the penalty has no effect on a step. Add its derivative.
    np.sum -> np.mean
        The penalty is the sum of the squared weights, not their mean.
    np.sum(weights**2) -> np.sum(weights) ** 2
        Square each weight first, and then add. Otherwise opposite weights cancel.
""")


def _course_of(*losses: float) -> tuple[Any, ...]:
    """A training whose first parameter counts the epochs, and whose losses are these."""
    step = np.array([1, 0.31416])
    listed = dict(enumerate(losses))
    return lambda t: t + step, lambda t: listed.get(int(t[0]), 0), step * [0, 2], len(losses) - 1


@exercise(
    cases=lambda: [
        _course_of(0.9, 0.5, 0.3, 0.4, 0.6),
        _course_of(0.9, 0.5, 0.6, 0.2, 0.7, 0.4, 0.2, 0.8),
        _course_of(0.3, 0.5, 0.4),
        _course_of(2.9, 2.7, 2.4),
    ],
    returns=["the best θ", "its epoch"],
    hints=[
        "Remember three things: the best θ, its epoch and its loss. At first they are the start's.",
        "In `for epoch in range(1, epochs + 1)`, take a step, and then measure the new θ.",
        "If the new loss is below the best so far, replace all three.",
    ],
)
def keep_the_best(
    step: Callable[[Array], Array],
    validation_loss: Callable[[Array], float],
    theta: Array,
    epochs: int,
) -> tuple[Array, int]:
    best_theta, best_epoch, lowest = theta, 0, validation_loss(theta)
    for epoch in range(1, epochs + 1):
        theta = step(theta)
        loss = validation_loss(theta)
        if loss < lowest:
            best_theta, best_epoch, lowest = theta, epoch, loss
    return best_theta, best_epoch


keep_the_best.mistakes_from("""
    return best_theta -> return theta
        That is the last θ. Keep the θ of the best epoch, as well as its number.
    theta, epoch, loss -> theta, epoch, lowest
        You compare each loss with the start's. When you find a better one, remember its loss too.
    loss = validation_loss(theta) -> if (loss := validation_loss(theta)) >= lowest: break
        You stop at the first rise. The loss may fall again later, so run all the epochs.
    theta, epoch, loss -> theta, epoch - 1, loss
        Your epoch is one too low. The start is epoch 0, so the first step gives epoch 1.
    0, validation_loss(theta) -> 0, np.inf
        The start, epoch 0, may be the best of all. Measure it before the loop.
    loss < lowest -> loss <= lowest
        Two epochs tie, and you keep the later one. Keep the earlier: use `<`.
    epochs + 1 -> epochs
        You take one step too few. `range(1, epochs + 1)` includes the last epoch.
""")


def _batch_case(rows: int, size: int) -> tuple[Any, ...]:
    def line_gradient(theta: Array, z: Array, y: Array) -> Array:
        if len(y) == 0:
            raise ValueError("gradient_of was given a batch with no rows.")
        return 2 * (z @ theta - y) @ z / len(y)

    stream = Mulberry32(rows)
    z, y, order = stream.draw(2 * rows).reshape(rows, 2), stream.draw(rows), stream.order(rows)
    return line_gradient, np.array([0.7, -0.4]), z, y, order, size, 1 / rows


@exercise(
    cases=lambda: [_batch_case(6, 3), _batch_case(11, 4), _batch_case(7, 3)],
    returns=["the new θ"],
    hints=[
        "`range(0, len(order), size)` gives the place at which each batch starts.",
        "`rows = order[start : start + size]` is one batch. It is `z[rows]` and `y[rows]`.",
        "Take a step inside the loop, so that the next batch meets the new θ.",
    ],
)
def epoch_in_batches(
    gradient_of: Callable[[Array, Array, Array], Array],
    theta: Array,
    z: Array,
    y: Array,
    order: Indices,
    size: int,
    eta: float,
) -> Array:
    for start in range(0, len(order), size):
        rows = order[start : start + size]
        theta = theta - eta * gradient_of(theta, z[rows], y[rows])
    return theta


epoch_in_batches.mistakes_from("""
    order[start : start + size] -> slice(start, start + size)
        Your batches are not shuffled. Cut them from `order`, and use those as row numbers.
    start + size -> size
        A slice runs from a start to an end, so your later batches are empty. Each one ends at its
        start plus `size`.
    y[rows] -> y[start : start + size]
        The inputs are shuffled and the targets are not, so they no longer belong together.
    len(order), size -> len(order) - size + 1, size
        The last few rows are left out. They make a short batch of their own.
    z[rows], y[rows] -> z, y
        Each of your steps uses all the rows. Pass only the batch: `z[rows]` and `y[rows]`.
    len(order), size -> 1, size
        You stop after one batch. Is your `return` inside the loop?
    len(order), size -> len(order)
        Your batches overlap. Each should start `size` places after the one before.
    first = theta
    gradient_of(theta -> gradient_of(first
        Every gradient is taken at the old θ. Step after each batch, and use the new θ for the next.
""")


@exercise(
    cases=lambda: [
        (np.array([0.53, -0.21]), np.array([4.1, -0.02]), np.zeros(2), np.zeros(2), 1, 0.1),
        (np.sin([1, 2, 4]), np.cos([2, 3, 5]), np.sin([3, 5, 7]), np.exp([-1, -2, -3]), 7, 0.03),
        (np.array([0.53, -0.21]), np.array([0, 3e-8]), np.zeros(2), np.zeros(2), 1, 0.1),
    ],
    returns=["theta", "p", "q"],
    hints=[
        "Write one line for each formula, in order: p, q, the two corrected means, and the step.",
        "Give the corrected means names of their own. Return p and q without the correction.",
        "In Python, 10⁻⁸ is `1e-8`, and 0.9 to the power t is `0.9**t`.",
    ],
)
def adam_update(
    theta: Array, g: Array, p: Array, q: Array, t: int, eta: float
) -> tuple[Array, Array, Array]:
    p = 0.9 * p + 0.1 * g
    q = 0.999 * q + 0.001 * g**2
    p_hat, q_hat = p / (1 - 0.9**t), q / (1 - 0.999**t)
    return theta - eta * p_hat / (np.sqrt(q_hat) + 1e-8), p, q


adam_update.mistakes_from("""
    p / (1 - 0.9**t), q / (1 - 0.999**t) -> p, q
        The bias correction is missing. p and q start at zero, so at first they are too small.
    , p, q -> , p_hat, q_hat
        You return the corrected means, so the next step would correct them again. Return p and q.
    np.sqrt(q_hat) -> q_hat
        The square root is missing. q is a mean of squares, and the step divides by its root.
    eta * p_hat -> eta * g
        You step along the newest gradient. Use the corrected running mean, which is the momentum.
    **t ->
        That correction is right only at the first step. Raise 0.9 and 0.999 to the power t.
    + 1e-8 ->
        A derivative of zero makes you divide 0 by 0. Add `1e-8` to the root.
    np.sqrt(q_hat) + 1e-8 -> np.sqrt(q_hat + 1e-8)
        The 10⁻⁸ is under your square root. Add it after you take the root.
    theta - eta -> theta + eta
        That step goes uphill. Subtract it.
""")
