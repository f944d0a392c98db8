"""Chapter 16: PyTorch's training step, and a classifier's loss. No check needs PyTorch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np

from coolant.core.checks import Array
from coolant.exercises.declare import exercise

ETA = 0.1


@dataclass
class Tensor:
    """Stands in for PyTorch's loss."""

    value: float
    backward: Callable[[], None] = field(compare=False, repr=False)

    def item(self) -> float:
        return self.value

    __float__ = item


class OneWeight:
    """The model ŷ = w·z, with PyTorch's manners: each `backward` adds to the stored slope."""

    def __init__(self, w: float) -> None:
        self.w, self.grad = w, 0.0

    def __call__(self, z: Array) -> Array:
        return self.w * z

    def zero_grad(self) -> None:
        self.grad = 0.0


def _three_steps(step: Callable[..., float], w: float, z: Array, y: Array) -> tuple[float, Any]:
    model = OneWeight(w)

    def loss_function(y_hat: Array, y: Array) -> Tensor:
        def backward() -> None:
            model.grad += 2 * np.mean((y_hat - y) * z)

        return Tensor(float(np.mean((y_hat - y) ** 2)), backward)

    def descend() -> None:
        model.w -= ETA * model.grad

    optimizer = SimpleNamespace(zero_grad=model.zero_grad, step=descend)
    losses = [step(model, loss_function, optimizer, z, y) for _ in range(3)]
    return model.w, losses


@exercise(
    cases=lambda: [
        (0.3, np.array([1.1, -0.7]), np.array([0.9, -0.8])),
        (-1.27, np.array([0.43, 1.9, -1.2]), np.array([0.2, 1.45, -0.6])),
    ],
    use=_three_steps,
    returns=["the weight after three steps", "the list of the three returned losses"],
    hints=[
        "The order is: clear, predict, measure the loss, go back, step.",
        "`loss = loss_function(model(z), y)` comes before `loss.backward()`.",
        "End with `optimizer.step()`, and then `return loss.item()`.",
    ],
)
def torch_step(model: Any, loss_function: Any, optimizer: Any, z: Any, y: Any) -> float:
    optimizer.zero_grad()
    loss = loss_function(model(z), y)
    loss.backward()
    optimizer.step()
    return loss.item()


torch_step.mistakes_from("""
    optimizer.zero_grad() -> pass
        The slopes of earlier steps are still there, and each `backward` adds to them. Call
        `optimizer.zero_grad()` first, with its brackets.
    optimizer.step() -> pass
        The weight never moves. Call `loss.backward()` and then `optimizer.step()`, both with their
        brackets, and do not clear the slopes between them.
    model(z), y -> y, model(z)
        The prediction comes first, and the target second. PyTorch's MSE forgives a swap, but its
        cross-entropy does not.
    loss.item() -> loss
        You return the tensor. `loss.item()` takes the plain number out of it.
    loss.item() -> None
        The step is right, but it returns nothing. End with `return loss.item()`.
    loss.item() -> loss_function(model(z), y).item()
        You measure the loss again after the step. Return the one from before it.
""")


@exercise(
    cases=lambda: [
        (np.array([0.9, 0.35]), np.array([1.0, 0.0])),
        (np.array([0.1317, 0.62, 0.97, 0.41, 0.05]), np.array([1.0, 1.0, 0.0, 0.0, 0.0])),
    ],
    returns=["the loss"],
    hints=[
        "`np.where(label == 1, p, 1 - p)` is the probability given to the right answer.",
        "Take `np.log` of that, then the mean, and change the sign.",
    ],
)
def cross_entropy(p: Array, label: Array) -> np.floating:
    right = np.where(label == 1, p, 1 - p)
    return -np.mean(np.log(right))


cross_entropy.mistakes_from("""
    -np.mean -> np.mean
        The sign is missing. The logarithm of a probability is negative, and a loss is not.
    np.mean -> np.sum
        That is the sum over the rows. Take the mean.
    np.log -> np.log10
        Use the natural logarithm, `np.log`.
    p, 1 - p -> 1 - p, p
        You score the wrong answer. Where the label is 1, the right answer was given p.
    p, 1 - p -> p, 1
        The rows with the label 0 are not counted. For them, the right answer was given 1 − p.
    p, 1 - p -> p, p
        You use p in every row. Where the label is 0, the right answer was given 1 − p.
    np.mean(np.log(right)) -> np.log(np.mean(right))
        Take each row's logarithm first, and the mean afterwards.
""")


@exercise(
    cases=lambda: cross_entropy.cases(),
    returns=["d"],
    hints=[
        "For the label 1, multiply −1/p by p(1 − p). For the label 0, multiply 1/(1 − p) by it.",
        "That gives p − 1 and p − 0. The loss is a mean, so divide by the number of rows.",
    ],
)
def logit_slopes(p: Array, label: Array) -> Array:
    return (p - label) / len(label)


logit_slopes.mistakes_from("""
    / len(label) ->
        The loss is a mean over the rows, so each row's slope is divided by N.
    p - label -> label - p
        The sign is flipped. Where p is too high, raising the logit raises the loss.
    (p - label) -> 2 * (p - label)
        The 2 came from the square in the MSE. There is no square here.
    (p - label) -> (p - label) * p * (1 - p)
        The factor p(1 − p) should cancel against the slope of the logarithm.
    (p - label) -> (p - label) / (p * (1 - p))
        That is the slope against p. One more link leads back to the logit: multiply by p(1 − p).
""")
