"""Training that keeps its weights along the way, so that it can be replayed."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

import numpy as np

from coolant.cooling import lesson_data
from coolant.core.settings import Settings
from coolant.runs.report import fit_baselines
from coolant.runs.run import DivergedError, Run, Training
from coolant.tables.data import Data

END = 100  # the last position of a replay. The first is 0
MOST_WEIGHTS = 1_000_000  # kept in all, so a very large network keeps fewer than END epochs
SLOW_START = 2.5  # a power: most changes come in the first epochs, so more of those are kept


class Recording(Training):
    """A `Training` that keeps the weights of some epochs. If it diverges, `failure` says how."""

    def __init__(self, data: Data | None, settings: Settings) -> None:
        super().__init__(data, settings)
        run = self.model
        self.failure: DivergedError | None = None
        self._weights = run.progress.latest if settings.early_stopping else run.network.parameters
        self._weights_at = {0: self._weights.copy()}
        self._epochs_to_keep = _spread_out(settings.epochs, MOST_WEIGHTS // self._weights.size)

    def advance(self, should_pause: Callable[[], object] | None = None) -> None:
        """Train to the end, to an overflow, or until `should_pause()` says yes."""
        progress = self.model.progress

        def keep_weights() -> object:
            if progress.epoch in self._epochs_to_keep:
                self._weights_at[progress.epoch] = self._weights.copy()
            return should_pause and should_pause()

        try:
            super().advance(keep_weights)
        except DivergedError as error:
            self.failure = error

    @property
    def finished(self) -> bool:
        """Whether there is nothing left to train."""
        return super().finished or self.failure is not None

    @property
    def settings_so_far(self) -> Settings:
        """The settings that give this very run, even if it was cancelled."""
        return self.settings if self.finished else replace(self.settings, epochs=self.epoch)

    def at(self, position: int) -> Run:
        """The run at a position of its replay. At `END` it is the result, so far."""
        if position == END or self.epoch == 0:
            return self.model
        earlier = [epoch for epoch in self._weights_at if epoch < self.epoch]
        epoch = earlier[len(earlier) * position // END]
        network = copy(self.model.network)
        network.parameters = self._weights_at[epoch]
        progress = replace(self.model.progress, kept_epoch=epoch)
        return replace(self.model, network=network, progress=progress)


class Shown:
    """All that the lab's pictures and words are made from, so that they always agree."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.position = END
        self.pinned: Run | None = None
        self.data = recording.data
        self.is_lesson = self.data.fingerprint == lesson_data().fingerprint
        self.baselines = fit_baselines(self.data)
        validation = self.data.validation
        errors = self.baselines["straight line"](validation.x) - validation.y
        self.line_mse = float(np.mean((errors / self.run.scaler.spread[-1]) ** 2))
        """The validation MSE of linear regression, in the network's scaled units."""

    @property
    def run(self) -> Run:
        """The run, at the replay's position."""
        return self.recording.at(self.position)

    @property
    def code(self) -> str:
        """One line of Python that repeats the run."""
        recording = self.recording
        settings = recording.settings_so_far if recording.epoch else recording.settings
        data = "" if self.is_lesson else "data, "
        return f"run = coolant.experiment({data}{settings.as_arguments()})"


def _spread_out(epochs: int, most: int) -> set[int]:
    """Which of so many epochs to keep: each of the first few, and then ever fewer."""
    count = min(END, most)
    steps = np.arange(count)
    spread = np.maximum(steps, epochs * (steps / count) ** SLOW_START)
    return set(spread.astype(int).tolist())
