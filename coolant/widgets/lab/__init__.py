"""The training lab: four sliders that retrain a network, and ways to look at the result."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import traitlets
from ipywidgets import HTML, Tab

from coolant import progress
from coolant.core.settings import Settings
from coolant.runs.report import Report
from coolant.runs.run import Run
from coolant.tables.data import Data
from coolant.views.markup import as_html
from coolant.views.svg import Picture, beside
from coolant.widgets.base import Panel
from coolant.widgets.controls import caption, columns, notice, row, slider
from coolant.widgets.lab import plots, words
from coolant.widgets.lab.choice import SLIDERS, fix_choice, last_lab_settings, remember
from coolant.widgets.lab.input_tabs import input_tabs
from coolant.widgets.lab.recording import END, Recording, Shown
from coolant.widgets.lab.replay import Replay
from coolant.widgets.lab.run_tabs import ExportTab, ReportTab, SeedsTab
from coolant.widgets.runner import Job, advancing, in_cell

EPOCHS = (0, 1, 5, 10, 20, 50, 100, 200, 350, 500, 1000, 2000, 5000, 10000, 20000, 50000, 100000)
LONGEST_WAIT = 1.5  # seconds, roughly, for which making a lab may hold up its cell
# Rough costs of training, in seconds: of one update, and of one row in a neuron and in a weight.
UPDATE_COST = 1e-5
NEURON_COST = 1e-8
WEIGHT_COST = 5e-10


class Lab(Panel):
    """What `coolant.lab()` returns. Its sliders: `hidden`, `learning_rate`, `epochs`, `seed`."""

    run = traitlets.Instance(Run, allow_none=True, help="The latest run that did not diverge.")
    report = traitlets.Instance(Report, allow_none=True, help="The test report, while it is open.")
    values = traitlets.Dict(read_only=True, help="What each slider is set to, by its name.")

    def __init__(
        self, data: Data | None, start: Settings, opening: Settings, test_report: bool, simple: bool
    ) -> None:
        self.shown = Shown(Recording(data, opening))
        super().__init__()
        self.data = self.shown.data
        self._start = start
        self.remembers = self.shown.is_lesson and not simple
        self._moving_several = False

        self.hidden = slider("hidden neurons H", [*range(1, 33), start.hidden], opening.hidden, str)
        rates = [*words.RATES, start.learning_rate]
        self.learning_rate = slider("learning rate η", rates, opening.learning_rate)
        self.epochs = slider("epochs", [*EPOCHS, start.epochs], opening.epochs)
        self.seed = slider("seed", [*range(100), start.seed], opening.seed, str)
        self._sliders = {name: getattr(self, name) for name in SLIDERS}
        self.watch(self._retrain, *self._sliders.values())
        self.set_trait("values", _on_sliders(opening))

        reset = self.button("Reset", self.reset, icon="undo")
        self._pin = self.button("Pin this run", self.pin, icon="thumb-tack")
        self._unpin = self.button("Unpin", self.unpin, layout={"display": "none"})
        self.train_button = self.button("Train", self._train, button_style="primary")
        buttons = [reset] if simple else [reset, self._pin, self._unpin]

        self.screen = HTML().add_class("coolant-screen")
        self.replay = Replay(self, self._draw)
        self.seeds = SeedsTab(self, self.shown)
        self.tabs = Tab() if simple else self._make_tabs(test_report)
        rows = [
            columns(*self._sliders.values()).add_class("coolant-front"),
            row(*buttons, self.train_button, self.runner),
            self.screen,
            self.replay,
        ]
        if not simple:
            rows.append(self.tabs)
        self.lay_out(*rows)

        # A cell has no Cancel button, so there a long first run waits for a click on Train.
        if _rough_seconds(self.shown.recording) < LONGEST_WAIT:
            self.shown.recording.advance()
        self._show_result()
        if not self.shown.recording.finished and not in_cell():
            self._train()

    @property
    def settings(self) -> Settings:
        """The settings on the sliders."""
        return replace(self._start, **self.values)

    @property
    def code(self) -> str:
        """One line of Python that repeats the run on show."""
        return self.shown.code

    @property
    def looks(self) -> int:
        """How often the learner has looked at this test set, in any lab, cell or sitting."""
        return progress.looks(self.data.test.y)

    @property
    def can_report(self) -> bool:
        """Whether the settings on the sliders have been trained to the end without diverging."""
        recording = self.shown.recording
        return recording.finished and not recording.failure and recording.settings == self.settings

    def open_report(self) -> Report:
        """Score the test set, and count the look. Changing a setting seals the report again."""
        if self.run is None or not self.can_report:
            raise ValueError("The test report needs a finished run that did not diverge.")
        if self.report is None:
            report = self.run.test_report()
            if self.shown.is_lesson:
                fix_choice(last_lab_settings())
            progress.count_look(self.data.test.y)
            self.report = report
            self._refresh_tab()
        return self.report

    def set_values(self, values: Mapping[str, object]) -> None:
        """Move several sliders, and train once. A value, or its text, must be on its slider."""
        chosen = {name: self._option(name, value) for name, value in values.items()}
        self._moving_several = True
        for name, value in chosen.items():
            self._sliders[name].value = value
        self._moving_several = False
        self._retrain()

    def reset(self) -> None:
        """Go back to the starting settings. The looks stay counted."""
        self.set_values(_on_sliders(self._start))

    def pin(self) -> None:
        """Keep the run in the pictures, at the epoch on show, to compare with the next."""
        if not self.can_report:
            raise ValueError("Only a finished run that did not diverge can be pinned.")
        self.shown.pinned = self.shown.run
        self._unpin.layout.display = None
        self._draw()

    def unpin(self) -> None:
        """Take the pinned run away."""
        self.shown.pinned = None
        self._unpin.layout.display = "none"
        self._draw()

    def stop(self) -> None:
        """End all work under way: the training, the seeds and the replay."""
        self.runner.cancel()
        self.seeds.runner.stop()
        self.replay.pause()

    def summary(self) -> str:
        """The settings, and how the run turned out."""
        run = self.shown.run
        lines = [f"{run.settings.as_arguments()}: {run.parameter_count:,} parameters"]
        if self.can_report:
            lines.append(
                f"Training MSE {words.mse(run.train_mse)}, validation MSE "
                f"{words.mse(run.validation_mse)}, validation RMSE {words.validation_rmse(run)}."
            )
        verdict, _ = words.verdict(self.shown)
        return "\n".join([*lines, verdict])

    def _repr_html_(self) -> str:
        return as_html(self._picture, self.summary())

    def _make_tabs(self, test_report: bool) -> Tab:
        pages = input_tabs(self, self.shown)
        pages["Seeds"] = self.seeds
        pages["Export"] = ExportTab(self, self.shown)
        if test_report:
            pages["Test report"] = ReportTab(self)
        tabs = Tab(list(pages.values()), titles=list(pages))
        self.watch(self._refresh_tab, tabs, trait="selected_index")
        return tabs

    def _option(self, name: str, value: object) -> object:
        """The value on a slider that `value` spells. A link to the site gives it as text."""
        if name not in SLIDERS:
            raise ValueError(f"The lab has no slider {name!r}. It has {', '.join(SLIDERS)}.")
        written = str(value).removesuffix(".0")
        for _, option in self._sliders[name].options:
            if str(option).removesuffix(".0") == written:
                return option
        raise ValueError(f"{written[:20]!r} is not a value of the slider for {name}.")

    def _retrain(self) -> None:
        values = {name: control.value for name, control in self._sliders.items()}
        if self._moving_several or values == self.values:
            return
        self.set_trait("values", values)
        self.report = None
        self.seeds.runner.stop()
        self.replay.pause()
        try:
            self.shown.recording = Recording(self.data, self.settings)
        except ValueError:  # too large: the older run must not go on as if it were this one
            self.runner.stop()
            self._show_result()
            raise
        self._train()

    def _train(self) -> None:
        self.train_button.layout.display = "none"
        self.runner.start(self._training(self.shown.recording), on_cancel=self._show_result)

    def _training(self, recording: Recording) -> Job:
        yield from advancing(recording, self._draw_progress)
        self._show_result()
        if self.remembers and self.can_report:
            remember(recording.settings)

    def _draw_progress(self) -> None:
        self.replay.reset(enabled=False)
        self._pin.disabled = True
        self._draw()

    def _show_result(self) -> None:
        """Show a run that has ended or been stopped."""
        recording = self.shown.recording
        self.replay.reset(enabled=recording.epoch > 0)
        self._draw()
        self._pin.disabled = not self.can_report
        self.train_button.layout.display = "none" if recording.finished else None
        if self.can_report:
            self.run = recording.snapshot()

    @np.errstate(all="ignore")  # a diverged run overflows here too
    def _draw(self) -> None:
        shown = self.shown
        recording = shown.recording
        is_training = self.runner.busy and not recording.finished
        shown.position = END if is_training else self.replay.scrubber.value
        last_epoch = recording.epoch
        if is_training or last_epoch == 0:
            last_epoch = recording.settings.epochs
        self._picture = self._main_picture(last_epoch)

        page = words.key_numbers(shown.run) + self._picture.svg
        arguments = recording.settings.as_arguments()
        if recording.settings != self.settings:
            page += notice(f"This is still the run of {arguments}.", "warning")
        elif is_training:
            page += notice("Training…")
        else:
            page += notice(*words.verdict(shown))
        if self._start != Settings(**_on_sliders(self._start)):  # some setting has no slider
            page += caption(f"All settings: {arguments}.")
        if shown.pinned:
            page += caption(words.pinned_words(shown.pinned))
        self.screen.value = page
        self._refresh_tab()

    def _main_picture(self, last_epoch: int) -> Picture:
        curves = plots.loss_curves(self.shown, last_epoch)
        return beside(curves, plots.predicted_against_actual(self.shown))

    @np.errstate(all="ignore")
    def _refresh_tab(self) -> None:
        if self.tabs.children:
            self.tabs.children[self.tabs.selected_index or 0].refresh()


def lab(
    data: Data | None = None,
    *,
    test_report: bool = True,
    simple: bool = False,
    resume: bool = False,
    **settings: Any,
) -> Lab:
    """The training lab, on `data` from `coolant.split` or on the lesson's rows.

    `settings` are those of `experiment`, and give the starting point. `lab.run` is the latest
    finished run. With `test_report=False` there is no button for the test set. A `simple` lab has
    no tabs, and keeps no settings. With `resume`, the sliders open on `last_lab_settings()`.
    """
    start = Settings.named(**settings)
    last = last_lab_settings() if resume else {}
    opening = replace(start, **{name: last[name] for name in SLIDERS if name in last})
    return Lab(data, start, opening, test_report, simple)


def _on_sliders(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in SLIDERS}


def _rough_seconds(recording: Recording) -> float:
    """A guess from sizes, not from a clock, so that a notebook gives the same output anywhere."""
    settings = recording.settings
    rows = len(recording.data.train)
    updates = math.ceil(rows / (settings.batch_size or rows))
    per_row = NEURON_COST * sum(settings.layers) + WEIGHT_COST * recording.model.parameter_count
    return settings.epochs * (UPDATE_COST * updates + per_row * rows)
