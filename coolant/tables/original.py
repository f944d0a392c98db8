"""Get back the text that a file had in a cell, after `read_table` has made a number of it."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd


class FileName(str):
    """`table.attrs["file"]`: a name that can also read its file again, from memory.

    pandas copies `attrs` at every step and saves them with a table. So copies share this one
    object, and what is saved is the name alone.
    """

    read_again: Callable[[], tuple[pd.DataFrame, pd.DataFrame]]
    """Gives the table as it was read, and its cells as text. Rows are labelled by their line."""

    def __deepcopy__(self, memo: Any) -> "FileName":
        return self

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def original_cells(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with the file's own text in each column that is still as it was read."""
    restored = table.copy()
    for name, cells in _unchanged(table):
        restored[name] = cells.set_axis(table.index)
    return restored


def line_of(table: pd.DataFrame, name: Any, position: int) -> int | None:
    """The line of the file that a cell came from, if its column is still as it was read."""
    return next((cells.index[position] for _, cells in _unchanged(table[[name]])), None)


def _unchanged(table: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    file = table.attrs.get("file")
    if isinstance(file, FileName) and table.index.dtype.kind == "i":
        as_read, cells = file.read_again()
        lines = as_read.index.to_series().reset_index(drop=True).reindex(table.index)
        for name in table.columns.intersection(as_read.columns):
            if as_read[name].reindex(lines).set_axis(table.index).equals(table[name]):
                yield name, cells[name].reindex(lines)
