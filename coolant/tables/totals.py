"""Know a total by its arithmetic and its place, in any language."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from coolant.core.checks import Array

ENOUGH_CELLS = 8
"""A total is certain if it adds up this many cells. Fewer can add up by chance."""
CLOSING_LINES = 8
"""How far from the end a closing line may stand."""
BLOCK_SIZES = (100, 5_000)
"""How many rows are searched for a subtotal: few at first, which is quicker."""
NEARBY = 200
"""This many rows are enough to show a table's habits."""


def exact_totals(table: pd.DataFrame) -> list[int]:
    """The positions of the lines in which every number is the sum or mean of rows above it."""
    columns = [column for _, column in table.items() if column.dtype.kind in "iuf"]
    if not columns:
        return []
    values = np.array(columns[:10], float).T  # ten columns that add up are proof enough
    step = _last_digit(values)
    is_row = np.ones(len(table), bool)
    found: list[int] = []
    blocks = _blocks(values, step, [])
    while block := next(blocks, None):
        first, line = block
        is_apart = _stands_apart(table, line, is_row)
        if (
            not is_apart
            and not _is_large(values[line], values[max(first, line - NEARBY) : line]).any()
        ):
            continue
        rows = values[first:line][is_row[first:line]]
        if len(rows) and _adds_up(values[line], rows, step, is_apart, bool(found)):
            found.append(line)
            is_row[line] = False
            blocks = _blocks(values, step, found)
    return found


def _blocks(values: Array, step: Array, found: list[int]) -> Iterator[tuple[int, int]]:
    """Where the next total may be: the first row of a block, and the line that follows it."""
    start = found[-1] + 1 if found else 0
    if found and start < len(values):  # a mean after the sum, or a year's total after December's
        for first in {0, *(line + 1 for line in found[-25:-1])}:
            yield first, start
    for size in BLOCK_SIZES:
        ahead = values[start : start + size]
        sums = np.nancumsum(ahead[:-1], axis=0)
        counts = np.cumsum(~np.isnan(ahead[:-1]), axis=0)
        fits = _is_near(ahead[1:], sums, step) | _is_near(ahead[1:], sums / counts, step)
        for offset in np.flatnonzero((fits | np.isnan(ahead[1:])).all(axis=1) & fits.any(axis=1))[
            :30
        ]:
            yield start, start + 1 + offset
    for line in range(max(start, len(values) - CLOSING_LINES, 1), len(values)):
        yield 0, line


def _adds_up(line: Array, rows: Array, step: Array, is_apart: bool, has_precedent: bool) -> bool:
    """Whether every number in `line` is the sum or mean of `rows`, and not by chance."""
    sums = np.nansum(rows, axis=0)
    is_sum = _is_near(line, sums, step)
    is_mean = _is_near(line, sums / np.sum(~np.isnan(rows), axis=0), step)
    if np.isnan(line).all() or not (is_sum | is_mean | np.isnan(line)).all():
        return False
    if is_apart and has_precedent:
        return True
    is_telling = is_sum & _is_large(line, rows)
    is_rare_mean = is_mean & _is_varied(rows, step)
    if is_apart and is_rare_mean.sum() > 1:
        is_telling |= is_rare_mean
    return np.count_nonzero(np.abs(rows[:, is_telling]) > 0) >= ENOUGH_CELLS


def likely_totals(table: pd.DataFrame, values: Array) -> list[int]:
    """The positions of rows that look like totals of `values`, which are some of its columns."""
    return _like_sums(table, values) or _like_statistics(table, values)


def _like_sums(table: pd.DataFrame, values: Array) -> list[int]:
    """The largest row and those with its label, if they are about the sums of their blocks."""
    largest = int(np.bincount(np.nan_to_num(np.abs(values), nan=-1).argmax(axis=0)).argmax())
    lines = [largest]
    labels = table.iloc[:, 0]
    if labels.dtype.kind in "OM" or pd.isna(labels.iloc[largest]):
        lines = np.flatnonzero(labels.isin([labels.iloc[largest]])).tolist()
    if len(lines) == 1 and CLOSING_LINES <= 2 * largest < 2 * len(values) - CLOSING_LINES:
        return []  # a lone total stands at one end
    if 3 * len(lines) > len(values) + 1:
        return []
    blocks = np.split(values, lines)
    if lines[0] == 0:  # totals above their rows
        blocks = blocks[1:]
    like_sums = 0
    for line, block in zip(lines, blocks, strict=False):
        rows = block if block is blocks[0] and lines[0] > 0 else block[1:]
        ratio = values[line] / np.nansum(rows, axis=0)
        is_sum = (
            (ratio > 0.7)
            & (ratio < 3)
            & (np.abs(values[line]) > 1.5 * np.fmax.reduce(np.abs(rows), initial=0))
        )
        like_sums += 2 * is_sum.sum() >= max(np.sum(~np.isnan(values[line])), 1)
    return lines if 2 * like_sums > len(lines) else []


def _like_statistics(table: pd.DataFrame, values: Array) -> list[int]:
    """The closing lines, if they stand apart and the first is a mean, a median or an extreme."""
    is_row = np.arange(len(values)) < max(len(values) - CLOSING_LINES, 2 * len(values) // 3)
    first = len(values)
    while first > is_row.sum() and _stands_apart(table, first - 1, is_row):
        first -= 1
    for line in range(first, len(values)):
        rows = values[:line]
        for statistic in (np.nanmean, np.nanmedian, np.nanmin, np.nanmax):
            step = _last_digit(values[line : line + 1])
            fits = _is_near(values[line], statistic(rows, axis=0), step)
            if (fits | np.isnan(values[line])).all() and (fits & _is_varied(rows, step / 10)).any():
                return list(range(line, len(values)))
    return []


def _stands_apart(table: pd.DataFrame, line: int, is_row: np.ndarray) -> bool:
    """Whether a line has a gap, or a label of its own, where the rows above it never do."""
    above = np.flatnonzero(is_row[:line])[-NEARBY:]
    for _, column in table.iloc[:, :10].items():
        usual = column.iloc[above]
        own, *following = column.iloc[line : line + 2]
        if pd.isna(own):
            if not usual.hasnans:
                return True
        elif (
            isinstance(own, str)
            and own not in {*usual, *following}
            and 2 * usual.nunique() <= len(usual)
        ):
            return True
    return False


def _is_near(cells: Array, statistic: Array, step: Array) -> np.ndarray:
    """Whether the cells are the statistic, rounded to `step`."""
    return np.abs(cells - statistic) <= 0.501 * step + 1e-12 * np.abs(statistic)


def _is_large(line: Array, rows: Array) -> np.ndarray:
    """For each column, whether the line has over twice as much as any row."""
    return np.abs(line) > 2 * np.fmax.reduce(np.abs(rows), initial=0)


def _is_varied(rows: Array, step: Array) -> np.ndarray:
    """Which columns seldom hit their own mean. Counts do, and so do an experiment's settings."""
    sample = pd.DataFrame(rows[:NEARBY])
    has_many_values = sample.nunique() >= min(len(sample), 6)
    return (has_many_values & (sample.max() - sample.min() >= 20 * step)).to_numpy()


def _last_digit(values: Array) -> Array:
    """For each column, the size of the last digit that it shows: 0.01 for 13.85, and 1 for 20."""
    scaled = values[:NEARBY, :, None] * 10.0 ** np.arange(9)
    decimals = np.sum(np.abs(scaled - scaled.round()) > 1e-4, axis=-1)
    return 0.1 ** np.quantile(decimals, 0.7, axis=0, method="higher")
