"""Divide row numbers into a training set, a validation set and a test set."""

import numpy as np
from numpy.typing import ArrayLike

from coolant.core.checks import Indices
from coolant.core.random_numbers import fisher_yates

SPLIT_SEED = 1701
SHARES = (0.6, 0.2, 0.2)  # of the rows: training, validation and test

Parts = tuple[Indices, Indices, Indices]
Shares = tuple[float, float, float]


def at_random(count: int, seed: int = SPLIT_SEED, shares: Shares = SHARES) -> Parts:
    """Shuffle the rows, then cut. Right only for rows that are independent of each other."""
    return _cut(fisher_yates(count, seed), np.arange(1, count + 1), shares, "rows")


def by_time(times: ArrayLike, shares: Shares = SHARES) -> Parts:
    """The earliest rows train and the latest test. Rows with the same time stay together."""
    _, ranks = np.unique(times, return_inverse=True)
    return _cut_by_rank(ranks, shares, "different times")


def by_group(groups: ArrayLike, seed: int = SPLIT_SEED, shares: Shares = SHARES) -> Parts:
    """Shuffle whole groups, then cut, so that no group is on two sides."""
    return _cut_by_rank(_shuffled_ranks(groups, seed), shares, "groups")


def by_time_and_group(times: ArrayLike, groups: ArrayLike, seed: int = SPLIT_SEED) -> Parts:
    """Later rows of other groups: no two sets share a group or a period. Some rows are in none."""
    early, middle, late = by_time(times)
    ranks = _shuffled_ranks(groups, seed)
    held_out = max(1, round(SHARES[2] * (ranks.max() + 1)))  # groups in each held-out set
    # Groups may come and go, so each set takes its groups from those present in its period.
    test_groups = np.unique(ranks[late])[:held_out]
    validation_groups = np.setdiff1d(ranks[middle], test_groups)[:held_out]
    train = early[~np.isin(ranks[early], [*test_groups, *validation_groups])]
    validation = middle[np.isin(ranks[middle], validation_groups)]
    test = late[np.isin(ranks[late], test_groups)]
    if not (len(train) and len(validation)):
        raise ValueError(
            "Too few groups to split by time and by group: the early, the middle and the late "
            "rows each need a group of their own. Split by only one of the two."
        )
    return train, validation, test


def _shuffled_ranks(groups: ArrayLike, seed: int) -> Indices:
    """For each row, the place of its group in a random order of the groups."""
    names, group_of_row = np.unique(groups, return_inverse=True)
    return np.argsort(fisher_yates(len(names), seed))[group_of_row]


def _cut_by_rank(ranks: Indices, shares: Shares, what: str) -> Parts:
    """Sort the rows by rank, and cut only between two different ranks."""
    order = np.argsort(ranks, kind="stable")
    ends = np.cumsum(np.bincount(ranks))
    return _cut(order, ends, shares, what)


def _cut(order: Indices, ends: Indices, shares: Shares, what: str) -> Parts:
    """Cut `order` at two of the `ends`: those that come nearest to the shares."""
    if len(ends) < 3:
        raise ValueError(
            f"Too few {what} to split: found {len(ends)}, but training, validation and test "
            "each need at least one."
        )
    misses_of_first = np.abs(ends - shares[0] * len(order))
    misses_of_second = np.abs(ends - sum(shares[:2]) * len(order))
    # The slices leave at least one end for each of the later sets.
    first = misses_of_first[:-2].argmin()
    second = first + 1 + misses_of_second[first + 1 : -1].argmin()
    train, validation, test = np.split(order, ends[[first, second]])
    return train, validation, test
