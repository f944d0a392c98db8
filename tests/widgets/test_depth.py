"""Chapter 15's explorer, and its things to try."""

import re

import numpy as np
import pytest

import coolant
from coolant.widgets.depth import depth_explorer, gradient_sizes


def final_losses(**changes):
    explorer = depth_explorer()
    explorer.set(**changes)
    results = re.search(r"epochs: (.*)\. Predicting", explorer.press("train").words)[1]
    return np.array(results.replace("diverged", "inf").split(", "), float)


def ends(**changes):
    """The sizes of the activations, and then of the gradient, in the first and the last layer."""
    alt = depth_explorer().set(**changes).picture.alt
    return [float(size.replace(",", "")) for size in re.findall(r"(\S+) in the", alt)]


def test_the_drawn_sizes_are_those_of_each_layers_weights():
    network = coolant.Network(3, [5, 4]).randomise(4)
    rows = coolant.experiment(epochs=0).scaled(coolant.lesson_data().train)
    measured = coolant.Network(3, [5, 4])
    measured.parameters[:] = coolant.finite_differences(network, *rows)
    expected = [np.sqrt(np.mean(weights**2)) for weights in measured.weights[:2]]
    assert gradient_sizes(network) == pytest.approx(expected, rel=1e-5)


def test_training_gives_the_losses_of_experiment():
    runs = [coolant.experiment(hidden=(12, 12), activation="relu", seed=seed) for seed in range(5)]
    expected = [run.train_mse for run in runs]
    assert final_losses(activation="relu", layers=2) == pytest.approx(expected, abs=5e-4)


def test_the_logistic_learns_with_two_layers_and_not_with_three():
    assert final_losses(layers=2).max() < 0.1 < 0.8 < final_losses(layers=3).min()


def test_a_small_gain_shrinks_the_gradient_in_every_layer():
    first_a, last_a, *gradient = ends(activation="tanh", gain=0.25)
    assert last_a < first_a / 1000
    assert max(gradient) < 1e-4


def test_a_large_gain_explodes_relu_and_not_tanh():
    assert final_losses(activation="tanh", gain=3).max() < 0.5
    assert np.isinf(final_losses(activation="relu", gain=3)).all()
    assert ends(activation="tanh", gain=3)[1] < 1 < 100 < ends(activation="relu", gain=3)[1]


def test_twenty_relu_layers_need_the_right_gain():
    worst = {g: final_losses(activation="relu", layers=20, gain=g).max() for g in (0.7, 1, 1.4, 2)}
    assert worst.pop(1.4) < 0.5
    assert min(worst.values()) > 0.9


@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu"])
def test_the_ends_of_every_control_can_be_drawn(activation):
    explorer = depth_explorer()
    for layers, gain in [(1, 0.25), (1, 6), (20, 0.25), (20, 6)]:
        view = explorer.set(activation=activation, layers=layers, gain=gain)
        assert not re.search(r"\b(nan|inf)\b", view.picture.svg + view.words)
