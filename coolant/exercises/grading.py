"""Two changes to nbgrader's steps, which an assignment's nbgrader_config.py turns on."""

from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.converters import Autograde, GenerateAssignment

CellAndResources = tuple[NotebookNode, Any]  # what each of nbgrader's steps returns for a cell


class ClearSolutions(preprocessors.ClearSolutions):
    """Hand out a broken program with no `raise` after it, so that Run All goes on."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, cell_index: int
    ) -> CellAndResources:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        # Only a broken program's solution is not indented.
        cell.source = cell.source.removesuffix(f"\n\n\n{self.code_stub['python']}")
        return cell, resources


class DeduplicateIds(preprocessors.DeduplicateIds):
    """Make a copied cell an ordinary one. nbgrader leaves empty metadata, and then fails on it."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: Any, cell_index: int
    ) -> CellAndResources:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        if cell.metadata.get("nbgrader") == {}:
            del cell.metadata["nbgrader"]
        return cell, resources


def _with(ours: type, steps: list[type]) -> list[type]:
    """nbgrader's steps, with ours in place of the one that it extends."""
    return [ours if step is ours.__base__ else step for step in steps]


RELEASE_STEPS = _with(ClearSolutions, GenerateAssignment.preprocessors.default())
HAND_IN_STEPS = _with(DeduplicateIds, Autograde.sanitize_preprocessors.default())
