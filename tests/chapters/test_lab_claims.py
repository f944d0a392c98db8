"""The things to try in chapters 00 and 05, from the lab's opening settings, and 06's report."""

import nbformat
import numpy as np
import pytest
from coolant.solutions.ch05_training_lab import train_network

import coolant
from coolant.exercises.judge import judge
from coolant.exercises.source import edited
from coolant.views.markup import as_html
from tests import ROOT


def tried(lab, **values):
    lab.set_values(values)
    return lab.run.validation_mse


def test_a_larger_learning_rate_helps_then_swings_then_diverges():
    lab = coolant.lab(simple=True)
    opening = lab.run.validation_mse
    assert tried(lab, learning_rate=0.3) < opening
    tried(lab, learning_rate=0.7)
    assert "up as well as down" in lab.summary()
    lab.learning_rate.index = len(lab.learning_rate.options) - 1
    assert "diverged" in lab.summary()
    lab.reset()
    assert lab.run.validation_mse == opening


def test_more_epochs_bring_the_dots_to_the_diagonal_and_seeds_vary():
    lab = coolant.lab(simple=True)
    assert tried(lab, epochs=0) > 1 > tried(lab, epochs=350) > 2 * tried(lab, epochs=2000)
    losses = [tried(lab, epochs=350, seed=seed) for seed in range(40, 45)]
    assert max(losses) > 1.1 * min(losses)


def test_two_neurons_beat_linear_regression_clearly_and_one_does_not():
    lab = coolant.lab(test_report=False, resume=True)
    assert tried(lab, learning_rate=0.1, epochs=20_000, hidden=1) > 0.9 * lab.shown.line_mse
    assert tried(lab, hidden=2) < lab.shown.line_mse / 3
    assert "up as well as down" in lab.summary()
    assert tried(lab, learning_rate=0.05) < lab.shown.line_mse / 3
    assert np.diff(lab.run.losses[:, 0]).max() < 0


def test_the_noisy_runs_of_the_overfitting_figure_never_oscillate():
    lesson = coolant.lesson_data()
    noisy = coolant.split(coolant.generate(noise=5), lesson.inputs, lesson.target)
    for seed in range(2):
        run = coolant.experiment(noisy, hidden=2, learning_rate=0.07, epochs=10_000, seed=seed)
        assert np.diff(run.losses[:, 0]).max() < 0


def test_unscaled_inputs_saturate_every_neuron_of_the_broken_program():
    (activations,) = (
        coolant.Network(3, [6]).randomise(42).activations(coolant.lesson_data().train.x)
    )
    assert np.abs(activations).min() > 0.99
    assert np.ptp(activations, axis=0).max() < 0.01


@pytest.mark.parametrize(
    ("edits", "status"),
    [
        (["x.std(axis=0) -> x.std(axis=0, ddof=1)"], "passed"),
        (["x.mean(axis=0), x.std(axis=0) -> 0, x.max(axis=0)"], "passed"),
        (["x.mean(axis=0), x.std(axis=0) -> x.mean(), x.std()"], "not right yet"),
        ([*train_network.bug, "0.03 -> 0.001"], "not right yet"),
        ([*train_network.bug, "[6] -> [24]"], "not right yet"),
        ([*train_network.bug, "y.std() -> (100 * y.std())"], "not right yet"),
        (["[loss, validation_loss] -> [loss, loss]"], "not right yet"),
    ],
)
def test_other_ways_to_mend_the_broken_program(edits, status):
    assert judge(train_network, edited(train_network.solution, edits)).status == status


def test_the_report_has_your_network_only_if_you_chose_one_and_it_stays(monkeypatch, tmp_path):
    chapter = nbformat.read(ROOT / "notebooks/06_reading_the_result.ipynb", as_version=4)
    source = {cell.id: cell.source for cell in chapter.cells}
    names = {}

    def report():
        for cell in ("c06-yours", "c06-test-table", "c06-test-dots", "c06-17"):
            exec(source[cell], names)
        return as_html(*names["final_report"]())

    exec(source["c06-01"] + "\n" + source["c06-03"].replace("20_000", "20"), names)
    assert "your network" not in report()

    monkeypatch.setattr(coolant.progress, "course", tmp_path / "another learner")
    coolant.progress.course.mkdir()
    lab = coolant.lab(test_report=False, resume=True)
    lab.hidden.value = 8
    row = f"your network</th><td>{lab.run.test_report().rmse:.3f}"
    assert row in report()
    lab.hidden.value = 2
    assert row in report()
