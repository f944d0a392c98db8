"""Chapter 06: take trained models outside the ranges of their training set."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from ipywidgets import ToggleButtons

from coolant.cooling import LABELS, RANGES, heat_balance
from coolant.core.baselines import Predictor
from coolant.core.checks import Array
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import DIVERGING, GREY, INK, PURPLE, TRAIN
from coolant.views.svg import Picture, beside
from coolant.widgets.controls import slider
from coolant.widgets.explorer import Explorer, View

LOAD = Axis(LABELS["heat_load_kw"], 0, 1600)
FLOW = Axis(LABELS["flow_kg_s"], 3, 70)
ERROR = Axis("model − heat balance (°C)", -5, 5)
LOADS = np.linspace(LOAD.low, LOAD.high, 81)
FLOWS = np.linspace(FLOW.low, FLOW.high, 68)


def beyond_range_explorer(models: Mapping[str, Predictor]) -> Explorer:
    """A widget for models that map rows of (Q, m, Tᵢ) to °C, each under its name."""
    return Explorer(
        partial(view, models),
        name=ToggleButtons(options=list(models)),
        load=slider("heat load Q (kW)", range(0, 1601, 100), 600),
        flow=slider("flow m (kg/s)", [3, 4, 5, 6, 8, *range(10, 71, 5)], 20),
        inlet=slider("inlet Tᵢ (°C)", range(0, 51, 5), 20),
    )


def view(models: Mapping[str, Predictor], name: str, load: int, flow: int, inlet: int) -> View:
    """How far a model is from the heat balance, at one operating point and around it.

    While the point is inside the training ranges, only they are drawn: the learner predicts first.
    """
    predict = models[name]
    point = np.array([[load, flow, inlet]], dtype=float)
    inside = bool(_in_ranges(point)[0])
    error_map = _error_map(predict, name, point[0], inside)
    flow_curves = _flow_curves(predict, name, point[0], inside)
    words = (
        f"{'Inside' if inside else 'Outside'} the training ranges. The {name} says "
        f"{predict(point)[0]:.1f} °C, and the heat balance {heat_balance(point)[0]:.1f} °C."
    )
    return View(beside(error_map, flow_curves), words, "info" if inside else "warning")


def _in_ranges(rows: Array) -> np.ndarray:
    lowest, highest = np.transpose(list(RANGES.values()))
    return ((lowest <= rows) & (rows <= highest)).all(axis=1)


def _error_map(predict: Predictor, name: str, point: Array, only_inside: bool) -> Picture:
    load, flow, inlet = point
    rows = np.column_stack([grid.ravel() for grid in np.meshgrid(LOADS, FLOWS, inlet)])
    errors = predict(rows) - heat_balance(rows)
    if only_inside:
        errors[~_in_ranges(rows)] = np.nan
    plot = Plot(LOAD, FLOW, f"Error at Tᵢ = {inlet:g} °C", 450, 310, ERROR, DIVERGING)
    plot.heat(errors.reshape(len(FLOWS), len(LOADS)))
    plot.training_box(RANGES["heat_load_kw"], RANGES["flow_kg_s"], "training Q and m")
    plot.points([load], [flow], PURPLE, "the point", radius=4, outline="white")
    return plot.picture(
        f"Map of the {name}'s error over heat load and flow, with the training range marked. "
        f"It runs from {np.nanmin(errors):.0f} to {np.nanmax(errors):.0f} °C."
    )


def _flow_curves(predict: Predictor, name: str, point: Array, only_inside: bool) -> Picture:
    load, flow, inlet = point
    rows = np.column_stack(np.broadcast_arrays(load, FLOWS, inlet))
    if only_inside:
        rows = rows[_in_ranges(rows)]
    outlet = Axis(LABELS["outlet_c"], inlet - 10, inlet + 50)
    plot = Plot(FLOW, outlet, f"Outlet at Q = {load:g} kW", 400, 310)
    plot.boxes(*RANGES["flow_kg_s"], outlet.low, outlet.high, TRAIN, "training flows", opacity=0.12)
    plot.line(rows[:, 1], heat_balance(rows), INK, "heat balance", dash="5 4")
    plot.line(rows[:, 1], predict(rows), PURPLE, name)
    plot.upright(flow, GREY, dash=None)
    return plot.picture(f"Outlet against flow at {load:g} kW, by the {name} and the heat balance.")
