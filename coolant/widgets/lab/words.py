"""What the lab says of a run: its key numbers, and a verdict."""

import math

import numpy as np

from coolant.cooling import LABELS, TARGET
from coolant.core.formatting import number
from coolant.runs.run import Run
from coolant.views.style import TRAIN, VALIDATION
from coolant.views.svg import plain
from coolant.widgets.lab.recording import Shown

RATES = (1e-4, 3e-4, 0.001, 0.003, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0)
TOO_LARGE = 1e15  # in scaled units: only a diverged run gets this far


def label(column: str) -> str:
    """A column's name, spelled out with its unit if it is one of the lesson's."""
    return LABELS.get(column, column)


def mse(value: float) -> str:
    """Six decimals, as the lesson publishes them, unless that would hide the number."""
    if 1e-5 <= value < 100:
        return number(value, decimals=6)
    return number(value) if value < TOO_LARGE else "too large"


def in_own_unit(value: float, run: Run, digits: int = 4) -> str:
    """A value of the target, with the decimals that would give its spread so many `digits`."""
    spread = run.scaler.spread[-1]
    if not abs(value) < TOO_LARGE * spread:
        return "too large"
    decimals = max(digits - 1 - math.floor(math.log10(spread)), 0)
    written = number(value, decimals=decimals if decimals < 9 else None)
    return f"{written} °C" if run.target == TARGET else written


def validation_rmse(run: Run) -> str:
    """In the target's own unit."""
    return in_own_unit(math.sqrt(run.validation_mse) * run.scaler.spread[-1], run)


def key_numbers(run: Run) -> str:
    """HTML for the row of numbers above the pictures."""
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


def verdict(shown: Shown) -> tuple[str, str]:
    """How the run stands at the epoch on show, and the kind of notice that suits it."""
    recording = shown.recording
    run = shown.run
    wins = run.validation_mse < shown.line_mse
    words = (
        f"The network {'beats' if wins else 'does not beat'} linear regression, "
        f"whose validation MSE is {mse(shown.line_mse)}."
    )
    if run is not recording.model:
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


def _smaller_rate(rate: float) -> str:
    """Advise about a tenth of the learning rate, as a value that is on the slider."""
    if rate <= RATES[0]:
        return "Try a smaller η."
    tenth = rate / 9.9  # not 10, which may round to just under a value of the slider
    smaller = max((each for each in RATES if each < tenth), default=RATES[0])
    return f"Try a smaller η, such as {smaller:g}."


def _oscillates(run: Run) -> bool:
    """Whether the training loss rose in the second half of the run, when it never should."""
    settings = run.settings
    if settings.optimizer != "sgd" or settings.batch_size or settings.weight_decay:
        return False  # with these, a rise is no sign of too large a learning rate
    late = run.losses[run.progress.epoch // 2 :, 0]
    return bool(np.any(late[1:] > 1.001 * late[:-1] + 1e-12))  # by more than rounding could
