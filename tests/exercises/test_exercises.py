"""What a learner is told, and what is remembered."""

import math
import operator
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from coolant import exercises
from coolant.exercises import catalogue, record
from coolant.exercises.cards import printable
from coolant.exercises.compare import difference
from coolant.exercises.judge import judge

from .answers import ch02_split_scale as answers


@pytest.fixture(autouse=True)
def shown(monkeypatch, tmp_path):
    cards = []
    monkeypatch.setattr(exercises, "_display", cards.append)
    return cards


@pytest.fixture
def told(shown):
    def check(name, function):
        exercises.check(name, function)
        return shown[-1].text

    return check


def passed(folder):
    chapters = record.passes(folder).values()
    return {name for chapter in chapters for name, done in chapter.items() if done}


def untouched(x, mu, sigma):
    """Return the z-scores."""
    ...


def with_blanks(x, mu, sigma):
    distance = ...
    return distance / sigma


def blanks_in_an_array(x, mu, sigma):
    z = ...
    return np.array([z])


def as_nbgrader_leaves_it(x, mu, sigma):
    raise NotImplementedError


def forgets_return(x, mu, sigma):
    x = (x - mu) / sigma


def works_in_place(x, mu, sigma):
    x -= mu
    return x / sigma


def fails_inside_numpy(x, mu, sigma):
    z = (x - mu) / sigma
    return np.reshape(z, (7, 7))


@pytest.mark.parametrize(
    "stub", [untouched, with_blanks, blanks_in_an_array, as_nbgrader_leaves_it]
)
def test_a_stub_is_not_attempted_yet(told, stub):
    assert told("scale", stub).startswith("Not attempted yet.")


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (forgets_return, "forget `return`"),
        (works_in_place, "changed its input `x`"),
        (lambda x, mu, sigma: ((x - mu) / sigma)[:, None], "shape `(3, 1)`, but should be an"),
        (lambda x, mu, sigma: np.mean(x), "is a single number, but should be"),
        (lambda x, mu, sigma: (x - x) / 0, "You have `nan`"),
        (lambda x, mu, sigma: (x - mu) / sigma * 1.0001, "look for rounding"),
        (lambda x, mu, sigma: "z", "should be an array of numbers"),
        (lambda x, mu, sigma: [[1], [2, 3]], "should be an array of numbers"),
        (lambda x: x, "must take `(x, mu, sigma)`"),
        (lambda x, mu, sigma: sys.exit(), "SystemExit"),
        (lambda x, mu, sigma: np.array([1, 0, -2]), "Case 2 of 2"),
    ],
)
def test_slips_that_any_exercise_invites(told, function, words, tmp_path):
    text = told("scale", function)
    assert words in text
    assert "likely cause" not in text
    assert not passed(tmp_path)


def test_an_error_points_at_the_learners_line(told):
    line = fails_inside_numpy.__code__.co_firstlineno + 2
    text = told("scale", fails_inside_numpy)
    assert f"line {line}, in fails_inside_numpy: return np.reshape(z, (7, 7))" in text


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("tanh(x)", "write `np.tanh`"),
        ("x / spread", "knows no `spread`"),
        ("x / N", "Count it with `len(...)`"),
        ("untouched(x, mu, sigma) + 1", "earlier exercises"),
        ("x ^ 2", "`x**2`"),
        ("sigma(x - mu)", "To multiply"),
        ("mu / (4,18 * sigma)", "decimal comma"),
        ("x[:0.6 * len(x)]", "whole number"),
        ("[[[0]][item] for item in [[0]]]", "an item as an index"),
        ("__import__('numpy').ln(x)", "`np.log`"),
        ("type('Logged', (), {})() > 0", "`.value`"),
        ("x[3]", "counts from 0"),
        ("x[:, 0]", "fewer dimensions"),
        ("operator.setitem(range(3), 0, 1)", "`list(range(...))`"),
        ("1 if x == 0 else x", "`np.where("),
        ("math.tanh(x)", "not `math.tanh`"),
        ("x @ x[:2]", "In `A @ B`"),
        ("x * x[:2]", "element by element"),
        ("[a for a, b in [x]]", "number of names"),
        ("(x, mu) - x", "Several results"),
        ("(left_over - mu) / sigma", "reads `left_over` from another cell"),
    ],
)
def test_common_python_errors_are_put_in_plain_words(told, code, words):
    notebook = {"math": math, "operator": operator, "untouched": untouched, "left_over": np.ones(5)}
    text = told("scale", eval(f"lambda x, mu, sigma: {code}", notebook))
    assert words in text.partition("Worth checking.")[2]


