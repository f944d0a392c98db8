"""How far to trust a score (the bootstrap), and one prediction (conformal intervals)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Array, finite_array, positive_number, whole_number
from coolant.core.random_numbers import Mulberry32

MAX_DRAWS = 500_000_000  # repeats × blocks
MAX_REPEATS = 100_000


def bootstrap_rmse(
    errors: ArrayLike, blocks: ArrayLike, repeats: int = 1000, seed: int = 0
) -> Array:
    """The RMSE of `repeats` resampled data sets, each made of whole blocks drawn with replacement.

    `blocks` labels each row, for instance with its week. If `errors` has a column for each of
    several methods, so has the result, and all of them are scored on the same draws.
    """
    squares = finite_array("errors", errors) ** 2
    labels = np.asarray(blocks)
    if squares.ndim not in (1, 2) or labels.shape != squares.shape[:1]:
        raise ValueError(
            f"blocks must hold one label for each row of errors, but the shapes are "
            f"{labels.shape} and {squares.shape}."
        )
    if (labels != labels).any():  # only NaN and NaT differ from themselves
        raise ValueError("Some labels in blocks are missing. Give every row a block.")
    _, block_of_row, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    count = len(sizes)
    if count < 2:
        raise ValueError(f"The bootstrap needs at least 2 blocks, not {count}. Use shorter blocks.")
    repeats = whole_number("repeats", repeats, 1, min(MAX_DRAWS // count, MAX_REPEATS))

    # A block enters an RMSE only through its size and its sum of squares.
    sums = np.zeros((count, *squares.shape[1:]))
    np.add.at(sums, block_of_row, squares)
    stream = Mulberry32(seed)
    mean_squares = np.empty((repeats, *squares.shape[1:]))
    for repeat in range(repeats):
        drawn = (stream.draw(count) * count).astype(np.intp)
        times_drawn = np.bincount(drawn, minlength=count)
        mean_squares[repeat] = times_drawn @ sums / (times_drawn @ sizes)
    return np.sqrt(mean_squares)


def conformal_margin(errors: ArrayLike, level: float = 0.9) -> float:
    """The margin for which prediction ± margin should hold a share `level` of new targets.

    `errors` must come from rows that the model was not trained on. The promise holds on average,
    and only while new rows are exchangeable with those.
    """
    if positive_number("level", level) >= 1:
        raise ValueError(f"level must be a share below 1, such as 0.9, not {level!r}.")
    sizes = np.sort(_sizes(errors))
    # A new error is equally likely to fall in any of the n + 1 places among n sorted ones.
    places = round((len(sizes) + 1) * level, 9)  # unrounded, 100 × 0.55 is 55.00000000000001
    rank = max(1, math.ceil(places))
    if rank > len(sizes):
        raise ValueError(
            f"{len(sizes):,} errors are too few for level={level!r}. Use more, or a lower level."
        )
    return float(sizes[rank - 1])


def coverage(errors: ArrayLike, margin: float) -> float:
    """The share of the targets that lie within prediction ± margin."""
    margin = positive_number("margin", margin, or_zero=True)
    return float(np.mean(_sizes(errors) <= margin))


def _sizes(errors: ArrayLike) -> Array:
    values = finite_array("errors", errors)
    if values.ndim != 1 or not len(values):
        raise ValueError(f"errors must be one column of numbers, not of shape {values.shape}.")
    return np.abs(values)
