"""Chapter 10: vectorise a loop, know what that can gain, and resume a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import coolant
from coolant.core.checks import Array
from coolant.exercises.declare import Function, exercise, require
from coolant.exercises.endless import Endless
from coolant.exercises.verdict import Verdict
from coolant.exercises.watch import recording


class WholeArray(np.ndarray):
    """Refuses to be taken apart, so that a check can notice a loop without a stopwatch."""

    def __getitem__(self, key: Any) -> Any:
        parts = key if isinstance(key, tuple) else (key,)
        if any(isinstance(part, int | np.integer) for part in parts):
            raise TypeError("in this case the array may only be used whole, without a loop")
        return super().__getitem__(key)


def _whole(rows: int, columns: int) -> Array:
    return np.random.default_rng(10).normal(size=(rows, columns)).view(WholeArray)


@exercise(
    cases=lambda: [
        (np.array([[1.0, 0.0, 2.0], [0.0, 3.0, 1.0]]), np.array([[1.0], [2.0], [4.0]])),
        (np.arange(8.0).reshape(4, 2), np.array([[5.0, 6.0, -1.0], [7.0, 8.0, 0.5]])),
        (_whole(32, 78), _whole(78, 20)),
    ],
    returns=["the product"],
    hints=[
        "Each entry is a row of `a` times a column of `b`, summed. That is the matrix product.",
        "NumPy writes the matrix product with the operator `@`.",
    ],
)
def fast_product(a: Array, b: Array) -> Array:
    return a @ b


fast_product.mistakes_from("""
    @ -> *
        `*` multiplies entry by entry and adds nothing up. The matrix product is `@`.
    a @ b -> b @ a
        The order matters in a matrix product: rows come from `a`, and columns from `b`.
    @ b -> @ b.T
        `b` is already the right way round: its rows match the columns of `a`. Leave out `.T`.
    return np.array([a[i] @ b for i in range(len(a))])
        Your numbers are right, but Python still visits them one at a time. One operator does the
        work of all three loops.
""")


@exercise(
    cases=lambda: [(0.6, 3.0), (0.9, 1000.0), (0.05, 100.0), (1.0, 20.0)],
    returns=["the gain of the whole program"],
    hints=[
        "Say that the old program took 1 second. How long does the untouched part take?",
        "The new time is `(1 - share) + share / gain`. Divide the old time by it.",
    ],
)
def overall_gain(share: float, gain: float) -> float:
    new_time = (1 - share) + share / gain
    return 1 / new_time


overall_gain.mistakes_from("""
    1 / new_time -> new_time
        That is the new time, as a share of the old. The gain is 1 divided by it.
    (1 - share) + ->
        You left out the rest of the program. It still takes `1 - share` of the old time.
    return share * gain
        Gains do not scale or average like that. Work with times, which add up, and divide last.
    return (1 - share) + share * gain
        You averaged the two gains. It is the two times that add up: find those, and divide last.
    + share / gain ->
        That is the limit, if the function took no time at all. It still takes `share / gain`.
    / gain -> * gain
        A faster function takes less time. Divide its share by `gain`.
    share = 1 - share
        You made the wrong part faster. `share` belongs to the function that is rewritten.
    (1 - share) + -> 1 -
        `share / gain` is the time that the function still takes, not the time saved. Add it to the
        time of the rest, `1 - share`.
