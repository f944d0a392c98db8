"""Try many sizes of network, each several times, and rank them on the validation set."""

import hashlib
import math
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.checks import whole_number
from coolant.core.random_numbers import MAX_SEED
from coolant.core.settings import BEFORE_IT_EXISTED, Settings, check_size
from coolant.files import FilePath
from coolant.runs.report import score_format
from coolant.runs.run import DivergedError, Training
from coolant.runs.search_file import Outcome, RunKey, SearchFile
from coolant.runs.waiting import Interrupted, print_progress
from coolant.tables.data import Data, Rows

ONE_LAYER = tuple(range(20, 121, 10))
TWO_LAYERS = tuple((first, second) for first in range(20, 121, 20) for second in (10, 20, 40))
FULL_GRID = ONE_LAYER + TWO_LAYERS
MAX_RUNS = 10_000
# Every job that waits in an executor carries a copy of the rows, so only some are handed over.
QUEUED_BYTES = 500_000_000
MIN_QUEUED = 4
MAX_QUEUED = 256


@dataclass(frozen=True, eq=False, repr=False)
class Search:
    """What `search` found. Every error is an RMSE in the target's own unit."""

    runs: pd.DataFrame
    """A row for each run, in the order asked for."""
    settings: dict[str, Settings]
    """For each network's name, the hyperparameters of its first repeat."""

    @property
    def ranking(self) -> pd.DataFrame:
        """Validation RMSE over the repeats, best first. A size that ever diverged comes last."""
        repeats = self.runs.groupby("network", sort=False)
        table = repeats["validation_rmse"].agg(mean="mean", sd="std", lowest="min", highest="max")
        ranked = pd.concat([table, repeats["diverged"].sum()], axis=1)
        return ranked.sort_values(["diverged", "mean"])

    @property
    def best(self) -> int | tuple[int, ...]:
        """The `hidden` of the first size in the ranking, ready for `experiment`."""
        if self.runs["diverged"].all():
            raise ValueError("Every run diverged, so no size is best. Lower the learning_rate.")
        return self.settings[self.ranking.index[0]].hidden

    def __repr__(self) -> str:
        ranking = self.ranking
        digits = score_format(ranking["lowest"])
        lines = ranking.to_string(col_space=7, float_format=digits, na_rep="-", index_names=False)
        return f"Validation RMSE of {len(self.runs):,} runs\n{lines}"


def search(
    data: Data | None,
    path: FilePath | None,
    sizes: Iterable[int | Sequence[int]] = FULL_GRID,
    *,
    repeats: int = 3,
    executor: Executor | None = None,
    progress: Callable[[int, int], object] | None = print_progress,
    **settings: Any,
) -> Search:
    """Train each of `sizes` `repeats` times, with `settings` as for `experiment`.

    Each repeat adds 1 to both seeds. Each result goes to the CSV file `path` as it comes, and the
    same call later trains only what that file lacks. `path=None` keeps no file.
    `progress(done, total)` is called at the start and after every run.
    """
    if "hidden" in settings:
        raise ValueError("The search chooses hidden. List what to try as sizes=[20, (20, 10)].")
    if not (executor is None or isinstance(executor, Executor)):
        raise ValueError(
            "executor must be a concurrent.futures.Executor. For Dask, pass client.get_executor()."
        )
    shared = Settings.named(**settings)
    # Setting up one training brings out any complaint about the data before a file is made.
    data = _without_test_rows(Training(data, shared).data)
    plan = _plan(data, shared, sizes, whole_number("repeats", repeats, 1, MAX_RUNS))
    file = None if path is None else SearchFile(path, _describe(shared), _fingerprint(data))
    report = progress or (lambda done, total: None)
    with ExitStack() as stack:
        stored = stack.enter_context(file.opened()) if file else []
        wanted = [run for run in stored if run.key in plan]
        done = {run.key: _check_for_explosion(run, data, plan[run.key]) for run in wanted}
        missing = [job for key, job in plan.items() if key not in done]
        try:
            report(len(done), len(plan))
            with closing(_outcomes(data, missing, executor)) as outcomes:
                for outcome in outcomes:
                    if file:
                        file.add(outcome)
                    done[outcome.key] = outcome
                    report(len(done), len(plan))
        except KeyboardInterrupt:
            raise _stopped(len(done), len(plan), path) from None
    first_repeats = {name: job for (name, seed, _), job in plan.items() if seed == shared.seed}
    return Search(pd.DataFrame([done[key] for key in plan]), first_repeats)


