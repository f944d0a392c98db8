import math
import re
from xml.etree import ElementTree

import numpy as np
import pytest

import coolant
from coolant.views.diagrams import wiring
from coolant.views.style import PURPLE
from coolant.widgets.step import step_explorer
from coolant.widgets.step.arithmetic import OneStep, training_rows
from coolant.widgets.step.picture import neuron_at_work
from coolant.widgets.step.working import STAGES, decimals, working

PUBLISHED = {
    "s =": "−0.1",
    "a =": "−0.099667995",
    "ŷ = v · a": "0.050166003",
    "L =": "0.022450227",
    "d =": "−0.299667995",
    "∂L/∂v": "0.029867308",
    "δ =": "−0.148345590",
    "∂L/∂w₁": "−0.148345590",
    "∂L/∂w₂": "0",
    "∂L/∂w₃": "0.148345590",
    "w₁ ←": "0.214834559",
    "v ←": "0.497013269",
    "c ←": "0.129966799",
}


def all_lines(step):
    return [line for stage in range(len(STAGES)) for line in working(step, stage)]


def calculate(written):
    """Do what a learner with a calculator would do with the text on the screen."""
    python = written.translate(str.maketrans({"−": "-", "×": "*", "²": "**2"}))
    python = re.sub(r"tanh ([\d.]+)", r"tanh(\1)", python.removesuffix(" °C"))
    return eval(python, {"tanh": math.tanh})


@pytest.mark.parametrize(("start", "value"), PUBLISHED.items())
def test_the_worked_example_shows_the_published_values(start, value):
    first = next(line for line in all_lines(OneStep()) if line.formula.startswith(start))
    assert first.result == value


def test_every_line_adds_up_for_every_training_row():
    random = np.random.default_rng(3)
    for label in training_rows():
        step = OneStep(label, random.uniform(-3, 3, 6).round(1), random.choice([0.01, 0.3]))
        lines = all_lines(step)[4:]
        assert sum(bool(line.measured) for line in lines) == 8
        for line in lines:
            result, rounded = calculate(line.result), "σ" in line.formula
            tolerance = pytest.approx(result, abs=0.02 if rounded else 1e-6)
            assert calculate(line.numbers) == tolerance, line
            if line.measured:
                assert calculate(line.measured) == tolerance, line


def test_a_row_is_the_table_row_scaled_as_in_training():
    step, run = OneStep(75), coolant.experiment(epochs=0)
    readings = coolant.generate().loc[75].to_numpy()
    assert step.readings == pytest.approx(readings)
    assert step.scaled == pytest.approx(run.scaler.scale(readings))


def test_held_out_rows_are_not_offered():
    assert set(training_rows()) == set(coolant.lesson_data().train.index)


@pytest.mark.parametrize(
    ("value", "written"),
    [(0, "0"), (-1e-12, "0"), (20, "20"), (-0.14834559, "−0.148345590"), (3e7, "3.000e+07")],
)
def test_decimals(value, written):
    assert decimals(value) == written


def test_the_picture_gives_nothing_away_and_lights_each_stage():
    pictures = [neuron_at_work(OneStep(), stage) for stage in range(len(STAGES))]
    unknown = [picture.shapes.count(">?<") for picture in pictures]
    assert unknown == [8, 4, 3, 2, 1] + [0] * 7
    assert [picture.shapes.count("∂L/∂") for picture in pictures[6:]] == [0, 2, 2, 6, 6, 0]
    assert all(PURPLE in picture.shapes for picture in pictures)


def test_the_buttons_stop_at_both_ends_and_reset_keeps_the_stage():
    widget = step_explorer()
    widget.move(-1)
    assert "1 · The row" in widget.working.value
    widget.row.value, widget.weights[4].value = 75, -2.0
    for _ in range(20):
        widget.move(1)
    assert "0.009523287" not in widget.working.value
    widget.reset()
    assert "0.009523287" in widget.working.value
    assert widget.problem.value == ""


def test_the_diagram_has_a_line_for_each_weight():
    drawing = ElementTree.fromstring(wiring(6).svg)
    assert len(drawing.findall(".//{*}line")) == 3 * 6 + 6
    with pytest.raises(ValueError, match="hidden"):
        wiring(10)


def test_the_chapters_things_to_try():
    worked = OneStep()
    cut = OneStep(parameters=[0.2, -0.1, 0.3, 0, 0, 0.1])
    assert (cut.before.gradient != 0).tolist() == [False] * 4 + [True] * 2
    saturated = OneStep(parameters=[3, -0.1, 0.3, 0, 0.5, 0.1])
    assert saturated.before.loss > worked.before.loss
    assert abs(saturated.before.gradient[3]) < abs(worked.before.gradient[3]) / 10
    assert OneStep(learning_rate=0.7).after.loss > worked.before.loss
    first_rows = sorted(training_rows())[:5]
    assert {np.sign(OneStep(row).before.gradient[0]) for row in first_rows} == {-1, 1}
