"""Recognise the rows, groups and periods that a model has trained on, in another split."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coolant.core.checks import Array
from coolant.tables.data import Data, Rows
from coolant.tables.encoding import Mask

Hashes = NDArray[np.uint64]
MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which spreads the bits well


def hashes(data: Data, part: str) -> Hashes:
    """A 64-bit hash of each row's numbers and target. Checkpoints store it, so it cannot change.

    It leaves out categories, whose columns depend on the split, and all digits after the tenth or
    so, which a trip through a file can alter. Rows that differ only there count as one.
    """
    rows: Rows = getattr(data, part)
    numbers = [columns.start for each, columns in data.encoding.layout() if each.kind != "category"]
    mixed = np.zeros(len(rows), np.uint64)
    for values in [*(rows.x[:, column] for column in numbers), rows.y]:
        bits = (values + 0.0).view(np.uint64)  # adding 0.0 turns −0.0 into 0.0
        rounded = (bits + 2**19) >> 20  # without the last 20 bits
        mixed = (mixed + rounded + 1) * MIXER
        mixed ^= mixed >> 32
    return mixed


def trained_on(data: Data) -> Hashes:
    """The hashes of the training rows, and then of their groups."""
    return np.append(hashes(data, "train"), np.unique(group_hashes(data.train)))


def period(rows: Rows) -> Array:
    """[[first, last]] of the rows' times. It is empty unless they were split by time."""
    return np.empty((0, 2)) if rows.time is None else np.array([[rows.time.min(), rows.time.max()]])


def move_to_training(data: Data, known: Hashes | None, periods: Array) -> Data:
    """`data`, with the held-out rows that were trained on moved into the training set.

    In a split by group, the rest of such a row's group moves too. In a split by time, all the
    earlier rows do. `known` holds hashes of rows and groups, and `periods` is as on a `Model`.
    """
    if known is None or not len(known):
        return data
    held = _joined(data.validation, data.test)
    seen = np.isin(np.append(hashes(data, "validation"), hashes(data, "test")), known)
    groups = group_hashes(held)
    if held.group is not None:
        seen |= np.isin(groups, known)
    if held.time is not None:
        for first, last in periods:
            seen |= (first <= held.time) & (held.time <= last)
    count = 0
    while seen.sum() > count:  # with both rules, each can bring in more rows for the other
        count = seen.sum()
        if held.group is not None:
            seen = np.isin(groups, groups[seen])
        if held.time is not None:
            seen = held.time <= held.time[seen].max()
    in_test = np.arange(len(held)) >= len(data.validation)
    unseen = {"test": ~seen & in_test, "validation": ~seen & ~in_test}
    for part, chosen in unseen.items():
        if not chosen.any():
            raise ValueError(
                f"This run has already trained on every {part} row of data, or on its group or "
                "period, so none is left to judge it by. Bring more new rows, or train afresh."
            )
    return replace(
        data,
        train=_joined(data.train, _only(held, seen)),
        validation=_only(held, unseen["validation"]),
        test=_only(held, unseen["test"]),
    )


def group_hashes(rows: Rows) -> Hashes:
    """A hash of each row's group, whatever its letter case and stray spaces."""
    if rows.group is None:
        return np.empty(0, np.uint64)
    import pandas as pd

    from coolant.tables.columns import categories

    places, names = categories(pd.Series(rows.group))
    digests = b"".join(hashlib.sha256(name.encode()).digest()[:8] for name in names)
    return np.frombuffer(digests, "<u8")[places]


def _only(rows: Rows, chosen: Mask) -> Rows:
    arrays: list[Any] = [None if each is None else each[chosen] for each in vars(rows).values()]
    return Rows(*arrays)


def _joined(first: Rows, second: Rows) -> Rows:
    arrays: list[Any] = []
    for ours, theirs in zip(vars(first).values(), vars(second).values(), strict=True):
        arrays.append(None if ours is None or theirs is None else np.concatenate([ours, theirs]))
    return Rows(*arrays)
