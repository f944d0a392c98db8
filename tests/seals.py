"""No notebook holds a test score. plugin.py asks this after nbval has run a chapter.

nbval has then shown that a fresh run gives the stored outputs, so the file stands for both.
"""

import ast
import base64
import json
import re

import nbformat

from tests import quotes

# Three significant digits or more. Shorter numbers turn up anywhere by chance.
SCORE = re.compile(r"(?<![\d.])(?:0\.0*[1-9]\d{2,}|[1-9]\.\d{2,}|[1-9]\d+\.\d+)(?!\d)")
SVG = re.compile(r"data:image/svg\+xml;base64,([\w+/=]+)")
ALT = re.compile(r'(?:alt|aria-label)="([^"]*)"')
MARKUP = re.compile(r"<style.*?</style>|<script.*?</script>|<!--.*?-->|</?[a-z][^<>]*>", re.DOTALL)
# Runs in the chapter's kernel, and prints all that its seals show.
OPEN_EVERY_SEAL = """
def _open_every_seal():
    import gc, json
    from coolant import progress
    from coolant.widgets.seal import Seal

    assert not [*(progress.course / progress.FOLDER).glob("look-*")], "Run All took a look"
    shown = []
    for seal in [it for it in gc.get_objects() if type(it) is Seal]:
        seal.look()
        for part in seal.inside.children:
            shown.append(part._repr_html_() if hasattr(part, "_repr_html_") else part.value)
    return json.dumps(shown)
"""


def scores_in(html):
    """The numbers that a reader could find in some HTML or Markdown, in its pictures too."""
    html += " ".join(base64.b64decode(picture).decode() for picture in SVG.findall(html))
    return set(SCORE.findall(" ".join([MARKUP.sub(" ", html), *ALT.findall(html)])))


def scores_stored(notebook):
    """The numbers in a notebook's prose and outputs, folded or not."""
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        forms = output.get("data", {})
        texts += [output.get("text", ""), *(forms[it] for it in forms if it.startswith("text/"))]
    return set().union(*map(scores_in, texts))


def faults(kernel, path):
    """Open the seals of the chapter that `kernel` has run, and look for their numbers outside."""
    reply = kernel.execute_interactive(
        OPEN_EVERY_SEAL,
        user_expressions={"shown": "_open_every_seal()"},
        output_hook=lambda message: None,
        timeout=600,
    )
    answer = reply["content"]["user_expressions"]["shown"]
    if answer["status"] != "ok":
        return [f"Opening the seals raises {answer['ename']}: {answer['evalue']}"]
    shown = json.loads(ast.literal_eval(answer["data"]["text/plain"]))
    public = " ".join(quotes.instructions(quotes.chapter_of(path), "not secret")).split()
    secrets = set().union(*map(scores_in, shown)) - set(public)
    leaked = secrets & scores_stored(nbformat.read(path, as_version=4))
    return [f"{path.name} holds {number}, which is under a seal" for number in sorted(leaked)]
