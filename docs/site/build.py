"""Build the site from the notebooks and the docs: python docs/site/build.py [FOLDER]"""

import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))  # the pages describe and run this checkout, whatever is installed

from docs.site import parts, sealed  # noqa: E402


def build(site: Path) -> int:
    """Write the site into the folder `site`, and give Sphinx's exit status."""
    if not all(map(find_spec, ("furo", "myst_nb", "sphinx-mathjax-offline"))):
        raise parts.MissingPartError('Sphinx or a part of it is missing: pip install ".[docs]"')
    from sphinx.cmd.build import main as sphinx_build

    with tempfile.TemporaryDirectory() as scratch:
        # Sphinx wants all its pages under one folder.
        only_pages = shutil.ignore_patterns("site", "__pycache__")
        source = shutil.copytree(ROOT / "docs", Path(scratch, "source"), ignore=only_pages)
        parts.build(source / "static" / "live")
        sealed.build(source / "static" / "live" / "sealed")
        (source / "notebooks").mkdir()
        for notebook in ROOT.glob("notebooks/*.*"):
            shutil.copy(notebook, source / "notebooks")
        shutil.rmtree(site / "_static" / "live", ignore_errors=True)  # an earlier build's parts
        options = ["--quiet", "--fail-on-warning", "--doctree-dir", f"{scratch}/doctrees"]
        return sphinx_build([*options, str(source), str(site)])


if __name__ == "__main__":
    site = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "build" / "site"
    try:
        status = build(site)
    except parts.MissingPartError as error:
        sys.exit(str(error))
    if status == 0:
        print(f'Built. To see it: python -m http.server -d "{site}"')
    sys.exit(status)
