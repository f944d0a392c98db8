"""The capstone and chapters 03 and 04, with a learner's answers typed into their cells."""

import inspect
import re
from importlib import import_module

import nbformat
import pytest

from coolant.exercises import catalogue
from tests import ROOT

FOLDER = ROOT / "notebooks"
CAPSTONE = "capstone_build_it_yourself"


def course_solution(name):
    return catalogue.solution_source(catalogue.find(name))


def other_answer(name):
    home = catalogue.find(name).solution.__module__.rpartition(".")[2]
    module = import_module(f"tests.exercises.answers.{home}")
    imports = re.findall(r"(?m)^import .*", inspect.getsource(module))
    return "\n".join([*imports, inspect.getsource(getattr(module, name))])


@pytest.fixture
def take(monkeypatch, tmp_path, capsys):
    """Run a notebook with `answer(name)` for each stub. Gives its variables and its output."""
    monkeypatch.setenv("MPLBACKEND", "agg")

    def take(stem, answer):
        namespace = {}
        for cell in nbformat.read(FOLDER / f"{stem}.ipynb", as_version=4).cells:
            if cell.cell_type == "code":
                check = re.search(r'exercises\.check\("(\w+)".*', cell.source)
                exec(f"{answer(check[1])}\n{check[0]}" if check else cell.source, namespace)
        return namespace, capsys.readouterr().out

    return take


@pytest.mark.parametrize("answer", [course_solution, other_answer])
def test_right_answers_go_to_sea_with_an_honest_claim(take, answer):
    namespace, output = take(CAPSTONE, answer)
    real, claims = namespace["real"], namespace["claims"]
    assert real["your network"] < real["straight line"] / 3
    assert claims["your network"] == pytest.approx(real["your network"], rel=0.3)
    assert f"{real['straight line']:.0f}" not in output


def test_a_wrong_answer_is_diagnosed_and_nothing_stands_in_for_it(take):
    namespace, output = take(CAPSTONE, lambda name: course_solution(name).replace("2000", "20"))
    assert "has not learned the bends" in output
    assert "your network" not in namespace["real"]


@pytest.mark.parametrize(
    ("stem", "result"),
    [
        ("03_forward_loss_backprop", "Parameters agree to 9 decimals: True"),
        ("04_one_neuron_by_hand", "v    0.029867308   0.029867308   0.029867308"),
    ],
)
def test_the_chapters_run_on_the_learners_own_functions(take, stem, result):
    _, output = take(stem, other_answer)
    assert result in output
    assert "use your own function" in output
    assert "use the course's solution" not in output
