"""Train a network for the temperature field, and score it beside the baselines."""

from dataclasses import replace
from typing import Any

import numpy as np

from coolant.core.formatting import number
from coolant.runs.run import DivergedError, Run, Training
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import GREY, TRAIN, VALIDATION
from coolant.views.svg import Picture, beside
from coolant.weather.baselines import fit_baselines
from coolant.weather.examples import example_data, network_estimator
from coolant.weather.splits import Estimator, Split
from coolant.widgets.controls import button, choice, slider
from coolant.widgets.explorer import Explorer, Frames, View
from coolant.widgets.runner import advancing

RATES = [0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
INTERVALS = [(0.0, 1.0), (-1.0, 1.0), (0.0, 5.0)]
NOT_LEARNED = 0.9  # a training RMSE above this share of that of predicting the mean

Scores = dict[str, tuple[float, float]]  # each method's RMSE at known and at unseen stations


def field_explorer(split: Split, run: Run) -> Explorer:
    """Opens on `run`, and trains others of its size. No test station or day is ever scored."""
    data = example_data(split)
    if not isinstance(run, Run) or run.fingerprint != data.fingerprint:
        raise ValueError(
            "run must be trained on weather.example_data(split), with this very split."
        )
    opening = run.settings
    scores = {name: _score(split, method) for name, method in fit_baselines(split).items()}
    mean_rmse = float(data.train.y.std())

    def scored(latest: Run) -> View:
        if "network" in scores:
            scores["network before"] = scores.pop("network")
        scores["network"] = _score(split, network_estimator(split, latest))
        return _result(latest, scores, mean_rmse)

    on_show = scored(run)

    def view(train: int, scaling: tuple[str, tuple[float, float]], **chosen: Any) -> Frames:
        nonlocal run, on_show
        settings = replace(opening, scaling=scaling[0], minmax_range=scaling[1], **chosen)
        if not train:
            waiting = replace(on_show, words="Press Train. The pictures show the earlier network.")
            yield on_show if settings == run.settings else waiting
            return
        training = Training(data, settings)

        def frame() -> View:
            pictures = beside(_curves(training.model), _bars(scores))
            return View(pictures, f"Epoch {training.epoch}. The bars show the earlier network.")

        try:
            yield from advancing(training, frame)
        except DivergedError as error:
            words = f"Training diverged at epoch {error.epoch:,}. Try a smaller learning rate."
            yield View(
                on_show.picture, f"{words} The pictures show the earlier network.", "warning"
            )
        else:
            run = training.model
            on_show = scored(run)
            yield on_show

    scalings = {"z-score": ("zscore", opening.minmax_range)}
    for ends in [*INTERVALS, opening.minmax_range]:
        scalings["min–max onto [{:g}, {:g}]".format(*ends)] = ("minmax", ends)
    return Explorer(
        view,
        scaling=choice("scaling", scalings, (opening.scaling, opening.minmax_range)),
        optimizer=choice("optimiser", {"SGD": "sgd", "Adam": "adam"}, opening.optimizer),
        slope=slider("slope α", [0.1, 0.25, 0.5, 1, 2, 4, 8, 16], opening.slope),
        learning_rate=slider("learning rate η", RATES, opening.learning_rate),
        epochs=slider("epochs", [1, 3, 10, 20, 40, 80, 150, 300, 1000], opening.epochs),
        train=button("Train", primary=True),
    )


def _score(split: Split, method: Estimator) -> tuple[float, float]:
    return split.rmse(method, "known"), split.rmse(method, "unseen")


def _result(run: Run, scores: Scores, mean_rmse: float) -> View:
    picture = beside(_curves(run), _bars(scores))
    known, unseen = (number(score, zeros=True) for score in scores["network"])
    words = (
        f"{'-'.join(map(str, run.network.sizes))} at epoch {run.settings.epochs:,}: "
        f"validation RMSE {known} °C at known stations, {unseen} °C at unseen ones."
    )
    train_rmse = run.train_mse**0.5 * run.scaler.spread[-1]
    if train_rmse < NOT_LEARNED * mean_rmse:
        return View(picture, words)
    failure = (
        f"This network has not learned. Its training RMSE is {number(train_rmse)} °C, and "
        f"predicting the mean gives {number(mean_rmse)} °C."
    )
    return View(picture, f"{failure} {words}", "warning")


def _curves(run: Run) -> Picture:
    errors = np.sqrt(run.losses[1:]) * run.scaler.spread[-1]  # epoch 0 would squash the rest
    epochs = np.arange(1, len(errors) + 1)
    height = Axis.around("RMSE (°C)", errors, [1, 2], pad=0.05)
    plot = Plot(Axis("epoch", 0, max(run.settings.epochs, 1)), height, "Loss curves", 430, 250)
    plot.line(epochs, errors[:, 0], TRAIN, "training")
    plot.line(epochs, errors[:, 1], VALIDATION, "validation (unseen)")
    return plot.picture("Training and validation RMSE, epoch by epoch.")


def _bars(scores: Scores) -> Picture:
    """NaN stands for "cannot answer"."""
    known, unseen = np.transpose(list(scores.values()))
    longest = max(np.nanmax([known, unseen]), 0.01)
    methods = Axis("", len(scores) - 0.5, -0.5, ticks=dict(enumerate(scores)))
    plot = Plot(Axis("RMSE (°C)", 0, 1.25 * longest), methods, "On all validation days", 430, 250)
    kinds = [(known, "known", GREY, -0.4), (unseen, "unseen", VALIDATION, 0)]
    for errors, kind, colour, shift in kinds:
        tops = np.arange(len(scores)) + shift
        plot.boxes(0, errors, tops, tops + 0.38, colour, kind)
        for top, error in zip(tops, errors, strict=True):
            words = "cannot answer" if np.isnan(error) else number(error, zeros=True)
            plot.note(np.nan_to_num(error) + longest / 50, top + 0.2, words, "start", font_size=11)
    return plot.picture("Bars of each method's RMSE, at known and at unseen stations.")
