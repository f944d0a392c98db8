"""Choose a table's target and inputs, and say what the model is for. That decides the split."""

from collections.abc import Callable
from typing import Any

import pandas as pd
from ipywidgets import HTML, Dropdown, SelectMultiple, VBox

from coolant.tables.columns import kind_of
from coolant.tables.data import Data
from coolant.tables.spelling import AmbiguousError
from coolant.tables.splitting import MAX_LEVELS, split
from coolant.views.card import data_summary, first_few
from coolant.views.markup import table
from coolant.widgets.base import Panel
from coolant.widgets.controls import caption, columns, notice
from coolant.widgets.workbench.listings import file_lines, listing
from coolant.widgets.workbench.questions import Questions

USES = {
    "more rows like these": (),
    "later rows": ("time",),
    "other groups": ("group",),
    "later rows of other groups": ("time", "group"),
}
"""What a model may be for, and the arguments of `split` that hold such rows out."""
WHAT_FOR = (
    "What must the model predict? The split will hold out rows of that kind.\n"
    "More rows like these: only if the rows are independent, or the scores will be optimistic.\n"
    "Later rows: the future of the same ships, sites or machines.\n"
    "Other groups: a ship, site or machine that is not in this file."
)
ABOUT_INPUTS = (
    "Keep only the inputs that you will know when you need a prediction, and no ID number. "
    "Hold Ctrl (⌘ on a Mac) to add an input, or to take one away."
)
COPY_CORRELATION = 0.9999  # above this, a column is most likely the target in another unit
REASONS_IN_VIEW = 20
LINES_IN_VIEW = 5


