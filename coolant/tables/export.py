"""Export split rows as CSV, so that anyone can see which row went where."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coolant.files import FilePath
from coolant.tables.data import PARTS, Data, Rows
from coolant.tables.writing import write_table

if TYPE_CHECKING:
    import pandas as pd


def rows_with_split(data: Data) -> pd.DataFrame:
    """Each row's label, inputs, target and part, in the order of the labels."""
    import pandas as pd

    frames = []
    for part in PARTS:
        rows: Rows = getattr(data, part)
        frame = pd.DataFrame(data.encoding.decode(rows.x, rows.missing), rows.index)
        frame[data.target] = rows.y
        frame[unused_name("split", frame)] = part
        frames.append(frame)
    table = pd.concat(frames).sort_index(kind="stable")
    table.insert(0, unused_name("row", table), table.index.to_flat_index())
    return table.reset_index(drop=True)


def export_rows(data: Data, path: FilePath, seeds: Mapping[str, Any] | None = None) -> Path:
    """Write `rows_with_split(data)` below the software version, the split and any `seeds`."""
    facts = {**(seeds or {}), "split": data.method, "inputs": data.inputs, "target": data.target}
    if data.levels:
        facts["levels"] = data.levels
    return write_table(rows_with_split(data), path, "rows", 1, facts)


def unused_name(name: str, table: pd.DataFrame) -> str:
    """`name` for a new column, with underscores added if the table has one called that."""
    while name in table.columns:
        name += "_"
    return name
