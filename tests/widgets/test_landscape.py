from itertools import pairwise

import numpy as np
import pytest

import coolant
from coolant.widgets.landscape import (
    CELLS,
    RATES,
    REACH,
    descend,
    judge,
    landscape_explorer,
    loss_map,
    picture,
)


def loss(w, v):
    train = coolant.lesson_data().train
    z, y = [(column - column.mean()) / column.std() for column in (train.x[:, 2], train.y)]
    return np.mean((v * np.tanh(w * z) - y) ** 2)


def test_the_surface_is_the_loss_with_a_row_for_each_v():
    centres = np.linspace(-REACH, REACH, 2 * CELLS + 1)[1::2]
    expected = [[loss(w, v) for w in centres[::50]] for v in centres[::70]]
    np.testing.assert_allclose(loss_map()[::70, ::50], expected)


def test_each_step_goes_against_the_measured_slope():
    path, h = descend(-1.25, 2, 0.3, 10), 1e-6
    assert len(path) == 11
    for (w, v, height), after in pairwise(path):
        slope = np.array([loss(w + h, v) - loss(w - h, v), loss(w, v + h) - loss(w, v - h)]) / h / 2
        assert height == pytest.approx(loss(w, v))
        assert after[:2] == pytest.approx((w, v) - 0.3 * slope, abs=1e-7)


@pytest.mark.parametrize(
    ("w", "v", "rate", "steps", "words"),
    [
        (-1.25, 2, 0.1, 0, "No step"),
        (-1.25, 2, 0.01, 40, "further to go"),
        (-1.25, 2, 0.5, 40, "floor"),
        (-1.25, 2, 1.2, 40, "overshoot"),
        (-1.25, 2, 1.5, 40, "diverged"),
        (0, 0, 0.1, 40, "never move"),
    ],
)
def test_verdicts(w, v, rate, steps, words):
    assert words in judge(descend(w, v, rate, steps))[0]


def test_the_chapters_things_to_try():
    assert descend(-1.25, 2, 0.1, 40)[-1, 0] > 0 > descend(-1.25, 2, 0.5, 40)[-1, 0]
    flat = descend(2.5, 1, 0.1, 40)
    assert 2 < flat[-1, 0] < 2.5


@pytest.mark.filterwarnings("error")
def test_no_setting_gives_a_broken_picture():
    widget = landscape_explorer()
    widget.steps.value = 300
    for widget.rate.value in RATES:
        assert widget.problem.value == ""
        assert np.isfinite(widget.path).all()
    assert "diverged" in widget.verdict.value
    assert widget.still() == picture(descend(-1.25, 2, RATES[-1], 300))
