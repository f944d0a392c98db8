"""Get back the text that a file had in a cell, after `read_table` has made a number of it."""

from collections.abc import Callable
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
    return _with_lines(table)[0]


def line_of(table: pd.DataFrame, name: Any, position: int) -> int | None:
    """The line of the file that a cell came from, if its column is still as it was read."""
    lines = _with_lines(table[[name]])[1]
    return None if lines is None else lines[position]


def _with_lines(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Index | None]:
    file = table.attrs.get("file")
    if not isinstance(file, FileName) or not table.columns.is_unique:
        return table, None
    as_read, cells = file.read_again()
    if table.index.dtype.kind != "i" or not table.index.isin(range(len(as_read))).all():
        return table, None
    as_read = as_read.iloc[table.index]
    restored = table.copy()
    lines = None
    for name in table.columns.intersection(as_read.columns):
        if table[name].equals(as_read[name].set_axis(table.index)):
            lines = as_read.index
            restored[name] = cells.loc[lines, name].set_axis(table.index)
    return restored, lines
