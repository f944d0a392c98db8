"""Answers that are classes or closures, answers judged by their result, and answers as text."""

import json
from dataclasses import replace

import numpy as np
import pytest

from coolant import exercises
from coolant.exercises import catalogue
from coolant.exercises.declare import exercise, require, require_numbers
from coolant.exercises.judge import judge
from coolant.exercises.watch import recorded, recording, row_numbers
from tests.exercises.mutants import survivors


def _slope_of_product(Dual, x, y):
    product = Dual(x, 1.0) * Dual(x, 1.0) * y
    return product.value, product.slope


@exercise(
    cases=lambda: [(1.5, 0.7), (-0.3, 2.1)],
    use=_slope_of_product,
    returns=["the value", "the slope"],
    hints=["One.", "Two."],
)
class Dual:
    def __init__(self, value: float, slope: float = 0.0) -> None:
        self.value, self.slope = value, slope

    def __mul__(self, other: "Dual | float") -> "Dual":
        other = other if isinstance(other, Dual) else Dual(other)
        return Dual(self.value * other.value, self.slope * other.value + self.value * other.slope)


Dual.mistakes_from("""
    + self.value * other.slope ->
        The product rule has two terms.
""")


@exercise(
    cases=lambda: [([0.5, 1.2345, -4.0],)],
    use=lambda make, values: list(map(make(), values)),
    returns=["the totals"],
    hints=["One.", "Two."],
)
def running_total():
    total = 0.0

    def add(value: float) -> float:
        nonlocal total
        total += value
        return total

    return add


running_total.mistakes_from("""
    += -> =
        It forgets.
""")


def _review(predict, x, y):
    new = np.linspace(0.05, 0.95, 7)
    error = np.abs(require_numbers("the prediction", predict(new), new.shape) - new**2).max()
    require(error < 0.05, f"it misses by {error:.2f}.", "A straight line cannot bend.")
    return f"It misses by {error:.2f} at most."


@exercise(
    cases=lambda: [(np.linspace(0, 1, 9), np.linspace(0, 1, 9) ** 2)],
    review=_review,
    returns=["a function that predicts"],
    hints=["One.", "Two."],
)
def fit_curve(x, y):
    return np.poly1d(np.polyfit(x, y, 2))


def _probe_for_leak(answer):
    method, calls = recorded(lambda rows: 0.0)
    answer(method, np.arange(10.0))
    seen = row_numbers(calls[0].arguments["rows"], np.arange(10.0))
    require(9 not in seen, "the last row was given to `method`.", "It is the test row.")


@exercise(
    cases=lambda: [(np.mean, np.array([1.0, 2.0, 6.0]))],
    returns=["the error"],
    hints=["One.", "Two."],
    probe=_probe_for_leak,
    bug=["values[:-1] -> values"],
)
def last_error(method, values):
    return method(values[:-1]) - values[-1]


@pytest.fixture(autouse=True)
def catalogued(monkeypatch):
    ours = {each.name: each for each in (Dual, running_total, fit_curve, last_error)}
    find = catalogue.find
    monkeypatch.setattr(catalogue, "find", lambda name: ours.get(name) or find(name))


def told(name, source):
    return json.loads(json.dumps(exercises.check_source(name, source)))["text"]


@pytest.mark.parametrize("kind", [Dual, running_total], ids=lambda kind: kind.name)
def test_a_class_or_closure_passes_as_shown_and_its_mistake_is_named(kind):
    source = catalogue.solution_source(kind)
    assert "float" not in source
    assert told(kind.name, source).startswith("Passed.")
    assert judge(kind, kind.mistakes[0].function).diagnosis == kind.mistakes[0].diagnosis


def test_a_blank_method_or_inner_function_is_named():
    given = catalogue.solution_source(Dual).split("        other =")[0]
    assert told("Dual", given + "        ...").startswith("Not attempted yet. `__mul__` is still")
    stub = "def running_total():\n    def add(value):\n        ...\n    return add"
    assert told("running_total", stub).startswith("Not attempted yet. `add` is still blank.")
    assert "line 6, in __mul__: return slef" in told("Dual", given + "        return slef")
    assert "could not use your answer" in told("Dual", given.split("    def __mul__")[0])


