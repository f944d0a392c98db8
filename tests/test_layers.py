"""Imports run one way, and a script pays only for what it uses."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest

from tests import ROOT

PACKAGE = ROOT / "coolant"
LAYERS = [
    {"version", "cells", "files", "core"},
    {"progress"},
    {"tables"},
    {"cooling", "shaft"},
    {"runs"},
    {"views"},
    {"weather", "sensors", "fleet"},
    {"widgets"},
    {"exercises", "solutions"},
    {"command", "__main__", "__init__"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", sorted(LEVEL))
def test_imports_run_one_way(layer):
    paths = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    assert paths
    for path in paths:
        for library, *inner in (name.split(".") for name in imported_by(path)):
            assert library not in {"sklearn", "scipy", "torch", "jax"}, path
            assert layer != "core" or library not in {"pandas", "matplotlib", "ipywidgets"}, path
            if library == "coolant" and inner:
                assert LEVEL[inner[0]] <= LEVEL[layer], f"{path} imports {inner[0]}"


def test_no_files_import_each_other_in_a_circle():
    def module(path):
        parts = path.relative_to(ROOT).with_suffix("").parts
        return ".".join(parts).removesuffix(".__init__")

    files = {module(path): path for path in PACKAGE.rglob("*.py")}
    needs = {
        name: {it if it in files else it.rpartition(".")[0] for it in imported_by(path)} - {name}
        for name, path in files.items()
    }
    assert len([*TopologicalSorter(needs).static_order()]) > len(files)  # raises on a circle


def test_a_script_loads_no_widget_or_plotting_library():
    script = (
        "import sys, coolant; from coolant import weather; coolant.experiment().test_report(); "
        "print(*{'matplotlib', 'ipywidgets', 'IPython'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
