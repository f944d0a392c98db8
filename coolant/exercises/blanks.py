"""Tell a blank that the learner has yet to fill from code that they wrote."""

import dis
import inspect
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from types import CodeType
from typing import Any


def code_objects(answer: Any) -> Iterator[CodeType]:
    """The code of a function or of a class's methods, and of the functions inside those."""
    if inspect.isclass(answer):
        for method in vars(answer).values():
            yield from code_objects(getattr(method, "__code__", None))
        return
    code = getattr(answer, "__code__", answer)
    if isinstance(code, CodeType):
        yield code
        for constant in code.co_consts:
            yield from code_objects(constant)


def empty_part_called(answer: Any, call: Callable[[], object]) -> str:
    """The name of a `def` that does nothing, if `call` reaches one in `answer`."""
    empty = [code for code in code_objects(answer) if _is_empty(code)]
    called: list[CodeType] = []
    if empty:
        profiler = sys.getprofile()
        sys.setprofile(lambda frame, *_: called.append(frame.f_code))
        try:
            call()
        finally:
            sys.setprofile(profiler)
    return next((code.co_name for code in called if code in empty), "")


def has_blank(answer: Any) -> bool:
    """Whether a line such as `error = ...` is still there."""
    steps = (step for code in code_objects(answer) for step in dis.get_instructions(code))
    return any(step.argval is ... for step in steps)


def tripped_on_blank(error: BaseException) -> bool:
    """Whether `error` came from using a blank, and not from another line."""
    if "ellipsis" in str(error).lower():
        return True
    steps = traceback.walk_tb(error.__traceback__)
    for (frame, _), step in zip(steps, traceback.extract_tb(error.__traceback__), strict=True):
        used = re.findall(r"\w+", step.line) if step.line else list(frame.f_locals)
        if any(frame.f_locals.get(name) is ... for name in used):
            return True
    return False


def _is_empty(code: CodeType) -> bool:
    """Whether a body holds only a docstring, comments, `...` or `pass`."""
    idle = ("RESUME", "NOP", "COPY_FREE_VARS")
    steps = [step for step in dis.get_instructions(code) if step.opname not in idle]
    only_returns_none = len(steps) <= 2 and all(step.argval is None for step in steps)
    return only_returns_none and code.co_name != "<lambda>"
