"""Write a table as CSV, with its format, version and other facts in comments above the header."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from coolant.files import FilePath, as_path, replacing
from coolant.version import __version__

if TYPE_CHECKING:
    import pandas as pd

# A spreadsheet runs a cell that starts with = + - or @, unless an apostrophe comes first. It may
# also start a new cell, whatever the quotes, at a semicolon, a tab or the end of a line.
# A lone number, such as -3,5 or -40%, is no formula.
_RISKY = r"^(?![-+][\d.,]+(?:[eE][-+]?\d+)? ?%?\Z)(?=\s*[=+\-@'#]|[\t\r])"
_RISKY_INSIDE = r"""(?<=[;\t\r\n]){}(?=[\s'"]*[=+\-@])"""
_RELEASE = re.compile(rb'# coolant: "[^"]*"')


def write_table(
    table: pd.DataFrame,
    path: FilePath,
    kind: str,
    version: int = 1,
    facts: Mapping[str, Any] | None = None,
    *,
    overwrite: bool = False,
) -> Path:
    """Write `table`, without its index, in the format `coolant-<kind>`. Returns the path."""
    stated = {"format": f"coolant-{kind}", "version": version, "coolant": __version__}
    texts = _texts(table)
    if re.search(_RISKY_INSIDE.format(""), "\0".join(texts)):
        stated["inner apostrophes"] = True
    lines = [f"# {key}: {_as_json(value)}\n" for key, value in {**stated, **(facts or {})}.items()]
    return write_new(path, _as_csv(table, texts, "".join(lines)), overwrite)


def as_csv(table: pd.DataFrame, above: str = "") -> bytes:
    """`table` without its index, as CSV in which no text can become a formula."""
    return _as_csv(table, _texts(table), above)


def _as_csv(table: pd.DataFrame, texts: set[str], above: str) -> bytes:
    risky = re.compile(f"{_RISKY}|{_RISKY_INSIDE.format('')}")
    safe = _with_text(table, texts, lambda cell: risky.sub("'", cell))
    for position in np.flatnonzero(safe.dtypes == np.float64).tolist():
        safe.isetitem(position, _spelled_out(safe.iloc[:, position]))
    # A carriage return is put in quotes only if it is part of the line ending.
    ending = "\r\n" if "\r" in "".join(texts) else "\n"
    text = above + safe.to_csv(index=False, lineterminator=ending)
    # Excel takes a file for UTF-8 only if it begins with a byte-order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def write_new(path: FilePath, content: bytes, overwrite: bool = False) -> Path:
    """Write `content`, unless another file is there. Writing the same again changes nothing."""
    target = as_path(path)
    if target.is_file() and not overwrite:
        # An upgrade alone does not make it another file: a chapter must still run after one.
        if _RELEASE.sub(b"", target.read_bytes(), 1) == _RELEASE.sub(b"", content, 1):
            return target
        raise ValueError(
            f"{str(path)!r} already exists and holds something else, so it was left alone. "
            "Choose another name, or delete that file first."
        )
    with replacing(target) as file:
        file.write(content)
    return target


def stored_facts(table: pd.DataFrame, kind: str, version: int = 1) -> dict[str, Any]:
    """The facts that `write_table` put above a table, if it is of this kind and not too new."""
    facts = parse_facts(table.attrs.get("comments", []))
    name = table.attrs.get("file", "The table")
    if facts.get("format") != f"coolant-{kind}" or not isinstance(facts.get("version"), int):
        raise ValueError(f'{name} lacks the lines # format: "coolant-{kind}" and # version: N.')
    if facts["version"] > version:
        raise ValueError(f"{name} comes from a newer Coolant. Upgrade Coolant to open it.")
    return facts


def parse_facts(comments: list[str]) -> dict[str, Any]:
    """The comment lines of the form `key: JSON value`, as a dictionary."""
    facts = {}
    for key, _, value in (line.partition(": ") for line in comments):
        try:
            facts[key] = json.loads(value)
        except ValueError:
            continue  # a remark that someone has added
    return facts


def is_export(facts: Mapping[str, Any]) -> bool:
    """Whether these are the facts of a file that `write_table` wrote."""
    return str(facts.get("format")).startswith("coolant-")


def without_apostrophes(table: pd.DataFrame, facts: Mapping[str, Any]) -> pd.DataFrame:
    """A table that `write_table` wrote, without the apostrophes that it added."""
    if not is_export(facts):
        return table
    added = "^'|" + _RISKY_INSIDE.format("'") if facts.get("inner apostrophes") else "^'"
    with_apostrophe = {text for text in _texts(table) if "'" in text}
    return _with_text(table, with_apostrophe, lambda cell: re.sub(added, "", cell))


def _texts(table: pd.DataFrame) -> set[str]:
    """Every column name and every cell of text."""
    columns = [np.asarray(column) for _, column in table.items() if column.dtype.kind == "O"]
    return {cell for cell in set(table.columns).union(*columns) if isinstance(cell, str)}


def _with_text(table: pd.DataFrame, texts: set[str], change: Callable[[str], str]) -> pd.DataFrame:
    """A copy in which `change` has been applied to these `texts`, in the names and in the cells."""
    changed = {text: change(text) for text in texts if change(text) != text}
    copy = table.set_axis([changed.get(name, str(name)) for name in table.columns], axis=1)
    for position, (_, column) in enumerate(table.items()):
        if changed and column.dtype.kind == "O":
            copy.isetitem(position, column.map(lambda cell: changed.get(cell, cell)).array)
    return copy


def _spelled_out(column: pd.Series) -> np.ndarray:
    """Floats as their shortest exact text. Readings repeat, so each is formatted only once."""
    import pandas as pd

    where, bits = pd.factorize(column.to_numpy().view(np.int64))
    texts = ["" if math.isnan(value) else repr(value) for value in bits.view(np.float64).tolist()]
    return np.array(texts, object)[where]


def _as_json(value: Any) -> str:
    """One line in which no comma or semicolon can start a formula in a spreadsheet."""
    line = json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist())
    return re.sub(
        r";|,(?! [^ ])|(?<=, )(?:[=+@]|-(?!\d))", lambda mark: f"\\u{ord(mark[0]):04x}", line
    )
