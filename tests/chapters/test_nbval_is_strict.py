"""The notebook check itself: it must notice a changed formula and a changed stored number."""

import shutil
import subprocess
import sys

from tests import ROOT


def test_plain_pytest_fails_a_changed_number_and_a_changed_formula(tmp_path):
    for name in (
        "pyproject.toml",
        "conftest.py",
        "tests/__init__.py",
        "tests/quotes.py",
        "tests/nbval.cfg",
    ):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    chapter = (ROOT / "notebooks/00_start_here.ipynb").read_text(encoding="utf-8")
    chapter = chapter.replace("Training MSE 0.024146", "Training MSE 0.024147")  # the lab's
    chapter = chapter.replace("heat_balance(question)[0]", "heat_balance(question)[0] * 1.01")
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/00.ipynb").write_text(chapter, encoding="utf-8")
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True)
    assert b"3 failed, " in done.stdout
    assert b"::Cell 0 " in done.stdout
