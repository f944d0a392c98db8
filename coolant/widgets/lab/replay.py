"""Play, pause and scrub through the epochs of a run."""

from collections.abc import Callable

import numpy as np
from ipywidgets import Box, IntSlider

from coolant.widgets.base import Panel
from coolant.widgets.runner import Job, Runner

PICTURES = 70  # in one playing
SLOW_START = 2.5  # a power: most changes come in the first epochs, so those get most pictures


class Replay(Box):
    """Chooses a frame, and calls `draw()` whenever the learner changes it."""

    def __init__(self, panel: Panel, draw: Callable[[], None]) -> None:
        self._draw = draw
        self._loading = False
        self._player = Runner(panel.show_error)
        self._player.layout.display = "none"
        self.play = panel.button("Play", self._play_or_pause, icon="play", layout={"width": "84px"})
        self.scrubber = IntSlider(description="replay", readout=False)
        panel.watch(self._scrub, self.scrubber)
        super().__init__([self.play, self.scrubber, self._player])
        self.add_class("coolant-row").add_class("coolant-replay")

    def load(self, last_frame: int) -> None:
        """Stand at the end of a run. With no frame but the first, there is nothing to replay."""
        self.pause()
        self._loading = True
        # Two messages, in this order: the browser would cut a new value down to the old maximum.
        self.scrubber.max = last_frame
        self.scrubber.value = last_frame
        self._loading = False
        self.play.disabled = self.scrubber.disabled = last_frame == 0

    def pause(self) -> None:
        """Stop playing, and stay on this frame."""
        self._player.stop()

    def _scrub(self) -> None:
        if not self._loading:
            self._draw()

    def _play_or_pause(self) -> None:
        if self._player.busy:
            self.pause()
        else:
            self._player.start(self._playing())

    def _playing(self) -> Job:
        last = self.scrubber.max
        frames = np.rint(last * np.linspace(0, 1, PICTURES) ** SLOW_START)
        if self.scrubber.value == last:
            self.scrubber.value = 0
        self.play.description = "Pause"
        self.play.icon = "pause"
        try:
            yield None
            while self.scrubber.value < last:
                self.scrubber.value = int(frames[frames > self.scrubber.value][0])
                yield None
        finally:
            self.play.description = "Play"
            self.play.icon = "play"
