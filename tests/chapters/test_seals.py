"""Run All works out no test report. tests/seals.py looks for the numbers themselves."""

import ast

import nbformat
import pytest

from tests import ROOT, quotes


def run_at_once(node):
    """`node` and all within it, but for the bodies of functions."""
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from run_at_once(child)


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_test_report_waits_for_the_button_and_its_text_comes_with_it(path):
    cells = nbformat.read(path, as_version=4).cells
    tree = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
    calls = [node for node in run_at_once(tree) if isinstance(node, ast.Call)]
    assert not [call for call in calls if ast.unparse(call.func).endswith(".test_report")]
    keywords = [keyword for call in calls for keyword in call.keywords]
    shown = {keyword.value.value for keyword in keywords if keyword.arg == "discussion"}
    assert shown == {text.stem for text in quotes.SEALED.glob(f"{quotes.chapter_of(path)}*.md")}
    ties = [tie for passage in quotes.passages(path) for tie in passage.ties]
    assert not [tie for tie in ties if "test_report" in tie.expression]
