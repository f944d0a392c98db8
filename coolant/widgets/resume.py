"""The choice at each new start: continue from the file, or start afresh."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from coolant.files import FilePath, as_path, set_aside
from coolant.runs.checkpoint import load
from coolant.runs.run import DivergedError, Run, Training
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import TRAIN, VALIDATION
from coolant.views.svg import Picture
from coolant.widgets.controls import button, slider
from coolant.widgets.explorer import Cancelled, Explorer, Frames, View
from coolant.widgets.runner import advancing


def resume_explorer(unbroken: Run, path: FilePath) -> Explorer:
    """Trains on the data of `unbroken`: from the checkpoint `path`, or afresh with its settings."""
    if not isinstance(unbroken, Run) or unbroken.data is None:
        raise ValueError("Give a run from coolant.experiment, for its data and its settings.")
    return Explorer(
        partial(view, unbroken, as_path(path)),
        epochs=slider("epochs to train", (1, 2, 5, 10, 20, 50, 100, 500), 5),
        resume=button("Continue"),
        afresh=button("Start afresh"),
    )


def view(unbroken: Run, path: Path, epochs: int, resume: int, afresh: int) -> Frames:
    """What the file holds, after any training that a button asks for. Cancel saves too."""
    saved, words = _open(path, unbroken)
    if afresh:
        training = Training(unbroken.data, replace(unbroken.settings, epochs=epochs))
    elif resume and saved:
        training = Training.resuming(saved, epochs, unbroken.data)
    else:
        # A saved notebook leaves the file out, so that it is the same for every reader.
        stored = View(_curves(unbroken, None), f"Continue from {path.name}, or start afresh.")
        yield View(_curves(unbroken, saved), words, "warning" if resume else "info", stored=stored)
        return

    try:
        with suppress(Cancelled):
            yield from advancing(training, lambda: View(_curves(unbroken, training.model)))
        diverged = training.diverged_at is not None
    except DivergedError:
        diverged = True
    if diverged:
        yield View(_curves(unbroken, saved), f"The new epochs diverged. {words}", "warning")
        return
    news = "Saved."
    if path.is_file():
        kept = set_aside(path)
        news = f"The earlier file is kept as {kept.name}."
    path.parent.mkdir(parents=True, exist_ok=True)
    training.snapshot().save(path)
    saved, words = _open(path, unbroken)
    yield View(_curves(unbroken, saved), f"{words} {news}", "good")


def _open(path: Path, unbroken: Run) -> tuple[Run | None, str]:
    """The run in the file, if it holds one; and what to say about the file."""
    if not path.exists():
        return None, f"There is no file {path} yet, so there is nothing to continue."
    try:
        saved = load(path)
    except ValueError as error:
        return None, str(error)
    if not isinstance(saved, Run):
        return None, f"{path} holds a model from coolant.fit, which cannot be continued."
    epoch = saved.settings.epochs
    words = f"{path} holds epoch {epoch:,}. Its validation MSE is {saved.validation_mse:.4f}."
    if saved.settings != replace(unbroken.settings, epochs=epoch):
        words += f" Continue keeps its own hyperparameters: {saved.settings.as_arguments()}."
    return saved, words


def _curves(unbroken: Run, yours: Run | None) -> Picture:
    """Epoch 0 is far above the rest, so it is left out."""
    band = unbroken.losses[1:]
    line = yours.losses[1:] if yours else np.empty((0, 2))
    epochs = np.arange(1, max(10, len(band), len(line)) + 1)
    loss = Axis.around("MSE (scaled units)", band, line, log=True, pad=0.08)
    plot = Plot(Axis("epoch", 0, epochs[-1] + 0.5), loss, "Loss after each epoch", 760)
    looks = [(TRAIN, "training", None), (VALIDATION, "validation", "5 3")]
    for k, (colour, part, dash) in enumerate(looks):
        plot.line(epochs[: len(band)], band[:, k], colour, f"unbroken: {part}", 8, opacity=0.3)
        plot.line(epochs[: len(line)], line[:, k], colour, f"yours: {part}", dash=dash)
        plot.points(epochs[: len(line)][-1:], line[-1:, k], colour, radius=4)
    return plot.picture(f"The losses of the unbroken run, and of yours for {len(line)} epochs.")
