"""The explorers of chapters 01 to 04, from a moved control to finished SVG."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO

import numpy as np
from matplotlib.figure import Figure

from coolant.views.diagrams import wiring
from coolant.widgets import generator_explorer, leak_explorer, step_explorer
from coolant.widgets.landscape import CELLS, LIMIT, descend, landscape_explorer, loss_map, view
from tests.benchmarks.harness import Row, side_by_side, timed


def landscape_as_svg(steps: int) -> str:
    return view(0.1, steps, -1.25, 2).picture.svg


def landscape_in_matplotlib(steps: int) -> None:
    w, v, loss = descend(-1.25, 2, 0.1, steps).T
    grid = np.linspace(-LIMIT, LIMIT, CELLS)
    figure = Figure(figsize=(8.6, 4))
    land, curve = figure.subplots(1, 2)
    figure.colorbar(land.contourf(grid, grid, np.log(loss_map()), 22))
    land.plot(w, v, ".-")
    curve.semilogy(loss)
    figure.savefig(BytesIO(), format="png")


def measure() -> Iterator[Row]:
    yield timed("draw the network diagram", wiring)
    yield timed("open the stepper", step_explorer)
    yield timed("stepper: one move", partial(step_explorer().set, stage=8))
    yield timed("generator explorer: one move", generator_explorer().set)
    yield timed("leak explorer: one move", leak_explorer().set)
    yield timed("open the landscape", landscape_explorer)
    for steps in (40, 400):
        yield side_by_side(
            f"landscape: descend {steps} steps and draw",
            partial(landscape_as_svg, steps),
            "matplotlib",
            partial(landscape_in_matplotlib, steps),
        )
