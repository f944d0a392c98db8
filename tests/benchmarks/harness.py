"""Stopwatches, and the row that every benchmark reports."""

import json
import statistics
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

Job = Callable[[], object]
SAVED = Path(__file__).parent / "measured"


@dataclass(frozen=True)
class Row:
    """One measurement. With a peer, `target` is the least wanted ratio of its value to ours."""

    work: str
    value: float
    unit: str = "s"
    peer: str = ""
    peer_value: float | None = None
    target: float | None = None

    @property
    def ratio(self) -> float:
        """The peer's value over ours."""
        return self.peer_value / self.value

    def __str__(self) -> str:
        peer = ratio = target = ""
        if self.peer_value is not None:
            peer = f"{self.peer}: {self._amount(self.peer_value)}"
            ratio = f"{_rounded(self.ratio)}×"
            if self.target is not None:
                met = self.ratio >= self.target
                target = f"{self.target:g}×, {'met' if met else 'MISSED'}"
        return f"| {self.work} | {self._amount(self.value)} | {peer} | {ratio} | {target} |"

    def _amount(self, value: float) -> str:
        value, unit = (value * 1000, "ms") if self.unit == "s" and value < 1 else (value, self.unit)
        return f"{_rounded(value)} {unit}".strip()


def measured(topic: str, work: str, peer: str = "") -> Row:
    """The saved row whose work and peer contain these words and least else. The docs quote it."""
    rows = [Row(**row) for row in json.loads((SAVED / f"{topic}.json").read_bytes())]
    found = [row for row in rows if work in row.work and peer in row.peer]
    return min(found, key=lambda row: len(row.work + row.peer))


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def seconds(job: Job) -> float:
    """The wall-clock time of one call."""
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def medians(*jobs: Job, repeats: int = 5) -> list[float]:
    """Each job's median time after one warm-up. They take turns, so all meet the same noise."""
    rounds = [[seconds(job) for job in jobs] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def timed(work: str, job: Job, repeats: int = 5) -> Row:
    """The median time of a job that has no peer."""
    return Row(work, medians(job, repeats=repeats)[0])


def side_by_side(
    work: str, ours: Job, peer: str, theirs: Job, target: float | None = None, repeats: int = 5
) -> Row:
    """Our median time beside a peer's."""
    our_time, their_time = medians(ours, theirs, repeats=repeats)
    return Row(work, our_time, "s", peer, their_time, target)


def peak_megabytes(job: Job) -> float:
    """The most memory that Python and NumPy held at once for this job."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
