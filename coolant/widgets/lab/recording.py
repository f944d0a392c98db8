"""Training that keeps its weights along the way, so that it can be replayed."""

import math
from collections.abc import Callable
from copy import copy
from dataclasses import replace

import numpy as np

from coolant.cooling import lesson_data
from coolant.core.settings import Settings
from coolant.runs.report import fit_baselines
from coolant.runs.run import DivergedError, Run, Training
from coolant.tables.data import Data

MOST_NUMBERS = 1_000_000  # kept for replay; past this, only every second, third, … epoch is kept


class Recording(Training):
    """A `Training` with a frame for each epoch. If it diverges, `failure` is its result."""

    def __init__(self, data: Data | None, settings: Settings) -> None:
        super().__init__(data, settings)
        run = self.model
        self.failure: DivergedError | None = None
        self._weights = run.progress.latest if settings.early_stopping else run.network.parameters
        self._stride = settings.epochs * self._weights.size // MOST_NUMBERS + 1
        self._frames = np.empty((settings.epochs // self._stride + 1, self._weights.size))
        self._frames[0] = self._weights

    def advance(self, should_pause: Callable[[], object] | None = None) -> None:
        """Train to the end, to an overflow, or until `should_pause()` says yes."""
        losses = self.model.progress.losses

        def keep_frame() -> object:
            epoch = len(losses) // 2 - 1  # as self.epoch, which is too slow to ask so often
            if epoch % self._stride == 0:
                self._frames[epoch // self._stride] = self._weights
            return should_pause and should_pause()

        try:
            super().advance(keep_frame)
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

    @property
    def last_frame(self) -> int:
        """Frames count from 0."""
        return math.ceil(self.epoch / self._stride)

    def at(self, frame: int) -> Run:
        """The run with that frame's weights. The last frame is the result, so far."""
        if frame >= self.last_frame:
            return self.model
        network = copy(self.model.network)
        network.parameters = self._frames[frame]
        progress = replace(self.model.progress, kept_epoch=frame * self._stride)
        return replace(self.model, network=network, progress=progress)


class OnShow:
    """All that the lab's pictures and words are made from, so that they always agree."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.frame = 0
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
        """The run, as of the chosen frame."""
        return self.recording.at(self.frame)

    @property
    def code(self) -> str:
        """One line of Python that repeats the run."""
        recording = self.recording
        settings = recording.settings_so_far if recording.epoch else recording.settings
        data = "" if self.is_lesson else "data, "
        return f"run = coolant.experiment({data}{settings.as_arguments()})"
