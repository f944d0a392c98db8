"""Every widget and exercise of the live chapters is found, and runs on what the page has."""

import os
import subprocess
import sys

import nbformat
import pytest

import coolant
from coolant.exercises import catalogue
from coolant.widgets import last_lab_settings
from docs.site.kernel import cells, memory
from docs.site.kernel.session import follow_link

from .host import ROOT

CHAPTERS = [
    path
    for path in sorted(ROOT.glob("notebooks/*.ipynb"))
    if path.name.startswith(cells.LIVE_CHAPTERS)
]
each_chapter = pytest.mark.parametrize("notebook", CHAPTERS, ids=lambda path: path.stem)


@each_chapter
def test_every_exercise_is_found(notebook):
    found = cells.code_cells(notebook)
    key = notebook.name.split("_")[0]
    declared = catalogue.names_in(key) if key in catalogue.modules() else ()
    assert sorted(cell["exercise"] for cell in found if cell["exercise"]) == sorted(declared)


@pytest.mark.deployment
@each_chapter
def test_live_cells_run_with_numpy_and_ipywidgets_alone(notebook, tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.site.natively", notebook],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        encoding="utf-8",
    )
    if done.returncode or done.stderr:
        pytest.fail(done.stderr, pytrace=False)


@pytest.mark.parametrize(
    ("scores", "stored"), [("np.mean(y)", []), ("pd.Series(y).mean()", [2])], ids=["live", "stored"]
)
def test_a_seal_is_stored_only_if_the_page_cannot_work_it_out(scores, stored, tmp_path):
    sources = ["import numpy as np, pandas as pd", f"def scores(): return {scores}", "seal(scores)"]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    html = coolant.sealed("", data=[1])._repr_html_()
    notebook.cells[2].outputs = [nbformat.v4.new_output("display_data", {"text/html": html})]
    nbformat.write(notebook, tmp_path / "06_any.ipynb")
    assert cells.stored_seals(tmp_path / "06_any.ipynb") == stored


@pytest.mark.parametrize(
    "earlier",
    [
        "import absent, math\nx = math.floor(3.5)",
        "x = absent\nx = 3",
        "x = 1\nx += 2\nother = absent",
        "a = [1]\na.append(2)\nx = sum(a)\na.append(absent)",
        "a = {}\nfor n in range(3):\n    a[n] = n\nx = len(a)",
        "n = absent\nfor n in [3]:\n    x = n",
        "y = absent\ndef f(y):\n    return g(y)\ndef g(y):\n    return y\nx = f(3)",
        "k = 3\nclass C:\n    size = k\nx = C.size",
        "k = 1\nx = sum(k for _ in range(3))\nk = absent",
    ],
)
def test_only_the_statements_that_a_cell_needs_are_run(earlier):
    above, names = list(cells.statements(earlier, "above")), {}
    for statement in cells.needed(above, list(cells.statements("print(x)", "cell"))):
        exec(statement.code, names)
    assert names["x"] == 3


def test_a_slow_statement_runs_again_only_when_its_code_or_its_inputs_change(monkeypatch):
    monkeypatch.setattr(memory, "SLOW", 0)
    kept = memory.Memory()
    trainings = []

    def last_draw(seed):
        source = f"draws = iter(range({seed}, 9))\nfirst = train(draws)\nlast = next(draws)"
        names = {"train": lambda draws: trainings.append(seed) or next(draws)}
        program = list(cells.statements(source, ""))
        for place, statement in enumerate(program):
            kept.run(statement, program[:place], names, recall=place < 2)
        return names["last"]

    assert [last_draw(1), last_draw(1), last_draw(5)] == [2, 2, 6]
    assert trainings == [1, 5]


WHOLE_LINK = "hidden=7&learning_rate=0.1&epochs=5&seed=41&lab=1"


@pytest.mark.parametrize(
    "link",
    [WHOLE_LINK[:-7], WHOLE_LINK.replace("&", "&amp;"), WHOLE_LINK.replace("epochs", "epoch")],
    ids=["cut short", "escaped", "misspelt"],
)
def test_a_damaged_link_is_refused_whole(link):
    lab = coolant.lab()
    assert follow_link(lab, link).startswith("The link's settings were not used.")
    assert lab.values["hidden"] == 6


def test_a_link_is_no_choice_until_the_learner_moves_a_slider():
    lab = coolant.lab()
    lab.set_values({"hidden": 3})
    assert follow_link(lab, WHOLE_LINK) == ""
    assert (lab.values["hidden"], last_lab_settings()["hidden"]) == (7, 3)
    lab.set_values({"seed": 1})
    assert last_lab_settings()["hidden"] == 7
