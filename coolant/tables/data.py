"""Rows that have been split into training, validation and test parts. They need only NumPy."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from coolant.core.checks import Array, finite_array, finite_rows

if TYPE_CHECKING:
    import pandas as pd

PARTS = ("train", "validation", "test")

Levels = Mapping[str, Sequence[str]]
"""For each input that holds categories, those that the training rows have."""


def column_names(inputs: Sequence[str], levels: Levels) -> tuple[str, ...]:
    """A name for each column of x: an input of numbers has one, and each level has its own."""
    names: list[str] = []
    for name in inputs:
        names += [f"{name} = {level}" for level in levels[name]] if name in levels else [name]
    return tuple(names)


@dataclass(frozen=True, eq=False)
class Rows:
    """One part of the data, in its own units. Its arrays are read-only copies."""

    x: Array
    """The inputs, of shape (rows, columns): see `Data.columns`."""
    y: Array
    """The targets, of shape (rows,)."""
    index: Any = None
    """Each row's label in the table that it came from, as a pandas Index or an array."""
    group: Any = None
    """Each row's group, if the table was split by group."""
    time: Any = None
    """Each row's moment as a number, if the table was split by time."""

    def __post_init__(self) -> None:
        for name in ("x", "y"):
            values = finite_array(name, getattr(self, name)).copy()
            values.flags.writeable = False
            object.__setattr__(self, name, values)

    def __len__(self) -> int:
        return len(self.y)


@dataclass(frozen=True, eq=False, repr=False)
class Data:
    """What `coolant.split` returns and `coolant.experiment` takes."""

    inputs: tuple[str, ...]
    target: str
    train: Rows
    validation: Rows
    test: Rows
    method: str = "as given"
    """How the rows were split, in words."""
    omitted: Mapping[str, Any] = field(default_factory=dict)
    """The columns of `left_out`."""
    scale_groups: tuple[str, ...] | None = None
    """A label for each column and then the target. Equal labels share one scale."""
    levels: Levels = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in PARTS:
            rows: Rows = getattr(self, name)
            finite_rows(f"{name} inputs", rows.x, len(self.columns))
            if rows.y.shape != (len(rows.x),) or not len(rows):
                raise ValueError(f"The {name} part needs at least one row, and a target for each.")

    def __len__(self) -> int:
        return len(self.train) + len(self.validation) + len(self.test)

    def __repr__(self) -> str:
        left_out = f", {len(self.left_out):,} left out" if self.omitted else ""
        return (
            f"Data: {len(self.inputs)} inputs -> {self.target}, split {self.method}\n"
            f"{len(self.train):,} training, {len(self.validation):,} validation and "
            f"{len(self.test):,} test rows{left_out}"
        )

    @property
    def columns(self) -> tuple[str, ...]:
        """What the network is fed: the inputs, with a column of 0 and 1 for each level."""
        return column_names(self.inputs, self.levels)

    @cached_property
    def left_out(self) -> "pd.DataFrame":
        """Each row of the table that is in no part, and why."""
        import pandas as pd

        return pd.DataFrame(dict(self.omitted), columns=["row", "reason"])

    @cached_property
    def fingerprint(self) -> str:
        """A hash that changes with any value, column name, level, row order or split."""
        parts: list[Rows] = [getattr(self, name) for name in PARTS]
        outline = [self.columns, self.target, [len(rows) for rows in parts]]
        digest = hashlib.sha256(json.dumps(outline).encode())
        for rows in parts:
            for values in (rows.x, rows.y):
                digest.update(np.ascontiguousarray(values, dtype="<f8").data)
        return digest.hexdigest()
