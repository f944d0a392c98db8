"""Run a few cells of a chapter, with the course's solutions in place of its exercises."""

from types import SimpleNamespace

import nbformat

from coolant.exercises import catalogue
from tests import ROOT


def code_cells(chapter):
    (path,) = (ROOT / "notebooks").glob(f"{chapter}_*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    return {cell.id: cell.source for cell in cells if cell.cell_type == "code"}


def run_cells(chapter, *ids):
    """The names that these cells leave behind. Each id goes without its `cNN-`."""
    names = {name: catalogue.find(name).solution for name in catalogue.names_in(chapter)}
    cells = code_cells(chapter)
    for cell_id in ids:
        exec(cells[f"c{chapter}-{cell_id}"], names)
    return SimpleNamespace(**names)


def explorer_in(chapter, cell_id, names):
    """The explorer that a cell of one expression makes, at its opening settings."""
    return eval(code_cells(chapter)[f"c{chapter}-{cell_id}"], vars(names))
