"""No chapter shows a test score until the learner opens it."""

import json
import re

import nbformat
import pytest

import coolant
from tests import ROOT, quotes

pytestmark = pytest.mark.browser

CHAPTERS = sorted((ROOT / "notebooks").glob("*.ipynb"))
# Three significant digits or more. Shorter numbers turn up anywhere by chance.
SCORE = re.compile(r"(?<![\d.])(?:0\.0*[1-9]\d{2,}|[1-9]\.\d{2,}|[1-9]\d+\.\d+)(?!\d)")
PARTS = ("everything", "results", "innocent", "sealed")
BEFORE = """from coolant.runs.model import Model as _Model
_reports, _make_report = [], _Model.test_report
_Model.test_report = lambda *a, **k: _reports.append(_make_report(*a, **k)) or _reports[-1]"""
AFTER = """import json as _json, pathlib as _pathlib
from coolant.widgets.runner import _shown
_models = [*globals().values(), *(getattr(it, "run", 0) for cell in _shown.values() for it in cell)]
[it.test_report() for it in _models if isinstance(it, _Model) and it.data and it.trained_earlier is not None]
_pathlib.Path("scores.json").write_text(_json.dumps([it.rmse for it in _reports]));"""  # noqa: E501
READ = """notebook => {
  const all = selector => [...notebook.querySelectorAll(selector)];
  const seen = selector => all(selector).filter(it => it.checkVisibility());
  const drawn = ({src}) => src.startsWith('data:image/svg') ? atob(src.split(',')[1]) : '';
  const inPictures = [
    ...seen('img').map(it => it.alt + drawn(it).replace(/<[^>]*>/g, ' ')),
    ...seen('[role=img]').map(it => it.ariaLabel)].join(' ');
  const words = parts => parts.map(it => it.innerText).join(' ');
  return {
    everything: notebook.innerText + inPictures,
    results: words(seen('.jp-OutputArea-output').filter(it => !it.querySelector('details')))
      + inPictures,
    innocent: words(all('.jp-CodeCell').filter(it => !/test/.test(it.innerText))
      .map(it => it.querySelector('.jp-OutputArea'))),
    sealed: all('.coolant-sealed').map(it => it.innerHTML.replace(/<[^>]*>/g, ' ')).join(' '),
  };
}"""


def read(nb):
    """The numbers in sight; in any output; in that of a cell with no word of the test; sealed."""
    texts = nb.page.locator(".jp-Notebook").evaluate(READ)
    return [set(SCORE.findall(texts[part])) for part in PARTS]


def leaks(open_notebook, chapter, folder):
    """The test scores in sight, on opening and after Run All.

    They are the test RMSE of each model that the chapter made, each result that its prose ties
    to the test rows, and each number under its seals that no open output has.
    """
    ties = (tie for passage in quotes.passages(chapter) for tie in passage.ties)
    scores = {tie.quoted for tie in ties if re.search(r"(?<![a-z])test(?![a-z])", tie.expression)}
    notebook = nbformat.read(chapter, as_version=4)
    notebook.cells = [nbformat.v4.new_code_cell(BEFORE), *notebook.cells]
    notebook.cells.append(nbformat.v4.new_code_cell(AFTER))
    nbformat.write(notebook, folder / chapter.name)

    nb = open_notebook(folder / chapter.name, run=False)
    nb.page.locator(".jp-Notebook .cm-line", has_text="scores.json").wait_for()
    opened, *_ = read(nb)
    run, results, innocent, sealed = read(nb.run_all())
    scores = (scores - innocent) | (sealed - results)  # a validation score may be equal by chance
    scores |= {f"{rmse:.3f}" for rmse in json.loads((nb.folder / "scores.json").read_bytes())}
    assert not [*nb.folder.glob(".coolant-progress/look-*")]
    return scores & opened, scores & run


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_no_test_score_is_in_sight(open_notebook, chapter, tmp_path):
    assert leaks(open_notebook, chapter, tmp_path) == (set(), set())


def test_a_score_in_prose_or_print_would_be_found(open_notebook, tmp_path):
    report = coolant.experiment().test_report()
    rmse, mae = f"{report.rmse:.3f}", f"{report.mae:.3f}"
    cells = [
        nbformat.v4.new_markdown_cell(f"The MAE is {mae}."),
        nbformat.v4.new_code_cell(
            "import coolant\nrun = coolant.experiment()\nprint(round(run.test_report().rmse, 3))"
        ),
        nbformat.v4.new_code_cell("coolant.sealed(run.test_report(), data=run.data)"),
    ]
    kernel = {"name": "python3", "display_name": "Python 3"}
    path = tmp_path / "leaky.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
    assert leaks(open_notebook, path, tmp_path) == ({mae}, {mae, rmse})
