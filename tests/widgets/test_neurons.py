"""The widget in which three neurons add up to a curve."""

import numpy as np
import pytest

from coolant.widgets.neurons import GOOD_FIT, SETTINGS, neurons_explorer

CHAPTERS_FIT = [(1.3, 4, -1), (-1.3, 4, 0), (1.3, 2, 1.1)]


def with_sliders(neurons, c=0):
    widget = neurons_explorer()
    for sliders, values in zip(widget.neurons, neurons, strict=True):
        for slider, value in zip(sliders, values, strict=True):
            slider.value = value
    widget.c.value = c
    return widget


def test_the_loss_is_that_of_the_sum_of_the_ramps():
    widget = with_sliders(CHAPTERS_FIT, c=0.3)
    z = widget.z[:, 0]
    total = sum(v * np.tanh(w * (z - p)) for v, w, p in CHAPTERS_FIT) + 0.3
    assert widget.loss == pytest.approx(np.mean((total - widget.y) ** 2))


def test_the_chapters_fit_is_good_and_descent_betters_it_by_chapter_03s_rule():
    widget = with_sliders(CHAPTERS_FIT)
    by_hand, z, y = widget.loss, widget.z, widget.y
    v, w, p = np.array(CHAPTERS_FIT).T
    b, c, eta = -w * p, 0, SETTINGS.learning_rate
    for _ in range(SETTINGS.epochs):
        a = np.tanh(z * w + b)
        d = 2 * (a @ v + c - y) / len(y)
        delta = d[:, None] * v * (1 - a**2)
        w, b = w - eta * (delta * z).sum(axis=0), b - eta * delta.sum(axis=0)
        v, c = v - eta * d @ a, c - eta * d.sum()
    widget.from_my_fit()
    np.testing.assert_allclose(widget.network.weights[1][0], v, atol=1e-6)
    assert widget.loss < by_hand / 3 < by_hand < GOOD_FIT
    assert "Epoch 3,000 from your fit" in widget.verdict.value
    widget.c.value = 0.1
    assert "Your fit" in widget.verdict.value


def test_most_random_starts_find_the_hump_but_not_all():
    widget, good = neurons_explorer(), 0
    for _ in range(8):
        widget.from_random()
        good += widget.loss < GOOD_FIT
    assert 5 <= good < 8


@pytest.mark.parametrize("neuron", [(2, 0.5, 0), (-2, 0.5, 2), (2, 5, 0), (0, 5, -2)])
def test_descent_survives_the_sliders_ends(neuron):
    widget = with_sliders([neuron] * 3, c=2)
    before = widget.loss
    widget.from_my_fit()
    assert widget.loss < before
    assert not widget.problem.value
