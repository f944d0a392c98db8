"""Tools for a probe, which asks how an answer got its result. docs/exercises.md shows them."""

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


def watched(thing: Any) -> tuple[Any, list[str]]:
    """An object to hand over in the place of `thing`, and the names that are read from it."""
    names: list[str] = []

    class Watched:
        def __getattribute__(self, name: str) -> Any:
            names.append(name)
            return getattr(thing, name)

    return Watched(), names


def row_numbers(rows: ArrayLike, table: ArrayLike) -> list[int | None]:
    """Where each of `rows` stands in `table`, or None for a row that is not in it."""
    places = {row.tobytes(): place for place, row in enumerate(np.asarray(table, float))}
    return [places.get(row.tobytes()) for row in np.asarray(rows, float)]
