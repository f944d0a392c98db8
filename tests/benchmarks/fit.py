"""`coolant.fit` beside three scikit-learn models and the straight line: test error, and time.

The peers have their defaults and see the training rows only; `MLPRegressor` gets scaled inputs and
targets. A table's figure is the geometric mean over three splits. The recipe was tuned on the
`TUNED_ON` tables, with other splits, and not on the `KEPT_ASIDE` ones.
"""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import coolant
from coolant import cooling, sensors
from tests.benchmarks.harness import Row, peak_megabytes

SPLITS = (1, 2, 3)
PEERS = {
    "MLPRegressor": lambda: TransformedTargetRegressor(
        make_pipeline(StandardScaler(), MLPRegressor(random_state=0)), transformer=StandardScaler()
    ),
    "random forest": lambda: RandomForestRegressor(random_state=0),
    "gradient boosting": lambda: GradientBoostingRegressor(random_state=0),
    "straight line": LinearRegression,
}


def made(rows: int, inputs: int, rule: Callable, noise: float, draw: str = "normal", **how):
    """A table whose last column is `rule` of the others, plus normal noise."""
    rng = np.random.default_rng([rows, inputs])
    x = getattr(rng, draw)(size=(rows, inputs), **how)
    return frame(x, rule(*x.T) + noise * rng.normal(size=rows))


