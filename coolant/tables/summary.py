"""Put into words what `read_table` read, what the columns hold, and what `split` left out."""

import re

import numpy as np
import pandas as pd

from coolant.tables.columns import categories, holds_categories
from coolant.tables.data import Data
from coolant.tables.layout import SEPARATORS

_KINDS = {"i": "numbers", "u": "numbers", "f": "numbers", "b": "true or false", "M": "dates"}
_MARKS = {".": "decimal point", ",": "decimal comma", ",.": "both decimal marks"}


def describe(table: pd.DataFrame) -> str:
    """How the file was read, what each column holds, and anything that deserves a look."""
    columns = ("  " + column_summary(table)).to_string(index=False)
    return "\n".join([how_read(table), "", columns, "", *remarks(table)]).rstrip()


def how_read(table: pd.DataFrame) -> str:
    """One sentence: the size, the encoding, the separator, the decimal mark and the header."""
    size, read = f"{len(table):,} rows and {table.shape[1]:,} columns", table.attrs
    if "header_line" not in read:
        return f"{size}."
    if read["sheet"] is not None:
        ways = [f"sheet {read['sheet']!r}"]
    else:
        ways = [f"encoding {read['encoding']}"] if read["encoding"] else []
        ways += [SEPARATORS[read["separator"]], _MARKS[read["decimal"]]]
    ways.append(f"names in line {read['header_line']}" if read["header_line"] else "no names")
    return f"{size} from {read['file']}: {', '.join(ways)}."


def column_summary(table: pd.DataFrame) -> pd.DataFrame:
    """For each column, as text: what it holds, how many values are missing, and its range."""
    rows, units = [], table.attrs.get("units", {})
    for name, column in table.items():
        present, kind = column.dropna(), _KINDS.get(column.dtype.kind, "text")
        if present.empty:
            kind, span = "nothing", ""
        elif kind == "numbers":
            span = f"{present.min():.6g} to {present.max():.6g} {units.get(name, '')}".rstrip()
        elif kind == "dates":
            span = f"{present.min():%Y-%m-%d} to {present.max():%Y-%m-%d}"
        else:
            span = f"{present.nunique():,} different, such as {str(present.iloc[0])[:24]}"
        rows.append([str(name), kind, f"{len(column) - len(present):,}", span])
    return pd.DataFrame(rows, columns=["column", "holds", "missing", "values"])


def remarks(table: pd.DataFrame) -> list[str]:
    """What the reader skipped or decided."""
    read, found = table.attrs, []
    if read.get("encoding_guessed"):
        found.append(f"The encoding {read['encoding']} is a guess: check the letters of the names.")
    if others := [sheet for sheet in read.get("sheets", []) if sheet != read["sheet"]]:
        found.append(f"Other sheets: {others}.")
    if above := read.get("comments"):
        found.append(f"Lines skipped above the names: {len(above):,}, such as {above[0][:60]!r}.")
    if read.get("units") != read.get("cell_units"):
        found.append("The line below the names is read as units.")
    return found + read.get("notes", [])


def roles(table: pd.DataFrame, target: str | None = None) -> dict[str, str]:
    """What each column looks like, for a proposal of inputs and of a split.

    The roles are "numbers", "categories", "group" (enough repeated names to split by), "dates",
    "row number", "id", "constant" and "copy of the target" (the same, perhaps in another unit).
    """
    aim = None if target is None else table[target]
    return {str(name): _role(c, None if name == target else aim) for name, c in table.items()}


def _role(column: pd.Series, target: pd.Series | None) -> str:
    present = column.dropna()
    if (different := present.nunique()) < 2:
        return "constant"
    if column.dtype.kind in "mM":
        return "dates"
    is_named = bool(re.search(r"(?i:(\b|_)(id|serial|no|nr)\W*$)|[a-z]I[Dd]$", str(column.name)))
    if holds_categories(column) or is_named:
        different = len(categories(column)[1])
        return "id" if different > len(present) / 2 else "group" if different > 4 else "categories"
    if column.dtype.kind == "O":  # codes such as 047401, or numbers with a stray word
        is_code = present.astype(str).str.fullmatch(r"\d{4,}").all()
        return (
            "id" if is_code and different > len(present) / 2 else "group" if is_code else "numbers"
        )
    if column.dtype.kind == "i" and different == len(column) > np.ptp(column.to_numpy()) * 0.8:
        return "row number"
    if target is not None and target.dtype.kind in "iuf" and target.nunique() > 1:
        return "copy of the target" if abs(column.corr(target)) > 0.9999 else "numbers"
    return "numbers"


def left_out_summary(data: Data) -> pd.DataFrame:
    """For the ten commonest reasons: how many rows were left out, and the first of them."""
    found = []
    for reason, count in data.left_out["reason"].value_counts().head(10).items():
        rows = data.left_out["row"][data.left_out["reason"] == reason]
        found.append(
            [
                reason,
                f"{count:,}",
                ", ".join(map(str, rows.head(5))) + (", ..." if count > 5 else ""),
            ]
        )
    return pd.DataFrame(found, columns=["reason", "rows", "which"])
