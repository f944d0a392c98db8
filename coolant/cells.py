"""Find the checks in a notebook's cell. It reads text, since a learner's cell may not parse."""

import re
from typing import NamedTuple

CHECK = re.compile(r"""^exercises\.check\(\s*["'](\w+)["'][^)]*\).*""", re.MULTILINE)


class Check(NamedTuple):
    """One call of `exercises.check`."""

    name: str
    source: str


def checks_in(cell: str) -> list[Check]:
    """Each call of `exercises.check` that starts a line of `cell`."""
    return [Check(name=match[1], source=match[0]) for match in CHECK.finditer(cell)]


def without_checks(cell: str) -> str:
    """The rest of `cell`: the part that a learner edits."""
    return CHECK.sub("", cell).strip()
