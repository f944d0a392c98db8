"""The simulation of chapter 09, and the profiler and the checkpoint control of chapter 10."""

import math

import numpy as np
import pytest

import coolant
from coolant.widgets.flattery import TYPICAL_ERROR, flattery_explorer
from coolant.widgets.profile import profile, profile_explorer
from coolant.widgets.resume import resume_explorer

SETTINGS = {"optimizer": "adam", "batch_size": 32}


@pytest.mark.parametrize(
    ("tries", "expected_lowest"),  # of so many standard normal draws
    [(1, 0), (2, -1 / math.sqrt(math.pi)), (3, -1.5 / math.sqrt(math.pi))],
)
@pytest.mark.parametrize(("differences", "luck"), [(0, 0.2), (0.1, 0.2), (0.2, 0.01)])
def test_the_simulated_winner_matches_theory(tries, expected_lowest, differences, luck):
    widget, spread = flattery_explorer(), math.hypot(differences, luck)
    widget.differences.value, widget.luck.value = differences, luck
    scored, true = (np.array(widget.winners(tries)) - TYPICAL_ERROR) / spread
    assert scored == pytest.approx(expected_lowest, abs=0.1)
    assert true == pytest.approx(expected_lowest * (differences / spread) ** 2, abs=0.1)


def test_repeats_shrink_the_flattery_by_their_square_root():
    widget = flattery_explorer()
    once = np.subtract(*widget.winners(18))
    widget.repeats.value = 9
    assert np.subtract(*widget.winners(18)) == pytest.approx(once / 3)


def test_the_simulation_draws_at_both_ends_of_every_slider():
    widget = flattery_explorer()
    for slider in (widget.tries, widget.repeats, widget.luck, widget.differences):
        for end in (len(slider.options) - 1, 0):
            before, slider.index = widget.screen.value, end
            assert widget.screen.value != before
            assert widget.problem.value == ""


def test_a_profile_counts_calls_and_separates_own_from_cumulative_time():
    def inner():
        return math.exp(1)

    def outer():
        for _ in range(7):
            inner()

    names, calls, own, cumulative = zip(*profile(outer), strict=True)
    at = names.index
    assert [calls[at(name)] for name in ("outer", "inner", "math.exp")] == [1, 7, 7]
    assert cumulative[at("outer")] == pytest.approx(own[at("outer")] + cumulative[at("inner")])
    assert list(own) == sorted(own, reverse=True)


def test_the_profile_waits_to_be_asked_for_and_no_time_reaches_the_stored_text():
    widget = profile_explorer({"<b>": lambda: sum(range(9))})
    assert not widget.result.value
    assert not any(letter.isdigit() for letter in widget.summary() + widget.still().alt)
    widget.measure("<b>")
    assert "builtins.sum" in widget.result.value and "<b>" not in widget.result.value


def test_the_profiler_shows_a_learners_error_and_refuses_a_result_for_a_function():
    widget = profile_explorer({"broken": lambda: 1 / 0, "fine": lambda: 1})
    widget.children[1].children[0].click()
    assert "ZeroDivisionError" in widget.problem.value
    with pytest.raises(ValueError, match="a name and a function"):
        profile_explorer({"called": 3})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "results" / "mine.npz"


@pytest.fixture
def unbroken():
    return coolant.experiment(epochs=10, **SETTINGS)


def epochs_on_disk(path):
    return {file.name: coolant.load(file).settings.epochs for file in path.parent.iterdir()}


def test_continuing_after_a_restart_is_exact_and_every_earlier_file_is_kept(unbroken, path):
    first = resume_explorer(unbroken, path)
    assert first.continue_button.disabled
    assert not path.parent.exists()
    first.afresh_button.click()

    second = resume_explorer(unbroken, path)
    assert (second.summary(), second.still()) == (first.summary(), first.still())
    second.continue_button.click()
    assert np.array_equal(coolant.load(path).network.parameters, unbroken.network.parameters)

    first.epochs.value = 2
    first.afresh_button.click()
    assert "mine-earlier-2.npz" in first.status.value
    assert epochs_on_disk(path) == {
        "mine.npz": 2,
        "mine-earlier-1.npz": 5,
        "mine-earlier-2.npz": 10,
    }


def test_a_damaged_checkpoint_is_kept_too(unbroken, path):
    path.parent.mkdir()
    unbroken.save(path)
    cut = path.read_bytes()[:2000]
    path.write_bytes(cut)
    widget = resume_explorer(unbroken, path)
    assert widget.continue_button.disabled
    assert "truncated" in widget.status.value
    widget.afresh_button.click()
    assert path.with_name("mine-earlier-1.npz").read_bytes() == cut
    assert coolant.load(path).settings.epochs == 5


def test_a_foreign_file_turns_both_buttons_off(unbroken, path):
    path.parent.mkdir()
    path.write_bytes(b"my notes")
    widget = resume_explorer(unbroken, path)
    assert widget.continue_button.disabled and widget.afresh_button.disabled
    widget.afresh_button.click()
    assert path.read_bytes() == b"my notes"


def test_a_checkpoint_of_other_rows_is_not_continued(unbroken, path):
    path.parent.mkdir()
    other = coolant.split(coolant.generate(seed=3), list(unbroken.inputs), unbroken.target)
    coolant.experiment(other, epochs=3).save(path)
    widget = resume_explorer(unbroken, path)
    widget.continue_button.click()
    assert "other rows" in widget.problem.value
    assert epochs_on_disk(path) == {"mine.npz": 3}


def test_a_diverged_run_leaves_the_file_alone(path):
    wild = coolant.experiment(epochs=0, learning_rate=50)
    path.parent.mkdir()
    wild.save(path)
    widget = resume_explorer(wild, path)
    widget.epochs.value = 500
    widget.continue_button.click()
    assert "diverged" in widget.problem.value
    assert epochs_on_disk(path) == {"mine.npz": 0}
