"""Chapter 02: spoil one validation row, and watch the scaled training set."""

import numpy as np

from coolant.cooling import lesson_data
from coolant.core.checks import Array
from coolant.core.scaling import Scaler
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import TRAIN
from coolant.views.svg import Picture, beside
from coolant.widgets.controls import slider
from coolant.widgets.explorer import Explorer, View

READINGS = [0, 100, 250, 500, 800, 1500, 2500, 4000, 6000, 9999, 20000]  # kW


def leak_explorer() -> Explorer:
    """A slider that shows how a held-out row shifts μ and σ."""
    return Explorer(view, reading=slider("its reading (kW)", READINGS, 500))


def view(reading: float) -> View:
    """`reading` replaces the heat load of the first validation row."""
    data = lesson_data()
    train = data.train.x[:, 0]
    all_rows = np.concatenate([train, [reading], data.validation.x[1:, 0], data.test.x[:, 0]])
    pictures = []
    lines = [f"One validation row reads {reading:,} kW."]
    for name, loads in {"the training set": train, "all the rows": all_rows}.items():
        scaler = Scaler.zscore(loads)
        pictures.append(histogram(scaler.scale(train), f"Scaler from {name}"))
        lines.append(
            f"From {name}: mean {scaler.centre:.1f} kW, standard deviation {scaler.spread:.1f} kW."
        )
    return View(beside(*pictures), "\n".join(lines))


def histogram(z: Array, title: str) -> Picture:
    """The training heat loads, as the network would be given them."""
    counts, edges = np.histogram(z, 12)
    x_axis = Axis("scaled heat load z (no unit)", -2.2, 2.2)
    plot = Plot(x_axis, Axis("training rows", 0, 1.2 * counts.max()), title, height=230)
    plot.bars((edges[:-1] + edges[1:]) / 2, counts, TRAIN, width=0.9 * (edges[1] - edges[0]))
    plot.upright(0)
    return plot.picture(f"{title}: the training rows run from z = {z.min():.2f} to {z.max():.2f}.")
