"""Find the lines that sum up or average other rows, by their arithmetic and their place.

`exact_totals` are certain, and `read_table` skips them. `split` asks about `likely_totals`.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, pairwise, takewhile
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.checks import Array

ENOUGH_CELLS = 8
"""A total is certain if it adds up this many cells. Fewer can add up by chance."""
ENOUGH_COLUMNS = 10
"""This many columns show whether a line adds up, and whether it has a label."""
CLOSING_LINES = 8
"""How far from the end a closing line may stand."""
BLOCK_SIZES = (100, 5_000)
"""How many rows are searched for a subtotal: few at first, which is quicker."""
NEARBY = 200
"""This many rows are enough to show what is usual in a table."""
_STATISTICS = (np.nanmean, np.nanmin, np.nanmax, np.nanmedian)
_SUMMARY = re.compile(r"(?i)(total|sum|mean|average|median|min|minimum|max|maximum|std)\W?")

Columns = list[Any]
"""A table's first columns, as pandas arrays. A total may have a label or a gap in them."""


def _first_columns(table: pd.DataFrame) -> Columns:
    return [column.array for _, column in islice(table.items(), ENOUGH_COLUMNS)]


@np.errstate(all="ignore")  # of columns that are empty
def exact_totals(table: pd.DataFrame) -> list[int]:
    """The positions of the lines in which every number is the sum or mean of rows above it."""
    numbers = (column.to_numpy() for _, column in table.items() if column.dtype.kind in "iuf")
    values = np.array(list(islice(numbers, ENOUGH_COLUMNS)), float).T
    if not values.size:
        return []
    columns = _first_columns(table)
    step = _last_digit(values)
    found: list[int] = []
    while line := _next_total(columns, values, step, found):
        found.append(line)
        values[line] = np.nan  # so that a later total does not count it
    # Alone, and just short of the end, it is no subtotal and no closing line: split will ask.
    is_doubtful = len(found) == 1 and found[0] in _closing_lines(values)[:-1]
    return [] if is_doubtful else found


def _next_total(columns: Columns, values: Array, step: Array, found: list[int]) -> int | None:
    """The first line after those `found` that is the sum or mean of a block, and not by chance."""
    stands_apart = cache(lambda line: _stands_apart(columns, line, found))
    for first, line in _blocks(values, step, found):
        cells = values[line]
        rows = values[first:line]
        is_apart = stands_apart(line)
        if not (is_apart or _is_large(cells, rows[-NEARBY:]).any()):
            continue
        sums = np.nansum(rows, axis=0)
        is_sum = _is_near(cells, sums, step)
        is_mean = _is_near(cells, sums / np.sum(~np.isnan(rows), axis=0), step)
        if not _all_fit(cells, is_sum | is_mean):
            continue
        # Only what an ordinary row would not hit by chance counts as proof.
        is_telling = is_sum & _is_large(cells, rows)
        is_rare_mean = is_mean & _is_varied(rows, step)
        if is_apart and is_rare_mean.sum() > 1:
            is_telling |= is_rare_mean
        if (is_apart and found) or np.sum(np.abs(rows[:, is_telling]) > 0) >= ENOUGH_CELLS:
            return line
    return None


def _blocks(values: Array, step: Array, found: list[int]) -> Iterator[tuple[int, int]]:
    """Where the next total may be: the first row of a block, and the line that follows it."""
    starts = [0, *(line + 1 for line in found[-25:])]  # a year of monthly sums and means
    start = starts.pop()
    if start < len(values):  # a mean after the sum, or a year's total after December's
        yield from ((first, start) for first in starts)
    for size in BLOCK_SIZES:
        above = values[start : start + size][:-1]
        lines = values[start : start + size][1:]
        sums = np.nancumsum(above, axis=0)
        means = sums / np.cumsum(~np.isnan(above), axis=0)
        fits = _all_fit(lines, _is_near(lines, sums, step) | _is_near(lines, means, step))
        yield from ((start, start + 1 + offset) for offset in np.flatnonzero(fits)[:10])
    yield from ((0, line) for line in _closing_lines(values) if line >= start)


def likely_totals(table: pd.DataFrame, values: Array) -> list[int]:
    """The positions of rows that look like summaries of `values`, which are some of its columns."""
    columns = _first_columns(pd.DataFrame(table))  # without its attrs, which are slow to copy
    positions = np.arange(len(table))
    found: list[int] = []
    with warnings.catch_warnings(action="ignore"):  # of columns that are empty
        while len(values) and (lines := _like_summaries(columns, values)):
            found += positions[lines].tolist()
            # A grand total may hide the subtotals, so look again without it.
            rest = np.delete(np.arange(len(values)), lines)
            columns = [column[rest] for column in columns]
            positions = positions[rest]
            values = values[rest]
    return sorted(found)


def _like_summaries(columns: Columns, values: Array) -> list[int]:
    lines = _like_sums(columns, np.abs(values)) or _like_statistics(columns, values)
    if lines or not _own_label(columns, 0):
        return lines
    # Upside down, labelled lines above the rows are closing lines.
    upside_down = _like_statistics([column[::-1] for column in columns], values[::-1])
    return [len(values) - 1 - line for line in upside_down]


