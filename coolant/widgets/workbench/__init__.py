"""The workbench of chapter 13: from a file to a model, its card and its predictions."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd
from ipywidgets import HTML, Tab, Text, VBox
from numpy.typing import ArrayLike

from coolant import progress
from coolant.files import FilePath, free_path
from coolant.fleet import NOON_REPORTS
from coolant.runs.fitted import Fit
from coolant.runs.model import Model
from coolant.runs.report import Report
from coolant.tables.columns import read_column
from coolant.tables.summary import column_summary, how_read
from coolant.views.card import Card, card_from_reports
from coolant.views.markup import as_html, table
from coolant.views.svg import plain
from coolant.widgets.base import Panel
from coolant.widgets.controls import columns, notice, row
from coolant.widgets.seal import look_notice, sealed_notice
from coolant.widgets.workbench.chooser import ColumnChooser
from coolant.widgets.workbench.listings import listing
from coolant.widgets.workbench.predicting import RESULTS, PredictTab
from coolant.widgets.workbench.questions import as_code
from coolant.widgets.workbench.reader import Reader
from coolant.widgets.workbench.training import TrainTab

STEPS = ["1 File", "2 Columns", "3 Train", "4 Keep", "5 Predict"]


class Look(NamedTuple):
    """An opened test report, and which look at the test set that was."""

    report: Report
    number: int


class Workbench(Panel):
    """Five tabs. `reader.table`, `chooser.data` and `model` hold what the steps have made."""

    def __init__(self, path: FilePath) -> None:
        super().__init__()
        self._opened: dict[Model, Look] = {}
        self._saved_as: dict[Card, Path] = {}
        self.reader = Reader(self, self._file_changed, "Upload a file")
        self.chooser = ColumnChooser(self, self._data_changed)
        self.training = TrainTab(self)
        self.predicting = PredictTab(self, lambda: self.model)
        self.purpose = Text(description="what it is for", continuous_update=False)
        self.open_button = self.button("Open the test report", self.open_report, icon="unlock")
        self.save_button = self.button("Save the model and its card", self.save, icon="save")
        self._columns = HTML()
        self._card = HTML()
        self._saved = HTML()
        file_tab = VBox([self.reader, self._columns])
        choices = columns(self.training.kept, self.purpose)
        keep_tab = VBox([choices, row(self.open_button, self.save_button), self._saved, self._card])
        pages = [file_tab, self.chooser, self.training, keep_tab, self.predicting]
        self.tabs = Tab(pages, titles=STEPS)
        self.watch(self._refresh, self.tabs, trait="selected_index")
        self.watch(self._refresh, self.training.result, self.training.kept, self.purpose)
        self.lay_out(self.tabs)
        self.add_class("coolant-workbench")
        self.attempt(lambda: self.reader.choose(path))

    @property
    def model(self) -> Model | None:
        """The model that is chosen under 4 Keep."""
        return self.training.models.get(self.training.kept.value)

    def open_report(self) -> None:
        """Score that model on the test set, and count the look."""
        model = self._trained()
        if model not in self._opened:
            report = model.test_report()
            number = max(map(progress.count_look, self._test_targets()))
            self._opened[model] = Look(report, number)
        self._refresh()

    def card(self) -> Card:
        """Its model card, which has test scores only once they have been opened."""
        model = self._trained()
        look = self._opened.get(model)
        return card_from_reports(
            model,
            model.own_rows(),
            validation=self.training.reports[self.training.kept.value],
            test_report=look.report if look else None,
            source=how_read(self._table()),
            units=self._table().attrs["units"],
            purpose=self.purpose.value,
            looks=look.number if look else self._looks(),
        )

    def script(self) -> str:
        """Python that repeats what the first three tabs did."""
        model = self._trained()
        reading = repr(self.reader.name)
        if self.reader.arguments:
            reading += f", {as_code(self.reader.arguments)}"
        splitting = [f"    {name}={value!r}," for name, value in self.chooser.arguments.items()]
        training = "fit(data)" if isinstance(model, Fit) else f"experiment(data, {model.recipe})"
        lines = [
            "import coolant",
            "",
            f"table = coolant.read_table({reading})",
            "data = coolant.split(",
            "    table,",
            *splitting,
            ")",
            f"model = coolant.{training}",
        ]
        return "\n".join(lines)

    def save(self) -> tuple[Path, Path]:
        """Write the model and its card into `results`, under one name that is free for both.

        If they are there already, as after a double click, nothing is written again.
        """
        card = self.card()
        path = self._saved_as.get(card)
        if path is None or not (path.exists() and path.with_suffix(".html").exists()):
            path = free_path(RESULTS / f"{self.reader.stem}-model.npz", ".html")
            self._trained().save(path)
            card.save(path.with_suffix(".html"))
            self._saved_as = {card: path}
        page = path.with_suffix(".html")
        self._saved.value = notice(f"Saved {path.as_posix()} and its card, {page.name}.", "good")
        return path, page

    def summary(self) -> str:
        """What was read."""
        if self.reader.table is None:
            return "The file is not read yet."
        return how_read(self.reader.table)

    def _repr_html_(self) -> str:
        return as_html(self.summary()) + self._columns.value

    def _trained(self) -> Model:
        if self.model is None:
            raise ValueError("There is no model yet. Make one under 3 Train.")
        return self.model

    def _table(self) -> pd.DataFrame:
        assert self.reader.table is not None  # there is a model, and it goes with its file
        return self.reader.table

    def _test_targets(self) -> list[ArrayLike]:
        """Looks are counted for the test set and for the whole file, which a new split reuses."""
        data = self._trained().own_rows()
        whole_column, _ = read_column(self._table(), data.target, {"kind": "numbers"})
        return [data.test.y, whole_column.dropna()]

    def _looks(self) -> int:
        return max(map(progress.looks, self._test_targets()))

    def _file_changed(self) -> None:
        self._columns.value = ""
        if self.reader.table is not None:
            summary = column_summary(self.reader.table)
            self._columns.value = listing(table(summary.columns, summary.to_numpy()))
        self.purpose.value = ""
        self.predicting.reader.clear()
        self.chooser.offer(self.reader.table)

    def _data_changed(self) -> None:
        self._opened = {}
        self.training.offer(self.chooser.data, self.reader.table)
        self._refresh()

    def _refresh(self) -> None:
        """Fill the tab that is open."""
        self._saved.value = ""
        step = STEPS[self.tabs.selected_index]
        if step == "5 Predict":
            self.predicting.refresh()
        elif step == "4 Keep":
            self.save_button.disabled = self.model is None
            self.open_button.disabled = self.model is None or self.model in self._opened
            self._card.value = self._card_and_script() if self.model else self.training.result.value

    def _card_and_script(self) -> str:
        look = self._opened.get(self._trained())
        seal = look_notice(look.number) if look else sealed_notice(self._looks())
        hint = "" if self.reader.uploaded is None else " Put the file that you uploaded beside it."
        code = "\n".join(map(plain, self.script().split("\n")))
        return (
            f"{seal}{self.card().body}<p><b>The same from a script.</b>{hint}</p>"
            f'<pre class="coolant-code" tabindex="0">{code}</pre>'
        )


def workbench(path: FilePath | None = None) -> Workbench:
    """The workbench, starting on the file at `path` or on the bundled noon reports."""
    return Workbench(NOON_REPORTS if path is None else path)
