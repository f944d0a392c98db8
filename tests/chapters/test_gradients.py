"""Chapter 15's engine, its picture and its widget."""

import operator
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from coolant.solutions.ch15_gradients import Logged, logged_relu, logged_tanh, read_backwards

import coolant
from coolant.views import logbook_picture
from coolant.widgets import depth_explorer


def random_formula(seed, values):
    """Each step uses any earlier numbers, so that paths part and meet again."""
    random, book = np.random.default_rng(seed), []
    numbers = [Logged(book, value) for value in values]
    for _ in range(12):
        join = random.choice([operator.add, operator.sub, operator.mul])
        bend = random.choice([logged_tanh, logged_relu, lambda s: s])
        numbers.append(bend(join(*random.choice(numbers, 2))))
    return np.sum(numbers)


@pytest.mark.parametrize("seed", range(20))
def test_the_engine_agrees_with_finite_differences_on_any_formula(seed):
    at = np.random.default_rng(seed).uniform(-1, 1, 3)
    measured = [
        (random_formula(seed, at + nudge).value - random_formula(seed, at - nudge).value) / 2e-6
        for nudge in 1e-6 * np.eye(3)
    ]
    assert read_backwards(random_formula(seed, at).book)[:3] == pytest.approx(measured, abs=1e-6)


def test_the_picture_tells_each_link():
    picture = logbook_picture([[], [], [(0, 3), (1, -2)]], ["a", "<b>", "c"])
    assert "0 to 2 has the local slope 3; from 1 to 2 has the local slope −2" in picture.alt
    assert "<b>" in "".join(ElementTree.fromstring(picture.svg).itertext())


def set_to(kind, layers, gain):
    explorer = depth_explorer()
    explorer.layers.value, explorer.kind.value, explorer.gain.value = layers, kind, gain
    return explorer


def test_the_drawn_sizes_are_those_of_each_layers_weights():
    explorer = set_to("tanh", 2, 0.5)
    network = coolant.Network(3, [12, 12]).randomise(4)
    network.parameters /= 2
    z, y = coolant.experiment(epochs=0).scaled(coolant.lesson_data().train)
    for weights, drawn in zip(network.weights, explorer.slopes[4], strict=False):
        slopes = []
        for place in np.ndindex(weights.shape):
            losses = []
            for nudge in (1e-6, -2e-6, 1e-6):
                weights[place] += nudge
                losses.append(np.mean((network.predict(z) - y) ** 2))
            slopes.append((losses[0] - losses[1]) / 2e-6)
        assert drawn == pytest.approx(np.sqrt(np.mean(np.square(slopes))), rel=1e-5)


def test_training_gives_the_losses_of_experiment_until_a_control_moves():
    explorer = set_to("relu", 2, 1)
    explorer.train()
    runs = [coolant.experiment(hidden=(12, 12), activation="relu", seed=seed) for seed in range(5)]
    assert ", ".join(f"{run.train_mse:.3f}" for run in runs) in explorer.outcome.value
    explorer.gain.value = 2
    assert "Press Train" in explorer.outcome.value


def test_an_exploding_gradient_is_called_diverged():
    explorer = set_to("relu", 8, 3)
    explorer.train()
    assert explorer.outcome.value.count("diverged") == 5


@pytest.mark.parametrize("kind", ["logistic", "tanh", "relu"])
@pytest.mark.parametrize(("layers", "gain"), [(1, 0.25), (1, 6), (20, 0.25), (20, 6)])
def test_the_ends_of_every_control_can_be_drawn(kind, layers, gain):
    explorer = set_to(kind, layers, gain)
    assert not explorer.problem.value
    assert explorer.slopes.shape == (5, layers)
    assert not re.search(r"\b(nan|inf)\b", explorer.screen.value)
