"""Set aside the lines that are certainly not observations: remarks and exact totals."""

import re
from itertools import compress

import numpy as np
import pandas as pd

from coolant.tables.spelling import MISSING
from coolant.tables.totals import exact_totals

_REMARK = re.compile(r"#|\W{3}|\D.*[ :]")


def lines_to_skip(cells: pd.DataFrame, table: pd.DataFrame, keep_totals: bool) -> pd.Series:
    """The kind of each such line, by its number. `table` was converted from `cells`."""
    is_valued = [dtype.kind in "iufM" for dtype in table.dtypes]
    valued = list(compress(table, is_valued))
    bare = np.arange(len(table))  # the lines with no number and no date
    for name in valued:
        bare = bare[table[name].array[bare].isna()]
    rows = table.drop(index=table.index[bare]) if len(bare) else table
    with np.errstate(all="ignore"):
        totals = [] if keep_totals else exact_totals(rows)
    kinds = dict.fromkeys(rows.index[totals], "total")

    last_row = rows.index.max()
    has_labels = table.columns[0] not in valued[:-1]  # if so, a lone word may be a row with gaps
    for line, row in zip(table.index[bare], cells.iloc[bare].to_numpy(object), strict=True):
        words = [cell.strip() if isinstance(cell, str) else "" for cell in row]
        is_heading = not has_labels and not any(words[1:]) and _REMARK.match(words[0])
        names = set(compress(words, is_valued)) - MISSING
        above = kinds.get(line - 1)
        if not any(words):
            kinds[line] = "empty"
        elif is_heading or words[0].startswith("# ") or words == list(cells):
            kinds[line] = "comment"
        elif (
            line > last_row
            and words[0]
            and not all(words)
            and above in ("empty", "total", "closing")
        ):
            kinds[line] = "closing"
        elif above == "empty" and line < last_row and len(names) > max(len(valued) / 2, 1):
            raise ValueError(
                f"A second table starts in line {line:,}. Save each table in a file of its own."
            )
    return pd.Series(kinds, dtype=object).sort_index()
