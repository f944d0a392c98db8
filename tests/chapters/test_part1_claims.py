"""What chapters 00 to 06 say in words, where no cell of theirs runs the experiment."""

import re

import nbformat
import numpy as np
import pytest

import coolant
from tests import ROOT

each_seed = pytest.mark.parametrize("seed", range(5))


def test_the_folded_generator_gives_the_courses_draws():
    chapter = nbformat.read(ROOT / "notebooks/01_data_generator.ipynb", as_version=4)
    prose, names = "\n".join(cell.source for cell in chapter.cells), {}
    exec(re.search(r"```python\n(def mulberry32.*?)```", prose, re.S)[1], names)
    assert names["mulberry32"](7, 500) == coolant.Mulberry32(7).draw(500).tolist()


@each_seed
def test_a_network_learns_nothing_from_unscaled_inputs(seed):
    start = coolant.experiment(seed=seed, epochs=0)
    centre, spread = start.scaler.centre[3], start.scaler.spread[3]
    start.scaler = coolant.Scaler(np.r_[0, 0, 0, centre], np.r_[1, 1, 1, spread])
    assert coolant.Training(start.data, coolant.Settings(), start=start).finish().train_mse > 0.9


@each_seed
def test_long_steps_oscillate_and_then_diverge_sooner_with_more_neurons(seed):
    good, swinging = (coolant.experiment(learning_rate=eta, seed=seed) for eta in (0.3, 0.7))
    assert good.train_mse < coolant.experiment(seed=seed).train_mse < swinging.train_mse
    assert np.count_nonzero(np.diff(swinging.losses[:, 0]) > 0) > 100
    for changes in ({"learning_rate": 1.0}, {"learning_rate": 0.7, "hidden": 24}):
        with pytest.raises(coolant.DivergedError):
            coolant.experiment(seed=seed, **changes)


def test_longer_steps_help_more_than_more_neurons_with_most_seeds():
    wins = sum(
        coolant.experiment(seed=seed, learning_rate=0.1).validation_mse
        < coolant.experiment(seed=seed, hidden=24).validation_mse
        for seed in range(20)
    )
    assert wins >= 15


def test_the_overfitting_of_noisy_rows_is_not_extrapolation():
    lesson = coolant.lesson_data()
    noisy = coolant.split(coolant.generate(noise=5), lesson.inputs, lesson.target)
    for seed in range(3):
        settings = {"learning_rate": 0.1, "epochs": 10_000, "seed": seed}
        small, large = (coolant.experiment(noisy, hidden=h, **settings) for h in (2, 12))
        inside = ~large.outside_range(noisy.validation.x)
        x, y = noisy.validation.x[inside], noisy.validation.y[inside]
        assert coolant.score(y, large.predict(x)).rmse > coolant.score(y, small.predict(x)).rmse