""")


ROUND = 100  # epochs between two saves
MOST_REPEATS = 10  # a loop that trains the very same epochs so often is getting nowhere


@contextmanager
def _stopping_a_stuck_loop() -> Iterator[None]:
    """Each turn of this loop is slow, so the general limit would keep the learner waiting."""
    from unittest.mock import patch

    resume = coolant.Run.resume
    stretches: list[tuple[int, int]] = []  # the first and the last epoch of each call

    def counted(run: "coolant.Run", epochs: int, *arguments: Any, **named: Any) -> Any:
        first = run.settings.epochs
        last = first + epochs
        if stretches.count((first, last)) == MOST_REPEATS:
            finding = f"Your code went from epoch {first} to {last}, {MOST_REPEATS} times over."
            advice = (
                "`resume` returns a new run, and leaves the old one as it was. "
                "Does the next turn of your loop use the new one? Write `run = run.resume(...)`."
            )
            raise Endless(Verdict("stopped", finding, advice=advice))
        stretches.append((first, last))
        return resume(run, epochs, *arguments, **named)

    with patch.object(coolant.Run, "resume", counted):
        yield


def _one_evening(answer: Function, goal: float, earlier_epochs: int) -> Any:
    lesson = coolant.lesson_data()
    train = coolant.Rows(lesson.train.x[:120], lesson.train.y[:120])  # not the default rows
    data = coolant.Data(lesson.inputs, lesson.target, train, lesson.validation, lesson.test)
    with TemporaryDirectory() as folder:
        file = Path(folder) / "run.npz"
        if earlier_epochs:
            coolant.experiment(data, learning_rate=0.1, epochs=earlier_epochs, seed=7).save(file)
        with (
            recording(coolant.Run, "save") as saves,
            recording(coolant.Run, "test_report") as looks,
            _stopping_a_stuck_loop(),
        ):
            run = answer(data, file, goal)
        if not isinstance(run, coolant.Run):
            return run
        require(not looks, "your function called `test_report()`.", "Stop on the validation RMSE.")
        require(run.fingerprint == data.fingerprint, "the run was not trained on `data`.")
        saved = file.exists() and coolant.load(file).settings == run.settings
        require(saved, "the file does not hold the run that you return.")
        in_file = [save for save in saves if Path(save.arguments["path"]) == file]
    epochs = [earlier_epochs, *(save.arguments["self"].settings.epochs for save in in_file)]
    longest = np.diff(epochs).max(initial=0)
    finding = f"it trained {longest} epochs without saving. A power cut would lose them all."
    require(longest <= (ROUND if earlier_epochs else 2 * ROUND), finding)
    return run


def _review_evening(run: Any, goal: float, earlier_epochs: int) -> str:
    require(isinstance(run, coolant.Run), "return the run itself.")
    require(run.settings.seed == 7 or not earlier_epochs, "the earlier evening's work is lost.")
    rmse = np.sqrt(run.losses[:, 1]) * run.scaler.spread[-1]  # on validation, after each epoch
    require(rmse[-1] < goal, f"a validation RMSE of {rmse[-1]:.2f} °C is not below the goal.")
    before = run.settings.epochs - ROUND
    went_on = before >= max(earlier_epochs, 1) and rmse[before] < goal
    require(not went_on, f"it went on training, though it had met the goal by epoch {before}.")
    return "It starts afresh or continues, saves as it goes, and stops on the validation RMSE."


@exercise(
    cases=lambda: [(0.8, 0), (0.55, 30), (0.9, 600)],
    use=_one_evening,
    review=_review_evening,
    returns=["run"],
    hints=[
        "`coolant.load(file)` reads a run, and `run.save(file)` writes one.",
        "`resume` returns a new run, and leaves the old one as it was. So in the loop, write "
        "`run = run.resume(epochs=100, data=data)`, and then save.",
    ],
)
def train_to_goal(data: "coolant.Data", file: Path, goal: float) -> Any:
    if not file.exists():
        coolant.experiment(data, learning_rate=0.1, epochs=100).save(file)
    run = coolant.load(file)
    while run.validation_report(data).rmse >= goal:
        run = run.resume(epochs=100, data=data)
        run.save(file)
    return run


train_to_goal.mistakes_from("""
    not file.exists() -> True
        work is lost
    run.save(file) -> pass
        does not hold the run
    while -> if
        not below the goal
    validation_report -> test_report
        called `test_report()`
    epochs=100, data -> epochs=900, data
        without saving
""")
