"""The front page's lab. The build films it, and the page then runs it."""

import numpy as np

from coolant.core.settings import Settings
from coolant.views.svg import Picture, beside
from coolant.widgets.lab import Lab, plots
from coolant.widgets.lab.maps import Slice, network_diagram

OPENING = Settings(learning_rate=0.1, epochs=2000)
PLOT_WIDTH = 300  # pixels


class FrontLab(Lab):
    """The simple lab, with the network between its two plots."""

    def __init__(self) -> None:
        super().__init__(None, OPENING, OPENING, test_report=False, simple=True)

    def _main_picture(self, last_epoch: int) -> Picture:
        heat_load_by_flow = Slice(across=0, up=1, held=np.mean(self.data.train.x, axis=0))
        return beside(
            plots.loss_curves(self.shown, last_epoch, PLOT_WIDTH),
            network_diagram(self.shown.run, heat_load_by_flow, narrow=True),
            plots.predicted_against_actual(self.shown, PLOT_WIDTH),
        )
