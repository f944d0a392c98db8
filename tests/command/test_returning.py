"""Which `NameError`s get the advice to run the cells above."""

import nbformat
import pytest

from coolant.returning import made_above


@pytest.mark.parametrize(
    ("first", "name", "expected"),
    [
        ("import coolant", "coolant", True),
        ("import coolant", "scale", True),
        ("import coolant", "scael", False),
        ("import coolant", "inner", False),
        ("import coolant", "below", False),
        ("import other", "scale", False),
    ],
)
def test_only_a_name_that_a_chapter_makes_further_up(tmp_path, first, name, expected):
    sources = [first, "unfinished(", "def scale():\n    inner = 1", name, "below = 1"]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "chapter.ipynb")
    (tmp_path / "damaged.ipynb").write_bytes(b"\xff[")
    assert made_above(name, cells[3].id, tmp_path) == expected
