"""Chapter 18: turn probabilities into warnings, and trade misses for false alarms."""

from functools import partial

from numpy.typing import ArrayLike

from coolant.core.checks import Array, finite_array
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import GREY, INK, PURPLE, RED
from coolant.widgets.controls import slider
from coolant.widgets.explorer import Explorer, View

THRESHOLDS = [step / 20 for step in range(21)]


def view(p: Array, outlet: Array, limit: float, threshold: float) -> View:
    """A row is hot if its outlet is above `limit`, and warned of if p is above `threshold`."""
    hot = outlet > limit
    warned = p > threshold
    missed = hot & ~warned
    false_alarm = warned & ~hot
    right = warned == hot

    plot = Plot(Axis.around("actual outlet (°C)", outlet), Axis("probability of hot", -0.03, 1.03))
    plot.points(outlet[right], p[right], GREY, "right", radius=2, opacity=0.6)
    plot.points(outlet[missed], p[missed], RED, "miss", shape="square")
    plot.points(outlet[false_alarm], p[false_alarm], PURPLE, "false alarm")
    plot.upright(limit, GREY, "limit")
    plot.level(threshold, INK, "threshold", dash=None)
    return View(
        plot.picture("Each row's probability against its outlet, with the errors marked."),
        f"Threshold {threshold:g}. Misses: {missed.sum()} of the {hot.sum()} hot rows. "
        f"False alarms: {false_alarm.sum()}. Accuracy: {right.mean():.1%}.",
    )


def threshold_explorer(p: ArrayLike, outlet: ArrayLike, limit: float) -> Explorer:
    """For each row: the probability that it is above `limit`, and its actual outlet in °C."""
    p = finite_array("p", p)
    outlet = finite_array("outlet", outlet)
    if p.ndim != 1 or p.shape != outlet.shape:
        raise ValueError("p and outlet must be flat arrays, with one number for each row.")
    return Explorer(partial(view, p, outlet, limit), threshold=slider("threshold", THRESHOLDS, 0.5))
