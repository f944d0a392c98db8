"""Every widget and exercise of the live chapters is found, and runs on what the page has."""

import os
import subprocess
import sys

import nbformat
import pytest

import coolant
from coolant.exercises import catalogue
from docs.site.kernel import cells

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
