"""Chapter 03's loss landscape, and its things to try."""

from itertools import pairwise

import numpy as np
import pytest

import coolant
from coolant.widgets.landscape import CELLS, LIMIT, RATES, descend, landscape_explorer, loss_map


def loss(w, v):
    train = coolant.lesson_data().train
    z, y = [(column - column.mean()) / column.std() for column in (train.x[:, 2], train.y)]
    return np.mean((v * np.tanh(w * z) - y) ** 2)


def path_after(**changes):
    return descend(**landscape_explorer().values | changes)


def test_the_surface_is_the_loss_with_a_row_for_each_v():
    centres = np.linspace(-LIMIT, LIMIT, 2 * CELLS + 1)[1::2]
    expected = [[loss(w, v) for w in centres[::50]] for v in centres[::70]]
    np.testing.assert_allclose(loss_map()[::70, ::50], expected)


def test_each_step_goes_against_the_measured_gradient():
    path = descend(-1.25, 2, 0.3, 10)
    h = 1e-6
    assert len(path) == 11
    for (w, v, height), after in pairwise(path):
        rises = np.array([loss(w + h, v) - loss(w - h, v), loss(w, v + h) - loss(w, v - h)])
        assert height == pytest.approx(loss(w, v))
        assert after[:2] == pytest.approx((w, v) - 0.3 * rises / (2 * h), abs=1e-7)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({}, "further to go"),
        ({"rate": 0.5}, "floor"),
        ({"rate": 1.2}, "overshoot"),
        ({"rate": 1.5}, "diverged"),
        ({"w": 0, "v": 0}, "never move"),
    ],
)
def test_what_becomes_of_each_descent_in_the_chapter(changes, words):
    assert words in landscape_explorer().set(**changes).words


def test_the_steps_shorten_on_the_valley_floor():
    lengths = np.hypot(*np.diff(path_after()[:, :2], axis=0).T)
    assert lengths[-1] < lengths[0] / 20


def test_a_larger_rate_leads_into_the_other_valley():
    assert path_after()[-1, 0] > 0 > path_after(rate=0.5)[-1, 0]


def test_a_saturated_weight_hardly_moves():
    assert 2 < path_after(w=2.5, v=1)[-1, 0] < 2.5


@pytest.mark.filterwarnings("error")
def test_no_rate_gives_a_broken_number():
    explorer = landscape_explorer()
    for rate in RATES:
        words = explorer.set(rate=rate, steps=300).words
        assert "nan" not in words and "inf" not in words