def _like_sums(columns: Columns, sizes: Array) -> list[int]:
    """A very large line, and those with its label, if most are about the sums of their rows."""
    labels = columns[0]
    largest_rows = Counter(np.fmax(sizes, 0).argmax(axis=0).tolist())
    for largest, _ in largest_rows.most_common(3):
        label = labels[[largest]]
        alike = labels.isna() if label.isna()[0] else labels.isin(label)
        lines = np.flatnonzero(alike).tolist()
        is_apart = lines[0] > 0 and _stands_apart(columns, lines[0], [])
        if not is_apart:
            lines = [largest]
        is_placed = len(lines) > 1 or largest in (0, *_closing_lines(sizes))
        if not is_placed or len(lines) >= len(sizes) / 3:
            continue
        like_sums = 0
        for before, line in pairwise([-1, *lines]):
            rows = sizes[before + 1 : line] if line else sizes[1:]
            ratio = sizes[line] / np.nansum(rows, axis=0)
            is_sum = (ratio > 0.8) & (ratio < 3) & _is_large(sizes[line], rows, times=1.5)
            # A line that stands apart may have some means among its sums.
            like_sums += is_sum.any() if is_apart else _all_fit(sizes[line], is_sum)
        if like_sums > len(lines) / 2:
            return lines
    return []


def _like_statistics(columns: Columns, values: Array) -> list[int]:
    """The closing lines, from the first that is a mean, median or extreme of the rows above it.

    Failing those, any with a label such as Median, which no line near it has.
    """
    closing = _closing_lines(values)
    apart = list(takewhile(lambda line: _stands_apart(columns, line, closing), reversed(closing)))
    # In a long table, the search is too slow for what it could find among the other lines.
    for line in closing if len(values) <= NEARBY else reversed(apart):
        rows = values[:line]
        step = _last_digit(values[line : line + 1])
        # An ordinary row must fit in more columns, and is too often the median by chance.
        needed = 1 if line in apart else 2
        for statistic in _STATISTICS if line in apart else _STATISTICS[:-1]:
            fits = _is_near(values[line], statistic(rows, axis=0), step) & (values[line] != 0)
            if _all_fit(values[line], fits) and _is_varied(rows, step / 5)[fits].sum() >= needed:
                return list(range(line, len(values)))
    return [line for line in closing if _SUMMARY.fullmatch(_own_label(columns, line))]


def _own_label(columns: Columns, line: int) -> str:
    """A line's first cell, if it is text that no line near it has."""
    label = columns[0][line]
    nearby = columns[0][max(line - NEARBY, 0) : line + NEARBY]
    return label if isinstance(label, str) and (nearby == label).sum() == 1 else ""


def _closing_lines(values: Array) -> range:
    return range(max(len(values) - CLOSING_LINES, len(values) // 2 + 1), len(values))


def _stands_apart(columns: Columns, line: int, totals: Sequence[int]) -> bool:
    """Whether a line has a gap, or a label of its own, where the rows above it never do."""
    rows = np.arange(max(line - NEARBY, 0), line)
    for column in columns:
        cell = column[line]
        if not (isinstance(cell, str) or pd.isna(cell) is True):  # of a list it gives an array
            continue
        above = column[np.setdiff1d(rows, totals[-NEARBY:], assume_unique=True)]
        if isinstance(cell, str):
            labels = set(np.asarray(above))
            is_new = cell not in labels and cell not in set(column[line + 1 : line + 2])
            if is_new and len(labels) <= len(above) / 2:  # in a column whose labels repeat
                return True
        elif not np.any(above.isna()):
            return True
    return False


def _all_fit(lines: Array, fits: np.ndarray) -> np.ndarray:
    """For each line, whether it has numbers, and all of them fit."""
    return fits.any(axis=-1) & (fits | np.isnan(lines)).all(axis=-1)


def _is_near(cells: Array, statistic: Array, step: Array) -> np.ndarray:
    """Whether the cells are the statistic, rounded to `step`."""
    return np.abs(cells - statistic) <= 0.501 * step + 1e-12 * np.abs(statistic)


def _is_large(line: Array, rows: Array, times: float = 2) -> np.ndarray:
    """For each column, whether the line has over so many `times` as much as any row."""
    return np.abs(line) > times * np.fmax.reduce(np.abs(rows), initial=0)


def _is_varied(rows: Array, step: Array) -> np.ndarray:
    """Which columns seldom hit their own mean. Counts do, and so do an experiment's settings."""
    steps = np.diff(np.sort(rows[:NEARBY], axis=0), axis=0)
    has_many_values = 1 + np.sum(steps > 0, axis=0) >= min(len(rows), 6)
    return has_many_values & (np.nansum(steps, axis=0) >= 20 * step)


def _last_digit(values: Array) -> Array:
    """For each column, the size of the last digit that it shows: 0.01 for 13.85, and 1 for 20."""
    scaled = values[:NEARBY, :, None] * 10.0 ** np.arange(9)
    decimals = np.sum(np.abs(scaled - scaled.round()) > 1e-4, axis=-1)
    return 0.1 ** np.quantile(decimals, 0.7, axis=0, method="higher")
