"""Predict for every row of a new table, and flag the rows that training did not cover."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.checks import Array
from coolant.files import FilePath
from coolant.runs.fitted import LEVEL, Fit
from coolant.runs.model import Model
from coolant.tables.encoding import UNSEEN, Mask
from coolant.tables.export import unused_name
from coolant.tables.file_cells import original_cells
from coolant.tables.writing import write_table

ROWS_AT_ONCE = 10_000  # so that a long table never has all of x in memory


def predict_table(model: Model, table: pd.DataFrame) -> pd.DataFrame:
    """`table` with more columns: the prediction, its interval if it has one, and any caution.

    The caution names each input that is missing, unreadable, outside its training range, or a
    category that training never showed. Such rows get a prediction too, except that a model from
    a split with `gaps="drop"` gives none for a row with a gap.
    """
    values, unreadable = model.encoding.read(table)
    predicted = np.empty(len(table))
    for start in range(0, len(table), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        predicted[rows] = model.predict(model.encoding.expand(values[rows]))
    if model.encoding.gaps == "drop":
        predicted[np.isnan(values).any(axis=1)] = np.nan

    added: dict[str, Any] = {f"predicted {model.target}": predicted}
    if isinstance(model, Fit) and model.widths is not None:
        low, high = model.widths.around(predicted)
        added[f"{LEVEL:.0%} interval from"] = low
        added[f"{LEVEL:.0%} interval to"] = high
    added["caution"] = _cautions(model, values, unreadable)
    result = table.copy()
    for name, column in added.items():
        result[unused_name(name, result)] = column
    return result


def export_predictions(model: Model, table: pd.DataFrame, path: FilePath) -> Path:
    """Write `predict_table(model, table)` as CSV, below the facts of the model that made it."""
    facts = {
        "inputs": model.inputs,
        "target": model.target,
        "settings": model.recipe,
        "data fingerprint": model.fingerprint,
    }
    notes = prediction_notes(model)
    if notes:
        facts["notes"] = tuple(notes)
    as_in_the_file = original_cells(predict_table(model, table))
    return write_table(as_in_the_file, path, "predictions", 1, facts)


def prediction_notes(model: Model) -> list[str]:
    """What a reader of the predictions should know, including why they have no interval."""
    if isinstance(model, Fit) and model.why_no_interval:
        return [*model.notes, model.why_no_interval]
    return model.notes


def _cautions(model: Model, values: Array, unreadable: Mask) -> list[str]:
    """For each row, its unusual inputs in words. `values` has a column for each input."""
    cautions = np.full(len(values), "", dtype=object)
    for position, (each, columns) in enumerate(model.encoding.layout()):
        column = values[:, position]
        lowest, highest = model.input_range[:, columns.start]
        faults = {
            "missing": np.isnan(column) & ~unreadable[:, position],
            f"is not a {each.kind}": unreadable[:, position],
        }
        if each.kind == "category":
            faults["not seen in training"] = column == UNSEEN
        elif each.kind == "date":
            faults["before the training period"] = column < lowest
            faults["after the training period"] = column > highest
        else:
            faults["below the training range"] = column < lowest
            faults["above the training range"] = column > highest
        for fault, rows in faults.items():
            cautions[rows] += f"{each.name} {fault}; "
    return [words.removesuffix("; ") for words in cautions]
