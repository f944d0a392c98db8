"""Chapter 16 without its optional libraries, its stand-ins beside PyTorch, and its widget."""

import re
from copy import deepcopy

import nbformat
import numpy as np
import pytest
from coolant.solutions.ch16_libraries import ETA, torch_step
from sklearn.metrics import confusion_matrix

from coolant.widgets import threshold_explorer
from tests import ROOT
from tests.refresh import execute

CHAPTER = nbformat.read(ROOT / "notebooks/16_the_usual_libraries.ipynb", as_version=4)


def shown(cell):
    forms = (output.get("data", {"text/plain": output.get("text")}) for output in cell.outputs)
    return "".join(form.get("text/plain", "") for form in forms)


def test_without_the_libraries_only_their_own_cells_change():
    bare = deepcopy(CHAPTER)
    hide = "import sys; sys.modules.update(torch=None, sklearn=None)"
    bare.cells.insert(0, nbformat.v4.new_code_cell(hide))
    execute(bare)
    for stored, run in zip(CHAPTER.cells, bare.cells[1:], strict=True):
        if library := re.search(r'^if installed\("(\w+)"\)', stored.source, re.M):
            assert shown(run).startswith(f"Skipped: {library[1]} is not installed.")
        elif stored.cell_type == "code":
            assert shown(run) == shown(stored)


def test_the_text_below_each_optional_cell_repeats_its_results():
    below = zip(CHAPTER.cells, CHAPTER.cells[1:], strict=False)
    optional = [(cell, after) for cell, after in below if "if installed(" in cell.source]
    assert optional
    for cell, after in optional:
        results = re.findall(r"\d+\.\d{3,}", str(cell.outputs))
        assert results
        assert [result for result in results if result not in after.source] == []


@pytest.mark.libraries
@pytest.mark.parametrize("fault", [None, "zero_grad", "step"])
def test_the_stand_ins_behave_as_pytorch_does(fault):
    import torch

    step = torch_step.solution
    if fault:
        step = next(it.function for it in torch_step.mistakes if fault in it.edits[0])
    for w, z, y in torch_step.cases():
        model = torch.nn.Linear(1, 1, bias=False, dtype=torch.float64)
        torch.nn.init.constant_(model.weight, w)
        parts = model, torch.nn.MSELoss(), torch.optim.SGD(model.parameters(), lr=ETA)
        losses = [step(*parts, torch.tensor(z[:, None]), torch.tensor(y[:, None])) for _ in "123"]
        weight, pretended = torch_step.use(step, w, z, y)
        assert [weight, *pretended] == pytest.approx([model.weight.item(), *losses])


def test_the_threshold_counts_as_scikit_learn_does():
    random = np.random.default_rng(0)
    p, outlet = random.random(90).round(1), random.integers(20, 40, 90)  # some lie on the lines
    explorer = threshold_explorer(p, outlet, 30)
    for _, threshold in explorer.threshold.options:
        explorer.threshold.value = threshold
        (quiet, false), (missed, caught) = confusion_matrix(outlet > 30, p > threshold)
        assert explorer.summary().endswith(
            f"Misses: {missed} of the {missed + caught} hot rows. False alarms: {false}. "
            f"Accuracy: {(quiet + caught) / 90:.1%}."
        )
        assert not explorer.problem.value
    with pytest.raises(ValueError, match="one number for each row"):
        threshold_explorer(p[:, None], outlet, 30)
