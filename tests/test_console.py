"""Coolant changes nothing global, and what it prints fits Windows' code pages."""

import ast
import os
import subprocess
import sys

import pytest

from tests import ROOT

SCRIPT = """
import os, sys, warnings, numpy, pandas
def state():
    return sys.stdout.errors, [*warnings.filters], numpy.geterr(), {**os.environ}
before = state()
import coolant
from coolant import exercises
run = coolant.experiment(epochs=3)
table = coolant.read_table(coolant.NOON_REPORTS)
model = coolant.fit(coolant.lesson_data())
print(run, run.settings, run.test_report(), model, model.validation_report(), sep="\\n")
print(coolant.lesson_data(), coolant.search(None, None, [2, 3], epochs=3), sep="\\n")
print(coolant.how_read(table), coolant.describe(table), sep="\\n")
exercises.progress()
assert state() == before
"""


def run(encoding, *arguments, folder):
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    said = subprocess.check_output([sys.executable, *arguments], env=environment, cwd=folder)
    return said.decode(encoding)


def test_a_script_prints_on_any_code_page_and_keeps_its_own_settings(tmp_path):
    said = run("cp1252", "-c", SCRIPT, folder=tmp_path)
    assert "RMSE" in said
    for code_page in ("cp437", "cp850", "cp932", "cp1251"):
        said.encode(code_page)


def test_the_command_can_name_a_folder_in_any_alphabet(tmp_path):
    assert "Copied" in run("cp1252", "-m", "coolant", "init", "курс 冷却", folder=tmp_path)


def is_printed(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) in ("print", "warnings.warn")
    if isinstance(node, ast.FunctionDef):
        return node.name in ("__repr__", "__str__")
    return isinstance(node, ast.Raise)


@pytest.mark.parametrize("folder", ["core", "tables", "runs", "weather", "sensors", "command"])
def test_errors_warnings_and_reprs_keep_to_ascii_and_the_degree_sign(folder):
    for path in (ROOT / "coolant" / folder).rglob("*.py"):
        for node in filter(is_printed, ast.walk(ast.parse(path.read_bytes()))):
            assert ast.unparse(node).replace("°", "").isascii(), f"{path}, line {node.lineno}"
