"""The lab's two main plots: the loss curves, and predicted against actual."""

import math

import numpy as np

from coolant.core.checks import Array
from coolant.tables.data import Rows
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import GREY, INK, PURPLE, TRAIN, VALIDATION
from coolant.views.svg import Picture
from coolant.widgets.lab.recording import Shown
from coolant.widgets.lab.words import label

MOST_POINTS = 300  # of each set
FEWEST_EPOCHS = 5  # on an axis; with fewer, it would mark fractions of an epoch
HEIGHT = 270  # in pixels


def loss_curves(shown: Shown, last_epoch: int, width: float = 440) -> Picture:
    """Training and validation loss up to `last_epoch`: faint after the epoch on show."""
    losses = shown.run.losses
    epoch = shown.run.kept_epoch
    pinned = np.empty(0)  # the pinned run's validation loss
    if shown.pinned:
        pinned = shown.pinned.losses[: shown.pinned.kept_epoch + 1, 1]
    x_axis = Axis("epoch", 0, 1.02 * max(last_epoch, len(pinned) - 1, FEWEST_EPOCHS))
    y_axis = loss_axis(losses[0].max(), losses, shown.line_mse, pinned)
    plot = Plot(x_axis, y_axis, "Loss while training", width, HEIGHT)
    epochs = np.arange(len(losses))
    train, validation = losses.T
    for curve, colour, name in [(train, TRAIN, "training"), (validation, VALIDATION, "validation")]:
        if epoch < epochs[-1]:
            plot.line(epochs[epoch:], curve[epoch:], colour, opacity=0.25)
        plot.line(epochs[: epoch + 1], curve[: epoch + 1], colour, name, width=2.25)
        plot.points([epoch], [curve[epoch]], colour, radius=3.5)
    plot.level(shown.line_mse, INK, "linear regression")
    if shown.pinned:
        plot.line(np.arange(len(pinned)), pinned, PURPLE, "pinned", width=1.5)
        plot.level(pinned[-1], PURPLE, dash="2 4")  # or a short run would be hard to see
    return plot.picture(
        f"Training and validation loss up to epoch {epoch:,}, on a logarithmic scale, "
        "with the validation loss of linear regression as a level to beat."
    )


def predicted_against_actual(shown: Shown, width: float = 390) -> Picture:
    """The training and validation sets. The test set is never drawn."""
    data = shown.data
    target = label(data.target)
    train_x, train_y = _sample(data.train)
    validation_x, validation_y = _sample(data.validation)
    actual = Axis.around(f"actual {target}", train_y, validation_y, pad=0.08)
    low, high = actual.low, actual.high
    title = "Predicted against actual"
    if max(len(data.train), len(data.validation)) > MOST_POINTS:
        title += " (a sample)"
    plot = Plot(actual, Axis(f"predicted {target}", low, high), title, width, HEIGHT)
    plot.line([low, high], [low, high], GREY, width=1)
    predicted = shown.run.predict(np.vstack([train_x, validation_x]))
    for_train, for_validation = np.split(predicted, [len(train_y)])
    plot.points(train_y, for_train, TRAIN, "training", radius=2.4, opacity=0.7)
    plot.points(validation_y, for_validation, VALIDATION, "validation", radius=2.6, shape="square")
    if shown.pinned:
        plot.points(validation_y, shown.pinned.predict(validation_x), PURPLE, "pinned", radius=2)
    off_scale = len(predicted) - np.sum((low <= predicted) & (predicted <= high))
    if off_scale:
        inset = 0.04 * (high - low)
        plot.note(low + inset, high - inset, f"{off_scale} off the scale", "start")
    return plot.picture(
        f"Predicted against actual {target} for the training and validation sets. "
        "A perfect prediction lies on the diagonal."
    )


def loss_axis(start: float, *losses: Array | float) -> Axis:
    """A logarithmic axis that neither an explosion nor a perfect fit can stretch too far."""
    clipped = [np.clip(part, start * 1e-7, start * 1e3) for part in losses]
    return Axis.around("MSE (scaled units)", *clipped, log=True)


def _sample(rows: Rows) -> tuple[Array, Array]:
    step = math.ceil(len(rows) / MOST_POINTS)
    return rows.x[::step], rows.y[::step]
