"""Chapter 12's pieces, on the bundled year and on ten times as many rows."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
import pandas as pd
from scipy import stats

import coolant
from coolant.cooling import INPUTS, TARGET
from coolant.core.uncertainty import bootstrap_rmse, conformal_margin, coverage
from coolant.sensors.faults import apply_rules, standard_rules, stretches
from coolant.sensors.forward import forward_check, next_months, rolling_checks
from coolant.sensors.log import LOG_FILE, load_log
from coolant.sensors.residual import learn_residual
from coolant.widgets.cut_off import cut_off_explorer
from tests.benchmarks.harness import Row, side_by_side, timed

SETTINGS = {"hidden": 6, "optimizer": "adam", "learning_rate": 0.03, "batch_size": 128}


def measure() -> Iterator[Row]:
    yield side_by_side(
        "load_log", load_log, "pandas.read_csv", lambda: pd.read_csv(LOG_FILE, parse_dates=[0])
    )
    log = load_log()
    yield from _on(log, epochs=120)
    yield from _on(pd.concat([log] * 10, ignore_index=True), epochs=12)


def _on(log: pd.DataFrame, epochs: int) -> Iterator[Row]:
    size = f"{len(log):,} rows"
    pump_off = standard_rules(log)["pump off"]
    yield timed(
        f"find faults and apply rules, {size}", lambda: apply_rules(log, standard_rules(log))
    )
    yield timed(f"stretches, {size}", lambda: stretches(log, pump_off))

    rows, _ = apply_rules(log, standard_rules(log))
    settings = SETTINGS | {"epochs": epochs}
    size = f"{len(rows):,} rows, {epochs} epochs"
    data = coolant.split(rows, INPUTS, TARGET, keep=["copies"])  # the long log repeats the year
    yield timed(f"learn_residual, {size}", lambda: learn_residual(data, **settings), 1)
    yield timed(f"forward_check, {size}", lambda: forward_check(rows, "2020-07-01", **settings), 1)
    checks = []

    def roll() -> None:
        checks[:] = rolling_checks(rows, "2020-03-01", **settings)

    yield timed(f"rolling_checks, ten cut-offs, {size}", roll, 1)

    explorer = cut_off_explorer(checks)
    cut_offs = cycle(check.cut_off for check in checks[::-1])
    yield timed(
        f"cut-off slider, in the kernel, {len(rows):,} rows",
        lambda: explorer.set(cut_off=next(cut_offs)),
    )

    ahead = next_months(checks)
    errors = ahead["network"].to_numpy()
    size = f"{len(ahead):,} errors"
    yield side_by_side(
        f"bootstrap_rmse, 200 draws of single rows, {size}",
        lambda: bootstrap_rmse(errors, ahead.index, 200),
        "scipy.stats.bootstrap",
        lambda: stats.bootstrap(
            (errors,), _root_mean_square, n_resamples=200, method="percentile", batch=10
        ),
        repeats=3,
    )
    days = ahead["time"].dt.day_of_year
    yield timed(
        f"bootstrap_rmse, 1,000 draws of days, {size}", lambda: bootstrap_rmse(errors, days)
    )
    yield timed(
        f"conformal_margin and coverage, {size}", lambda: coverage(errors, conformal_margin(errors))
    )


def _root_mean_square(errors: np.ndarray, axis: int) -> np.ndarray:
    return np.sqrt(np.mean(errors**2, axis=axis))
