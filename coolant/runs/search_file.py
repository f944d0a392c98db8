"""The CSV file of a search: a line for each finished run, added as it comes."""

import csv
import io
import math
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple, Self

from filelock import FileLock, Timeout

from coolant.core.settings import BEFORE_IT_EXISTED
from coolant.files import FilePath, as_path, changing, replacing

FORMAT = "coolant-search-1"
MAX_BYTES = 50_000_000

RunKey = tuple[str, int, int]
"""What tells the runs of one search apart: a name such as 77-20-10-1, and the two seeds."""


class Outcome(NamedTuple):
    """One run of a search. Errors are in the target's unit, and NaN if the run diverged."""

    network: str
    seed: int
    shuffle_seed: int
    train_rmse: float
    validation_rmse: float
    diverged: bool

    @property
    def key(self) -> RunKey:
        return self.network, self.seed, self.shuffle_seed

    @classmethod
    def of_diverged(cls, key: RunKey) -> Self:
        return cls(*key, math.nan, math.nan, diverged=True)


COLUMNS = ["format", *Outcome._fields, "settings", "data"]


class SearchFile:
    """The results for one set of `settings` on one set of `data`. Any other file is refused."""

    def __init__(self, path: FilePath, settings: str, data: str) -> None:
        self.path = as_path(path)
        self.settings = settings
        self.data = data

    @contextmanager
    def opened(self) -> Iterator[list[Outcome]]:
        """The runs that are finished. Until the `with` block ends, any other search is refused."""
        real = self.path.resolve()
        if not real.parent.is_dir():
            raise ValueError(f"Cannot write {str(self.path)!r}: its folder does not exist.")
        with ExitStack() as held:
            try:
                held.enter_context(FileLock(real.with_name(f".{real.name}.lock"), timeout=0))
            except Timeout:
                raise self._refusal("is in use by another search: wait for it to end") from None
            except (OSError, NotImplementedError):
                pass  # some network drives have no locks, and one search at a time needs none
            yield self._read()

    def _read(self) -> list[Outcome]:
        if not self.path.is_file() or not self.path.stat().st_size:
            with replacing(self.path) as file:
                file.write(_line(COLUMNS))
            return []
        if self.path.stat().st_size > MAX_BYTES:
            raise self._refusal(f"is past the limit of {MAX_BYTES:,} bytes for a search")
        whole, newline, unfinished = self.path.read_bytes().rpartition(b"\n")
        try:
            header, *lines = csv.reader(whole.decode("utf-8-sig").split("\n"))
        except (UnicodeDecodeError, csv.Error):
            raise self._refusal("is not the file of a Coolant search") from None
        version = lines[0][0] if lines and lines[0] else FORMAT  # the first cell of each line
        if version != FORMAT and version.startswith("coolant-search-"):
            raise self._refusal("comes from a newer Coolant, which you need to continue it")
        if header != COLUMNS:
            raise self._refusal("is not the file of a Coolant search")
        outcomes = [self._outcome(line, number) for number, line in enumerate(lines, 2) if line]
        if unfinished:  # the search was stopped while it wrote this line
            with changing(self.path):
                os.truncate(self.path, len(whole + newline))
        return outcomes

    def add(self, outcome: Outcome) -> None:
        """Put one more run on the disk, with every digit, before going on."""
        values = outcome._asdict()
        if outcome.diverged:
            values.update(train_rmse="", validation_rmse="")
        with changing(self.path), self.path.open("ab") as file:
            file.write(_line([FORMAT, *values.values(), self.settings, self.data]))
            file.flush()
            os.fsync(file.fileno())

    def _outcome(self, line: list[str], number: int) -> Outcome:
        try:
            version, network, seed, shuffle_seed, train, validation, flag, settings, data = line
            diverged = {"True": True, "False": False}[flag]
            errors = (math.nan, math.nan) if diverged else (float(train), float(validation))
            if version != FORMAT or not (diverged or all(0 <= e < math.inf for e in errors)):
                raise ValueError
            outcome = Outcome(network, int(seed), int(shuffle_seed), *errors, diverged)
        except (KeyError, ValueError):
            raise self._refusal(f"is damaged in line {number}, which you could delete") from None
        if data != self.data:
            raise self._refusal("holds a search on other data, or on another split")
        if settings != self.settings:
            theirs = _named(settings)
            ours = _named(self.settings)
            then = ", ".join(word for word in theirs if word not in ours)
            now = ", ".join(word for word in ours if word not in theirs)
            raise self._refusal(f"holds a search with other settings: {then}, not {now}")
        return outcome

    def _refusal(self, reason: str) -> ValueError:
        return ValueError(
            f"{str(self.path)!r} {reason}. It was left as it is. "
            "For a new search, give another file name."
        )


def _named(settings: str) -> list[str]:
    """The words of a `settings` cell, and one for each setting that it leaves unsaid."""
    unsaid = [f"{name}={old}" for name, old in BEFORE_IT_EXISTED.items() if name not in settings]
    return settings.split() + unsaid


def _line(values: Iterable[object]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(values)
    return text.getvalue().encode("utf-8")
