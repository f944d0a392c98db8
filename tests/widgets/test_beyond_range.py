"""Chapter 06's explorer, and its things to try."""

import re

import pytest

import coolant
from coolant.widgets import beyond_range_explorer


@pytest.fixture(scope="module")
def models():
    train = coolant.lesson_data().train
    return {
        "chosen network": coolant.experiment(learning_rate=0.1, epochs=20_000).predict,
        "default network": coolant.experiment().predict,
        "linear regression": coolant.straight_line(train.x, train.y),
    }


def error(view):
    said, true = map(float, re.findall(r"(-?[\d.]+) °C", view.words))
    return said - true


def test_what_lies_beyond_the_ranges_shows_only_once_the_point_is_there():
    explorer = beyond_range_explorer({"line": lambda rows: rows[:, 2]})
    assert "from -19 to -1 °C" in explorer.shown.picture.alt  # 800 kW at 10 kg/s, 100 kW at 40
    assert "from -128 to 0 °C" in explorer.set(flow=4).picture.alt  # 1,600 kW at 3 kg/s, and none


def test_the_network_leaves_the_heat_balance_below_the_training_flows(models):
    explorer = beyond_range_explorer(models)
    errors = {flow: error(explorer.set(flow=flow)) for flow in (20, 15, 10, 8, 6, 4)}
    assert all(abs(errors[flow]) < 1 for flow in (20, 15, 10))
    assert errors[4] < errors[6] < errors[8] < -1
    assert explorer.shown.tone == "warning"


def test_with_no_heat_the_network_does_not_give_the_inlet(models):
    assert abs(error(beyond_range_explorer(models).set(load=0))) >= 0.3


def test_a_hot_inlet_spoils_the_inside_of_the_box(models):
    assert error(beyond_range_explorer(models).set(inlet=50)) < -3


def test_no_model_is_safe_outside_the_box(models):
    explorer = beyond_range_explorer(models)
    assert all(error(explorer.set(name=name, flow=4)) < -10 for name in models)
