"""Stop a learner's endless loop.

A web page has neither threads nor signals, so this uses the hook that debuggers use.
"""

import dis
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import CodeType, FrameType
from typing import Any

from coolant.exercises.verdict import Verdict, line_evidence

MOST_TURNS = 3_000_000  # of loops, and calls: a quick loop reaches this before it fills the memory
MOST_SECONDS = 10.0  # for a loop with slow turns. A slow machine gets more
# An ordinary laptop adds up this many numbers in about this time.
REFERENCE_NUMBERS = 1_000_000
REFERENCE_SECONDS = 0.02

Tracer = Callable[[FrameType, str, Any], Any]


class Endless(BaseException):
    """Not an Exception, so that an `except Exception` in the learner's code lets it pass."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict


@contextmanager
def limited(module: str, patience: float = 1) -> Iterator[None]:
    """Raise `Endless` from code of the notebook or of `module` that goes on for too long.

    `patience` multiplies the limits.
    """
    if sys.gettrace():  # a debugger is at work, and the learner can stop the loop from there
        yield
        return
    budget = _Budget(patience)

    def on_call(frame: FrameType, event: str, _: Any) -> Tracer | None:
        if frame.f_globals.get("__name__") not in ("__main__", module):
            return None  # libraries keep their speed, and are never left halfway
        budget.spend_turn(frame)
        frame.f_trace_opcodes = _has_empty_loop(frame.f_code)
        last_offset = -1

        def on_line(frame: FrameType, event: str, _: Any) -> Tracer:
            nonlocal last_offset
            if event in ("line", "opcode"):
                if frame.f_lasti <= last_offset:  # a jump back: the next turn of a loop
                    budget.spend_turn(frame)
                last_offset = frame.f_lasti
            return on_line

        return on_line

    sys.settrace(on_call)
    try:
        yield
    finally:
        sys.settrace(None)


class _Budget:
    """The turns and the time that one call of an answer may take."""

    def __init__(self, patience: float) -> None:
        self.most_turns = MOST_TURNS * patience
        self.most_seconds = MOST_SECONDS * patience
        self.turns = 0
        self.clock_start = time.monotonic()
        self.processor_start = time.process_time()

    def spend_turn(self, frame: FrameType) -> None:
        self.turns += 1
        if self.turns > self.most_turns:
            raise _stop(frame, f"{self.most_turns:,.0f} loop turns and calls")
        seconds = time.monotonic() - self.clock_start
        if seconds > self.most_seconds:
            # Time spent waiting for a busy processor does not count.
            worked = min(seconds, time.process_time() - self.processor_start)
            if worked > self.most_seconds * slowness():
                raise _stop(frame, f"{seconds:.0f} seconds")


@cache
def slowness() -> float:
    """How many times slower than an ordinary laptop this machine is. At least 1."""
    start = time.process_time()
    sum(range(REFERENCE_NUMBERS))
    return max(1, (time.process_time() - start) / REFERENCE_SECONDS)


@cache
def _has_empty_loop(code: CodeType) -> bool:
    """`while True: pass` can be one jump to itself, for which Python reports no new line."""
    steps = dis.get_instructions(code)
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset for step in steps)


def _stop(frame: FrameType, spent: str) -> Endless:
    line = line_evidence(traceback.extract_stack(frame, limit=1)[0])
    advice = "Look for a loop that never ends: does each turn change what its condition asks about?"
    finding = f"Your code was still running after {spent}."
    return Endless(Verdict("stopped", finding, evidence=(line,), advice=advice))
