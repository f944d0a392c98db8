"""Chapter 15: automatic differentiation. Build a graph, then read it backwards."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from coolant.core.checks import Array
from coolant.core.random_numbers import Mulberry32
from coolant.exercises.declare import exercise, require, require_numbers

Edges = Sequence[tuple[int, Any]]  # each is an earlier node, and the local derivative


@exercise(
    cases=lambda: [
        ([[], [(0, 1.5)], [(1, -0.7)]],),
        ([[], [], [], [(0, 0.3719), (1, -1.23)], [(3, 2.17), (0, 0.59)], [(4, 1.3), (4, 1.3)]],),
        ([[], [(0, np.array([0.41, -1.9]))], [(1, np.array([2.3, 0.77])), (0, 0.6)]],),
    ],
    returns=["the list of derivatives"],
    hints=[
        "The derivative of the last node with respect to itself is 1. Set that before the loop.",
        "`for node in reversed(range(len(book))):` goes from the last node to the first.",
        "Inside it, `for source, local in book[node]:` adds to `grads[source]`.",
    ],
)
def read_backwards(book: Sequence[Edges]) -> list[Any]:
    grads = [0.0] * len(book)
    grads[-1] = 1.0
    for node in reversed(range(len(book))):
        for source, local in book[node]:
            grads[source] += grads[node] * local
    return grads


read_backwards.mistakes_from("""
    grads[-1] = 1.0 -> pass
        Every grad is 0, because there is nothing to pass back. The last node's grad is 1.
    reversed(range(len(book))) -> range(len(book))
        You read forwards, so a node passes on its grad before it has one. Begin at the last node.
    reversed(range(len(book))) -> [len(book) - 1]
        Only the last node has passed its grad back. Is your `return` inside the loop?
    += -> =
        A node that is used twice has kept only one of its two terms. Add them up, with `+=`.
    grads[node] * local -> local
        You pass back the local derivative alone. The chain rule multiplies it by `grads[node]`.
    grads[node] * local -> grads[node] + local
        Derivatives multiply along an edge. They add only where two edges meet.
    [0.0] * len(book) -> np.zeros(len(book))
        Keep `grads` a plain list. Soon one grad will be a whole array, with an entry for each row.
""")


def _operate(kind: Any, x: float, y: float) -> list[Any]:
    found = []
    for operation in (lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b):
        book: list[Edges] = []
        result = operation(kind(book, x), kind(book, y))
        found += [result.value, read_backwards(book)[:2]]
    book = []
    same = kind(book, x)
    return [*found, (same * same).value, read_backwards(book)[0]]


@exercise(
    cases=lambda: [(1.5, 0.7), (-0.3719, 2.1234)],
    use=_operate,
    returns=[
        f"the {part} of {formula}"
        for formula in ("x + y", "x − y", "x × y", "x × x")
        for part in ("value", "gradient")
    ],
    hints=[
        "Copy the two lines of `__add__`. Change the value, and the two local derivatives.",
        "When y rises by 1, x − y falls by 1.",
        "The derivative of x × y with respect to x is y, which here is `other.value`.",
    ],
)
class Logged:
    def __init__(self, book: list[Edges], value: Any, edges: Edges = ()) -> None:
        self.book = book
        self.value = value
        self.line = len(book)
        book.append(edges)

    def __add__(self, other: "Logged") -> "Logged":
        edges = [(self.line, 1.0), (other.line, 1.0)]
        return Logged(self.book, self.value + other.value, edges)

    def __sub__(self, other: "Logged") -> "Logged":
        edges = [(self.line, 1.0), (other.line, -1.0)]
        return Logged(self.book, self.value - other.value, edges)

    def __mul__(self, other: "Logged") -> "Logged":
        edges = [(self.line, other.value), (other.line, self.value)]
        return Logged(self.book, self.value * other.value, edges)


Logged.mistakes_from(  # type: ignore[attr-defined]
    """
    -1.0 -> 1.0
        x − y falls when y rises, so its local derivative with respect to `other` is −1.
    self.value - other.value -> self.value + other.value
        `__sub__` still adds the two values.
    self.value * other.value -> self.value + other.value
        `__mul__` still adds the two values.
    other.value), (other.line, self.value) -> self.value), (other.line, other.value)
        The derivatives of the product are swapped. The derivative for x is y, and for y it is x.
    other.value), (other.line, self.value) -> 1.0), (other.line, 1.0)
        Those are the derivatives of a sum. When x rises by 1, x × y rises by y.
    other.value), (other.line, self.value) -> other), (other.line, self)
        A local derivative is a plain number. Write `other.value` and `self.value`.
    Logged(self.book, self.value * other.value, edges) -> self.value * other.value
        You return a plain number, so nothing is logged. Return a new `Logged`, as `__add__` does.
    other.value, edges) -> other.value)
        The new node has no edges. Pass `edges` to `Logged`, after the value.
    self.value * other.value, edges) -> self.value * other.value)
        The product's node has no edges. Pass `edges` to `Logged`, after the value.
    self.value * other.value, edges) -> self.value * other.value, dict(edges).items())
        In x × x, both edges come from the same node, and you keep only one. Both count.
