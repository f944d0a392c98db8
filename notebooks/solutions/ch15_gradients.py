"""Chapter 15: automatic differentiation. Log each operation, then read the log backwards."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from coolant.exercises.declare import exercise

Links = Sequence[tuple[int, Any]]  # each is an earlier line, and the local slope against it


@exercise(
    cases=lambda: [
        ([[], [(0, 1.5)], [(1, -0.7)]],),
        ([[], [], [], [(0, 0.3719), (1, -1.23)], [(3, 2.17), (0, 0.59)], [(4, 1.3), (4, 1.3)]],),
        ([[], [(0, np.array([0.41, -1.9]))], [(1, np.array([2.3, 0.77])), (0, 0.6)]],),
    ],
    returns=["the list of slopes"],
    hints=[
        "The slope of the last line against itself is 1. Set that before the loop.",
        "`for line in reversed(range(len(book))):` goes from the last line to the first.",
        "Inside it, `for source, local in book[line]:` adds to `slopes[source]`.",
    ],
)
def read_backwards(book: Sequence[Links]) -> list[Any]:
    slopes = [0.0] * len(book)
    slopes[-1] = 1.0
    for line in reversed(range(len(book))):
        for source, local in book[line]:
            slopes[source] += slopes[line] * local
    return slopes


read_backwards.mistakes_from("""
    slopes[-1] = 1.0 -> pass
        Every slope is 0, because there is nothing to pass back. The last line's slope is 1.
    reversed(range(len(book))) -> range(len(book))
        You read forwards, so a line hands on its slope before it has one. Begin at the last line.
    reversed(range(len(book))) -> [len(book) - 1]
        Only the last line has handed its slope back. Is your `return` inside the loop?
    += -> =
        A line that is used twice has kept only one of its shares. Add them up, with `+=`.
    slopes[line] * local -> local
        You hand back the local slope alone. The chain rule multiplies it by `slopes[line]`.
    slopes[line] * local -> slopes[line] + local
        Slopes multiply along a link. They add only where two links meet.
    [0.0] * len(book) -> np.zeros(len(book))
        Keep `slopes` a plain list. Soon one slope will be a whole array, with a place for each row.
""")


def _operate(kind: Any, x: float, y: float) -> list[Any]:
    found = []
    for operation in (lambda a, b: a + b, lambda a, b: a - b, lambda a, b: a * b):
        book: list[Links] = []
        result = operation(kind(book, x), kind(book, y))
        found += [result.value, read_backwards(book)[:2]]
    return found


@exercise(
    cases=lambda: [(1.5, 0.7), (-0.3719, 2.1234)],
    use=_operate,
    returns=[f"the {part} of x {sign} y" for sign in "+−×" for part in ("value", "pair of slopes")],
    hints=[
        "Copy the two lines of `__add__`. Change the value, and the two local slopes.",
        "When y rises by 1, x − y falls by 1.",
        "The slope of x × y against x is y, which here is `other.value`.",
    ],
)
class Logged:
    def __init__(self, book: list[Links], value: Any, links: Links = ()) -> None:
        self.book, self.value, self.line = book, value, len(book)
        book.append(links)

    def __add__(self, other: "Logged") -> "Logged":
        links = [(self.line, 1.0), (other.line, 1.0)]
        return Logged(self.book, self.value + other.value, links)

    def __sub__(self, other: "Logged") -> "Logged":
        links = [(self.line, 1.0), (other.line, -1.0)]
        return Logged(self.book, self.value - other.value, links)

    def __mul__(self, other: "Logged") -> "Logged":
        links = [(self.line, other.value), (other.line, self.value)]
        return Logged(self.book, self.value * other.value, links)


Logged.mistakes_from(  # type: ignore[attr-defined]
    """
    -1.0 -> 1.0
        x − y falls when y rises, so its local slope against `other` is −1.
    self.value - other.value -> self.value + other.value
        `__sub__` still adds the two values.
    self.value * other.value -> self.value + other.value
        `__mul__` still adds the two values.
    other.value), (other.line, self.value) -> self.value), (other.line, other.value)
        The slopes of the product are swapped. The slope against one factor is the other factor.
    other.value), (other.line, self.value) -> 1.0), (other.line, 1.0)
        Those are the slopes of a sum. When x rises by 1, x × y rises by y.
    other.value), (other.line, self.value) -> other), (other.line, self)
        A local slope is a plain number. Write `other.value` and `self.value`.
    Logged(self.book, self.value * other.value, links) -> self.value * other.value
        You return a plain number, so nothing is logged. Return a new `Logged`, as `__add__` does.
    other.value, links) -> other.value)
        The new line has no links. Pass `links` to `Logged`, after the value.
    self.value * other.value, links) -> self.value * other.value)
        The product's line has no links. Pass `links` to `Logged`, after the value.
