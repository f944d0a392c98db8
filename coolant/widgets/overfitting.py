"""Chapter 14: a network on one input overfits. Regularise it, and watch its curve."""

from functools import partial
from typing import Any

import numpy as np

from coolant import shaft
from coolant.core.checks import Array
from coolant.core.metrics import rmse
from coolant.core.settings import MAX_ROWS, Settings
from coolant.runs.run import Run, Training
from coolant.tables.data import Rows
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import GREY, PURPLE, TRAIN, VALIDATION
from coolant.views.svg import Picture, beside
from coolant.widgets.controls import choice, slider, switch
from coolant.widgets.explorer import Explorer, Frames, View
from coolant.widgets.runner import advancing


def wiggle_explorer(steps: bool = False) -> Explorer:
    """Controls for regularisation or, with `steps`, for the optimiser and the batch size."""
    epochs = slider("epochs", [30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000], 3000)
    seed = slider("seed", range(10), 0)
    if steps:
        return Explorer(
            partial(view, rows=20, hidden=30),
            epochs=epochs,
            seed=seed,
            optimizer=choice("optimiser", {"gradient descent": "sgd", "Adam": "adam"}),
            batch_size=choice("batch size", {"all rows": MAX_ROWS, "10": 10, "5": 5, "2": 2}),
        )
    return Explorer(
        partial(view, optimizer="adam"),
        epochs=epochs,
        seed=seed,
        weight_decay=slider("weight decay λ", [0, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1], 0),
        early_stopping=switch("early stopping"),
        rows=slider("training rows", [10, 20, 40, 80, 160, 320], 20),
        hidden=slider("neurons H", [1, 2, 3, 5, 10, 20, 30], 30),
    )


def view(rows: int, seed: int, **settings: Any) -> Frames:
    """The seed decides both the noise of the trial and the starting weights."""
    training = Training(shaft.trial(seed, rows), Settings(seed=seed, **settings))
    yield from advancing(training, partial(draw, training))
    yield draw(training)


def draw(training: Training) -> View:
    run = training.model
    data = training.data
    errors = np.sqrt(run.losses) * data.train.y.std()  # training and validation RMSE, in mm/s
    train_rmse, validation_rmse = errors[run.kept_epoch]
    true_train = rmse(shaft.vibration(data.train.x) - data.train.y)
    true_validation = rmse(shaft.vibration(data.validation.x) - data.validation.y)
    picture = beside(fitted_curve(run, data.train), error_curves(run, errors))
    true_scores = f"The true curve scores {true_train:.2f} and {true_validation:.2f} mm/s"
    return View(
        picture,
        f"RMSE at epoch {run.kept_epoch:,}: training {train_rmse:.2f}, "
        f"validation {validation_rmse:.2f} mm/s. {true_scores}.",
        # The network's scores are not stored: after a long run they differ between processors.
        stored=View(picture, f"{true_scores} on the training and validation sets."),
    )


def fitted_curve(run: Run, train: Rows) -> Picture:
    plot = Plot(Axis("speed (rpm)", 36, 144), Axis("vibration (mm/s)", 0, 8), "The curve")
    plot.line(shaft.SPEEDS[:, 0], shaft.vibration(shaft.SPEEDS), GREY, "true curve", width=5)
    plot.points(train.x[:, 0], train.y, TRAIN, "training set")
    plot.line(shaft.SPEEDS[:, 0], run.predict(shaft.SPEEDS), PURPLE, "network", width=2.5)
    return plot.picture("The network's curve, over the training set and the true curve.")


def error_curves(run: Run, errors: Array) -> Picture:
    x_axis = Axis("epoch", 1, run.settings.epochs, log=True)
    plot = Plot(x_axis, Axis("RMSE (mm/s)", 0, 2.5), "The errors")
    epochs = np.arange(1, len(errors))  # a logarithmic axis has no place for epoch 0
    plot.line(epochs, errors[1:, 0], TRAIN, "training")
    plot.line(epochs, errors[1:, 1], VALIDATION, "validation", dash="6 2")
    plot.level(shaft.NOISE_FLOOR, GREY, "noise floor")
    if run.settings.early_stopping:
        plot.upright(max(run.kept_epoch, 1), PURPLE, "kept epoch", dash=None)
    return plot.picture("The training and validation RMSE at each epoch, and the noise floor.")
