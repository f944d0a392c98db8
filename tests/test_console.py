"""Output that is redirected on a Windows code page never raises."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import pathlib, coolant
from coolant.command.main import main
run = coolant.experiment(epochs=3)
print(run, run.test_report(), coolant.search(None, None, [2, 3], epochs=3), sep="\\n")
main(["init", "курс 冷却"])
sources = pathlib.Path(coolant.__file__).parent.rglob("*.py")
print(*sorted({symbol for path in sources for symbol in path.read_text("utf-8")}))
print("R² → η")
"""


@pytest.mark.parametrize(
    ("encoding", "last_line"),
    [("cp1252", "R² -> eta"), ("cp932:surrogateescape", "R^2 → η"), ("utf-8", "R² → η")],
)
def test_every_symbol_of_the_package_is_printed_or_spelt_out(encoding, last_line, tmp_path):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    said = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment, cwd=tmp_path)
    assert said.decode(encoding.split(":")[0]).splitlines()[-1] == last_line
