"""`fit`'s model beside the learner's best run and the baselines, on the validation set."""

from dataclasses import asdict
from typing import Any

import pandas as pd
from ipywidgets import HTML, Dropdown, VBox, Widget

from coolant.runs.fit import Fitting
from coolant.runs.model import Model
from coolant.runs.report import Report
from coolant.runs.run import Run
from coolant.tables.data import Data
from coolant.views.card import score_table, verdict
from coolant.widgets.base import Panel
from coolant.widgets.controls import notice, row
from coolant.widgets.lab import Lab, lab
from coolant.widgets.runner import Job, advancing
from coolant.widgets.workbench.listings import file_lines, list_rows

FIT = "fit"
BEST_RUN = "your best run"


class TrainTab(VBox):
    """`models` has what was trained on the present split, by name. `kept` is a menu of them.

    `reports` has the validation report of each, since a large table takes long to score.
    """

    def __init__(self, panel: Panel) -> None:
        self.data: Data | None = None
        self._table = pd.DataFrame()
        self.lab: Lab | None = None
        self.models: dict[str, Model] = {}
        self.reports: dict[str, Report] = {}
        self.kept = Dropdown(description="model")
        self.result = HTML()
        self.fit_button = panel.button("Fit a good model", self.fit, button_style="primary")
        self.lab_button = panel.button("Train one yourself", self.open_lab, icon="sliders")
        self._panel = panel
        self._lab_place = VBox()
        self._lab_settings: dict[str, Any] = {}  # the sliders stay put when the columns change
        buttons = row(self.fit_button, self.lab_button, panel.runner)
        super().__init__([buttons, self.result, self._lab_place])

    def offer(self, data: Data | None, table: pd.DataFrame | None) -> None:
        """Turn to a new split of `table`. Drop every model, and stop any training."""
        self._panel.runner.stop()
        if self.lab:
            self.lab.stop()
            self._lab_settings = asdict(self.lab.settings)
            self._lab_place.children = []
            _close(self.lab)
        self.data = data
        self._table = pd.DataFrame() if table is None else table
        self.lab = None
        self.models = {}
        self.reports = {}
        self._show()

    def fit(self) -> None:
        """Start `coolant.fit`, with a progress bar and a Cancel button."""
        self._panel.runner.start(self._fitting(), self._cancelled)

    def open_lab(self) -> None:
        """Show the lab. The test set is opened under 4 Keep, for one model, and not here."""
        if self.lab:  # the second half of a double click
            return
        self.lab = lab(self.data, test_report=False, **self._lab_settings)
        self._panel.watch(self._keep_best_run, self.lab, trait="run")
        self._lab_place.children = [self.lab]
        self._keep_best_run()

    def _fitting(self) -> Job:
        fitting = Fitting(self.data)
        yield from advancing(fitting)
        self._add(FIT, fitting.finish())
        self._show()

    def _add(self, name: str, model: Model) -> None:
        self.models[name] = model
        self.reports[name] = model.validation_report()

    def _cancelled(self) -> None:
        self._show()
        self.result.value = notice("The fit was cancelled.", "warning") + self.result.value

    def _keep_best_run(self) -> None:
        if self.lab and self.lab.run:
            best = self.models.get(BEST_RUN)
            if not isinstance(best, Run) or self.lab.run.validation_mse < best.validation_mse:
                self._add(BEST_RUN, self.lab.run)
        self._show()

    def _show(self) -> None:
        self.fit_button.disabled = self.data is None or FIT in self.models
        self.lab_button.disabled = self.data is None or self.lab is not None
        best_first = sorted(self.reports, key=lambda name: self.reports[name].rmse)
        self.kept.options = best_first
        self.kept.value = best_first[0] if best_first else None
        if self.data is None:
            self.result.value = notice("First finish 1 File and 2 Columns.")
        elif not best_first:
            self.result.value = notice("Nothing is trained yet. Models are made under 3 Train.")
        else:
            scores = score_table({name: self.reports[name] for name in best_first})
            self.result.value = scores + "".join(map(self._about, best_first))

    def _about(self, name: str) -> str:
        """A model's verdict, recipe and notes, and the cells of any rows that the notes name."""
        report = self.reports[name]
        recipe = self.models[name].recipe.removeprefix("coolant.fit: ")
        page = notice("\n".join([f"{name}: {verdict(report)}", recipe, *report.notes]))
        if report.worst_rows:
            rows = self._table.loc[[each.label for each in report.worst_rows]]
            rows.insert(0, "line in the file", file_lines(rows), allow_duplicates=True)
            page += list_rows(rows)
        return page


def _close(widget: Widget) -> None:
    """Close a widget and all inside it. Otherwise they would keep their data in memory."""
    for child in getattr(widget, "children", ()):
        _close(child)
    widget.close()