"""
)


def _value_and_derivative(activation: Callable[[Logged], Logged], s: Any) -> tuple[Any, Any]:
    book: list[Edges] = []
    a = activation(Logged(book, s))
    return a.value, read_backwards(book)[0]


@exercise(
    cases=lambda: [(1.7,), (-0.6,), (np.array([-1.37, 0.0219, 2.4, -0.03, 0.0]),)],
    use=_value_and_derivative,
    returns=["the value", "the derivative"],
    hints=[
        "`np.maximum(s.value, 0)` takes the larger of the two, element by element.",
        "`np.where(s.value > 0, 1.0, 0.0)` chooses a derivative for each element.",
    ],
)
def logged_relu(s: Logged) -> Logged:
    derivative = np.where(s.value > 0, 1.0, 0.0)
    return Logged(s.book, np.maximum(s.value, 0), [(s.line, derivative)])


logged_relu.mistakes_from("""
    s.value > 0 -> s.value >= 0
        At exactly 0 there is a corner, and we have agreed on the derivative 0 there. Use `>`.
    1.0, 0.0 -> s.value, 0.0
        That is ReLU's value, and not its derivative. Where a = s, the derivative is 1.
    1.0, 0.0 -> 1.0, 1.0
        Where s is negative, ReLU is flat: its derivative is 0.
    np.maximum(s.value, 0) -> s.value
        A negative s must come out as 0. Use `np.maximum`.
    np.maximum(s.value, 0) -> np.max(s.value, 0)
        `np.max` finds the largest of one array. `np.maximum` compares two, element by element.
    np.maximum(s.value, 0) -> max(s.value, 0)
        `s.value` may be an array, which `if` and `max` cannot handle. Use `np.maximum` for the
        value, and `np.where` for the derivative.
""")


def _review_weights(result: Any, draws: Array) -> str:
    weights = require_numbers("the result", result, draws.shape)
    limit = np.sqrt(6 / draws.shape[1])
    require(weights.min() < 0 < weights.max(), "no two weights have opposite signs.")
    # u and 1 − u are equally good draws, so the mirror image is right too.
    wanted = limit * (2 * draws - 1)
    require(
        np.allclose(weights, wanted) or np.allclose(weights, -wanted),
        f"the weights run from {weights.min():.2f} to {weights.max():.2f}. Each draw should be "
        f"stretched evenly onto the range from −{limit:.2f} to {limit:.2f}.",
    )
    return "The weights have both signs, and He's limit."


@exercise(
    cases=lambda: [(Mulberry32(n).draw(12 * n).reshape(12, n),) for n in (3, 20)],
    returns=["the weights"],
    review=_review_weights,
    hints=[
        "The first layer works, and the second is off for every row. What sign have its inputs?",
        "Print the smallest and the largest weight.",
        "In chapter 03, a draw u became (2u − 1) × limit.",
    ],
    bug=["(2 * draws - 1) -> 2 * (draws - 1)"],
)
def he_weights(draws: Array) -> Array:
    limit = np.sqrt(6 / draws.shape[1])
    return limit * (2 * draws - 1)


he_weights.mistakes_from("""
    (2 * draws - 1) -> 2 * (1 - draws)
        opposite signs
    (2 * draws - 1) -> (draws - 0.5)
        stretched evenly
""")
