"""Work out what the seals hold that a page cannot open by itself.

python -m docs.site.sealed NOTEBOOK FOLDER runs one chapter, and writes a file for each such seal.
"""

import ast
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from docs.site.kernel.cells import stored_seals
from docs.site.parts import ROOT, MissingPartError


def build(folder: Path) -> None:
    """Write CHAPTER-INDEX.html into `folder`. No page holds these, so no search finds them."""
    folder.mkdir(parents=True)
    notebooks = [path for path in sorted(ROOT.glob("notebooks/*.ipynb")) if stored_seals(path)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(partial(_in_new_python, folder=folder), notebooks))


def _in_new_python(notebook: Path, folder: Path) -> None:
    settings = {"PYTHONPATH": str(ROOT), "MPLBACKEND": "agg", "OPENBLAS_NUM_THREADS": "1"}
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run(
            [sys.executable, "-X", "utf8", "-m", "docs.site.sealed", notebook, folder.resolve()],
            cwd=empty,
            env=os.environ | settings,
            capture_output=True,
            encoding="utf-8",
        )
    if done.returncode:
        raise MissingPartError(f"Could not run {notebook.name}:\n{done.stderr[-2000:]}")


def write_seals(notebook: Path, folder: Path) -> None:
    """Run `notebook` as far as its last stored seal, and open each one."""
    from coolant.views.markup import as_html

    indices = stored_seals(notebook)
    names: dict[str, Any] = {"__name__": "__main__"}
    cells = json.loads(notebook.read_bytes())["cells"]
    for index, cell in enumerate(cells[: max(indices) + 1]):
        source = "".join(cell["source"])
        if index in indices:
            *above, last = ast.parse(source).body
            exec(ast.unparse(ast.Module(above, [])), names)
            seal = eval(ast.unparse(last), names)
            html = as_html(*seal.contents()) + seal.discussion()
            (folder / f"{notebook.stem}-{index}.html").write_text(html, encoding="utf-8")
        elif cell["cell_type"] == "code":
            exec(source, names)


if __name__ == "__main__":
    write_seals(Path(sys.argv[1]), Path(sys.argv[2]))
