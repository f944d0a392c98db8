"""Rows that are split into a training, a validation and a test set. They need only NumPy."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from coolant.core.checks import Array, finite_array, finite_rows
from coolant.tables.encoding import Encoding

if TYPE_CHECKING:
    import pandas as pd

PARTS = ("train", "validation", "test")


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
    missing: Any = None
    """Which inputs were gaps, of shape (rows, inputs), if the table has any. x has them imputed."""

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
    encoding: Encoding = field(default_factory=Encoding)
    """How the inputs became the columns of x. Without one, each is a column of numbers."""

    def __post_init__(self) -> None:
        if self.encoding.names != tuple(self.inputs):
            object.__setattr__(self, "encoding", Encoding.of_numbers(self.inputs))
        for name in PARTS:
            rows: Rows = getattr(self, name)
            finite_rows(f"{name} inputs", rows.x, len(self.columns))
            if rows.y.shape != (len(rows.x),) or not len(rows):
                raise ValueError(f"The {name} part needs at least one row, and a target for each.")

    def __len__(self) -> int:
        return len(self.train) + len(self.validation) + len(self.test)

    def __repr__(self) -> str:
        left_out = f", {len(self.left_out):,} left out" if self.omitted else ""
        inputs = "1 input" if len(self.inputs) == 1 else f"{len(self.inputs)} inputs"
        return (
            f"Data: {inputs} -> {self.target}, split {self.method}\n"
            f"{len(self.train):,} training, {len(self.validation):,} validation and "
            f"{len(self.test):,} test rows{left_out}"
        )

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns of x. A category, a date or an input with gaps has more than one."""
        return self.encoding.columns

    @property
    def levels(self) -> dict[str, tuple[str, ...]]:
        """For each input that holds categories, those of the training set."""
        return self.encoding.levels

    @property
    def notes(self) -> list[str]:
        """What a reader of any result on this data should know."""
        y = np.append(self.train.y, self.validation.y)
        low, high = y.min(), y.max()
        if low == high or ((low < y) & (y < high)).any():
            return []
        return [
            f"The target {self.target!r} takes only two values in training, {low:g} and {high:g}, "
            "so this is classification. Coolant's models do regression: their predictions can fall "
            "outside these values, and are not probabilities. See chapter 18, 18_classification."
        ]

    def encoded_as(self, encoding: Encoding) -> Self:
        """These rows in the columns of a model that was trained on another table or split."""
        if encoding == self.encoding:
            return self
        if encoding.columns == self.columns and self.train.missing is None:
            return replace(self, encoding=encoding)
        parts: dict[str, Any] = {}
        for name in PARTS:
            rows: Rows = getattr(self, name)
            parts[name] = replace(rows, x=encoding.convert(rows.x, rows.missing, self.encoding))
        return replace(self, encoding=encoding, **parts)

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
