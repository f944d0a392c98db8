"""Bring columns to a common size, and back. Fit a scaler on the training set only."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array

Groups = Sequence[str] | None
MANY_ROWS = 1024  # from which `extremes` works in blocks
BLOCK = 64  # rows


@dataclass(frozen=True, eq=False)
class Scaler:
    """z = (x − centre) / spread, column by column.

    Columns with the same label in `groups` are fitted as one, and share a centre and a spread.
    """

    centre: Array
    spread: Array

    @classmethod
    def zscore(cls, rows: ArrayLike, groups: Groups = None) -> Self:
        """Mean μ and population standard deviation σ. A constant column gets σ = 1."""
        columns = np.asarray(rows, dtype=np.float64)
        means = columns.mean(axis=0)
        variances = columns.var(axis=0, mean=means[None])
        mean = _pool(np.mean, means, groups)
        variance = _pool(np.mean, variances + (means - mean) ** 2, groups)
        # Rounding leaves a constant column with a tiny variance, so ask the extremes.
        lowest, highest = _pooled_extremes(columns, groups)
        varies = highest > lowest
        return cls(np.where(varies, mean, lowest), np.where(varies, np.sqrt(variance), 1.0))

    @classmethod
    def minmax(
        cls, rows: ArrayLike, groups: Groups = None, onto: tuple[float, float] = (0.0, 1.0)
    ) -> Self:
        """Send the lowest value to d₁ and the highest to d₂. A constant column goes to d₁."""
        d1, d2 = onto
        lowest, highest = _pooled_extremes(np.asarray(rows, dtype=np.float64), groups)
        spread = np.where(highest > lowest, (highest - lowest) / (d2 - d1), 1.0)
        return cls(lowest - d1 * spread, spread)

    def scale(self, values: ArrayLike) -> Array:
        """From the columns' own units to scaled ones."""
        scaled = np.asarray(values, dtype=np.float64) - self.centre
        scaled /= self.spread
        return scaled

    def unscale(self, scaled: ArrayLike) -> Array:
        """From scaled units back to the columns' own."""
        return np.asarray(scaled, dtype=np.float64) * self.spread + self.centre

    def __getitem__(self, columns: int | slice) -> Self:
        """The scaler of some of the columns."""
        return type(self)(self.centre[columns], self.spread[columns])


def extremes(rows: Array) -> Array:
    """The lowest and the highest value of each column."""
    if len(rows) > MANY_ROWS:  # NumPy is much quicker at comparing blocks than single rows
        in_blocks = len(rows) // BLOCK * BLOCK
        blocks = rows[:in_blocks].reshape(-1, BLOCK, *rows.shape[1:])
        rows = np.concatenate([blocks.min(axis=0), blocks.max(axis=0), rows[in_blocks:]])
    return np.array([rows.min(axis=0), rows.max(axis=0)])


def _pooled_extremes(columns: Array, groups: Groups) -> tuple[Array, Array]:
    lowest, highest = extremes(columns)
    return _pool(np.min, lowest, groups), _pool(np.max, highest, groups)


def _pool(combine: Callable[[Array], float], per_column: Array, groups: Groups) -> Array:
    """Give each column one value for its whole group, made by `combine`."""
    if groups is None:
        return per_column
    labels = np.array(groups)
    pooled = {label: combine(per_column[labels == label]) for label in set(groups)}
    return np.array([pooled[label] for label in groups])
