"""What the chapters use is public: it is listed in the reference, and all that is listed exists."""

import ast
import re
from importlib import import_module

import nbformat

from tests import ROOT

ROWS = re.findall(
    r"(?m)^\| `(coolant[.\w]*)` \|(.*)", (ROOT / "docs/reference.md").read_text("utf-8")
)
LISTED = {f"{place}.{name}" for place, names in ROWS for name in re.findall(r"`(\w+)`", names)}
PLACES = {place for place, _ in ROWS}


def used_in(path):
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    for node in ast.walk(ast.parse(re.sub(r"(?m)^%.*", "", "\n".join(cells)))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("coolant"):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute):
            owner = "coolant." + ast.unparse(node.value).removeprefix("coolant.")
            if (owner := owner.removesuffix(".coolant")) in PLACES:
                yield f"{owner}.{node.attr}"


def test_the_reference_lists_what_the_chapters_use():
    used = {name for path in ROOT.glob("notebooks/*.ipynb") for name in used_in(path)}
    assert len(PLACES) <= 7 and "coolant.exercises.check" in used
    assert used - LISTED - PLACES == set()


def test_every_listed_name_exists():
    for place, _, name in (listed.rpartition(".") for listed in LISTED):
        assert hasattr(import_module(place), name), f"{place}.{name}"
