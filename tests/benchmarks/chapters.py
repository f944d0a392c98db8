"""Each chapter's Run All and its peak memory, then imports and commands in a new process."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial

import nbformat
from nbformat.v4 import new_code_cell

from coolant.command.course_folder import originals
from tests.benchmarks.harness import Row, seconds, side_by_side, timed
from tests.refresh import execute

# Linux only. Other measures of the peak would inherit that of the parent process.
PEAK_MEMORY = "print([l for l in open('/proc/self/status') if 'VmHWM' in l][0].split()[1])"


def python(*arguments: str) -> partial:
    return partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)


def measure() -> Iterator[Row]:
    for path in originals():
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(new_code_cell(PEAK_MEMORY))
        taken = seconds(partial(execute, notebook))
        megabytes = int(notebook.cells[-1].outputs[0].text) * 1024 / 1e6
        target = None if path.name.startswith("16") else 1  # PyTorch alone takes more
        yield Row(f"Run All, {path.stem}: time", taken, "s", "about", 10, target)
        yield Row(f"Run All, {path.stem}: peak memory", megabytes, "MB", "about", 300, target)

    yield timed("Python alone", python("-c", "pass"))
    yield timed("import coolant", python("-c", "import coolant"))
    first_run = python("-c", "import coolant; coolant.experiment()")
    for peer in ("sklearn.neural_network", "torch"):
        work = "import coolant and run the default experiment"
        yield side_by_side(work, first_run, f"import {peer}", python("-c", f"import {peer}"))
    with tempfile.TemporaryDirectory() as folder:
        for words in (["init"], ["restore", "03"], ["progress"], ["assignment"]):
            job = python("-m", "coolant", *words, folder)
            yield timed(f"coolant {' '.join(words)}", job, repeats=3)
    yield timed("coolant check", python("-m", "coolant", "check"), repeats=1)
