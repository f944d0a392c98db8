"""What `split` asks about whole rows: are they totals, or copies of other rows?"""

import numpy as np
import pandas as pd

from coolant.tables.arguments import Answers
from coolant.tables.columns import Column
from coolant.tables.missing_codes import likely_codes
from coolant.tables.spelling import AmbiguousError, as_written
from coolant.tables.totals import likely_totals

MANY_COPIES = 0.25
"""The share of rows from which copies would visibly improve a score."""
FEW_ROWS = 20
"""Among fewer rows than this, copies cannot be told from chance."""


def totals_to_drop(table: pd.DataFrame, chosen: list[Column], answers: Answers) -> list[int]:
    """The positions of the totals that the user has said to leave out. Asks if they have not."""
    should_drop = "totals" in answers.given("drop")
    if "totals" in answers.given("keep") and not should_drop:
        return []
    columns = [_without_codes(column, answers) for column in chosen if column.kind == "numbers"]
    totals = likely_totals(table, np.array(columns).T) if columns else []
    if totals and not should_drop:
        row = table.iloc[totals[0]].dropna()
        more = f" There are {len(totals):,} such rows." if len(totals) > 1 else ""
        raise AmbiguousError(
            f"Row {row.name} ({', '.join(map(as_written, row))[:60]}) looks like a total or "
            f"another summary of the rows, but the numbers do not prove it.{more} Is it one?",
            {"a total, to leave out": {"drop": ["totals"]}, "a real row": {"keep": ["totals"]}},
        )
    return totals


def _without_codes(column: Column, answers: Answers) -> np.ndarray:
    """A column's numbers. A large 9999 is not a total: it gets a question of its own."""
    values, _ = column.read({"kind": "numbers", "missing": answers.given("missing", column.name)})
    for code in likely_codes(values):
        values[values == code] = np.nan
    return values


def copies_to_drop(chosen: list[Column], answers: Answers, *, at_random: bool) -> list[int]:
    """The positions of the copies that the user has said to leave out. Asks if they would leak."""
    should_drop = "copies" in answers.given("drop")
    if not should_drop and (not at_random or "copies" in answers.given("keep")):
        return []
    table = pd.DataFrame({column.name: column.series.array for column in chosen}, copy=False)
    # Rows that are mostly empty are alike without being copies.
    rows = table[table.notna().to_numpy().sum(axis=1) > len(chosen) / 2]
    if should_drop:
        return rows.index[rows.duplicated()].tolist()
    if _are_too_many_copies(rows):
        raise AmbiguousError(
            f"{rows.duplicated().sum():,} of {len(table):,} rows are exact copies of earlier "
            "rows in the chosen columns, far more than chance gives. A random split would test "
            "on rows that it has trained on. Were they pasted in more than once?",
            {"copies, to leave out": {"drop": ["copies"]}, "real rows": {"keep": ["copies"]}},
        )
    return []


def _are_too_many_copies(rows: pd.DataFrame) -> bool:
    """Whether many rows repeat an earlier one, and ten times as many as with shuffled columns."""
    # Three columns are enough to clear most tables, and that is quicker.
    if len(rows) < FEW_ROWS or _share_of_copies(rows.iloc[:, :3]) < MANY_COPIES:
        return False
    copies = _share_of_copies(rows)
    shuffle = np.random.default_rng(0).permutation
    return copies >= MANY_COPIES and copies > 10 * _share_of_copies(rows.apply(shuffle))


def _share_of_copies(rows: pd.DataFrame) -> float:
    return pd.util.hash_pandas_object(rows, index=False).duplicated().mean()
