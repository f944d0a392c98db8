"""A Sphinx extension: the front page's recording, and each page's list of exercises."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from sphinx.application import Sphinx

from coolant.widgets.base import STYLE
from docs.site.kernel.arrival import FrontLab
from docs.site.kernel.cells import code_cells
from docs.site.parts import ROOT

PLACEHOLDER = '<div class="arrival"></div>'  # in index.md
FRAMES = 48


def film() -> list[str]:
    """The lab's own screen, as its replay shows it. The early epochs change most, so get most."""
    lab = FrontLab()
    scrubber = lab.replay.scrubber
    frames = []
    for position in np.linspace(0, scrubber.max, FRAMES).round():
        scrubber.value = int(position)
        frames.append(lab.screen.value)
    return frames


def _add_film(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: object) -> None:
    if page != "index":
        return
    frames = film()
    Path(app.outdir, "film.pack").write_bytes(gzip.compress(json.dumps(frames).encode(), mtime=0))
    cell = f"""<style>{STYLE}</style><div class="arrival cell no-search">
<div class="cell_output coolant"><div class="coolant-screen">{frames[-1]}</div></div></div>"""
    context["body"] = context["body"].replace(PLACEHOLDER, cell)
    app.add_js_file("live/arrival.js", loading_method="defer", priority=400)


def _add_exercises(app: Sphinx, page: str, _: str, context: dict[str, Any], tree: object) -> None:
    if "body" in context:
        names = json.dumps(_exercises_by_page())
        script = f'<script type="application/json" id="exercises-by-page">{names}</script>'
        context["body"] += script


@cache
def _exercises_by_page() -> dict[str, list[str]]:
    """The names of the exercises that can be passed on the site."""
    found = {}
    for notebook in sorted(ROOT.glob("notebooks/*.ipynb")):
        names = [cell["exercise"] for cell in code_cells(notebook) if cell["exercise"]]
        if names:
            found[f"{notebook.stem}.html"] = names
    return found


def setup(app: Sphinx) -> None:
    """What Sphinx calls."""
    app.connect("html-page-context", _add_film)
    app.connect("html-page-context", _add_exercises)
    app.add_js_file("live/progress.js", loading_method="defer")
