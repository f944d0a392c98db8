"""How the inputs of a table become the columns of numbers that a network takes.

Each cell is first read as one number: itself, a date's days since 1970, or the place of a category
among the levels. A gap is NaN. That number is then expanded into the input's columns of x.
Everything here is learned from the training set alone, and is kept with the model.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from coolant.core.checks import Array, Indices
from coolant.core.settings import check_size

if TYPE_CHECKING:
    import pandas as pd

Mask = NDArray[np.bool_]

KINDS = {"numbers": "number", "categories": "category", "dates": "date"}
CYCLES = {"year": 365.2425, "week": 7.0, "day": 1.0}  # the length of each, in days
STEPS_IN_A_CYCLE = 3  # at least: monthly rows show a year, but they cannot show a week
UNSEEN = -1  # the place of a category that is not among the levels
DAY_ZERO = np.datetime64("1970-01-01", "ms")
ONE_DAY = np.timedelta64(86_400_000, "ms")


@dataclass(frozen=True)
class Input:
    """One input, and its columns of x."""

    name: str
    reading: Mapping[str, Any] = field(default_factory=lambda: {"kind": "numbers"})
    """How to read its cells: their kind, and the user's answers, such as which mean a gap."""
    levels: tuple[str, ...] = ()
    """The categories of the training set. Each has a column of 0 and 1."""
    cycles: tuple[str, ...] = ()
    """For a date, which of `CYCLES` follow its trend. Each has a sine and a cosine."""
    imputed: float = 0.0
    """The training median, which fills a gap in a number or a date."""
    has_indicator: bool = False
    """Whether a last column marks the gaps with 1. It does if the training set has any."""
    is_trend: bool = False
    """Whether it tells the time: it is a date, or the column that the table was split by."""

    @property
    def kind(self) -> str:
        """`"number"`, `"category"` or `"date"`."""
        return KINDS[self.reading["kind"]]

    @property
    def columns(self) -> list[str]:
        """The name of each of its columns."""
        names = [f"{self.name} = {level}" for level in self.levels] or [self.name]
        for cycle in self.cycles:
            names += [f"{self.name}: sin of {cycle}", f"{self.name}: cos of {cycle}"]
        if self.has_indicator:
            names.append(f"{self.name} is missing")
        return names

    def fitted_to(self, values: Array) -> Self:
        """This input, with what it learns from the training set's `values`."""
        known = values[~np.isnan(values)]
        fitted = replace(self, has_indicator=len(known) < len(values))
        if self.kind == "category":
            return fitted
        cycles = _cycles_in(known) if self.kind == "date" else ()
        return replace(fitted, imputed=float(np.median(known)), cycles=cycles)

    def as_numbers(self, cells: np.ndarray) -> Array:
        """One number for each of the values that `Column.read` gave."""
        if self.kind == "number":
            return cells
        if self.kind == "date":
            return (cells.astype("datetime64[ms]") - DAY_ZERO) / ONE_DAY
        from coolant.tables.columns import categories, plain_name

        place_of = {plain_name(level): place for place, level in enumerate(self.levels)}
        codes, names = categories(cells)
        places = [place_of.get(name, UNSEEN) for name in names]
        return np.array([*places, np.nan])[codes]  # a gap has the code -1, and takes the NaN

    def expand(self, values: Array) -> Array:
        """Its columns of x, from one number for each row."""
        is_gap = np.isnan(values)
        x = np.empty((len(values), len(self.columns)), order="F")
        if self.kind == "category":
            count = len(self.levels)
            x[:, :count] = values[:, None] == np.arange(count)
            # What the training set never showed gets an equal share of every level.
            x[values == UNSEEN, :count] = 1 / count
            x[is_gap, :count] = 0 if self.has_indicator else 1 / count
        else:
            x[:, 0] = np.where(is_gap, self.imputed, values)
        for number, cycle in enumerate(self.cycles):
            angle = 2 * np.pi * (x[:, 0] / CYCLES[cycle] % 1)
            # Rounded, and with -0.0 made 0.0, so that every processor gives the same fingerprint.
            x[:, 2 * number + 1] = np.sin(angle).round(6) + 0.0
            x[:, 2 * number + 2] = np.cos(angle).round(6) + 0.0
        if self.has_indicator:
            x[:, -1] = is_gap
        return x

    def decode(self, x: Array, is_gap: Mask) -> np.ndarray:
        """Its columns of x as numbers, dates or the names of levels again."""
        if self.kind == "category":
            shares = x[:, : len(self.levels)]
            names = np.array(self.levels, object)[shares.argmax(axis=1)]
            names[shares.max(axis=1) < 1] = "(not in training)"
            names[is_gap] = None
            return names
        values = np.where(is_gap, np.nan, x[:, 0])
        return _as_dates(values) if self.kind == "date" else values

    def show(self, value: float) -> str:
        """A value of its first column, as text."""
        if self.kind == "date":
            return str(np.datetime_as_string(_as_dates(np.array(value)), unit="D"))
        return f"{value:.6g}"


