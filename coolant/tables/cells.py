"""A column as its distinct cells. Cells repeat, so each text is converted only once."""

from collections.abc import Container
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd

from coolant.core.checks import Indices
from coolant.tables.spelling import as_written

EMPTY = -1


@dataclass(frozen=True)
class Cells:
    """A column, as `pandas.factorize` gives it."""

    distinct: list[str]
    """Each cell that occurs, as text with no spaces round it."""
    places: Indices
    """For each row, the place of its cell in `distinct`, or `EMPTY`."""

    @classmethod
    def of(cls, column: pd.Series | np.ndarray) -> Self:
        """The cells of a column of any type."""
        try:
            places, distinct = pd.factorize(column)
        except TypeError as error:
            name = getattr(column, "name", None)
            raise ValueError(f"Column {name!r} must have one value to a cell ({error}).") from None
        cells = np.asarray(distinct, object).tolist()
        return cls([c.strip() if isinstance(c, str) else as_written(c) for c in cells], places)

    def without(self, gaps: Container[str]) -> "Cells":
        """The same column, with the cells in `gaps` made empty."""
        is_kept = np.array([cell not in gaps for cell in self.distinct], bool)
        new_places = np.where(is_kept, np.cumsum(is_kept) - 1, EMPTY)
        return Cells(list(compress(self.distinct, is_kept)), self.for_rows(new_places, EMPTY))

    def for_rows(self, values: Any, if_empty: Any = None) -> Any:
        """From an array with a value for each distinct cell, one with a value for each row."""
        return pd.api.extensions.take(values, self.places, allow_fill=True, fill_value=if_empty)

    def failed(self, values: Any) -> np.ndarray:
        """Which rows have a cell that became NaN in `values`."""
        return self.for_rows(pd.isna(values), False)
