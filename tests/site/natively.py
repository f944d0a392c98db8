"""python -m tests.site.natively NOTEBOOK: run its live cells as the page does, but in this Python.

Prints each reply. What the page lacks cannot be imported.
"""

import json
import sys
from pathlib import Path

from docs.site.kernel.cells import code_cells
from docs.site.kernel.session import Session

ABSENT = "pandas matplotlib PIL threadpoolctl chardet openpyxl python_calamine scipy"

if __name__ == "__main__":
    assert not set(ABSENT.split()) & set(sys.modules)
    sys.modules.update(dict.fromkeys(ABSENT.split()))
    posted = []
    session, cells = Session(posted.append), code_cells(Path(sys.argv[1]))

    from coolant.exercises import catalogue

    for place, cell in enumerate(cells):
        if name := cell["exercise"]:
            code = catalogue.solution_source(catalogue.find(name))
            request = {"kind": "check", "name": name, "code": f"{cell['source']}\n{code}"}
        elif cell["widget"]:
            request = {"kind": "widget", "source": cell["source"], "settings": None}
        else:
            continue
        earlier = [above["source"] for above in cells[:place]]
        session.handle(json.dumps({"id": cell["index"], "earlier": earlier, **request}))
        print(posted[-1])
