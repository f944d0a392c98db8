"""Put into words what `read_table` read, what the columns hold, and what `split` left out."""

import pandas as pd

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
    size = f"{len(table):,} rows and {table.shape[1]:,} columns"
    read = table.attrs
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
    rows = []
    units = table.attrs.get("units", {})
    for name, column in table.items():
        present = column.dropna()
        kind = _KINDS.get(column.dtype.kind, "text")
        if present.empty:
            kind = "nothing"
            span = ""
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
    read = table.attrs
    found = []
    if read.get("encoding_guessed"):
        found.append(f"The encoding {read['encoding']} is a guess: check the letters of the names.")
    others = [sheet for sheet in read.get("sheets", []) if sheet != read["sheet"]]
    if others:
        found.append(f"Other sheets: {others}.")
    above = read.get("comments")
    if above:
        found.append(f"Lines skipped above the names: {len(above):,}, such as {above[0][:60]!r}.")
    if read.get("units") != read.get("cell_units"):
        found.append("The line below the names is read as units.")
    return found + read.get("notes", [])


def left_out_summary(data: Data) -> pd.DataFrame:
    """For the ten commonest reasons: how many rows were left out, and the first of them."""
    found = []
    for reason, count in data.left_out["reason"].value_counts().head(10).items():
        rows = data.left_out["row"][data.left_out["reason"] == reason]
        first = ", ".join(map(str, rows.head(5)))
        found.append([reason, f"{count:,}", f"{first}, ..." if count > 5 else first])
    return pd.DataFrame(found, columns=["reason", "rows", "which"])
