"""Chapter 03's later cells run on a learner's own functions, written in another way than ours."""

import inspect

import nbformat

from coolant.cells import checks_in
from tests import ROOT

from .answers import ch03_backprop as answers


def test_chapter_03_runs_on_the_learners_own_functions(monkeypatch, capsys):
    monkeypatch.setenv("MPLBACKEND", "agg")
    names = dict(vars(answers))
    for cell in nbformat.read(ROOT / "notebooks/03_forward_loss_backprop.ipynb", 4).cells:
        if cell.cell_type == "code":
            typed = [inspect.getsource(getattr(answers, it.name)) for it in checks_in(cell.source)]
            exec("".join(typed) or cell.source, names)
        if "Parameters agree" in cell.source:
            break
    output = capsys.readouterr().out
    assert "Parameters agree to 9 decimals: True" in output
    assert "use your own function" in output
    assert "use the course's solution" not in output
