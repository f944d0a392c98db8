"""Compare a learner's value with the right one, and say how they differ."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

LONGEST_TEXT = 300  # characters
LARGEST_SHOWN_WHOLE = 16  # numbers in an array
CLOSE = 1e-3  # as a share of the right value


@dataclass(frozen=True)
class Difference:
    """What is wrong with one quantity, as the end of a sentence that starts with its name."""

    words: str
    yours: str
    right: str


def difference(yours: Any, right: Any, rtol: float = 0, atol: float = 0) -> Difference | None:
    """None if the two agree. A list, an array and a table with equal values all agree."""
    your_array = _numbers(yours)
    right_array = _numbers(right)
    if right_array is None:
        words = "" if _equal(yours, right, rtol, atol) else "is not right."
    elif your_array is None:
        words = "should be an array of numbers." if right_array.ndim else "should be a number."
    elif your_array.shape != right_array.shape:
        words = f"is {_shape(your_array)}, but should be {_shape(right_array)}."
    else:
        return _value_difference(your_array, right_array, rtol, atol)
    return Difference(words, brief(yours), brief(right)) if words else None


def brief(value: Any) -> str:
    """A value in a few lines at most."""
    if callable(value):
        return "a function"
    numbers = _numbers(value)
    if numbers is None:
        text = repr(value)
        return text if len(text) <= LONGEST_TEXT else text[:LONGEST_TEXT] + "..."
    return np.array2string(
        numbers,
        max_line_width=70,
        separator=", ",
        formatter={"all": "{:.9g}".format},
        threshold=LARGEST_SHOWN_WHOLE,
        edgeitems=2,
    )


def is_all_nan(value: Any) -> bool:
    """Whether `value` is a number or an array, and holds nothing but NaN."""
    numbers = _numbers(value)
    return numbers is not None and numbers.size > 0 and bool(np.isnan(numbers).all())


def difference_in_kind(yours: Any, right: Any) -> str:
    """Why the cells below could not use `yours` in the place of `right`, which has its values."""
    if isinstance(right, np.ndarray) and right.ndim and not isinstance(yours, np.ndarray):
        return (
            f"is a `{type(yours).__name__}`, and the cells below need a NumPy array. "
            "Put `np.array(...)` round it."
        )
    if isinstance(right, np.ndarray | np.generic | int):
        your_kind = np.asarray(yours).dtype.kind  # i and u are integers, b is True or False
        right_kind = np.asarray(right).dtype.kind
        if right_kind in "iu" and your_kind not in "iu":
            return "must be of type `int`: even `6.0` cannot serve as an index or a count."
        if right_kind == "b" and your_kind != "b":
            return "must hold True and False, since 1 and 0 would pick rows by their number."
    return ""


def _value_difference(
    yours: NDArray[Any], right: NDArray[Any], rtol: float, atol: float
) -> Difference | None:
    wrong = ~np.isclose(yours, right, rtol, atol, equal_nan=True)
    if not wrong.any():
        return None
    first = tuple(np.argwhere(wrong)[0].tolist())
    words = "is not right."
    if yours.size > 1:
        words = f"is wrong in {wrong.sum():,} of {yours.size:,} places, first at `{list(first)}`."
    if not np.isfinite(yours[first]):
        words += (
            f" You have `{yours[first]}`. Look for a division by zero, the root of a negative"
            " number, the mean of nothing, a missing value, or training that diverged."
        )
    elif np.allclose(yours, right, rtol=CLOSE, atol=0):
        words += " It is close: look for rounding, or for a constant with too few digits."
    if yours.size > LARGEST_SHOWN_WHOLE:  # make sure that the wrong element is shown
        shown = [f"{brief(a)}\nat {list(first)}: {brief(a[first])}" for a in (yours, right)]
        return Difference(words, *shown)
    return Difference(words, brief(yours), brief(right))


def _numbers(value: Any) -> NDArray[Any] | None:
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):  # rows of unequal length
        return None
    return array if array.dtype.kind in "biuf" else None


def _equal(yours: Any, right: Any, rtol: float, atol: float) -> bool:
    """For all that is not one block of numbers: text, None, dictionaries, uneven lists."""
    if isinstance(right, Mapping):
        if not isinstance(yours, Mapping) or yours.keys() != right.keys():
            return False
        return _equal([yours[key] for key in right], list(right.values()), rtol, atol)
    yours = _as_list(yours)
    right = _as_list(right)
    if isinstance(right, list | tuple):
        return (
            isinstance(yours, list | tuple)
            and len(yours) == len(right)
            and not any(difference(a, b, rtol, atol) for a, b in zip(yours, right, strict=True))
        )
    return bool(yours == right)


def _as_list(value: Any) -> Any:
    return np.asarray(value).tolist() if hasattr(value, "__array__") else value


def _shape(array: NDArray[Any]) -> str:
    return f"an array of shape `{array.shape}`" if array.ndim else "a single number"