class ColumnChooser(VBox):
    """Calls `on_change` whenever `data` changes. It is `None` while the choices cannot be used."""

    def __init__(self, panel: Panel, on_change: Callable[[], object]) -> None:
        self.data: Data | None = None
        self._table: pd.DataFrame | None = None
        self._kinds: dict[str, str] = {}
        self._different: dict[str, int] = {}  # how many different values each column has
        self._proposed: set[str] = set()
        self._on_change = on_change
        self._is_setting = False  # while the chooser sets its own controls, it ignores them
        self.target = Dropdown(description="target")
        self.inputs = SelectMultiple(description="inputs", rows=8)
        self.use = Dropdown(description="it must predict", options=[*USES], value=None)
        self.split_by = {name: Dropdown(description=f"{name} column") for name in ("time", "group")}
        self.questions = Questions(panel, self._update)
        self.outcome = HTML()
        menus = [self.target, self.use, *self.split_by.values()]
        choices = columns(VBox(menus), VBox([self.inputs, HTML(caption(ABOUT_INPUTS))]))
        super().__init__([choices, self.questions, self.outcome])
        panel.watch(self._update, self.inputs, *menus)

    @property
    def arguments(self) -> dict[str, Any]:
        """The choices and the answers, as `split` takes them."""
        chosen = {"inputs": list(self.inputs.value), "target": self.target.value}
        return chosen | self._split_columns() | self.questions.arguments

    def offer(self, rows: pd.DataFrame | None) -> None:
        """Turn to another table. The choices stay if it has the same columns as the last."""
        self._table = rows
        self.questions.forget()
        if rows is not None:
            has_same_columns = list(rows.columns) == list(self._kinds)
            self._kinds = {name: kind_of(rows[name]) for name in rows.columns}
            self._different = {name: rows[name].nunique() for name in rows.columns}
            if not has_same_columns:
                self._reset_choices()
        self._update()

    def _reset_choices(self) -> None:
        names = list(self._kinds)
        numbers = [name for name in names if self._kinds[name] == "numbers"]
        varying = [name for name in numbers if self._different[name] > 1]
        dates = [name for name in names if self._kinds[name] == "dates"]
        self._is_setting = True
        for menu in (self.target, self.inputs, *self.split_by.values()):
            menu.options = names
        self.target.value = varying[-1] if varying else names[-1]
        self.inputs.value = ()
        self.use.value = None
        self.split_by["time"].value = dates[0] if len(dates) == 1 else None
        self.split_by["group"].value = None
        self._proposed = set()
        self._is_setting = False

    def _split_columns(self) -> dict[str, str | None]:
        return {name: self.split_by[name].value for name in USES.get(self.use.value, ())}

    def _update(self) -> None:
        if self._is_setting:
            return
        self.data = None
        self.outcome.value = ""
        footnote = ""
        question = None
        for name, menu in self.split_by.items():
            menu.layout.display = None if name in self._split_columns() else "none"
        try:
            if self._table is None:
                raise ValueError("Read a file first, under 1 File.")
            footnote = self._propose_inputs(self._table)
            self._check_choices()
            self.data = split(self._table, **self.arguments, warn=False)
            self.outcome.value = _describe_split(self.data, self._table)
        except AmbiguousError as error:
            question = error
        except ValueError as error:
            self.outcome.value = notice(str(error), "warning")
        finally:
            self.outcome.value += footnote
            self.questions.show(question)
            self._on_change()

    def _check_choices(self) -> None:
        if self.use.value is None:
            raise ValueError(WHAT_FOR)
        for name, column in self._split_columns().items():
            if column is None:
                raise ValueError(f"Choose the {name} column.")
        if not self.inputs.value:
            raise ValueError("Choose at least one input.")

    def _propose_inputs(self, rows: pd.DataFrame) -> str:
        """Select the proposed inputs, and return a footnote on the other columns.

        Only a column whose proposal has changed is touched, so the user's own choices stay.
        """
        others = [name for name in self._kinds if name != self.target.value]
        reasons = {name: self._why_not_proposed(rows, name) for name in others}
        proposed = {name for name in others if not reasons[name]}
        added = proposed - self._proposed
        withdrawn = self._proposed - proposed
        chosen = (set(self.inputs.value) | added) - withdrawn
        self._proposed = proposed
        self._is_setting = True
        self.inputs.value = [name for name in others if name in chosen]
        self._is_setting = False
        rest = [f"{name} ({why})" for name, why in reasons.items() if why and name not in chosen]
        if not rest:
            return ""
        return caption(f"Not proposed as inputs: {first_few(rest, REASONS_IN_VIEW)}.")

    def _why_not_proposed(self, rows: pd.DataFrame, name: str) -> str:
        """Why a column is not proposed as an input, or "" if it is."""
        column = rows[name]
        different = self._different[name]
        if different < 2:
            return "constant" if different == 1 else "empty"
        if name == self._split_columns().get("group"):
            return "the groups to predict are new"
        if name == self._split_columns().get("time"):
            return ""  # it gives the trend
        if self._kinds[name] == "dates":
            return "a date: add it if the target drifts"
        if self._kinds[name] == "categories":
            too_many = different > min(MAX_LEVELS, column.count() / 2)
            return f"too many categories: {different:,}" if too_many else ""
        if column.dtype.kind == "i" and (column.diff().iloc[1:] == 1).all():
            return "goes up by 1 in each row"
        if self._follows_target(rows, name):
            return "follows the target almost exactly: is it a leak?"
        return ""

    def _follows_target(self, rows: pd.DataFrame, name: str) -> bool:
        pair = rows[[name, self.target.value]]
        if not all(dtype.kind in "iuf" for dtype in pair.dtypes):
            return False
        return bool(abs(pair.corr().to_numpy()[0, 1]) > COPY_CORRELATION)


def _describe_split(data: Data, rows: pd.DataFrame) -> str:
    page = notice("\n".join(data_summary(data)), "good")
    for note in data.notes:
        page += notice(note, "warning")
    if data.omitted:
        reasons = []
        for reason, labels in data.left_out.groupby("reason", sort=False)["row"]:
            lines = [str(line) for line in file_lines(rows.loc[labels])]
            reasons.append([reason, f"{len(lines):,}", first_few(lines, LINES_IN_VIEW)])
        header = ["left out because", "rows", "lines in the file"]
        page += listing(table(header, reasons))
    return page
