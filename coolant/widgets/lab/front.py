"""The front of the lab: how well a run fits, in figures, in two pictures and in words."""

import math

import numpy as np

from coolant.cooling import LABELS, TARGET
from coolant.core.checks import Array
from coolant.core.formatting import number
from coolant.runs.run import Run
from coolant.tables.data import Rows
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import GREY, INK, PURPLE, TRAIN, VALIDATION
from coolant.views.svg import Picture, plain
from coolant.widgets.lab.recording import OnShow

RATES = (1e-4, 3e-4, 0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)
MOST_POINTS = 300  # of each set
ABSURD = 1e15  # in scaled units: only a diverged run gets this far


def label(column: str) -> str:
    """A column's name, spelled out with its unit if it is one of the lesson's."""
    return LABELS.get(column, column)


def mse(value: float) -> str:
    """Six decimals, as the lesson publishes them, unless that would hide the number."""
    if 1e-5 <= value < 100:
        return number(value, decimals=6)
    return number(value) if value < ABSURD else "too large"


def in_own_unit(value: float, run: Run, digits: int = 4) -> str:
    """A value of the target, with the decimals that would give its spread so many `digits`."""
    spread = run.scaler.spread[-1]
    if not abs(value) < ABSURD * spread:
        return "too large"
    decimals = max(digits - 1 - math.floor(math.log10(spread)), 0)
    written = number(value, decimals=decimals if decimals < 9 else None)
    return f"{written} °C" if run.target == TARGET else written


def validation_rmse(run: Run) -> str:
    """In the target's own unit."""
    return in_own_unit(math.sqrt(run.validation_mse) * run.scaler.spread[-1], run)


def key_numbers(run: Run) -> str:
    """HTML for the row of figures above the pictures."""
    figures = [
        ("training MSE", mse(run.train_mse), TRAIN),
        ("validation MSE", mse(run.validation_mse), VALIDATION),
        ("validation RMSE", validation_rmse(run), VALIDATION),
        ("parameters", f"{run.parameter_count:,}", "var(--line)"),
        ("epoch", f"{run.kept_epoch:,} of {run.settings.epochs:,}", "var(--line)"),
    ]
    tiles = "".join(
        f'<div style="border-color:{colour}">{name} <b>{plain(value)}</b></div>'
        for name, value, colour in figures
    )
    return f'<div class="coolant-figures">{tiles}</div>'


def pinned_words(run: Run) -> str:
    """Which run is pinned, and at which epoch."""
    return (
        f"Pinned: {run.settings.as_arguments()}. "
        f"Validation MSE {mse(run.validation_mse)} at epoch {run.kept_epoch:,}."
    )


def verdict(shown: OnShow) -> tuple[str, str]:
    """How the run stands in the frame on show, and the kind of notice that suits it."""
    recording = shown.recording
    run = shown.run
    wins = run.validation_mse < shown.line_mse
    words = (
        f"The network {'beats' if wins else 'does not beat'} linear regression, "
        f"whose validation MSE is {mse(shown.line_mse)}."
    )
    if shown.frame < recording.last_frame:
        return f"Replay, at epoch {run.kept_epoch:,}. {words}", "info"
    failure = recording.failure
    diverged_at = failure.epoch if failure else recording.diverged_at
    if diverged_at:
        what = "overflowed" if failure and failure.overflowed else "shot up, and has not come back"
        advice = _smaller_rate(run.settings.learning_rate)
        return f"Training diverged at epoch {diverged_at:,}: the loss {what}. {advice}", "warning"
    if not recording.finished and recording.epoch == 0:
        return "This run takes a while. Press Train to start it; you can cancel it.", "info"
    if not recording.finished:
        return f"Cancelled at epoch {recording.epoch:,}. Press Train to carry on.", "info"
    if run.settings.early_stopping:
        words += f" Early stopping kept the weights of epoch {run.kept_epoch:,}."
    if _oscillates(run):
        return f"{words} The loss goes up as well as down: try a smaller η.", "warning"
    return words, "good" if wins else "info"


def loss_curves(shown: OnShow, last_epoch: int, width: float = 440) -> Picture:
    """Training and validation loss up to `last_epoch`: faint after the epoch on show."""
    losses = shown.run.losses
    epoch = shown.run.kept_epoch
    pinned = shown.pinned.losses[: shown.pinned.kept_epoch + 1, 1] if shown.pinned else np.empty(0)
    across = Axis("epoch", 0, 1.02 * max(last_epoch, len(pinned) - 1, 1))
    up = loss_axis(losses[0].max(), losses, shown.line_mse, pinned)
    plot = Plot(across, up, "Loss while training", width, 270)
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


def predicted_against_actual(shown: OnShow, width: float = 390) -> Picture:
    """The training and validation sets. The test set is never drawn."""
    data = shown.data
    target = label(data.target)
    train_x, train_y = _sample(data.train)
    held_x, held_y = _sample(data.validation)
    actual = Axis.around(f"actual {target}", train_y, held_y, pad=0.08)
    low, high = actual.low, actual.high
    title = "Predicted against actual"
    if max(len(data.train), len(data.validation)) > MOST_POINTS:
        title += " (a sample)"
    plot = Plot(actual, Axis(f"predicted {target}", low, high), title, width, 270)
    plot.line([low, high], [low, high], GREY, width=1)
    predicted = shown.run.predict(np.vstack([train_x, held_x]))
    for_train, for_held = np.split(predicted, [len(train_y)])
    plot.points(train_y, for_train, TRAIN, "training", radius=2.4, opacity=0.7)
    plot.points(held_y, for_held, VALIDATION, "validation", radius=2.6, shape="square")
    if shown.pinned:
        plot.points(held_y, shown.pinned.predict(held_x), PURPLE, "pinned", radius=2)
    unseen = len(predicted) - np.sum((low <= predicted) & (predicted <= high))
    if unseen:
        inset = 0.04 * (high - low)
        plot.note(low + inset, high - inset, f"{unseen} off the scale", "start")
    return plot.picture(
        f"Predicted against actual {target} for the training and validation sets. "
        "A perfect prediction lies on the diagonal."
    )


def loss_axis(start: float, *losses: Array | float) -> Axis:
    """A logarithmic axis that neither an explosion nor a perfect fit can stretch too far."""
    near = [np.clip(part, start * 1e-7, start * 1e3) for part in losses]
    return Axis.around("MSE (scaled units)", *near, log=True)


def _smaller_rate(rate: float) -> str:
    """Advise about a tenth of the learning rate, as a value that is on the slider."""
    if rate <= RATES[0]:
        return "Try a smaller η."
    smaller = max((each for each in RATES if each < rate / 9.9), default=RATES[0])
    return f"Try a smaller η, such as {smaller:g}."


def _sample(rows: Rows) -> tuple[Array, Array]:
    step = math.ceil(len(rows) / MOST_POINTS)
    return rows.x[::step], rows.y[::step]


def _oscillates(run: Run) -> bool:
    """Whether the training loss rose in the second half of the run, when it never should."""
    settings = run.settings
    if settings.optimizer != "sgd" or settings.batch_size or settings.weight_decay:
        return False  # with these, a rise is no sign of too large a learning rate
    late = run.losses[run.progress.epoch // 2 :, 0]
    return bool(np.any(late[1:] > 1.001 * late[:-1] + 1e-12))