@dataclass(frozen=True)
class Encoding:
    """The inputs of some data, or of a model, in the order of their columns in x."""

    inputs: tuple[Input, ...] = ()
    gaps: str = "drop"
    """With `"impute"`, a row with a gap is kept and gets a prediction. With `"drop"`, neither."""

    @classmethod
    def of_numbers(cls, names: Sequence[str]) -> Self:
        """Inputs that are all plain numbers, so that each is one column of x."""
        return cls(tuple(Input(name) for name in names))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The name of each input."""
        return tuple(each.name for each in self.inputs)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The name of each column of x."""
        return tuple(column for each in self.inputs for column in each.columns)

    @property
    def levels(self) -> dict[str, tuple[str, ...]]:
        """For each input that holds categories, those of the training set."""
        return {each.name: each.levels for each in self.inputs if each.kind == "category"}

    @property
    def indicators(self) -> Indices:
        """The columns of x that hold only 0 and 1: those for levels, and those for gaps."""
        found: list[int] = []
        for each, columns in self.layout():
            found += range(columns.start, columns.start + len(each.levels))
            if each.has_indicator:
                found.append(columns.stop - 1)
        return np.array(found, np.intp)

    def with_answers_of(self, other: Encoding) -> Self:
        """This encoding, with any answers about its cells that only `other` has."""
        inputs = []
        for ours, theirs in zip(self.inputs, other.inputs, strict=True):
            answered = {key: answer for key, answer in ours.reading.items() if answer}
            inputs.append(replace(ours, reading={**theirs.reading, **answered}))
        return replace(self, inputs=tuple(inputs))

    def layout(self) -> Iterator[tuple[Input, slice]]:
        """Each input, with the slice of x that it takes up."""
        start = 0
        for each in self.inputs:
            stop = start + len(each.columns)
            yield each, slice(start, stop)
            start = stop

    def read(self, table: pd.DataFrame) -> tuple[Array, Mask]:
        """One number for each row and input, and which cells were unreadable, and so are NaN."""
        from coolant.tables.columns import check_table, columns_of

        check_table(table)
        check_size(len(table), len(self.columns))
        values = np.empty((len(table), len(self.inputs)), order="F")
        unreadable = np.empty(values.shape, bool, order="F")
        columns = columns_of(table, self.names)
        for place, each in enumerate(self.inputs):
            cells, unreadable[:, place] = columns[place].read(each.reading, each.levels)
            values[:, place] = each.as_numbers(cells)
        return values, unreadable

    def expand(self, values: Array) -> Array:
        """x, from one number for each row and input."""
        x = np.empty((len(values), len(self.columns)), order="F")
        for place, (each, columns) in enumerate(self.layout()):
            x[:, columns] = each.expand(values[:, place])
        return x

    def encode(self, table: pd.DataFrame) -> Array:
        """x for every row of `table`. A cell that cannot be used is an error that names it."""
        values, unreadable = self.read(table)
        unusable = unreadable if self.gaps == "impute" else np.isnan(values)
        if unusable.any():
            row, place = np.argwhere(unusable)[0]
            each = self.inputs[place]
            fault = f"not a {each.kind}" if unreadable[row, place] else "missing"
            raise ValueError(
                f"In column {each.name!r}, row {table.index[row]}, the value is {fault}. Correct "
                "it, or use coolant.predict_table, which gives such a row a caution."
            )
        return self.expand(values)

    def decode(self, x: Array, missing: Mask | None = None) -> dict[str, np.ndarray]:
        """Each input's values again. `Rows.missing` also restores gaps that have no indicator."""
        decoded = {}
        for place, (each, columns) in enumerate(self.layout()):
            is_gap = each.has_indicator & (x[:, columns.stop - 1] == 1)
            if missing is not None:
                is_gap = missing[:, place]
            decoded[each.name] = each.decode(x[:, columns], is_gap)
        return decoded

    def convert(self, x: Array, missing: Mask | None, source: Encoding) -> Array:
        """x in this encoding, from x of the same inputs in the encoding `source`."""
        if self.gaps == "drop" and missing is not None and missing.any():
            raise ValueError(
                "data has rows with gaps in their inputs, and this model was trained without such "
                'rows. Split the table with gaps="drop".'
            )
        pairs = zip(self.inputs, source.decode(x, missing).values(), strict=True)
        values = [each.as_numbers(cells) for each, cells in pairs]
        return self.expand(np.column_stack(values))

    def typical(self, x: Array) -> Array:
        """One row with no gap: the median of each number and date, and each commonest level."""
        values = []
        for each, columns in self.layout():
            if each.kind == "category":
                values.append(x[:, columns][:, : len(each.levels)].sum(axis=0).argmax())
            else:
                values.append(np.median(x[:, columns.start]))
        return self.expand(np.array([values], np.float64))[0]


def _cycles_in(days: Array) -> tuple[str, ...]:
    """The cycles that these dates span in full, in steps that are short enough to show them."""
    distinct = np.unique(days)
    if len(distinct) < 2:
        return ()
    step = np.median(np.diff(distinct))
    span = distinct[-1] - distinct[0] + step
    return tuple(
        name for name, length in CYCLES.items() if STEPS_IN_A_CYCLE * step <= length <= span
    )


def _as_dates(days: Array) -> np.ndarray:
    return DAY_ZERO + np.round(days * ONE_DAY.astype(float)).astype("timedelta64[ms]")
