import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tests import ROOT

pytestmark = pytest.mark.browser


def test_a_term_opens_the_glossary_at_its_entry(open_notebook, server, tmp_path):
    if server.app != "lab":
        pytest.skip("Notebook 7 opens the glossary in another browser tab.")
    chapter = nbformat.read(ROOT / "notebooks/00_start_here.ipynb", as_version=4)
    chapter.cells = [nbformat.v4.new_markdown_cell("[the term](glossary.md#test-set)")]
    nbformat.write(chapter, tmp_path / "chapter.ipynb")
    nb = open_notebook(tmp_path / "chapter.ipynb", run=False)
    shutil.copy(ROOT / "notebooks/glossary.md", nb.folder)
    nb.page.get_by_role("link", name="the term").click()
    expect(nb.page.locator(".jp-MarkdownViewer h3", has_text="test set")).to_be_in_viewport()
