"""Chapter 14's explorers, and their things to try."""

import re

import numpy as np
import pytest

import coolant
from coolant import shaft
from coolant.widgets import overfitting, wiggle_explorer


@pytest.fixture
def drawn(monkeypatch):
    """Move controls from the opening settings, and give the run whose curve is on the screen."""
    runs = []
    draw = overfitting.fitted_curve
    monkeypatch.setattr(
        overfitting, "fitted_curve", lambda run, rows: runs.append(run) or draw(run, rows)
    )
    explorers = {}

    def after(steps=False, **changes):
        if steps not in explorers:
            explorer = wiggle_explorer(steps)
            explorers[steps] = explorer, explorer.values
        explorer, opening = explorers[steps]
        explorer.set(**opening | changes)
        return runs[-1]

    return after


def curve(run):
    return run.predict(shaft.SPEEDS)


def has_hump(run):
    speeds = shaft.SPEEDS[:, 0]
    return curve(run)[(speeds > 60) & (speeds < 90)].max() > curve(run)[speeds > 90].min() + 1


def turns(run):
    """The true curve turns twice: at the hump, and in the dip after it."""
    return np.count_nonzero(np.diff(np.sign(np.diff(curve(run)))))


def training_rmse(run):
    return np.sqrt(run.train_mse) * run.data.train.y.std()


def test_the_words_give_the_score_of_the_run_that_the_controls_ask_for():
    chosen = {"epochs": 300, "seed": 4, "hidden": 5, "weight_decay": 0.001, "early_stopping": True}
    run = coolant.experiment(shaft.trial(4, rows=40), optimizer="adam", **chosen)
    words = wiggle_explorer().set(rows=40, **chosen).words
    assert f"epoch {run.kept_epoch}:" in words
    assert re.search(r"validation (\S+)", words)[1] == f"{run.validation_report().rmse:.2f}"


def test_the_hump_comes_before_the_wiggles(drawn):
    early = drawn(epochs=100)
    assert has_hump(early)
    assert turns(early) <= 3 < turns(drawn())


def test_weight_decay_removes_the_wiggles_and_then_the_hump(drawn):
    smooth = drawn(epochs=10_000, weight_decay=0.01)
    assert has_hump(smooth) and turns(smooth) <= 3
    assert not has_hump(drawn(epochs=10_000, weight_decay=0.1))
    assert not any(has_hump(drawn(weight_decay=0.1, seed=seed)) for seed in range(1, 4))


def test_the_kept_epoch_varies_with_the_seed(drawn):
    kept = [drawn(early_stopping=True, seed=seed).kept_epoch for seed in range(4)]
    assert max(kept) > 2 * min(kept)


def test_with_more_rows_the_training_error_rises_to_the_noise_floor(drawn):
    assert training_rmse(drawn()) < 0.7 * shaft.NOISE_FLOOR
    assert training_rmse(drawn(rows=320)) == pytest.approx(shaft.NOISE_FLOOR, rel=0.1)


def test_two_neurons_find_the_hump_with_some_seeds_and_three_with_all(drawn):
    assert not has_hump(drawn(hidden=1))
    assert 0 < sum(has_hump(drawn(hidden=2, seed=seed)) for seed in range(10)) < 10
    assert all(has_hump(drawn(hidden=3, seed=seed)) for seed in range(10))


def test_gradient_descent_overfits_too_if_it_is_given_time(drawn):
    short, long = drawn(steps=True), drawn(steps=True, epochs=100_000)
    true = shaft.vibration(shaft.SPEEDS)
    assert turns(long) > turns(short)
    assert np.mean((curve(long) - true) ** 2) > np.mean((curve(short) - true) ** 2)
    assert drawn(steps=True, optimizer="adam").train_mse < short.train_mse
    assert drawn(steps=True, batch_size=10, epochs=30).settings.batch_size == 10
