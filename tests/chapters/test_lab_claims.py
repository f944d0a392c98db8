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


def test_the_large_network_overfits_from_seeds_that_the_chapter_does_not_use():
    lesson = coolant.lesson_data()
    noisy = coolant.split(coolant.generate(noise=5), lesson.inputs, lesson.target)
    for seed in (5, 6):
        long = {"learning_rate": 0.1, "epochs": 5000, "seed": seed}
        small = coolant.experiment(noisy, hidden=2, **long)
        large = coolant.experiment(noisy, hidden=16, **long)
        assert large.train_mse < small.train_mse
        assert large.validation_mse > 1.1 * small.validation_mse
        assert np.diff(small.losses[:, 0]).max() < 0  # so oscillation plays no part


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


@pytest.fixture
def chapter_06():
    """The names of chapter 06, once its cells have run as far as the sealed report."""
    chapter = nbformat.read(ROOT / "notebooks/06_reading_the_result.ipynb", as_version=4)
    source = {cell.id: cell.source for cell in chapter.cells}
    names = {}
    for cell in ("c06-01", "c06-03", "c06-yours", "c06-test-table", "c06-test-dots", "c06-17"):
        exec(source[cell].replace("20_000", "20"), names)
    return names


def report(chapter):
    return as_html(*chapter["final_report"]())


def test_with_no_run_before_the_first_look_the_report_has_no_network_of_yours(chapter_06):
    assert "your network" not in report(chapter_06)
    coolant.lab().hidden.value = 8
    assert "your network" not in report(chapter_06)


def test_the_report_scores_the_last_run_before_the_look_even_if_its_cells_ran_earlier(chapter_06):
    lab = coolant.lab(test_report=False, resume=True)
    lab.hidden.value = 8
    row = f"your network</th><td>{lab.run.test_report().rmse:.3f}"
    assert row in report(chapter_06)
    lab.hidden.value = 2
    assert row in report(chapter_06)


def test_typed_settings_that_diverge_do_not_become_final(chapter_06):
    chapter_06["settings"] = {"learning_rate": 1.0}
    with pytest.raises(coolant.DivergedError):
        report(chapter_06)
    chapter_06["settings"] = {"hidden": 3}
    rmse = coolant.experiment(hidden=3).test_report().rmse
    assert f"your network</th><td>{rmse:.3f}" in report(chapter_06)
