"""Find the lines below the header that are certainly not observations."""

import re
from itertools import compress

import numpy as np
import pandas as pd

from coolant.tables.spelling import MISSING
from coolant.tables.totals import exact_totals

_HEADING = re.compile(r"#|\W{3}|\D.*[ :]")  # a remark, a rule such as ---, or a few words


def lines_to_skip(cells: pd.DataFrame, table: pd.DataFrame, keep_totals: bool) -> dict[int, str]:
    """The kind of each such line, by its number: "total", "empty", "comment" or "closing".

    `table` was converted from `cells`. Both are labelled by line.
    """
    holds_values = [dtype.kind in "iufM" for dtype in table.dtypes]
    value_columns = list(compress(table, holds_values))
    valueless = np.arange(len(table))  # the positions of the lines with no number and no date
    for name in value_columns:
        valueless = valueless[table[name].array[valueless].isna()]
        if not len(valueless):
            break
    rows = table.drop(index=table.index[valueless]) if len(valueless) else table
    totals = [] if keep_totals else exact_totals(rows)
    kinds = dict.fromkeys(rows.index[totals], "total")
    if not len(valueless):
        return kinds

    last_row = rows.index.max()
    names = list(cells)
    has_labels = names[0] not in value_columns[:-1]  # if so, a lone word may be a row with gaps
    texts = cells.iloc[valueless].to_numpy(object)
    for line, row in zip(table.index[valueless], texts, strict=True):
        words = [cell.strip() if isinstance(cell, str) else "" for cell in row]
        above = kinds.get(line - 1)
        is_heading = not has_labels and not any(words[1:]) and _HEADING.match(words[0])
        is_footer = line > last_row and words[0] and not all(words)
        if not any(words):
            kinds[line] = "empty"
        elif is_heading or words[0].startswith("# ") or words == names:
            kinds[line] = "comment"
        elif is_footer and above in ("empty", "total", "closing"):
            kinds[line] = "closing"
        elif above == "empty" and line < last_row:
            new_names = set(compress(words, holds_values)) - MISSING
            if len(new_names) > max(len(value_columns) / 2, 1):
                raise ValueError(
                    f"A second table starts in line {line:,}. Save each table in a file of its own."
                )
    return kinds
