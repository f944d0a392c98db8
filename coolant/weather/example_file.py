"""Write examples to a text file in the study's order, and read them back for training."""

import os
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from coolant.files import FilePath, as_path
from coolant.tables.columns import numbers
from coolant.tables.data import PARTS, Data, Rows
from coolant.tables.reading import read_table
from coolant.tables.writing import stored_facts, write_table
from coolant.weather.examples import INPUTS, LATITUDES, LONGITUDES, READINGS, SCALE_GROUPS, TARGET

KIND = "examples"
VERSION = 1
COLUMNS = [*INPUTS, TARGET]
# No two parts may share a place or a day. A day is known by its 25 readings.
HELD_APART = {"place": INPUTS[:2], "day": INPUTS[READINGS]}


def write_examples(table: pd.DataFrame, path: FilePath, *, overwrite: bool = False) -> Path:
    """Write a table from `example_table`, one example to a line. Its folder is made if need be.

    A file that holds anything but these very examples is replaced only with `overwrite=True`.
    """
    checked = _checked(table, "The table")
    target = as_path(path)
    with suppress(ValueError):  # the file is missing, or holds something else
        if read_examples(target).equals(checked):
            return target
    target.parent.mkdir(parents=True, exist_ok=True)
    return write_table(checked, target, KIND, VERSION, overwrite=overwrite)


def read_examples(path: FilePath) -> pd.DataFrame:
    """The examples in a file, exactly as they were written."""
    table = read_table(path)
    stored_facts(table, KIND, VERSION)
    name = table.attrs["file"]
    with as_path(path).open("rb") as file:
        file.seek(-1, os.SEEK_END)
        last_byte = file.read()
    if last_byte in b"0123456789.,+-e":
        raise ValueError(
            f"{name} stops in the middle of a line, so its last number may be cut short. "
            "Write or copy it again; or, if you know that the line is whole, end it with Enter."
        )
    return _checked(table, name)


def write_example_data(data: Data, folder: FilePath, *, overwrite: bool = False) -> None:
    """Write `train.csv`, `validation.csv` and `test.csv` into `folder`."""
    for part in PARTS:
        rows: Rows = getattr(data, part)
        table = pd.DataFrame(rows.x, columns=list(data.inputs), copy=False)
        table[data.target] = rows.y
        write_examples(table, Path(folder) / f"{part}.csv", overwrite=overwrite)


def read_example_data(folder: FilePath) -> Data:
    """Data for `coolant.experiment`, from the three files in `folder`."""
    tables = {part: read_examples(Path(folder) / f"{part}.csv") for part in PARTS}
    for first, second in combinations(PARTS, 2):
        for what, columns in HELD_APART.items():
            in_first = tables[first][list(columns)].drop_duplicates()
            in_second = tables[second][list(columns)].drop_duplicates()
            shared = len(in_first.merge(in_second))
            if shared:
                raise ValueError(
                    f"{second}.csv shares {shared:,} of its {len(in_second):,} {what}s with "
                    f"{first}.csv, which is a leak. Write all three files from one split."
                )
    arrays = [table.to_numpy() for table in tables.values()]
    train, validation, test = (Rows(values[:, :-1], values[:, -1]) for values in arrays)
    return Data(INPUTS, TARGET, train, validation, test, "by file", scale_groups=SCALE_GROUPS)


def _checked(table: pd.DataFrame, name: str) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame) or list(table.columns) != COLUMNS or table.empty:
        raise ValueError(
            f"{name} must hold at least one example, with these {len(COLUMNS)} columns in this "
            "order: lat, lon, lat0, lon0, T0, ..., lat24, lon24, T24, T. "
            "weather.example_table makes such a table."
        )
    values = numbers(table, COLUMNS, complete=True)
    x = values[:, :-1]
    same_place = (x[:, LATITUDES] == x[:, [0]]) & (x[:, LONGITUDES] == x[:, [1]])
    if same_place.any():
        row, station = np.argwhere(same_place)[0]
        raise ValueError(
            f"{name} asks, in example {row + 1:,}, for the place of its own input station "
            f"{station}, so the answer is among the inputs. Remove such examples."
        )
    return pd.DataFrame(values, columns=COLUMNS, copy=False)
