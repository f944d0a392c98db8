"""The notebook check itself: it must notice a changed formula and a changed stored number."""

import re
import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from tests import ROOT


def stored(source, text, count):
    output = new_output("stream", name="stdout", text=f"{text}\n")
    return new_code_cell(source, outputs=[output], execution_count=count)


def test_plain_pytest_fails_a_changed_number_and_a_changed_formula(tmp_path):
    loss = "import coolant\nprint(f'{coolant.experiment().train_mse * FACTOR:.6f}')"
    cells = [
        stored(loss.replace("FACTOR", "1"), "0.024146", 1),
        stored(loss.replace("FACTOR", "1"), "0.024147", 2),
        stored(loss.replace("FACTOR", "1.01"), "0.024146", 3),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "trial.ipynb")
    settings = ["-c", ROOT / "pyproject.toml", "--rootdir", tmp_path, "-n", "0", "-q"]
    command = [sys.executable, "-m", "pytest", *settings, "trial.ipynb"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert re.findall(r"FAILED .*::(Cell \d)", said) == ["Cell 1", "Cell 2"], said
