"""Impute what each training station reads today, from its history and the 25 real readings.

The real and the imputed readings together make a denser net of stations to krige from.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from coolant.core.checks import Array
from coolant.weather.baselines import kriging
from coolant.weather.regression import ridge
from coolant.weather.splits import Days, Estimator, Split

YEAR = 365.25  # days
SEASON_SCALE = 3.0  # like a temperature's swing in °C, so that one ridge penalty suits every input

Imputer = Callable[[Days], Array]
"""Takes days. Gives °C: a row for each day, and a column for each training station."""


def season(split: Split, days: Days) -> Array:
    """The time of year as a sine and a cosine, or zeros if training has not seen a whole year."""
    angles = 2 * np.pi * split.dates(days).day_of_year.to_numpy() / YEAR
    days_seen = (split.train_days[-1] - split.train_days[0]).days + 1
    if days_seen < int(YEAR):
        return np.zeros((len(angles), 2))
    return np.column_stack([np.sin(angles), np.cos(angles)])


def day_features(split: Split, days: Days) -> Array:
    """A row for each day: the 25 readings, and then the season."""
    return np.hstack([split.readings(days), SEASON_SCALE * season(split, days)])


def linear_imputer(split: Split) -> Imputer:
    """Kriging, plus a ridge regression of kriging's residual at each training station."""
    krige = kriging(split)
    past = split.train_days
    residuals = split.observed(split.train, past) - krige(split.train, past)
    weights, intercepts = ridge(day_features(split, past), residuals)
    return lambda days: krige(split.train, days) + day_features(split, days) @ weights + intercepts


def krige_from_imputed(split: Split, impute: Imputer) -> Estimator:
    """At a training station its imputed reading; elsewhere, kriging from real and imputed ones."""
    sources = split.points(pd.concat([split.inputs, split.train]))

    def estimate(places: pd.DataFrame, days: Days) -> Array:
        imputed = impute(days)
        readings = np.hstack([split.readings(days), imputed])
        kriged = split.kriging.estimate(readings, sources, split.points(places))
        columns = split.train.index.get_indexer(places.index)  # -1 if not a training station
        return np.where(columns >= 0, imputed[:, columns], kriged)

    return estimate


def regression_kriging(split: Split) -> Estimator:
    """The best design that has no network in it."""
    return krige_from_imputed(split, linear_imputer(split))
