"""Find and read a learner's predictions. Nothing that they hand in is run."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from coolant.core.checks import Array
from coolant.tables.columns import find_column, numbers, plain_name
from coolant.tables.reading import read_table
from coolant.tables.spelling import AmbiguousError

TABLES = {".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods"}
MAX_BYTES = 5_000_000
MAX_PREDICTION = 1e9  # past this, squared errors overflow
NO_ROW = -1
# How each column's name begins, so that "Predictions (MPa)" and "claimed_error" are found too.
COLUMN_STARTS = {"prediction": "predi", "claimed error": "claim"}


@dataclass(frozen=True)
class HandIn:
    """What a learner's file says."""

    predicted: Array
    """In the order of the problem's ids, with NaN where there is no prediction."""
    claim: float | None
    remarks: list[str]


def read_hand_in(folder: Path, ids: pd.Series) -> HandIn:
    """Raises ValueError, with the reason, if there is nothing to mark."""
    table = _read(_predictions_file(folder))
    row_of_id = {plain_name(name): row for row, name in enumerate(ids.tolist())}
    given_ids = table[find_column(table, "id")].tolist()
    rows = np.array([row_of_id.get(plain_name(name), NO_ROW) for name in given_ids])
    is_known = rows != NO_ROW
    if not is_known.any():
        raise ValueError("None of the ids is in your new.csv. Is this another problem's file?")
    table = table[is_known]

    predicted = np.full(len(ids), np.nan)
    values = numbers(table, ["prediction"])[:, 0]
    for row, value in zip(rows[is_known], values, strict=True):
        if math.isnan(predicted[row]):
            predicted[row] = value
        elif value != predicted[row] and not math.isnan(value):
            raise ValueError(f"The id {ids[row]} has two different predictions.")
    lacking = np.isnan(predicted).sum()
    if lacking == len(ids):
        raise ValueError("The column 'prediction' is empty.")

    remarks = []
    if lacking:
        remarks.append(
            f"{lacking} of {len(ids)} rows have no prediction. They get linear regression's, "
            "and earn nothing for honesty or inputs."
        )
    if not is_known.all():
        remarks.append(f"Rows left out because their id is not in new.csv: {np.sum(~is_known)}.")
    try:
        claim = _claim(table)
    except ValueError as error:
        claim = None
        remarks.append(f"Honesty could not be marked. {error}")
    return HandIn(predicted.clip(-MAX_PREDICTION, MAX_PREDICTION), claim, remarks)


def _read(path: Path) -> pd.DataFrame:
    keep = ["totals"]  # a row of totals is then left out with a remark, as any unknown id is
    with path.open("rb") as file:
        try:
            table = read_table(file, keep=keep)
        except AmbiguousError as question:
            if question.argument != "decimal":
                raise
            # 71,234 is read as the smaller number, since no target is in the thousands.
            smaller = min(question.choices, key=lambda number: abs(float(number)))
            file.seek(0)
            table = read_table(file, keep=keep, decimal=question.choices[smaller])
    for column, start in COLUMN_STARTS.items():
        alike = [name for name in table if plain_name(name).startswith(start)]
        if len(alike) == 1:
            table = table.rename(columns={alike[0]: column})
    return table


def visible_files(folder: Path) -> list[Path]:
    """The files in and below a folder, less hidden ones, locks, and links that lead out of it."""
    inside = folder.parent.resolve() / folder.name
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        and path.resolve().is_relative_to(inside)
    ]


def _predictions_file(folder: Path) -> Path:
    """The table called predictions, or else the only table that was not handed out."""
    files = visible_files(folder)
    tables = [path for path in files if path.suffix.lower() in TABLES]
    tables = [path for path in tables if path.name not in ("log.csv", "new.csv")]
    well_named = [path for path in tables if path.stem.lower() == "predictions"]
    tables = well_named or tables
    if not tables:
        names = ", ".join(path.name for path in files[:5]) or "nothing"
        raise ValueError(f"No predictions.csv was handed in. The hand-in has: {names}.")
    if len(tables) > 1:
        listed = ", ".join(path.relative_to(folder).as_posix() for path in tables)
        raise ValueError(f"Any of these could be the predictions: {listed}. Hand in one.")
    if tables[0].stat().st_size > MAX_BYTES:
        raise ValueError(f"{tables[0].name} is past the limit of {MAX_BYTES / 1e6:g} MB.")
    return tables[0]


def _claim(table: pd.DataFrame) -> float:
    values = numbers(table, ["claimed error"])
    claims = np.unique(values[~np.isnan(values)])
    if len(claims) != 1 or claims[0] <= 0:
        raise ValueError("'claimed error' must hold one number above zero, once or on every row.")
    return float(claims[0])
