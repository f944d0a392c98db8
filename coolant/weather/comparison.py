"""Every method, fitted and scored in the same way on several splits of a region."""

from dataclasses import replace

import numpy as np
import pandas as pd

from coolant.core.checks import one_of, whole_number
from coolant.weather.baselines import fit_baselines
from coolant.weather.best import network_best
from coolant.weather.examples import network_77
from coolant.weather.imputation import regression_kriging
from coolant.weather.region import JAPAN, Table, load_region
from coolant.weather.splits import TWIN_KM, Estimator, Split, evenly, split_region

SPAIN_SCORES = JAPAN.parent / "spain-scores.csv"  # what `compare` gave for a second region
MAX_SPLITS = 50
KINDS = ("known", "unseen")
MAX_IN_PART = {  # more stations or days add time, but hardly change a score
    "train": 80,
    "validation": 40,
    "test": 40,
    "train_days": 2_000,
    "validation_days": 300,
    "test_days": 600,
}


def compare(
    stations: Table | None = None,
    temperatures: Table | None = None,
    *,
    on: str = "validation",
    splits: int = 5,
    twin_km: float = TWIN_KM,
) -> pd.DataFrame:
    """Each method's RMSE in °C at known and at unseen stations: the mean over several splits.

    Takes two files or DataFrames as `load_region` does, or neither for the bundled stations.
    The splits have the seeds 0, 1, 2 and so on. Ask for `on="test"` once, when you have chosen.
    """
    one_of("on", on, ("validation", "test"))
    splits = whole_number("splits", splits, 1, MAX_SPLITS)
    region = load_region(stations, temperatures)
    tables = []
    for seed in range(splits):
        split = bounded(split_region(region, seed, twin_km))
        tables.append(score_methods(split, fit_methods(split), on))
    return pd.concat(tables).groupby("method", sort=False).mean()


def fit_methods(split: Split) -> dict[str, Estimator]:
    """The baselines and the networks, all fitted on the training stations and days."""
    designs = regression_kriging, network_77, network_best
    return fit_baselines(split) | {fit.__name__: fit(split) for fit in designs}


def score_methods(
    split: Split, methods: dict[str, Estimator], on: str = "validation"
) -> pd.DataFrame:
    """`known_rmse` and `unseen_rmse` of each method, on one split."""
    scores = [[split.rmse(method, kind, on) for kind in KINDS] for method in methods.values()]
    names = pd.Index(list(methods), name="method")
    return pd.DataFrame(np.array(scores), names, [f"{kind}_rmse" for kind in KINDS])


def bounded(split: Split) -> Split:
    """The same split with any very large part thinned evenly, for every method alike."""
    for name, most in MAX_IN_PART.items():
        part = getattr(split, name)
        split = replace(split, **{name: part.take(evenly(len(part), most))})
    return split
