"""Every widget and exercise of the live chapters is found, and runs on what the page has."""

import json
import os
import subprocess
import sys

import nbformat
import pytest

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
def test_no_widget_or_exercise_is_left_dead(notebook):
    found = cells.code_cells(notebook)
    stored = [str(cell.get("outputs")) for cell in nbformat.read(notebook, 4).cells]
    for cell in found:
        shown = stored[cell["index"]]
        if "coolant-still" in shown and "coolant-sealed" not in shown:
            assert cell["widget"], f"The site will not find this widget:\n{cell['source']}"
    key = notebook.name[:2]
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
    replies = [json.loads(line)["result"] for line in done.stdout.splitlines()]
    live = [cell for cell in cells.code_cells(notebook) if cell["widget"] or cell["exercise"]]
    assert len(replies) == len(live) > 0
    assert [reply for reply in replies if not (reply.get("model") or reply.get("passed"))] == []


@pytest.mark.parametrize(
    ("source", "widget"),
    [
        ("import coolant\ncoolant.lab(epochs=5)", "lab"),
        ("mine = coolant.lab()\nmine", "lab"),
        ("leak_explorer(\n    data,\n)", "leak_explorer"),
        ("coolant.sealed(leak_explorer(), data=data)", "sealed"),
        ("coolant.sealed(report, data=data)", None),
        ("mine = coolant.lab()\nprint(1)", None),
        ("# coolant.lab()", None),
    ],
)
def test_a_widget_is_known_by_the_last_line_of_its_cell(source, widget):
    assert cells.widget_in(source) == widget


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
