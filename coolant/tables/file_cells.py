"""Get back a file's own text, such as 2,50 or 40%, after `read_table` has made numbers of it."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import pandas as pd


class FileName(str):
    """`table.attrs["file"]`: a name that also remembers its file.

    pandas copies `attrs` at every step and saves them with a table. So copies share this one
    object, and what is saved is the name alone.
    """

    table: pd.DataFrame
    """The table as it was read, with each row labelled by its line in the file."""
    read_as_text: Callable[[set[str]], pd.DataFrame]
    """Parses the file again from memory, and leaves the named columns as text."""

    def __deepcopy__(self, memo: Any) -> "FileName":
        return self

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, (str(self),)


def lines_in_file(column: pd.Series, attrs: Mapping[Hashable, Any]) -> pd.Index | None:
    """The line that each row came from, or None unless the column is still as it was read."""
    file = attrs.get("file")
    if not isinstance(file, FileName) or column.name not in file.table:
        return None
    rows = column.index  # read_table labelled them from 0
    if rows.dtype.kind != "i" or not 0 <= rows.min() <= rows.max() < len(file.table):
        return None
    as_read = file.table[column.name].iloc[rows]
    return as_read.index if as_read.array.equals(column.array) else None


def original_cells(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with the file's own text in each column that is still as it was read."""
    found = {name: lines_in_file(column, table.attrs) for name, column in table.items()}
    unchanged = {name: lines for name, lines in found.items() if lines is not None}
    restored = table.copy()
    if unchanged:
        cells = table.attrs["file"].read_as_text(set(unchanged))
        for name, lines in unchanged.items():
            restored[name] = cells[name][lines].set_axis(table.index)
    return restored
