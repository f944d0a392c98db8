"""Chapter 16 without its optional libraries, and its checks with them."""

import re
from copy import deepcopy

import nbformat
import pytest

from coolant import exercises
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
        elif "exercises.check(" in stored.source:
            assert "is not installed" in shown(run)
        elif stored.cell_type == "code":
            assert shown(run) == shown(stored)


def test_the_text_below_each_optional_cell_repeats_its_results():
    below = zip(CHAPTER.cells, CHAPTER.cells[1:], strict=False)
    optional = [(cell, after) for cell, after in below if "if installed(" in cell.source]
    assert optional
    for cell, after in optional:
        printed = re.sub(r"eta = [\d.]+", "", shown(cell))
        results = re.findall(r"\d+\.\d+", printed)
        assert results or printed.startswith("Folded")
        assert [result for result in results if result not in after.source] == []


ORDINARY_STEP = """
def torch_step(model, loss_function, optimizer, z, y):
    import torch
    model.train()
    optimizer.zero_grad(set_to_none=True)
    loss = loss_function(model(z.to("cpu")), y)
    loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1e6)
    optimizer.step()
    with torch.no_grad():
        return {}
"""
ORDINARY_LOOP = """
def torch_loop(model, loss_function, optimizer, loader, validation, epochs):
    import torch
    losses = []
    for epoch in range(epochs):
        model.train()
        for batch, (z, y) in enumerate(loader):
            loss = loss_function(model(z), y)
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        model.eval()
        with torch.no_grad():
            training_loss = loss_function(model(z), y)
            loss = loss_function(model(validation[0]), validation[1])
        losses.append({})
    return losses
"""


@pytest.mark.libraries
@pytest.mark.parametrize(
    "number", ["loss.item()", "float(loss)", "loss.detach()", "loss.detach().cpu().numpy()"]
)
def test_ordinary_pytorch_passes(number):
    for name, source in [("torch_step", ORDINARY_STEP), ("torch_loop", ORDINARY_LOOP)]:
        result = exercises.check_source(name, source.format(number))
        assert result["status"] == "passed", result["finding"]


@pytest.mark.libraries
def test_a_check_leaves_pytorchs_random_numbers_alone():
    import torch

    before = torch.get_rng_state()
    exercises.check_source("torch_loop", ORDINARY_LOOP.format("loss.item()"))
    assert torch.equal(torch.get_rng_state(), before)
