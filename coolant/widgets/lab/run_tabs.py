"""The lab's tabs about a whole run: Seeds, Export and Test report."""

from dataclasses import asdict, replace
from importlib.util import find_spec
from typing import Any

import numpy as np
from ipywidgets import HTML, VBox

from coolant.core.checks import Array
from coolant.core.random_numbers import MAX_SEED
from coolant.core.settings import Settings
from coolant.files import free_path
from coolant.runs.report import method_name
from coolant.tables.writing import write_table
from coolant.views.markup import table
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import INK, VALIDATION
from coolant.views.svg import Picture, plain
from coolant.widgets.base import Panel
from coolant.widgets.controls import notice, row
from coolant.widgets.lab.plots import loss_axis
from coolant.widgets.lab.recording import Recording, Shown
from coolant.widgets.lab.words import in_own_unit, label, mse
from coolant.widgets.runner import Job, Runner, advancing
from coolant.widgets.seal import look_notice, sealed_notice

SEEDS = 10
CURVE_POINTS = 150  # drawn of each seed's loss


class SeedsTab(VBox):
    """The same settings from ten sets of starting weights."""

    def __init__(self, panel: Panel, shown: Shown) -> None:
        self.shown = shown
        self.result = HTML()
        self.runner = Runner(panel.show_error)
        self.finals: dict[int, float] = {}
        """Each seed's validation MSE, which is NaN if it diverged."""
        self._curves: list[tuple[Array, Array]] = []
        self._settings: Settings | None = None
        self.run_button = panel.button("Run ten seeds", self._start, icon="random")
        super().__init__([row(self.run_button, self.runner), self.result])

    def refresh(self) -> None:
        """Show the spread, if it belongs to the settings on show."""
        if self._settings != self.shown.recording.settings or not self.finals:
            self.result.value = "<p>How much does the result vary when only the seed changes?</p>"
            return
        finals = np.array(list(self.finals.values()))
        finite = finals[~np.isnan(finals)]
        wins = np.sum(finite < self.shown.line_mse)
        words = f"{wins} of {len(finals)} seeds beat linear regression."
        if len(finite):
            lowest, median, highest = map(mse, np.percentile(finite, [0, 50, 100]))
            words += f" Validation MSE from {lowest} to {highest}, median {median}."
        if len(finite) < len(finals):
            words += f" {len(finals) - len(finite)} diverged."
        self.result.value = notice(words) + self._picture(words).svg

    def _start(self) -> None:
        self._settings = self.shown.recording.settings
        self.finals = {}
        self._curves = []
        self.runner.start(self._train(self._settings), on_cancel=self.refresh)

    def _train(self, settings: Settings) -> Job:
        for count in range(SEEDS):
            seed = (settings.seed + count) % (MAX_SEED + 1)
            recording = Recording(self.shown.data, replace(settings, seed=seed))
            yield from advancing(recording, part=count, of=SEEDS)
            # The points lie closest at the start, where the loss changes most.
            epochs = (np.linspace(0, 1, CURVE_POINTS) ** 2 * recording.epoch).astype(int)
            self._curves.append((epochs, recording.model.losses[epochs, 1]))
            self.finals[seed] = np.nan if recording.failure else recording.model.validation_mse
            self.refresh()
            yield (count + 1) / SEEDS

    def _picture(self, alt: str) -> Picture:
        epochs, losses = zip(*self._curves, strict=True)
        x_axis = Axis("epoch", 0, max(np.max(epochs), 1))
        y_axis = loss_axis(losses[0][0], self.shown.line_mse, *losses)
        plot = Plot(x_axis, y_axis, "Loss for each seed", 830, 250)
        for x, y in self._curves:
            plot.line(x, y, VALIDATION, "validation", width=1.25, opacity=0.6)
        plot.level(self.shown.line_mse, INK, "linear regression")
        return plot.picture(alt)


class ExportTab(VBox):
    """The run as a line of Python, and its history as a file."""

    def __init__(self, panel: Panel, shown: Shown) -> None:
        self.shown = shown
        self.result = HTML()
        self.saved = HTML()
        self.save = panel.button("Save the history as CSV", self._save, icon="download")
        self._last_saved: Settings | None = None
        super().__init__([self.result])
        if find_spec("pandas"):  # the course's site has neither pandas nor a folder
            self.children += (row(self.save), self.saved)

    def refresh(self) -> None:
        """Show the line, and say "Saved" only of the run on show."""
        self.result.value = (
            "<p>This line repeats the run in a cell or a script:</p>"
            f'<pre class="coolant-code" tabindex="0">{plain(self.shown.code)}</pre>'
        )
        if self._last_saved != self.shown.recording.settings_so_far:
            self.saved.value = ""

    def _save(self) -> None:
        recording = self.shown.recording
        data = self.shown.data
        facts = {
            "settings": asdict(recording.settings_so_far),
            "inputs": data.inputs,
            "target": data.target,
            "split": data.method,
            "fingerprint": data.fingerprint,
        }
        path = free_path("results/history.csv")
        write_table(recording.model.history.reset_index(), path, "history", 1, facts)
        words = f"Saved epochs 0 to {recording.epoch:,} in {path}, beside this notebook."
        self.saved.value = notice(words, "good")
        self._last_saved = recording.settings_so_far


class ReportTab(VBox):
    """The only place in the lab that shows test scores. `lab` opens them and counts the looks."""

    def __init__(self, lab: Any) -> None:
        self.lab = lab
        self.result = HTML()
        self.open_button = lab.button("Open the test report", lab.open_report, icon="unlock")
        super().__init__([row(self.open_button), self.result])

    def refresh(self) -> None:
        """Show the report if it is open, and otherwise why it is sealed."""
        lab = self.lab
        report = lab.report
        self.open_button.disabled = report is not None or not lab.can_report
        if report is None:
            wait = "" if lab.can_report else " It needs a finished run that did not diverge."
            self.result.value = sealed_notice(lab.looks, wait)
            return
        lines = []
        for key, scores in report.methods.items():
            name = f"network of epoch {lab.run.kept_epoch:,}" if key == "network" else key
            errors = [in_own_unit(error, lab.run) for error in (scores.rmse, scores.mae)]
            r2 = "undefined" if scores.r2 is None else f"{scores.r2:.3f}"
            lines.append([method_name(name), *errors, r2])
        heading = f"{label(report.target)}, {report.rows:,} test rows"
        self.result.value = table([heading, "RMSE", "MAE", "R²"], lines) + look_notice(lab.looks)
