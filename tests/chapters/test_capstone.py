"""The capstone's checks on sound answers, and its notebook with a learner's answers typed in."""

import re
from itertools import count

import nbformat
import numpy as np
import pytest

from coolant import exercises
from coolant.cells import checks_in
from coolant.exercises import catalogue
from tests import ROOT

RMSE = "np.sqrt(np.mean((method(x[train], y[train], x[held]) - y[held]) ** 2))"
SHUFFLED = "order = np.random.default_rng(seed).permutation(400)"
SPLIT = f"{SHUFFLED}; train = order[:320]; held = order[320:]"
SOUND_CLAIMS = {
    "320 and 80": f"{SPLIT}; return {RMSE}",
    "halves": f"{SHUFFLED}; train, held = np.split(order, 2); return {RMSE}",
    "with a margin": f"{SPLIT}; return 1.1 * {RMSE}",
    "predicts all, scores the held-out": (
        f"{SPLIT}; return np.sqrt(np.mean((method(x[train], y[train], new_x=x) - y)[held] ** 2))"
    ),
    "the mean over folds": (
        f"{SHUFFLED}; folds = [(np.setdiff1d(order, held), held) for held in np.split(order, 5)]; "
        f"return np.mean([{RMSE} for train, held in folds])"
    ),
    "out of bag": (
        "train = np.random.default_rng(seed).integers(400, size=400); "
        f"held = np.setdiff1d(range(400), train); return {RMSE}"
    ),
}


def solution(name):
    return catalogue.solution_source(catalogue.find(name))


def told(name, source, **names):
    return exercises.check_source(name, source, names)["text"]


@pytest.mark.parametrize("way", SOUND_CLAIMS)
def test_a_sound_claim_passes_with_any_seed(way):
    source = f"def honest_error(method, x, y):\n    {SOUND_CLAIMS[way]}"
    for seed in range(10):
        assert told("honest_error", source, seed=seed).startswith("Passed.")


def test_a_claim_that_is_wrong_for_no_known_reason_gets_no_cause():
    text = told("honest_error", solution("honest_error").replace("return", "return 30 *"))
    assert "Its RMSE is 100 m, but you claim 3,000 m." in text
    assert "cause" not in text


def test_a_claim_with_a_margin_is_not_told_that_it_is_the_rmse():
    text = told("honest_error", solution("honest_error").replace("return", "return 1.1 *"))
    assert "is close to the method's RMSE" in text


def test_two_sets_that_overlap_are_told_so_however_few_rows_are_left():
    source = solution("honest_error").replace("order[len(y) // 5 :]", "order[10:]")
    assert "rows that `method` was trained on" in told("honest_error", source)


def test_other_held_out_rows_move_a_claim_by_several_metres():
    x, y = exercises.stopping_trials()
    claim = exercises.fallback("honest_error")
    learn = exercises.fallback("learn")
    orders = [np.random.default_rng(seed).permutation(len(y)) for seed in range(5)]
    assert 3 < np.ptp([claim(learn, x[order], y[order]) for order in orders]) < 15


def test_a_network_with_other_weights_at_each_call_passes():
    source = solution("learn").replace("default_rng(0)", "default_rng(next(seeds))")
    assert told("learn", source, seeds=count(1)).startswith("Passed.")


BOTH = "np.vstack([x, new_x])"
LEAKS = {
    "mean": ("x.mean(axis=0)", f"{BOTH}.mean(axis=0)"),
    "standard deviation": ("x.std(axis=0)", f"{BOTH}.std(axis=0)"),
    "median": ("x.mean(axis=0)", f"np.median({BOTH}, axis=0)"),
}


@pytest.mark.parametrize("statistic", LEAKS)
def test_a_scaler_fitted_on_the_new_rows_too_is_seen_with_no_fixed_seed(statistic):
    source = solution("learn").replace("default_rng(0)", "default_rng(next(seeds))")
    assert "that is a leak" in told("learn", source.replace(*LEAKS[statistic]), seeds=count(1))


def test_a_diverged_network_gets_a_short_number_and_no_cause():
    text = told("learn", solution("learn").replace("0.2", "3.0").replace("2000", "40"))
    assert re.search(r"your RMSE is \d(\.\d+)?e\+?\d\d m", text)
    assert "cause" not in text


@pytest.mark.parametrize("epochs", ["3000", "20"])
def test_only_a_learners_right_answer_goes_to_sea_as_theirs(epochs, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = {}
    for cell in nbformat.read(ROOT / "notebooks/capstone_build_it_yourself.ipynb", 4).cells:
        if cell.cell_type == "code":
            answers = [solution(check.name) for check in checks_in(cell.source)]
            exec("".join(answers).replace("2000", epochs) or cell.source, names)
    scores, _ = names["sea_trials"]()
    assert ("your network" in scores) == (epochs == "3000")
    if "your network" in scores:
        real = np.sqrt(np.mean(names["sea_errors"](names["learn"]) ** 2))
        assert f"<td>{real:.0f}</td>" in scores.partition("your network")[2]
        assert names["claims"]["your network"] == pytest.approx(real, rel=0.3)
