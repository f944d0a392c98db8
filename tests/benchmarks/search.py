"""Chapters 09 and 10: the plain-loop epoch, checkpoints, the search and their widgets."""

import ast
import json
import math
import pickle
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
from coolant.solutions.ch10_faster import fast_product
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.neural_network import MLPRegressor

import coolant
from coolant import weather
from coolant.core.checks import Array
from coolant.core.threads import one_thread
from coolant.runs.run import Training
from coolant.runs.search import FULL_GRID
from coolant.tables.data import Data, Rows
from coolant.weather.examples import NETWORK_77
from coolant.widgets.resume import resume_explorer
from coolant.widgets.selection_bias import flattery_explorer
from tests import ROOT
from tests.benchmarks.harness import Row, medians, seconds, side_by_side, timed

CHAPTER = ROOT / "notebooks" / "10_faster_and_resumable.ipynb"
COARSE = [20, 70, 120, (20, 10), (60, 20), (120, 40)]
SETTINGS = {name: value for name, value in NETWORK_77.items() if name != "hidden"} | {"epochs": 30}
search = partial(coolant.search, progress=None)


def measure() -> Iterator[Row]:
    split = weather.split_region()
    data = weather.example_data(split)
    yield from _epochs(data)
    with TemporaryDirectory() as folder:
        yield from _checkpoints(data, Path(folder))
        yield from _searches(weather.example_data(split, every=3), Path(folder))
    simulation = flattery_explorer()
    yield timed("selection bias widget: one move, in the kernel", simulation.set)


def measure_slow() -> Iterator[Row]:
    """The full grid, three repeats each, on two workers."""
    split = weather.split_region()
    for every in (3, 1):
        data = weather.example_data(split, every)
        with TemporaryDirectory() as folder, ProcessPoolExecutor(2) as pool:
            job = partial(search, data, Path(folder) / "full.csv", executor=pool, **SETTINGS)
            work = f"full search, {3 * len(FULL_GRID)} runs of 30 epochs, {len(data.train):,} rows"
            yield Row(f"{work}, two workers", seconds(job))


def chapter_functions() -> SimpleNamespace:
    """The chapter's own `def`s, so that this times the very code that a learner runs."""
    cells = json.loads(CHAPTER.read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    definitions = [node for node in ast.parse(code).body if isinstance(node, ast.FunctionDef)]
    names = {"np": np, "math": math}
    exec(compile(ast.Module(definitions, []), CHAPTER.name, "exec"), names)
    return SimpleNamespace(**names)


def _product_on_lists(a: Array, b: Array) -> Array:
    """The quickest plain Python: no array is indexed inside the loops."""
    columns, result = b.T.tolist(), []
    for row in a.tolist():
        for column in columns:
            total = 0.0
            for left, right in zip(row, column, strict=False):
                total += left * right
            result.append(total)
    return np.reshape(result, (len(a), -1))


def _one_epoch(training: Training) -> None:
    before = training.epoch
    training.advance(lambda: training.epoch > before)


def _epochs(data: Data) -> Iterator[Row]:
    own = chapter_functions()
    settings = coolant.Settings((20, 10), epochs=1000, activation="logistic", batch_size=32)
    for count, repeats in ((640, 3), (6400, 1)):
        rows = Rows(data.train.x[:count], data.train.y[:count])
        one = Rows(rows.x[:1], rows.y[:1])
        training = Training(Data(data.inputs, data.target, rows, one, one), settings)
        network = training.model.network
        layers = network.as_layers(network.parameters.copy())
        epoch = partial(own.epoch, layers, *training.model.scaled(rows))
        with one_thread():
            loops, lists, first, rewritten, package = medians(
                partial(epoch, own.product, own.logistic, own.descend),
                partial(epoch, _product_on_lists, own.logistic, own.descend),
                partial(epoch, fast_product, own.logistic, own.descend),
                partial(epoch, fast_product, own.vector_logistic, own.vector_descend),
                partial(_one_epoch, training),
                repeats=repeats,
            )
        work = f"77-20-10-1, an epoch of {count:,} rows, batch 32"
        yield Row(f"{work}: product rewritten", first, "s", "plain loops", loops)
        yield Row(f"{work}: all rewritten", rewritten, "s", "plain loops", loops, 100)
        yield Row(f"{work}: all rewritten", rewritten, "s", "loops over lists", lists)
        yield Row(f"{work}: coolant, with its loss", package, "s", "plain loops", loops, 100)


def _checkpoints(data: Data, folder: Path) -> Iterator[Row]:
    file, pickled = folder / "run.npz", folder / "run.pickle"
    for hidden in ((20, 10), (200, 10)):
        run = coolant.experiment(data, hidden=hidden, **SETTINGS | {"epochs": 1})
        size = f"{run.network.parameters.size:,} parameters"
        held = run.network, run.progress, run.scaler, run.settings
        yield side_by_side(
            f"save, {size}",
            partial(run.save, file),
            "pickle, not flushed to disk",
            lambda held=held: pickled.write_bytes(pickle.dumps(held)),
        )
        yield side_by_side(
            f"load, {size}",
            partial(coolant.load, file),
            "pickle, unchecked",
            lambda: pickle.loads(pickled.read_bytes()),
        )
        yield timed(f"resume, before the first epoch, {size}", partial(run.resume, 0, data), 3)
        yield timed(f"continue-or-restart widget, {size}", partial(resume_explorer, run, file))


def _searches(data: Data, folder: Path) -> Iterator[Row]:
    coarse = partial(search, data, folder / "coarse.csv", COARSE, **SETTINGS)
    yield Row(f"coarse search, 18 runs of 30 epochs, {len(data.train):,} rows", seconds(coarse))
    yield timed("the same call again, all read from the file", coarse)

    short = SETTINGS | {"epochs": 5, "slope": 1.0}
    yield side_by_side(
        "search, 6 sizes once, 5 epochs",
        partial(search, data, None, COARSE, repeats=1, **short),
        "scikit-learn GridSearchCV",
        partial(_grid_search, data, short),
        repeats=1,
    )
    for repeats in (3, 30):
        file = folder / f"{repeats}.csv"
        job = partial(search, None, file, repeats=repeats, epochs=0)
        yield Row(f"search's own work: {len(FULL_GRID) * repeats} runs of 0 epochs", seconds(job))


def _grid_search(data: Data, settings: dict) -> None:
    model = coolant.experiment(data, epochs=0)
    z, y = map(np.concatenate, zip(*map(model.scaled, (data.train, data.validation)), strict=True))
    network = MLPRegressor(
        activation="logistic",
        alpha=0,
        batch_size=settings["batch_size"],
        learning_rate_init=settings["learning_rate"],
        max_iter=settings["epochs"],
    )
    folds = PredefinedSplit([-1] * len(data.train) + [0] * len(data.validation))
    with one_thread(), warnings.catch_warnings(action="ignore"):  # it warns of too few epochs
        GridSearchCV(network, {"hidden_layer_sizes": COARSE}, cv=folds, refit=False).fit(z, y)