def _stopped(done: int, total: int, path: FilePath | None) -> Interrupted:
    if path is None:
        advice = "No file was given, so they are lost. Give a path, and a search can go on."
    else:
        advice = f"They are saved in {str(path)!r}. Run the same search again to train the rest."
    return Interrupted(f"The search was stopped after {done:,} of {total:,} runs. {advice}")


def _plan(
    data: Data, shared: Settings, sizes: Iterable[Any], repeats: int
) -> dict[RunKey, Settings]:
    """The settings of every run, all checked before the first one starts."""
    listed = list(islice(sizes, MAX_RUNS + 1)) if isinstance(sizes, Iterable) else []
    if not listed:
        raise ValueError(f"sizes must be a list such as [20, 40, (20, 10)], not {sizes!r}.")
    if len(listed) * repeats > MAX_RUNS:
        raise ValueError(f"A search takes at most {MAX_RUNS:,} runs. Use fewer sizes or repeats.")
    plan = {}
    for hidden in listed:
        for repeat in range(repeats):
            seed = (shared.seed + repeat) % (MAX_SEED + 1)
            shuffle_seed = (shared.shuffle_seed + repeat) % (MAX_SEED + 1)
            job = replace(shared, hidden=hidden, seed=seed, shuffle_seed=shuffle_seed)
            check_size(len(data), len(data.columns), job.layers)
            plan[_key(data, job)] = job
    return plan


def _outcomes(
    data: Data, jobs: list[Settings], executor: Executor | None
) -> Generator[Outcome, None, None]:
    """Each job's outcome as it finishes. Without an executor, work here."""
    if executor is None:
        yield from (_train(data, job) for job in jobs)
        return
    job_bytes = data.train.x.nbytes + data.validation.x.nbytes
    most_queued = min(max(QUEUED_BYTES // job_bytes, MIN_QUEUED), MAX_QUEUED)
    waiting = iter(jobs)
    running: set[Future[Outcome]] = set()
    try:
        while True:
            for job in islice(waiting, most_queued - len(running)):
                running.add(executor.submit(_train, data, job))
            if not running:
                return
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in finished)
    finally:
        for future in running:
            future.cancel()


def _train(data: Data, job: Settings) -> Outcome:
    key = _key(data, job)
    try:
        run = Training(data, job).finish()
    except DivergedError:
        return Outcome.of_diverged(key)
    train, validation = np.sqrt([run.train_mse, run.validation_mse]) * run.scaler.spread[-1]
    if not np.isfinite([train, validation]).all():
        return Outcome.of_diverged(key)
    return Outcome(*key, float(train), float(validation), diverged=False)


def _check_for_explosion(run: Outcome, data: Data, job: Settings) -> Outcome:
    """Mark a stored run as diverged if its loss exploded. The oldest files mark only overflows."""
    if run.train_rmse > data.train.y.std():  # a run that beats the mean has not exploded
        start = Training(data, job)
        if run.train_rmse > math.sqrt(start.ceiling) * start.model.scaler.spread[-1]:
            return Outcome.of_diverged(run.key)
    return run


def _key(data: Data, job: Settings) -> RunKey:
    sizes = (len(data.columns), *job.layers, 1)
    return "-".join(map(str, sizes)), job.seed, job.shuffle_seed


def _without_test_rows(data: Data) -> Data:
    """Only what training needs. `Data` must have a test row, so it gets a validation row."""
    train, validation = (Rows(rows.x, rows.y) for rows in (data.train, data.validation))
    placeholder = Rows(validation.x[:1], validation.y[:1])
    return replace(data, train=train, validation=validation, test=placeholder, omitted={})


def _fingerprint(data: Data) -> str:
    """A fingerprint of the rows, and of the columns that share a scale."""
    return hashlib.sha256(f"{data.fingerprint} {data.scale_groups}".encode()).hexdigest()[:32]


def _describe(shared: Settings) -> str:
    """The settings that every run has in common, as words without spaces.

    A setting that files once lacked is named only if it departs from what such a file means.
    """
    return " ".join(
        f"{name}={value}".replace(" ", "")
        for name, value in asdict(shared).items()
        if name not in ("hidden", "seed", "shuffle_seed")
        and (name, value) not in BEFORE_IT_EXISTED.items()
    )
