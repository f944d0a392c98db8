"""Chapter 01: rows from the heat balance, and the noise that it cannot predict."""

import math

import numpy as np

from coolant.cooling import DATA_SEED, LABELS, NOISE, RANGES, heat_balance, readings
from coolant.core.checks import Array
from coolant.core.metrics import rmse
from coolant.views.plot import Plot
from coolant.views.scales import Axis, colours
from coolant.views.style import GREY, RED
from coolant.views.svg import Picture, beside
from coolant.widgets.controls import slider
from coolant.widgets.explorer import Explorer, View


def generator_explorer() -> Explorer:
    """Sliders for the heat load, the number of rows, the noise and the data seed."""
    return Explorer(
        view,
        heat_load=slider("heat load Q (kW)", range(100, 801, 50), 418),
        count=slider("rows", [12, 24, 48, 120, 480, 1200, 2400], 240),
        noise=slider("noise (± °C)", [0, 0.1, 0.5, 1, 2, 3], NOISE),
        seed=slider("data seed", range(1, 20), DATA_SEED, seed_name),
    )


def seed_name(seed: int) -> str:
    """The lesson's own seed is too long for a slider's readout."""
    return "lesson" if seed == DATA_SEED else str(seed)


def view(heat_load: float, count: int, noise: float, seed: int) -> View:
    rows = readings(count, seed, noise)
    errors = (rows[:, 3] - heat_balance(rows[:, :3])).round(9)  # so that no noise gives exactly 0
    return View(
        beside(rise_picture(rows, heat_load), error_histogram(errors)),
        f"RMSE of the heat balance on these {count:,} rows: {rmse(errors):.3f} °C. "
        f"Expected from the noise: {noise / math.sqrt(3):.3f} °C.",
    )


def rise_picture(rows: Array, heat_load: float) -> Picture:
    """The rise against the flow, with the heat balance for one heat load."""
    Q, m, Ti, To = rows.T
    loads = Axis(LABELS["heat_load_kw"], *RANGES["heat_load_kw"])
    flows = np.linspace(*RANGES["flow_kg_s"], 61)
    rises = heat_balance([[heat_load, flow, 0] for flow in flows])
    x_axis = Axis.around(LABELS["flow_kg_s"], flows, pad=0.03)
    y_axis = Axis("rise Tₒ − Tᵢ (°C)", -3, 23)
    plot = Plot(x_axis, y_axis, "The rows, and the rule behind them", 460, 300, colour_bar=loads)
    plot.points(m, To - Ti, colours(Q, loads), radius=3 if len(rows) <= 500 else 1.8, outline=GREY)
    plot.line(flows, rises, RED, f"heat balance at {heat_load:g} kW", width=2.5)
    return plot.picture(
        f"The rise in temperature of {len(rows):,} rows against their flow. At {heat_load:g} kW "
        f"it falls along a curve, from {rises[0]:.1f} °C to {rises[-1]:.1f} °C."
    )


def error_histogram(errors: Array) -> Picture:
    """How far the rows lie from the heat balance."""
    limit = max(math.ceil(2 * np.abs(errors).max()), 1) / 2  # in steps of 0.5 °C
    counts, edges = np.histogram(errors, 20, (-limit, limit))
    x_axis = Axis("Tₒ − heat balance (°C)", -limit, limit)
    y_axis = Axis("rows", 0, max(1.15 * counts.max(), 5))
    plot = Plot(x_axis, y_axis, "The errors", 380, 300)
    plot.bars((edges[:-1] + edges[1:]) / 2, counts, GREY, width=0.9 * (edges[1] - edges[0]))
    for side in (-1, 1):
        plot.upright(side * rmse(errors), label="± RMSE")
    return plot.picture(f"A histogram of the errors, whose RMSE is {rmse(errors):.3f} °C.")
