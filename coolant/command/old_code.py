"""Keep code that was written in an older chapter running in a newer one, without running it."""

import ast
import json
import re
import symtable
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

# Release 1 left no record of its cells in a learner's folder, so their fingerprints are here.
FIRST_EDITION = json.loads(Path(__file__).with_name("first_edition.json").read_bytes())
PUBLIC = ["", ".cooling", ".exercises", ".sensors", ".views", ".weather", ".widgets"]
IMPORT = re.compile(r"(?m)^([ \t]*)((?:from [\w.]+ )?import (?:\([^)]*\)|[^#;\n]+))")


class Scope:
    """The names that a cell can count on, going down the newer chapter."""

    def __init__(self, old: Iterable[dict[str, Any]], own: Iterable[dict[str, Any]] = ()) -> None:
        sources = ["".join(cell["source"]) for cell in old if cell["cell_type"] == "code"]
        found = (match[2] for source in sources for match in IMPORT.finditer(source))
        self.imports = {name: line for each in found for name, line in _one_by_one(each).items()}
        self.lost = {name for source in sources for name in _names(source)[0]}
        self.own = {name for cell in own for name in _names("".join(cell["source"]))[0]}

    def run(self, source: str) -> None:
        self.lost -= _names(source)[0]

    def forget(self, source: str) -> None:
        self.own -= _names(source)[0]

    def mend(self, source: str) -> tuple[str, list[str]]:
        """`source` with the imports that it now needs, and the names that are not to be had."""
        made, used = _names(source)
        missing = sorted((used - made) & self.lost)
        gone = [name for name in missing if name not in self.imports.keys() | self.own]

        def renewed(match: re.Match[str]) -> str:
            old = _one_by_one(match[2])
            new = {name: _today(line) for name, line in old.items()}
            gone.extend(name for name, line in new.items() if not line)
            lines = (match[1] + (new[name] or old[name]) for name in old)
            return match[0] if new == old else "\n".join(lines)

        lines = "".join(f"{self.imports[name]}\n" for name in missing if name in self.imports)
        first = re.match(r"%%.*\n|", source)  # a cell magic must stay on the first line
        start = first.end() if first else 0
        return IMPORT.sub(renewed, source[:start] + lines + source[start:]), gone


def _names(source: str) -> tuple[set[str], set[str]]:
    """The global names that a cell makes, and those that it uses."""
    python = re.sub(r"(?m)^([ \t]*)(%time(it)? +(?!-)|[%!](?=[%a-z]).*)", r"\1", source)
    try:
        tables = [symtable.symtable(python, "cell", "exec")]
    except (SyntaxError, ValueError):
        return set(), set()
    made = {s.get_name() for s in tables[0].get_symbols() if s.is_assigned() or s.is_imported()}
    for table in tables:
        tables += table.get_children()
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    return made, {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}


def _one_by_one(statement: str) -> dict[str, str]:
    """An import statement as one statement for each name that it makes."""
    with suppress(SyntaxError):
        node = ast.parse(statement).body[0]
        assert isinstance(node, ast.Import | ast.ImportFrom)
        start = statement[: statement.index("import ")] + "import "
        return {alias.asname or alias.name: start + ast.unparse(alias) for alias in node.names}
    return {}


def _today(line: str) -> str | None:
    """An import of one name, as it must be written now. None if Coolant has no such thing."""
    kind, module, *rest = line.split()
    if module.partition(".")[0] != "coolant":
        return line
    whole = kind == "import" or rest[1] == "*"
    if _find(module, "__name__" if whole else rest[1]) is not None:
        return line
    if not whole:
        name, alias = FIRST_EDITION["renamed"].get(rest[1], rest[1]), rest[-1]
        for place in PUBLIC:
            if not isinstance(_find(f"coolant{place}", name), ModuleType | None):
                return f"from coolant{place} import {name}" + f" as {alias}" * (alias != name)
    return None


def _find(module: str, name: str) -> object:
    with suppress(ImportError, AttributeError):
        return getattr(import_module(module), name)
    with suppress(ImportError):
        return import_module(f"{module}.{name}")
    return None
