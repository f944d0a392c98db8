"""Record what an answer calls, so that a probe can tell how it got its result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Call:
    """One finished call of a recorded function."""

    arguments: dict[str, Any]
    """By name, however they were passed. Defaults are filled in."""
    result: Any


def recorded(function: Callable[..., Any]) -> tuple[Callable[..., Any], list[Call]]:
    """A function to hand over in the place of `function`, and the list that its calls go into."""
    calls: list[Call] = []

    @wraps(function)
    def recorder(*arguments: Any, **named: Any) -> Any:
        result = function(*arguments, **named)
        bound = signature(function).bind(*arguments, **named)
        bound.apply_defaults()
        calls.append(Call(dict(bound.arguments), result))
        return result

    return recorder, calls


@contextmanager
def recording(owner: Any, name: str) -> Iterator[list[Call]]:
    """Within the block, record the calls of a class's method or of a module's function."""
    from unittest.mock import patch  # slow to import, and few checks need it

    recorder, calls = recorded(getattr(owner, name))
    with patch.object(owner, name, recorder):
        yield calls


def row_numbers(rows: ArrayLike, table: ArrayLike) -> list[int | None]:
    """The index of each of `rows` in `table`, or None for a row that is not in it."""
    indices = {row.tobytes(): index for index, row in enumerate(np.asarray(table, float))}
    return [indices.get(row.tobytes()) for row in np.asarray(rows, float)]
