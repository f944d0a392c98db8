"""python -m tests.site.natively NOTEBOOK: run its live cells as the page does, but in this Python.

Each must print what the notebook has stored. What the page lacks cannot be imported.
"""

import json
import sys
from html import unescape
from pathlib import Path

from docs.site.kernel.cells import code_cells
from docs.site.kernel.session import Session

ABSENT = (
    "pandas matplotlib PIL threadpoolctl chardet openpyxl python_calamine scipy sklearn torch babel"
)

if __name__ == "__main__":
    assert not set(ABSENT.split()) & set(sys.modules)
    sys.modules.update(dict.fromkeys(ABSENT.split()))
    posted = []
    session = Session(posted.append)
    cells = code_cells(Path(sys.argv[1]))
    stored = json.loads(Path(sys.argv[1]).read_bytes())["cells"]

    from coolant.exercises import catalogue

    def ask(kind, **request):
        session.handle(json.dumps({"id": 0, "kind": kind, **request}))
        reply = json.loads(posted[-1])
        assert "error" not in reply, request.get("source", request.get("name"))
        return reply["result"]

    for place, cell in enumerate(cells):
        earlier = [above["source"] for above in cells[:place]]
        if name := cell["exercise"]:
            code = f"{cell['source']}\n{catalogue.solution_source(catalogue.find(name))}"
            reply = ask("check", earlier=earlier, name=name, code=code)
            assert reply["status"] == "passed", reply["html"]
            assert cell["debugging"] == bool(catalogue.find(name).bug)
        if cell["debugging"]:
            symptom = cells[place + 1]["source"]
            broken = ask("output", earlier=[*earlier, cell["source"]], source=symptom)
            mended = ask("output", earlier=[*earlier, code], source=symptom)
            assert broken != mended, f"The cell after {name} does not show its symptom."
        if cell["runs"]:
            html = ask("output", earlier=earlier, source=cell["source"])["html"]
            outputs = stored[cell["index"]]["outputs"]
            printed = "".join("".join(output.get("text", "")) for output in outputs)
            assert printed.strip() in unescape(html), (cell["source"], html, printed)
            assert bool(html) == bool(outputs) and "Error" not in html, (cell["source"], html)
        if widget := cell["widget"]:
            ask("widget", earlier=earlier, source=cell["source"], widget=widget, settings=None)