def test_whole_numbers_that_match_a_mistake_by_chance_get_no_diagnosis(told):
    text = told("shuffled_order", lambda count, draws: [0, 3, 2, 1, *range(4, count)])
    assert text.startswith("Not right yet.")
    assert "likely cause" not in text


def test_the_first_wrong_quantity_stands_beside_the_right_one(told):
    text = told("fit_scaler", lambda table, train: (table[train].mean(axis=0), [1, 2]))
    assert "σ is wrong in 2 of 2 places" in text
    assert "yours: [1, 2]\nright: [163.299316, 4.0824829]" in text
    assert "return 2 values, in this order: μ, σ" in told("fit_scaler", lambda table, train: 1)


def test_a_half_filled_stub_gets_feedback_on_the_filled_half(told):
    def half(table, train):
        sigma = ...
        return table.mean(axis=0), sigma

    assert "on all the rows" in told("fit_scaler", half)


def test_two_mistakes_at_once_are_both_named(told):
    def sample_sigma_and_no_care_for_constants(table, train):
        rows = pd.DataFrame(table).iloc[train]
        return rows.mean(), rows.std()

    text = told("fit_scaler", sample_sigma_and_no_care_for_constants)
    assert "sample standard" in text
    assert "Give such a column σ = 1" in text


def test_a_mistake_that_explains_only_one_case_is_not_named(told):
    text = told("scale", lambda x, mu, sigma: (mu - x) / sigma if x.ndim == 1 else x)
    assert text.startswith("Not right yet.")
    assert "likely cause" not in text


def test_an_error_above_a_blank_is_shown_with_its_line(told):
    def misspelt(table, train):
        mu = tabel[train].mean(axis=0)  # noqa: F821
        sigma = ...
        return mu, sigma

    def no_such_method(table, train):
        sigma = ...
        mu = table[train].average(axis=0)
        return mu, sigma

    assert "in misspelt: mu = tabel[train]" in told("fit_scaler", misspelt)
    assert "NameError: name 'tabel'" in told("fit_scaler", misspelt)
    assert "AttributeError" in told("fit_scaler", no_such_method)


@pytest.mark.parametrize(
    ("name", "change", "words"),
    [
        ("scale", np.ndarray.tolist, "is a `list`, and the cells below need a NumPy array"),
        ("make_rows", pd.DataFrame, "is a `DataFrame`"),
        ("shuffled_order", np.float64, "must be of type `int`"),
        ("smallest_good_size", float, "must be of type `int`"),
        ("range_flag", np.int64, "must hold True and False"),
    ],
)
def test_right_values_that_the_cells_below_cannot_use_do_not_pass(told, name, change, words):
    text = told(name, lambda *case: change(catalogue.find(name)(*case)))
    assert text.startswith("Not right yet.")
    assert words in text


def test_a_learners_text_stays_text(told, shown):
    told("scale", lambda x, mu, sigma: float("<script>`$x$`"))
    assert "&lt;script&gt;`$x$`" in shown[-1].html
    assert "<script" not in shown[-1].html


@pytest.mark.parametrize(
    ("value", "same", "other"),
    [
        (np.nan, float("nan"), 0),
        (None, None, 0),
        (["a", "b"], np.array(["a", "b"]), ["a", "c"]),
        ({"a": 1, "b": [2]}, {"b": np.array([2]), "a": 1}, {"a": 1}),
        ([np.ones(2), 3], ([1, 1], 3.0), [np.ones(2), 4]),
        ("a", "a", np.zeros(3)),
    ],
)
def test_values_of_other_kinds(value, same, other):
    assert difference(same, value) is None
    assert difference(other, value)


def test_hints_come_in_stages_and_a_check_never_holds_the_solution(told, shown):
    told("scale", untouched)
    exercises.hint("scale")
    check, hint = (card.html for card in shown)
    assert "Hint 2 of 2" in check
    assert "return (x - mu) / sigma" not in check
    assert "return (x - mu) / sigma" in hint.split("</details>")[0].split("Hint 2 of 2")[1]


