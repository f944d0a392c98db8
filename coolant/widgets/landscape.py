"""Chapter 03: ŷ = v·tanh(w·z) has only two weights, so its whole loss fits on a map."""

from functools import cache

import numpy as np

from coolant.cooling import lesson_data
from coolant.core.checks import Array
from coolant.core.formatting import number
from coolant.core.scaling import Scaler
from coolant.views.plot import Plot
from coolant.views.scales import Axis, raster
from coolant.views.style import GREY, RED, TRAIN
from coolant.views.svg import Picture, beside
from coolant.widgets.controls import slider
from coolant.widgets.explorer import Explorer, View

RATES = [0.003, 0.01, 0.03, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.2, 1.5, 2.0, 3.0]
STARTS = [quarters / 4 for quarters in range(-10, 11)]
DIVERGED = 1e6  # the loss at which a descent is stopped
LIMIT = 3.0  # the map runs from −LIMIT to LIMIT in both weights
CELLS = 240  # along each side of the map
BANDS = 22  # of equal colour, whose edges are contour lines
LOSS_SCALE = Axis("", 0.2, 13, log=True)


def landscape_explorer() -> Explorer:
    """The loss landscape of ŷ = v·tanh(w·z), on the lesson's training set."""
    return Explorer(
        view,
        rate=slider("learning rate η", RATES, 0.1),
        steps=slider("steps", [1, 2, 3, 5, 10, 20, 40, 100, 300], 40),
        w=slider("starting w", STARTS, -1.25),
        v=slider("starting v", STARTS, 2.0),
    )


def view(rate: float, steps: int, w: float, v: float) -> View:
    path = descend(w, v, rate, steps)
    losses = path[:, 2]
    remark, tone = outcome(path)
    words = (
        f"The loss is {losses[0]:.3f} at the start and {number(losses[-1], decimals=3)} at step "
        f"{len(path) - 1}. The lowest on the map is {loss_map().min():.3f}. {remark}"
    )
    return View(beside(map_picture(path), loss_curve(losses)), words, tone)


@cache
def inlet_and_outlet() -> tuple[Array, Array]:
    """The scaled inlet z and outlet y of the training set."""
    train = lesson_data().train
    columns = np.column_stack([train.x[:, 2], train.y])
    z, y = Scaler.zscore(columns).scale(columns).T
    return z, y


def descend(w: float, v: float, rate: float, steps: int) -> Array:
    """Gradient descent. Each row holds w, v and the loss, from the start on."""
    z, y = inlet_and_outlet()
    path = []
    for _ in range(steps + 1):
        a = np.tanh(w * z)
        errors = v * a - y
        loss = errors @ errors / len(y)
        path.append((w, v, loss))
        if loss > DIVERGED:
            break
        d = 2 * errors / len(y)
        delta = d * v * (1 - a**2)
        w -= rate * float(delta @ z)
        v -= rate * float(d @ a)
    return np.array(path)


def outcome(path: Array) -> tuple[str, str]:
    """What became of a descent, and the tone that suits it."""
    losses = path[:, 2]
    rises = np.count_nonzero(np.diff(losses) > 1e-9)
    if losses[-1] > DIVERGED:
        return "The descent diverged, so it was stopped. Try a smaller learning rate.", "warning"
    if (path[0] == path[1]).all():
        return "The gradient is zero here, so the weights never move.", "warning"
    if rises:
        return f"The loss rose in {rises} of the steps: they overshoot the valley.", "warning"
    if losses[-1] < 1.02 * loss_map().min():
        return "The path has reached the floor of a valley.", "good"
    return "Every step went downhill, and there is further to go.", "info"


@cache
def loss_map() -> Array:
    """The loss at the centre of each cell: a row for each v, a column for each w."""
    z, y = inlet_and_outlet()
    centres = LIMIT * ((2 * np.arange(CELLS) + 1) / CELLS - 1)
    a = np.tanh(np.outer(centres, z))
    v = centres[:, None]
    # The mean of (v·a − y)², multiplied out so that the rows are summed once for each w.
    return v**2 * np.mean(a**2, axis=1) - 2 * v * np.mean(a * y, axis=1) + np.mean(y**2)


def map_picture(path: Array) -> Picture:
    w, v, _ = path.T
    x_axis = Axis("input weight w", -LIMIT, LIMIT)
    y_axis = Axis("output weight v", -LIMIT, LIMIT)
    title = "The training loss L: darker is lower"
    plot = Plot(x_axis, y_axis, title, 460, 380, colour_bar=LOSS_SCALE)
    plot.add(raster(loss_map(), LOSS_SCALE, plot.palette, plot.frame, BANDS))
    plot.line(w, v, "black", width=3, opacity=0.5)
    plot.line(w, v, "white", width=1.5)
    plot.points(w, v, "white", "a step", radius=1.8, outline="black")
    plot.points(w[:1], v[:1], "white", "start", radius=5, shape="square", outline="black")
    plot.points(w[-1:], v[-1:], RED, "end", radius=5, outline="white")
    return plot.picture(
        "A map of the loss over w and v, with two curved valleys on opposite sides of zero. "
        f"Descent goes from w = {w[0]:.1f}, v = {v[0]:.1f} to w = {w[-1]:.1f}, v = {v[-1]:.1f}."
    )


def loss_curve(losses: Array) -> Picture:
    x_axis = Axis("step", 0, max(len(losses) - 1, 5))
    y_axis = Axis.around("training loss L", losses, [LOSS_SCALE.low, 2], log=True)
    plot = Plot(x_axis, y_axis, "The loss along the path", 390, 380)
    plot.level(loss_map().min(), GREY, "lowest on the map")
    plot.line(np.arange(len(losses)), losses, TRAIN, "training set")
    return plot.picture(f"The loss goes from {number(losses[0])} to {number(losses[-1])}.")
