"""Chapter 03's three neurons, and their things to try."""

import re

import numpy as np
import pytest

from coolant.widgets.neurons import EPOCHS, LEARNING_RATE, neurons_explorer, scaled_rows

CHAPTERS_FIT = {"first": (1.3, 4, -1), "second": (-1.3, 4, 0), "third": (1.3, 2, 1.1)}


def shown_loss(view):
    return float(re.search(r"loss is (\d+\.\d+)", view.words)[1])


def test_the_loss_is_that_of_the_sum_of_the_ramps():
    z, y = scaled_rows()
    total = sum(v * np.tanh(w * (z[:, 0] - p)) for v, w, p in CHAPTERS_FIT.values()) + 0.3
    view = neurons_explorer().set(**CHAPTERS_FIT, c=0.3)
    assert shown_loss(view) == pytest.approx(np.mean((total - y) ** 2), abs=5e-4)


def test_the_chapters_fit_is_good_and_descent_betters_it_by_chapter_03s_rule():
    explorer = neurons_explorer()
    assert "your" not in explorer.summary().lower()
    by_hand = explorer.set(**CHAPTERS_FIT)
    assert by_hand.tone == "good"

    z, y = scaled_rows()
    v, w, p = np.transpose([*CHAPTERS_FIT.values()])
    b = -w * p
    c = 0
    for _ in range(EPOCHS):
        a = np.tanh(z * w + b)
        d = 2 * (a @ v + c - y) / len(y)
        delta = d[:, None] * v * (1 - a**2)
        w = w - LEARNING_RATE * (delta * z).sum(axis=0)
        b = b - LEARNING_RATE * delta.sum(axis=0)
        v = v - LEARNING_RATE * d @ a
        c = c - LEARNING_RATE * d.sum()
    trained = explorer.press("descend")
    assert "At epoch 3,000 from the sliders" in trained.words
    assert str(v.round(1).tolist()) in trained.picture.alt
    assert shown_loss(trained) < shown_loss(by_hand) / 3
    assert explorer.values == CHAPTERS_FIT | {"c": 0}


def test_most_random_starts_find_the_hump_but_not_all():
    explorer = neurons_explorer()
    assert 5 <= sum(explorer.press("random").tone == "good" for _ in range(8)) < 8


@pytest.mark.parametrize("ramp", [(2, 0.5, 0), (2, 5, 0)])
def test_descent_survives_the_sliders_ends(ramp):
    explorer = neurons_explorer()
    before = explorer.set(first=ramp, second=ramp, third=ramp, c=2)
    assert shown_loss(explorer.press("descend")) < shown_loss(before)
