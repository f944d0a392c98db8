"""Explain the `NameError` of a learner who comes back to a chapter with a new kernel.

`kernels.py` runs this file in each kernel as it starts. It imports nothing from Coolant, since
a file called coolant.py beside the notebook would be found first.
"""

import json
from pathlib import Path
from symtable import symtable
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

ADVICE = (
    "A cell above makes {name}. It has not run since Python was started, or it stopped at an "
    "error. A notebook keeps its text and outputs, but Python forgets its names when it restarts. "
    "To pick up again, choose Run > Run All Above Selected Cell, and then run this cell."
)
STEPS = {"commands": ["notebook:run-all-above", "notebook:run-cell"]}
BUTTON = (
    '<button class="jp-Button jp-mod-styled jp-mod-accept" '
    "data-commandlinker-command='apputils:run-all-enabled' "
    f"data-commandlinker-args='{json.dumps(STEPS)}'>Do that for me</button>"
)


def explain(result: Any) -> None:
    """Called by IPython after each cell."""
    error = getattr(result, "error_in_exec", None)
    if type(error) is NameError and made_above(error.name, result.info.cell_id, Path.cwd()):
        advice = ADVICE.format(name=f"<code>{error.name}</code>")
        html = f"<p>{advice}</p><p>{BUTTON}</p>"
        display({"text/html": html, "text/plain": ADVICE.format(name=error.name)}, raw=True)


def made_above(name: str | None, cell_id: str | None, folder: Path) -> bool:
    """Whether a chapter in `folder` has this cell, and makes `name` before it."""
    for path in folder.glob("*.ipynb"):
        sources = _code_above(cell_id, path)
        is_chapter = any("coolant" in source for source in sources)
        if is_chapter and any(name in _names_made_by(source) for source in sources):
            return True
    return False


def _code_above(cell_id: str | None, path: Path) -> list[str]:
    try:
        cells = json.loads(path.read_bytes())["cells"]
        position = [cell.get("id", "") for cell in cells].index(cell_id)
        return ["".join(cell["source"]) for cell in cells[:position] if cell["cell_type"] == "code"]
    except (OSError, ValueError, LookupError, TypeError):  # another notebook, or a damaged one
        return []


def _names_made_by(source: str) -> list[str]:
    try:
        symbols = symtable(source, "cell", "exec").get_symbols()
    except SyntaxError:
        return []
    return [symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported()]


shell = get_ipython()
if shell and __name__ == "restart_help":  # as `kernels.py` runs it
    shell.events.register("post_run_cell", explain)
