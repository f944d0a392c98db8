"""A few plain rules for what is worth a question. None of them changes anything."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from coolant.core.checks import Array

_NINES = re.compile(r"(-0\.|-)?9\.?9[9.]*")
_OVERFLOWS = (6999, 7999, 32767, 32768, 65535, 2147483647, 2147483648)
"""Where Campbell's loggers and the types of integer end, with either sign."""
_HUGE = 1e30
"""No measurement is so large. netCDF and many instruments fill gaps with such numbers."""
MANY_COPIES = 0.25
"""The share of rows from which copies would visibly improve a score."""


def likely_codes(values: Array) -> Iterator[float]:
    """The values at either end of a column that may stand for "no reading", such as -200."""
    different, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    while len(different) > 3:
        for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
            if _is_likely_code(different[end], counts[end], different[rest], counts[rest]):
                break
        else:
            return
        yield float(different[end])
        different = different[rest]
        counts = counts[rest]


def _is_likely_code(value: float, count: int, others: Array, counts: np.ndarray) -> bool:
    """`others` are the other values, sorted and each once, and `counts` how often each comes."""
    gap = max(others[0] - value, value - others[-1])
    # Another code may lie at the far end, so the width leaves that one value out.
    width = np.ptp(others[:-1] if value < others[0] else others[1:])
    if abs(value) in _OVERFLOWS:
        return count > 1 or gap > width
    if abs(value) >= _HUGE:
        return gap > 1000 * width
    if _NINES.fullmatch(f"{value:.10g}"):
        is_lone_code = value <= -99 or (value >= 99 and gap > 3 * width)
        return gap > width / 2 and (count > 1 or is_lone_code)
    if value < 0 <= others[0] and value % 1 == 0:  # the only value below zero
        # Where each reading is repeated for several rows, the coldest day repeats too.
        is_far = gap > 5 * np.median(np.diff(others[:10])) and count > counts.min()
        is_spike = count > 10 * counts[:3].max()
        return (count > 2 and (is_far or is_spike)) or (value <= -99 and gap > width / 10)
    # Zero is an engine at rest, and the settings of a planned experiment all repeat.
    return value != 0 and count > 2 and gap > 3 * width and counts.min() == 1


def are_too_many_copies(rows: pd.DataFrame) -> bool:
    """Whether many rows repeat an earlier one, and ten times as many as with shuffled columns."""
    # A few rows cannot be told from chance. Most tables are cleared by three columns, and quickly.
    if len(rows) < 20 or _share_of_copies(rows.iloc[:, :3]) < MANY_COPIES:
        return False
    copies = _share_of_copies(rows)
    shuffle = np.random.default_rng(0).permutation
    return copies >= MANY_COPIES and copies > 10 * _share_of_copies(rows.apply(shuffle))


def _share_of_copies(rows: pd.DataFrame) -> float:
    return pd.util.hash_pandas_object(rows, index=False).duplicated().mean()


def starts_again(moments: Array) -> bool:
    """Whether unsorted numbers mostly run one way down the file, and then jump back."""
    steps = np.diff(moments)
    fewer, more = sorted([np.sum(steps > 0), np.sum(steps < 0)])
    return bool(more >= 3 * fewer)
