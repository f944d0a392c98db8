"""What nbval cannot see: unrun cells, missing alt text, dead links and private imports."""

import re

import nbformat
import pytest

from tests import ROOT

FOLDER = ROOT / "notebooks"


@pytest.fixture(params=sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def notebook(path):
    return nbformat.read(path, as_version=4)


def cells(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def outputs(notebook):
    return [output for cell in cells(notebook, "code") for output in cell.outputs]


def printed(notebook):
    return "\n".join(
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in outputs(notebook)
    )


def test_every_cell_was_run_in_order_and_none_is_skipped(notebook):
    nbformat.validate(notebook)
    code = cells(notebook, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        assert not re.search("nbval", cell.source + str(cell.metadata), re.I)
        assert "sys.path" not in cell.source
    for output in outputs(notebook):
        assert output.output_type != "error"
        assert output.get("name") != "stderr", output.text


def test_no_authors_bookmark_is_published(notebook):
    assert "coolant_stopped_at" not in notebook.metadata, "Run python -m tests.refresh on it."


def test_reads_without_a_kernel(path, notebook):
    assert "widgets" not in notebook.metadata
    assert not re.search(r"Box\(children=", printed(notebook))
    assert path.stat().st_size < 600_000
    for output in outputs(notebook):
        data = output.get("data", {})
        assert "application/vnd.jupyter.widget-view+json" not in data
        if "image/png" in data:
            assert output.metadata.get("image/png", {}).get("alt"), "a figure has no alt text"
        for image in re.findall(r"<img\b[^>]*>", data.get("text/html", "")):
            assert re.search(r'alt="[^"]', image), "a picture has no alt text"


def test_links_lead_to_notebooks(notebook):
    prose = "\n".join(cell.source for cell in cells(notebook, "markdown"))
    for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+\.\w+)", prose):
        assert (FOLDER / target).is_file(), target


@pytest.mark.parametrize("path", sorted(FOLDER.glob("0[0-5]_*.ipynb")), ids=lambda path: path.stem)
def test_the_test_rows_stay_sealed_before_chapter_06(notebook):
    for cell in cells(notebook, "code"):
        assert ".test_report(" not in cell.source
        assert "lab(" not in cell.source or re.search("test_report=False|simple=True", cell.source)


def test_imports_only_public_names(notebook):
    places = ["", ".cooling", ".exercises", ".sensors", ".views", ".weather", ".widgets"]
    for cell in cells(notebook, "code"):
        for place in re.findall(r"^\s*(?:from|import) coolant([\w.]*)", cell.source, re.M):
            assert place in places
