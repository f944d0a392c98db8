"""The stepper and the loss landscape, from a moved control to finished SVG."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from coolant.views.diagrams import wiring
from coolant.widgets.landscape import CELLS, REACH, descend, landscape_explorer, loss_map, picture
from coolant.widgets.step import step_explorer
from coolant.widgets.step.arithmetic import OneStep
from tests.benchmarks.harness import Row, side_by_side, timed


def landscape_as_svg(steps: int) -> str:
    return picture(descend(-1.25, 2, 0.1, steps)).svg


def landscape_in_matplotlib(steps: int) -> None:
    w, v, loss = descend(-1.25, 2, 0.1, steps).T
    grid = np.linspace(-REACH, REACH, CELLS)
    figure = Figure(figsize=(8.6, 4))
    land, curve = figure.subplots(1, 2)
    figure.colorbar(land.contourf(grid, grid, np.log(loss_map()), 22))
    land.plot(w, v, ".-")
    curve.semilogy(loss)
    figure.savefig(BytesIO(), format="png")


def measure() -> Iterator[Row]:
    yield timed("one step by hand, with finite differences", OneStep)
    yield timed("draw the network diagram", wiring)
    yield timed("open the stepper", step_explorer)
    widget, stages, weights = step_explorer(), cycle([9, 10]), cycle([1.0, 2.0])
    yield timed("stepper: next stage", lambda: setattr(widget.stage, "value", next(stages)))
    yield timed("stepper: new weight", lambda: setattr(widget.weights[0], "value", next(weights)))
    yield timed("open the landscape", landscape_explorer)
    for steps in (40, 400):
        yield side_by_side(
            f"landscape: descend {steps} steps and draw",
            partial(landscape_as_svg, steps),
            "matplotlib",
            partial(landscape_in_matplotlib, steps),
        )
