"""Stop a learner's endless loop, where there are neither threads nor signals to do it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from types import CodeType

SECONDS = 10
TOOL = 4  # a number that Python keeps for no debugger or profiler


class TooLong(BaseException):
    """Not an Exception, so that neither the learner's code nor the check swallows it."""


@contextmanager
def deadline(filename: str) -> Iterator[None]:
    """Once the time is up, raise `TooLong` from the next loop or call in the code of `filename`."""
    monitoring = getattr(sys, "monitoring", None)  # the page's Python has it; 3.11 does not
    if monitoring is None:
        yield
        return
    end = monotonic() + SECONDS

    def look_at_clock(code: CodeType, *_: int) -> object:
        if code.co_filename != filename:
            return monitoring.DISABLE  # so that other code keeps its speed
        if monotonic() > end:
            raise TooLong(
                f"Your code was stopped after {SECONDS} seconds. Look for a loop that never ends."
            )
        return None

    monitoring.use_tool_id(TOOL, "deadline")
    for event in (monitoring.events.JUMP, monitoring.events.PY_START):
        monitoring.register_callback(TOOL, event, look_at_clock)
    monitoring.set_events(TOOL, monitoring.events.JUMP | monitoring.events.PY_START)
    try:
        yield
    finally:
        monitoring.set_events(TOOL, 0)
        monitoring.free_tool_id(TOOL)