def test_reveal_is_folded_and_keeps_a_right_function(shown):
    assert exercises.reveal("scale", answers.scale) is answers.scale
    assert "<details open" not in shown[-1].html
    assert exercises.reveal("scale", forgets_return, open=True)(7, 1, 2) == 3
    assert "<details open" in shown[-1].html
    assert shown[-1].text.startswith("def scale(x, mu, sigma):\n")


def test_every_answer_of_a_quiz_is_explained_but_folded(shown):
    exercises.quiz("01")
    for question in catalogue.questions("01"):
        for answer in question.answers:
            assert answer.why in shown[-1].html
            assert answer.why not in shown[-1].text


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: exercises.check("fit_scalar", untouched), "Did you mean 'fit_scaler'"),
        (lambda: exercises.check(untouched, "scale"), "name of the exercise first"),
        (lambda: exercises.check("scale", 3.0), "no brackets"),
        (lambda: exercises.quiz("99"), "chapter must be"),
        (lambda: exercises.progress("no such folder"), "no folder"),
    ],
)
def test_bad_calls_name_the_remedy(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_finding_every_exercise_loads_no_large_library(tmp_path):
    code = "import sys; from coolant import exercises; exercises.progress(); print(*sys.modules)"
    run = [sys.executable, "-c", code]
    loaded = subprocess.run(run, cwd=tmp_path, capture_output=True, check=True).stdout.split()
    large = b"coolant.weather.region ipywidgets matplotlib pandas sklearn torch".split()
    assert not set(large) & set(loaded)


def test_a_pass_is_kept_and_changes_no_later_output(told, tmp_path, capsys):
    before = told("scale", untouched)
    assert told("scale", answers.scale).startswith("Passed.")
    assert told("scale", untouched) == before
    assert passed(tmp_path) == {"scale"}
    exercises.progress()
    to_do = [name for name in catalogue.names_in("02") if name != "scale"]
    assert f"02  1 of {len(to_do) + 1}  to do: {', '.join(to_do)}" in capsys.readouterr().out


def test_the_courses_solution_is_never_a_pass(told, tmp_path):
    lent, exercise = exercises.reveal("scale"), catalogue.find("scale")
    for function in (lent, lambda *values: lent(*values), exercise, exercise.solution):
        assert told("scale", function).startswith("Not your own.")
        assert not exercises.is_right("scale", function)
    assert not passed(tmp_path)


def test_a_lent_solution_may_help_with_another_exercise(told):
    fit_scaler = exercises.reveal("fit_scaler")

    def scale(x, mu, sigma):
        zero, one = fit_scaler(np.array([[-1.0], [1.0]]), [0, 1])
        return (x - mu - zero[0]) / sigma * one[0]

    assert told("scale", scale).startswith("Passed.")


def test_under_nbgrader_all_but_a_pass_raises(told, monkeypatch, tmp_path):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    for function in (untouched, forgets_return, exercises.fallback("scale", untouched)):
        with pytest.raises(AssertionError, match="Not "):
            exercises.check("scale", function)
    assert told("scale", answers.scale).startswith("Passed.")
    assert not passed(tmp_path)


def test_a_folder_that_cannot_keep_progress_says_so(told, tmp_path):
    (tmp_path / ".coolant-progress").write_bytes(b"in the way")
    assert told("scale", answers.scale).endswith("so the pass is not saved.")


def test_a_result_of_nan_alone_gets_no_diagnosis():
    scale = replace(catalogue.find("scale"), mistakes=[])
    scale.mistake("You divided 0 by 0.", lambda x, mu, sigma: 0 * x / 0)
    assert judge(scale, lambda x, mu, sigma: np.sqrt(-1 - x**2)).diagnosis == ""


def test_outside_a_notebook_the_symbols_are_spelt_out(tmp_path):
    code = "from coolant import exercises; exercises.check('fit_scaler', lambda *_: 1)"
    environment = {**os.environ, "PYTHONIOENCODING": "cp437"}
    run = [sys.executable, "-c", code]
    done = subprocess.run(run, cwd=tmp_path, env=environment, capture_output=True, check=True)
    assert b"in this order: mu, sigma." in done.stdout


def test_the_symbols_of_calculus_are_spelt_plainly_for_a_terminal():
    assert printable("∂L/∂w, √N, λ, 10⁻⁸") == "dL/dw, sqrt N, lambda, 10^-8"
