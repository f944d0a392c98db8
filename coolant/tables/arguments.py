"""The arguments by which a user answers the questions of `split`, then or in advance."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import pandas as pd

from coolant.tables.columns import find_column
from coolant.tables.spelling import as_written

Entries = list[tuple[str | None, str]]
"""Each word or number as text, after the column that it is for, or None if it is for all."""


@dataclass(frozen=True)
class Answers:
    """The arguments that answer questions, checked, and under the table's own column names."""

    entries: dict[str, Entries]
    text: set[str]
    dates: dict[str, str]

    @classmethod
    def of(
        cls, table: pd.DataFrame, *, text: Any = (), dates: Any = None, **lists: Any
    ) -> "Answers":
        """These answers, and those that `read_table` was given in advance."""

        def own_name(name: Any) -> str:
            return str(find_column(table, name))

        entries: dict[str, Entries] = {}
        for argument in ("missing", "keep", "zero", "drop"):
            given = _entries(argument, lists.get(argument, ()))
            entries[argument] = [(name and own_name(name), value) for name, value in given]
            entries[argument] += table.attrs.get(argument, [])
        if not {value for _, value in entries["drop"]} <= {"totals", "copies"}:
            raise ValueError(f"drop takes 'totals' and 'copies', not {lists['drop']!r}.")
        dates = {} if dates is None else dates
        if not isinstance(dates, Mapping) or not all(isinstance(f, str) for f in dates.values()):
            raise ValueError(f"dates must be like {{'day': '%d%m%y'}}, not {dates!r}.")
        names = {own_name(name) for _, name in _entries("text", text)}
        formats = {own_name(name): spelling for name, spelling in dates.items()}
        return cls(entries, names.union(table.attrs.get("text", [])), formats)

    def given(self, argument: str, column: object = None) -> list[str]:
        """What `missing`, `keep`, `zero` or `drop` lists, for all columns or for this one."""
        return [value for name, value in self.entries[argument] if name in (None, str(column))]


def _entries(argument: str, items: Any) -> Entries:
    """From one item or a list, in which each is a value or a pair such as `("age", -1)`."""
    if isinstance(items, str) or not isinstance(items, Iterable):
        items = [items]
    pairs = [item if isinstance(item, tuple) else (None, item) for item in items]
    if not all(len(pair) == 2 and isinstance(pair[1], str | Real) for pair in pairs):
        raise ValueError(f"{argument} must be a list of words or numbers, not {items!r}.")
    return [(name, as_written(value)) for name, value in pairs]