def frame(x: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def hulls(rows: int = 500) -> pd.DataFrame:
    """Fuel that grows with the cube of speed, at a rate that depends on two categories."""
    rng = np.random.default_rng(0)
    speed, ship, foul = rng.uniform(8, 20, rows), rng.integers(8, size=rows), rng.random(rows) < 0.3
    fuel = rng.uniform(4, 12, 8)[ship] * (1 + 0.2 * foul) * (speed / 10) ** 3
    ships = np.array(list("ABCDEFGH"))[ship]
    table = pd.DataFrame({"speed": speed, "ship": ships, "hull": np.where(foul, "foul", "clean")})
    return table.assign(fuel=fuel + rng.normal(size=rows))


def heat_exchanger() -> pd.DataFrame:
    log = sensors.load_log()
    rows = sensors.apply_rules(log, sensors.standard_rules(log))[0]
    return rows[[*cooling.INPUTS, cooling.TARGET]].sample(3000, random_state=0)


def noon_reports() -> pd.DataFrame:
    return coolant.read_table(coolant.NOON_REPORTS).drop(columns="Date")


def friedman(number: int, rows: int, **how) -> pd.DataFrame:
    return frame(*getattr(datasets, f"make_friedman{number}")(rows, random_state=0, **how))


def bump(a, b, c, *_):
    return np.sin(2 * a) + b * c


TUNED_ON: dict[str, Callable[[], pd.DataFrame]] = {
    "cooling water": coolant.generate,
    "30 rows": partial(made, 30, 2, lambda a, b: a + 0.5 * b**2, 0.3),
    "1 input": partial(made, 300, 1, lambda a: np.sin(3 * a) + a, 0.1),
    "200 inputs, 3 useful": partial(made, 1000, 200, bump, 0.2),
    "Friedman 1": partial(friedman, 1, 600, noise=1),
    "skewed": partial(made, 600, 4, lambda a, b, *_: np.log(a) + b**0.5, 0.2, "lognormal", sigma=2),
    "heavy tails": partial(made, 600, 4, lambda a, b, *_: a + np.tanh(b), 0.2, "standard_t", df=2),
    "a line": partial(made, 200, 8, lambda *x: sum(x), 1),
    "pure noise": partial(made, 300, 10, lambda *_: 0, 1),
    "categories": hulls,
    "diabetes": lambda: frame(*datasets.load_diabetes(return_X_y=True)),
    "10,000 rows": partial(made, 10_000, 8, bump, 0.2),
}
KEPT_ASIDE: dict[str, Callable[[], pd.DataFrame]] = {
    "heat exchanger": heat_exchanger,
    "noon reports": noon_reports,
    "Friedman 2": partial(friedman, 2, 400, noise=30),
    "Friedman 3": partial(friedman, 3, 800, noise=0.05),
    "steps": partial(made, 800, 5, lambda a, b, c, *_: (a > 0) * 2 + (b > 1) * c, 0.2),
    "50 rows, a line": partial(made, 50, 3, lambda a, b, c: a - 2 * b, 0.5),
    "60 inputs, all useful": partial(made, 1500, 60, lambda *x: np.tanh(x).sum(axis=0), 0.5),
    "skewed target": partial(made, 700, 6, lambda a, b, *_: np.exp(a + b / 2), 0.2),
    "a ratio, a constant": lambda: made(
        500, 3, lambda a, b, c: a * c / (1 + b), 0.05, "exponential"
    ).assign(x3=1.0)[["x0", "x1", "x2", "x3", "y"]],
    "noise, 40 inputs": partial(made, 150, 40, lambda *_: 0, 1, "uniform"),
}


def split(table: pd.DataFrame, seed: int) -> coolant.Data:
    *inputs, target = table.columns
    return coolant.split(table, inputs, target, seed=seed, warn=False)


def trial(train: Callable, data: coolant.Data) -> tuple[float, float, object]:
    """The test RMSE of the model that `train()` returns, its processor time, and the model."""
    start = time.process_time()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = train()
    seconds = time.process_time() - start
    return coolant.score(data.test.y, model.predict(data.test.x)).rmse, seconds, model


def peer_trial(name: str, data: coolant.Data) -> tuple[float, float, object]:
    return trial(lambda: PEERS[name]().fit(data.train.x, data.train.y), data)


def typical(values, axis=0):
    return np.exp(np.mean(np.log(values), axis=axis))


def contest(group: str, tables: dict[str, Callable[[], pd.DataFrame]]) -> Iterator[Row]:
    figures, covered = [], []
    for name, make in tables.items():
        table, rounds = make(), []
        for data in (split(table, seed) for seed in SPLITS):
            ours = trial(partial(coolant.fit, data, progress=None), data)
            rounds.append([each[:2] for each in (ours, *(peer_trial(p, data) for p in PEERS))])
            covered.append(ours[2].test_report().coverage)
        figures.append(typical(rounds))
        for peer, (error, _) in zip(PEERS, figures[-1][1:], strict=True):
            target = 1 / 1.05 if peer == "straight line" else None
            yield Row(f"{name}: test RMSE", figures[-1][0, 0], "", peer, error, target)
        yield Row(f"{name}: time", figures[-1][0, 1], "s", "MLPRegressor", figures[-1][1, 1], 1 / 3)
    (error, seconds), *peers = typical(figures)
    for peer, (their_error, their_seconds) in zip(PEERS, peers, strict=True):
        target = None if peer == "straight line" else 1 / 0.8
        yield Row(f"all tables {group}: test RMSE", error, "", peer, their_error, target)
        target = 1 / 3 if peer == "MLPRegressor" else None
        yield Row(f"all tables {group}: time", seconds, "s", peer, their_seconds, target)
    coverage = np.mean([share for share in covered if share is not None])
    yield Row(f"all tables {group}: test rows inside the 90% interval", 100 * coverage, "%")


def measure() -> Iterator[Row]:
    yield from contest("tuned on", TUNED_ON)
    yield from contest("kept aside", KEPT_ASIDE)


def measure_slow() -> Iterator[Row]:
    for rows in (100_000, 1_000_000):
        data = split(made(rows, 8, bump, 0.2), 1)
        fit = partial(coolant.fit, data, progress=None)
        ours, theirs = trial(fit, data), peer_trial("MLPRegressor", data)
        yield Row(f"{rows:,} rows: test RMSE", ours[0], "", "MLPRegressor", theirs[0])
        yield Row(f"{rows:,} rows: time", ours[1], "s", "MLPRegressor", theirs[1], 1 / 3)
        yield Row(f"{rows:,} rows: peak memory", peak_megabytes(fit), "MB")