def test_a_lent_class_works_and_is_never_a_pass():
    lent = exercises.fallback("Dual")
    assert isinstance(lent(2.0) * 3.0, lent)
    assert not exercises.is_right("Dual", lent)
    assert not exercises.is_right("Dual", type("Dual", (lent,), {}))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return lambda new: np.interp(new, x, y)", "Passed. It misses by 0.00 at most."),
        ("return np.poly1d(np.polyfit(x, y, 1))", "likely cause. A straight line cannot bend."),
        ("return lambda new: new[:, None] ** 2", "shape `(7, 1)`"),
        ("return lambda new: new * np.nan", "You have `nan`"),
        ("return lambda new: list(new**2)", "need a NumPy array"),
        ("return lambda new: nwe", "line 2, in <lambda>"),
        ("return lambda new: new + 1e66", "misses by 1.0e+66."),
        ("return y", "could not use your answer"),
        ("print(y)", "forget `return`"),
        ("...", "Not attempted yet."),
        ("predict = ...; return predict", "Not attempted yet."),
    ],
)
def test_any_method_is_judged_by_its_result(body, words):
    assert words in told("fit_curve", f"def fit_curve(x, y):\n    {body}")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def scale(x, mu, sigma):\n    return x - mu / sigma", "Brackets are missing"),
        ("def scale(x, mu, sigma):\n    return (x - mu", "line 2: return (x - mu\nerror: Syntax"),
        ("a = 1\nb = c", "line 2, in <module>: b = c\nerror: NameError"),
        ("", "does not define `scale`"),
        ("def scale(x, m, s):\n return np.divide(x - m, s)\nexercises.check(1)", "Passed."),
    ],
)
def test_source_text_gets_the_notebooks_feedback(source, words):
    result = exercises.check_source("scale", source)
    assert words in result["text"]
    assert result["solution"] == "def scale(x, mu, sigma):\n    return (x - mu) / sigma"
    assert len(result["hints"]) == 2


def test_mutants_expose_weak_cases_in_every_kind_of_exercise():
    whole = replace(catalogue.find("scale"), cases=lambda: [(np.array([31.0, 13.0]), 25.0, 6.0)])
    assert "return truncated((x - mu) / sigma)" in survivors(whole)
    assert "total = value" in survivors(replace(running_total, cases=lambda: [([0.5],)]))
    assert not survivors(running_total)
    assert any(
        "self.slope / other.value" in line
        for line in survivors(replace(Dual, cases=lambda: [(1, 1)]))
    )
    assert survivors(replace(fit_curve, review=lambda *_: "Anything goes."))
    assert not survivors(fit_curve)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return method(values) - values[-1]", "Not mended yet."),
        ("return method(values[1:]) - values[-1]", "Not right yet."),
        ("return 0 * method(values) + values[:-1].mean() - values[-1]", "It is the test row."),
        ("return method(rows=values[:-1]) if values[0] == 0 else 1 / 0", "ZeroDivisionError"),
        ("return method(values[:-1]) - values[-1]", "Passed."),
    ],
)
def test_a_broken_program_and_a_right_result_got_in_the_wrong_way(body, words):
    assert words in told("last_error", f"def last_error(method, values):\n    {body}")


def test_watching_records_use_and_leaves_nothing_changed():
    class Model:
        def score(self, rows="validation"):
            return len(rows)

    score = Model.score
    with recording(Model, "score") as calls:
        assert (Model().score(), Model().score("test")) == (10, 4)
    assert [call.arguments["rows"] for call in calls] == ["validation", "test"]
    assert Model.score is score
    assert row_numbers([[3, 4], [9, 9]], [[1, 2], [3, 4]]) == [1, None]


def test_a_missing_library_is_neither_a_pass_nor_a_failure():
    assert judge(replace(fit_curve, needs="not_installed"), fit_curve).status == "not checked"


def test_the_solution_runs_once_on_each_case_however_often_an_answer_is_checked():
    double, calls = recorded(lambda x: 2 * x)
    doubling = exercise(cases=lambda: [(1.5,), (4.0,)], returns=["y"], hints=[])(double)
    assert judge(doubling, lambda x: x + x).status == "passed"
    assert judge(doubling, lambda x: x + 1.5).finding == "Case 2 of 2: y is not right."
    assert len(calls) == 2
