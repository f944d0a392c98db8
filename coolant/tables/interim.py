"""Column readings, on the functions of `columns.py`."""

from typing import Any

import numpy as np
import pandas as pd

from coolant.tables.columns import find_column, floats, holds_categories, times


def how_to_read(table: pd.DataFrame, name: Any, target: bool = False) -> dict[str, Any]:
    if not target and table[name].dtype.kind == "M":
        return {"kind": "dates"}
    return {"kind": "categories" if not target and holds_categories(table[name]) else "numbers"}


def read_column(table: pd.DataFrame, name: Any, reading: Any, levels: Any = ()) -> Any:
    column = table[find_column(table, name)]
    if reading["kind"] == "numbers":
        column = pd.Series(floats(column), table.index)
    elif reading["kind"] == "dates":
        column = pd.to_datetime(times(table, name), utc=True).dt.tz_localize(None)
    return column, np.zeros(len(table), bool)
