"""Predict for a new file, with today's model or with one that was saved on another day."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd
from ipywidgets import HTML, Dropdown, VBox

from coolant.files import free_path
from coolant.runs.checkpoint import load
from coolant.runs.model import Model
from coolant.runs.predictions import export_predictions, predict_table, prediction_notes
from coolant.tables.writing import write_new
from coolant.views.card import first_few
from coolant.widgets.base import Panel
from coolant.widgets.controls import notice, row
from coolant.widgets.workbench.listings import list_rows
from coolant.widgets.workbench.reader import Reader
from coolant.widgets.workbench.upload import Upload

RESULTS = Path("results")
TODAYS_MODEL = {"the one under 4 Keep": ""}  # in the menu, every other model has a path
ROWS_IN_VIEW = 8
CAUTIONS_IN_VIEW = 8


class PredictTab(VBox):
    """`todays_model()` gives the model under 4 Keep, or `None`."""

    def __init__(self, panel: Panel, todays_model: Callable[[], Model | None]) -> None:
        self.model: Model | None = None
        self._todays_model = todays_model
        self._saved_as: Path | None = None
        self.source = Dropdown(description="model", layout={"flex": "1 1 320px"})
        self.upload = Upload(panel, "Upload a model", self._store_model)
        self.about = HTML()
        self.reader = Reader(panel, self._predict, "Upload new rows")
        self.result = HTML()
        self.save_button = panel.button("Save the predictions", self.save, icon="save")
        self.saved = HTML()
        choosing = [row(self.source, self.upload), self.about, self.reader]
        super().__init__([*choosing, self.result, row(self.save_button), self.saved])
        panel.watch(self._load, self.source)

    def refresh(self) -> None:
        """List the saved models, the newest first, and predict again."""
        files = [*RESULTS.glob("*.npz"), *Path().glob("*.npz")]
        files.sort(key=lambda file: file.stat().st_mtime, reverse=True)
        chosen = self.source.value
        self.source.options = TODAYS_MODEL | {file.as_posix(): file for file in files}
        self.source.value = chosen if chosen in files else ""
        self._load()

    def save(self) -> Path:
        """Write the predictions into `results`, under a free name, unless that was just done."""
        if self.model is None or self.reader.table is None:
            raise ValueError("Choose a model and a file of new rows first.")
        if self._saved_as is None or not self._saved_as.exists():
            path = free_path(RESULTS / f"{self.reader.stem}-predictions.csv")
            self._saved_as = export_predictions(self.model, self.reader.table, path)
            self.saved.value = notice(f"Saved {path.as_posix()}.", "good")
        return self._saved_as

    def _store_model(self, name: str, content: bytes) -> None:
        path = free_path(RESULTS / f"{Path(name).stem}.npz")
        write_new(path, content)
        self.refresh()
        self.source.value = path
        if self.model is None:  # it is no checkpoint, and `about` says so
            path.unlink()

    def _load(self) -> None:
        self.model = None
        try:
            self.model = load(self.source.value) if self.source.value else self._todays_model()
            self.about.value = notice(_about(self.model))
        except ValueError as error:
            self.about.value = notice(str(error), "warning")
        self._predict()

    def _predict(self) -> None:
        self._saved_as = None
        self.saved.value = ""
        self.result.value = ""
        self.save_button.disabled = True
        if self.model is None or self.reader.table is None:
            return
        try:
            self.result.value = _first_rows(self.model, self.reader.table)
            self.save_button.disabled = False
        except ValueError as error:
            self.result.value = notice(str(error), "warning")


def _about(model: Model | None) -> str:
    if model is None:
        return "Train a model under 3 Train, or choose a saved one in this menu."
    needs = (
        f"It predicts {model.target}. Give it a file with these columns, in the units that it "
        f"was trained on: {', '.join(model.inputs)}."
    )
    return "\n".join([needs, *prediction_notes(model)])


def _first_rows(model: Model, rows: pd.DataFrame) -> str:
    result = predict_table(model, rows)
    added = result.columns[len(rows.columns) :]
    page = list_rows(result.head(ROWS_IN_VIEW)[[*added, *rows.columns]])
    return page + _count_cautions(result[added[-1]])


def _count_cautions(column: pd.Series) -> str:
    cautions = column[column != ""]
    if cautions.empty:
        return notice("No row has a caution.", "good")
    counts = cautions.str.split("; ").explode().value_counts()
    kinds = [f"{kind}: {count:,}" for kind, count in counts.items()]
    words = (
        f"Rows with a caution: {len(cautions):,} of {len(column):,}. "
        f"Their errors can be larger than the scores say.\n{first_few(kinds, CAUTIONS_IN_VIEW)}."
    )
    return notice(words, "warning")
