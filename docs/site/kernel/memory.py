"""Remember what slow statements made, so that each cell below does not train all over again."""

from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from time import monotonic
from types import ModuleType
from typing import Any

from .cells import Statement, needed

SLOW = 0.1  # seconds


class Memory:
    """Results by the code that led to them. Change any of that code, and it runs again."""

    def __init__(self) -> None:
        self.results: dict[tuple[str, ...], dict[str, Any]] = {}

    def run(
        self, statement: Statement, before: Sequence[Statement], names: dict[str, Any], recall: bool
    ) -> None:
        """Run `statement` among `names`, or with `recall`, put back what it did last time."""
        key = tuple(each.source for each in [*needed(before, [statement]), statement])
        if recall and key in self.results:
            names.update(deepcopy(self.results[key]))
            return
        start = monotonic()
        exec(statement.code, names)
        if monotonic() - start < SLOW:
            return
        made = {name: names[name] for name in statement.makes & names.keys()}
        if all(map(_is_data, made.values())):
            # It may also have changed what it read, such as a random generator.
            read = {name: names[name] for name in statement.reads & names.keys()}
            data = {name: value for name, value in (read | made).items() if _is_data(value)}
            with suppress(Exception):  # what cannot be copied is made again
                self.results[key] = deepcopy(data)


def _is_data(value: object) -> bool:
    """A function would keep the names of the run that defined it, and a widget its screen."""
    return not (callable(value) or isinstance(value, ModuleType) or hasattr(value, "model_id"))
