"""A built wheel, installed away from the checkout."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests import ROOT

from ..browser.conftest import browser  # noqa: F401  (a fixture)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@dataclass
class Install:
    """Coolant in a folder of its own. Its libraries come from the running environment."""

    folder: Path

    @classmethod
    def of(cls, source, folder):
        run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder, source)
        return cls(folder)

    @property
    def environment(self):
        programs = [self.folder / "bin", Path(sys.executable).parent, *os.get_exec_path()]
        return {"PYTHONPATH": str(self.folder), "PATH": os.pathsep.join(map(str, programs))}

    @property
    def command(self):
        return next((self.folder / "bin").glob("coolant*"))


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)  # by way of the source archive
    return next(folder.glob("*.whl"))
