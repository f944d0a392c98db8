"""A Play button and a slider, which go back through the epochs of a run."""

from collections.abc import Callable

from ipywidgets import Box, IntSlider

from coolant.widgets.base import Panel
from coolant.widgets.lab.recording import END
from coolant.widgets.runner import Job, Runner


class Replay(Box):
    """Chooses a position from 0 to `END`, and calls `draw()` whenever the learner changes it."""

    def __init__(self, panel: Panel, draw: Callable[[], None]) -> None:
        self._draw = draw
        self._resetting = False
        self._player = Runner(panel.show_error)
        self._player.layout.display = "none"  # Pause takes the place of its Cancel button
        self.play = panel.button("Play", self._play_or_pause, icon="play", layout={"width": "84px"})
        # Its range is fixed: in the browser, the End key always goes to a slider's first maximum.
        self.scrubber = IntSlider(END, max=END, description="replay", readout=False)
        panel.watch(self._moved, self.scrubber)
        super().__init__([self.play, self.scrubber, self._player])
        self.add_class("coolant-row").add_class("coolant-replay")

    def reset(self, enabled: bool) -> None:
        """Go to the end, for a new run, without drawing."""
        self.pause()
        self._resetting = True
        self.scrubber.value = END
        self._resetting = False
        self.play.disabled = not enabled
        self.scrubber.disabled = not enabled

    def pause(self) -> None:
        """Stop playing, and stay at this position."""
        self._player.stop()

    def _moved(self) -> None:
        if not self._resetting:
            self._draw()

    def _play_or_pause(self) -> None:
        if self._player.busy:
            self.pause()
        else:
            self._player.start(self._playing())

    def _playing(self) -> Job:
        if self.scrubber.value == END:
            self.scrubber.value = 0
        self.play.description = "Pause"
        self.play.icon = "pause"
        try:
            yield None
            while self.scrubber.value < END:
                self.scrubber.value += 1
                yield None
        finally:
            self.play.description = "Play"
            self.play.icon = "play"
