"""A Sphinx extension: tell a chapter's page which cells are live, and fit it to a phone."""

import json
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from docs.site.kernel.cells import code_cells, stored_seals

LIVE = """This page is live: where the text says to run a cell, press the button under it.
Python runs in your browser, and your work stays there. """
NOT_LIVE = "This page is for reading: its controls and exercises need Jupyter. "
HOW = 'To run and change every cell, <a href="../install.html">install the course</a>.'
DOWNLOAD = """<div class="live-download no-search"><span>The file holds your work in every chapter.
To carry on in Jupyter, run <code>coolant import coolant-answers.json</code>.</span></div>"""


def _mark_cells(app: Sphinx, tree: nodes.document) -> None:
    for node in tree.findall(nodes.container):
        if node.get("nb_element") == "cell_code":
            node["ids"].append(f"cell-{node['cell_index']}")
            node["classes"].append("no-search")


def _let_formulas_wrap(app: Sphinx, tree: nodes.document) -> None:
    """Formulas that share a line become a row, which wraps on a narrow screen."""
    for block in list(tree.findall(nodes.math_block)):
        formulas = re.split(r"\\q?quad\b", block.astext())
        if len(formulas) > 1 and all(map(_is_whole, formulas)):
            row = nodes.container(classes=["formulas"])
            for formula in formulas:
                row += nodes.math_block(formula, formula, **block.attributes)
            block.replace_self(row)


def _is_whole(formula: str) -> bool:
    pairs = [("{", "}"), ("\\left", "\\right"), ("\\begin", "\\end")]
    return all(formula.count(opening) == formula.count(closing) for opening, closing in pairs)


def _add_cells(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: object) -> None:
    if page.startswith("notebooks/") and app.env.doc2path(page).suffix == ".ipynb":
        notebook = Path(app.env.doc2path(page))
        live = code_cells(notebook)
        app.add_js_file("live/chapter.js", priority=400, loading_method="defer")
        note = f'<p class="how-to-run">{LIVE if live else NOT_LIVE}{HOW}</p>'
        context["body"] = context["body"].replace("</h1>", f"</h1>{note}", 1)
        if live:
            context["body"] += DOWNLOAD
        stored = stored_seals(notebook)
        seals = {f"cell-{index}": f"{notebook.stem}-{index}.html" for index in stored}
        context["body"] += _for_script("code-cells", live) + _for_script("stored-seals", seals)


def _for_script(name: str, value: object) -> str:
    data = json.dumps(value).replace("<", "\\u003c")
    return f'<script type="application/json" id="{name}">{data}</script>'


def setup(app: Sphinx) -> None:
    """What Sphinx calls."""
    app.connect("doctree-read", _mark_cells)
    app.connect("doctree-read", _let_formulas_wrap)
    app.connect("html-page-context", _add_cells)
    app.add_js_file("live/page.js", loading_method="defer")
    app.add_css_file("live/page.css", priority=900)