"""
)


def _bend(bend: Callable[[Logged], Logged], s: Any) -> tuple[Any, Any]:
    book: list[Links] = []
    a = bend(Logged(book, s))
    return a.value, read_backwards(book)[0]


@exercise(
    cases=lambda: [(0.7,), (np.array([-1.37, 0.219, 2.4]),)],
    use=_bend,
    returns=["the value", "the slope"],
    hints=[
        "`s` is a `Logged`. Its number is `s.value`, and its logbook is `s.book`.",
        "Work out `a = np.tanh(s.value)`. The one link is `(s.line, 1 - a**2)`, inside a list.",
    ],
)
def logged_tanh(s: Logged) -> Logged:
    a = np.tanh(s.value)
    return Logged(s.book, a, [(s.line, 1 - a**2)])


logged_tanh.mistakes_from("""
    1 - a**2 -> 1 - s.value**2
        The slope is 1 − a², where a is the result of tanh. You used its input s.
    1 - a**2 -> (1 - a) ** 2
        Only a is squared: write `1 - a**2`.
    np.tanh(s.value) -> np.tanh(s)
        NumPy does not know your class. Give it the number inside: `s.value`.
    [(s.line, 1 - a**2)] -> (s.line, 1 - a**2)
        `links` is a list of pairs, even when there is one pair. Put square brackets round it.
    return np.tanh(s.value)
        You return a plain number, so nothing is logged. Return `Logged(s.book, a, links)`.
""")


@exercise(
    cases=lambda: [(1.7,), (-0.6,), (np.array([-1.37, 0.0219, 2.4, -0.03, 0.0]),)],
    use=_bend,
    returns=["the value", "the slope"],
    hints=[
        "`np.maximum(s.value, 0)` takes the larger of the two in each place.",
        "`np.where(s.value > 0, 1.0, 0.0)` chooses a slope in each place.",
    ],
)
def logged_relu(s: Logged) -> Logged:
    slope = np.where(s.value > 0, 1.0, 0.0)
    return Logged(s.book, np.maximum(s.value, 0), [(s.line, slope)])


logged_relu.mistakes_from("""
    s.value > 0 -> s.value >= 0
        At exactly 0 there is a corner, and we have agreed on the slope 0 there. Use `>`.
    1.0, 0.0 -> s.value, 0.0
        That is ReLU's value, and not its slope. Where a = s, the slope is 1.
    1.0, 0.0 -> 1.0, 1.0
        Where s is negative, ReLU is flat: its slope is 0.
    np.maximum(s.value, 0) -> s.value
        A negative s must come out as 0. Use `np.maximum`.
    np.maximum(s.value, 0) -> np.max(s.value, 0)
        `np.max` finds the largest of one array. `np.maximum` compares two things, place by place.
    np.maximum(s.value, 0) -> max(s.value, 0)
        `s.value` may be an array, which `if` and `max` cannot handle. Use `np.maximum` for the
        value, and `np.where` for the slope.
""")
