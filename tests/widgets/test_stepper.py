"""Chapter 04's stepper, and its things to try."""

import math
import re
from html import unescape

import numpy as np
import pytest

import coolant
from coolant.widgets import step_explorer
from coolant.widgets.step.stages import STAGES

PUBLISHED = {
    "s": -0.1,
    "a": -0.099667995,
    "ŷ": 0.050166003,
    "L": 0.022450227,
    "d": -0.299667995,
    "∂L/∂v": 0.029867308,
    "δ": -0.148345590,
    "∂L/∂w₁": -0.148345590,
    "∂L/∂w₂": 0,
    "∂L/∂w₃": 0.148345590,
    "w₁′": 0.214834559,
    "v′": 0.497013269,
    "c′": 0.129966799,
}


@pytest.fixture
def stepper():
    return step_explorer()


def calculate(written):
    """Do what a learner with a calculator would do with the text on the screen."""
    python = written.translate(str.maketrans({"−": "-", "×": "*", "²": "**2"}))
    return eval(re.sub(r"tanh (\S+)", r"tanh(\1)", python), {"tanh": math.tanh})


def walk(stepper, **changes):
    """The cells of every line of working, from the first stage to the last."""
    tables = [stepper.set(**changes, stage=stage).details for stage in range(len(STAGES))]
    rows = re.findall(r'<th scope="row">.*?</tr>', "".join(tables))
    return [[unescape(cell) for cell in re.findall(r">([^<]+)<", row)] for row in rows]


def results(stepper, **changes):
    return {line[0].split(" = ")[0]: calculate(line[2]) for line in walk(stepper, **changes)}


def training_rows(stepper):
    return [*stepper.controls["row"].options.values()][1:]


def test_the_worked_example_shows_the_published_values(stepper):
    assert results(stepper).items() >= PUBLISHED.items()


def test_every_line_adds_up_and_every_derivative_agrees_with_its_finite_difference(stepper):
    random = np.random.default_rng(3)
    for row in training_rows(stepper)[:12]:
        w1, v = random.integers(-30, 31, 2) / 10
        lines = walk(stepper, row=row, w1=w1, v=v, rate=0.3)
        assert sum(len(line) == 4 for line in lines) == 8
        for formula, numbers, result, *measured in lines:
            for written in (numbers, *measured):
                assert calculate(written) == pytest.approx(calculate(result), 1e-7, 1e-6), formula


def test_the_rows_on_offer_are_the_training_set_scaled_as_in_training(stepper):
    run = coolant.experiment(epochs=0)
    np.testing.assert_allclose(training_rows(stepper), np.column_stack(run.scaled(run.data.train)))


def test_the_picture_gives_nothing_away_and_turns_round_at_stage_6(stepper):
    shapes = [stepper.set(stage=stage).picture.shapes for stage in range(len(STAGES))]
    assert [each.count(">?<") for each in shapes] == [4, 3, 2, 1] + [0] * 6
    assert [each.count("∂L/∂") for each in shapes] == [0] * 5 + [2, 2, 6, 6, 6]
    assert ["776.0,106.0 761" in each for each in shapes].index(True) + 1 == 6


def test_the_buttons_stop_at_both_ends(stepper):
    back, onward = stepper.controls["stage"].children
    back.click()
    assert stepper.shown.words.startswith("Stage 1 of 10")
    for _ in range(12):
        onward.click()
    assert stepper.shown.words.startswith("Stage 10 of 10")


def test_a_zero_v_stops_the_neurons_own_parameters(stepper):
    gradient = {name: value for name, value in results(stepper, v=0).items() if "∂" in name}
    assert {name for name, value in gradient.items() if value} == {"∂L/∂v", "∂L/∂c"}


def test_a_saturated_neuron_has_a_larger_error_and_a_smaller_delta(stepper):
    saturated = results(stepper, w1=3)
    assert saturated["L"] > PUBLISHED["L"]
    assert abs(saturated["δ"]) < abs(PUBLISHED["δ"]) / 10
    assert "da/ds" in stepper.set(stage=7 - 1).details


def test_too_large_a_rate_raises_the_loss(stepper):
    assert results(stepper, rate=0.7)["change in L"] > 0


def test_the_first_rows_disagree(stepper):
    signs = {np.sign(results(stepper, row=row)["∂L/∂w₁"]) for row in training_rows(stepper)[:4]}
    assert signs == {-1, 1}
