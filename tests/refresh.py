"""Run notebooks and store their outputs, ready to commit.

python -m tests.refresh                          every notebook
python -m tests.refresh notebooks/05_*.ipynb     only these
"""

import re
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tests import ROOT

NOTEBOOKS = ROOT / "notebooks"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
WIDGET_SWITCH = re.compile("<span data-of=.*?</span>", re.DOTALL)
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def execute(notebook: nbformat.NotebookNode) -> None:
    """Run every cell in an empty folder, so that no earlier file shapes the outputs."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        NotebookClient(
            notebook,
            kernel_name="python3",
            extra_arguments=["--log-level=ERROR"],
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
        ).execute()


def refresh(path: Path) -> None:
    """Store fresh outputs, without the live widget views that need a kernel."""
    notebook = nbformat.read(path, as_version=4)
    execute(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [it for it in cell.outputs if WIDGET_VIEW not in it.get("data", {})]
            for forms in (it.data for it in cell.outputs if "text/html" in it.get("data", {})):
                forms["text/html"] = WIDGET_SWITCH.sub("", forms["text/html"])
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for path in [Path(name) for name in sys.argv[1:]] or sorted(NOTEBOOKS.glob("*.ipynb")):
        start = time.perf_counter()
        refresh(path)
        print(f"{path.name}: {time.perf_counter() - start:.1f} s, {path.stat().st_size // 1000} kB")
