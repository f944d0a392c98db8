"""Find numbers that may be a logger's code for a missing value, such as -200 or 9999.

Nothing is changed for it: `split` only asks. So a few plain rules will do.
"""

import re
from collections.abc import Iterator

import numpy as np

from coolant.core.checks import Array

_NINES = re.compile(r"(-0\.|-)?9\.?9[9.]*")
_OVERFLOWS = (6999, 7999, 32767, 32768, 65535, 2147483647, 2147483648)
"""Where Campbell's loggers and the types of integer end, with either sign."""
_HUGE = 1e30
"""No measurement is so large. netCDF and many instruments fill gaps with such numbers."""


def likely_codes(values: Array) -> Iterator[float]:
    """The values at either end of a column that may be codes, from the outside in."""
    distinct, counts = np.unique(values[np.isfinite(values)], return_counts=True)
    while len(distinct) > 3:
        if _is_likely_code(distinct[0], counts[0], distinct[1:], counts[1:]):
            yield float(distinct[0])
            rest = slice(1, None)
        elif _is_likely_code(distinct[-1], counts[-1], distinct[:-1], counts[:-1]):
            yield float(distinct[-1])
            rest = slice(-1)
        else:
            return
        distinct = distinct[rest]
        counts = counts[rest]


def _is_likely_code(value: float, count: int, others: Array, counts: np.ndarray) -> bool:
    """`others` are the other values, sorted and each once, and `counts` how often each comes."""
    distance = max(others[0] - value, value - others[-1])
    # Another code may lie at the far end, so the width leaves that one value out.
    width = others[-2] - others[0] if value < others[0] else others[-1] - others[1]
    if abs(value) in _OVERFLOWS:
        return count > 1 or distance > width
    if abs(value) >= _HUGE:
        return distance > 1000 * width
    if _NINES.fullmatch(f"{value:.10g}"):
        is_lone_code = value <= -99 or (value >= 99 and distance > 3 * width)
        return distance > width / 2 and (count > 1 or is_lone_code)
    if value < 0 <= others[0] and value % 1 == 0:  # the only value below zero
        # Where each reading is repeated for several rows, the coldest day repeats too.
        is_far = distance > 5 * np.median(np.diff(others[:10])) and count > counts.min()
        is_spike = count > 10 * counts[:3].max()
        return (count > 2 and (is_far or is_spike)) or (value <= -99 and distance > width / 10)
    # Zero is an engine at rest, and the settings of a planned experiment all repeat.
    return value != 0 and count > 2 and distance > 3 * width and counts.min() == 1
