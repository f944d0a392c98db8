"""A check stops a loop that never ends, and only such a loop."""

import sys
from itertools import count
from types import SimpleNamespace

import pytest

from coolant import exercises
from coolant.exercises import endless

HEADING = "def scale(x, mu, sigma):\n"
RIGHT = f"{HEADING}    for _ in range(100):\n        z = (x - mu) / sigma\n    return z"


@pytest.fixture(autouse=True)
def few_turns(monkeypatch):
    monkeypatch.setattr(endless, "MOST_TURNS", 5000)


@pytest.mark.parametrize(
    "source",
    [
        f"{HEADING}    while True: pass",
        f"{HEADING} while True:\n  try:\n   x[99]\n  except:\n   x = x",
        f"{HEADING}    return sum(1 for _ in iter(int, 1))",
        f"def f(n):\n    return n and f(n - 1) + f(n - 1)\n{HEADING}    return f(99)",
        f"{HEADING}    while x.ndim == 2:\n        pass\n    return x",  # met only in a diagnosis
        "while True:\n    pass",
    ],
)
def test_endless_code_is_stopped_and_its_line_shown(source):
    result = exercises.check_source("scale", source)
    assert result["text"].startswith("Stopped. Your code was still running after 5,000 loop turns")
    assert result["evidence"][0][1] in source
    assert sys.gettrace() is None


def test_the_loop_is_not_run_again_until_the_next_check(capsys):
    starts = []

    def scale(x, mu, sigma):
        starts.append(x)
        while True:
            pass

    exercises.check("scale", scale)
    assert exercises.reveal("scale", scale)(7, 1, 2) == 3
    assert exercises.fallback("scale", scale)(7, 1, 2) == 3
    assert not exercises.is_right("scale", scale)
    assert len(starts) == 1
    exercises.check("scale", scale)  # a function that it calls may have been mended
    assert len(starts) == 2
    assert exercises.is_right("scale", lambda x, mu, sigma: (x - mu) / sigma)


@pytest.mark.parametrize(
    ("share_of_processor", "slowness", "status"),
    [(1, 1, "stopped"), (0.01, 1, "passed"), (1, 100, "passed")],
    ids=["slow turns", "a busy machine", "a slow machine"],
)
def test_time_counts_by_the_machines_own_speed(monkeypatch, share_of_processor, slowness, status):
    clock = count()  # each turn takes a second
    processor = count(step=share_of_processor)
    fake = SimpleNamespace(monotonic=clock.__next__, process_time=processor.__next__)
    monkeypatch.setattr(endless, "time", fake)
    monkeypatch.setattr(endless, "slowness", lambda: slowness)
    assert exercises.check_source("scale", RIGHT)["status"] == status
