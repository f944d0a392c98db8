"""Four classical ways to estimate a temperature from the 25 input stations.

Each takes a `Split`, fits what it needs on the training stations and days, and gives an estimator.
"""

import numpy as np
import pandas as pd

from coolant.core.checks import Array, positive_number
from coolant.weather.geometry import distances
from coolant.weather.regression import ridge
from coolant.weather.splits import Days, Estimator, Split


def nearest(split: Split) -> Estimator:
    """Copy the reading of the nearest input station."""

    def estimate(places: pd.DataFrame, days: Days) -> Array:
        km = distances(split.inputs, split.places(places))
        return split.readings(days)[:, km.argmin(axis=0)]

    return estimate


def idw(split: Split, power: float = 2.0) -> Estimator:
    """Inverse distance weighting: a mean in which each station counts as 1 / distance ** power."""
    power = positive_number("power", power)

    def estimate(places: pd.DataFrame, days: Days) -> Array:
        km = distances(split.inputs, split.places(places))
        km = np.maximum(km, 1e-9)  # a place may be an input station itself
        weights = (km.min(axis=0) / km) ** power  # at most 1, so that no power overflows
        return split.readings(days) @ (weights / weights.sum(axis=0))

    return estimate


def kriging(split: Split) -> Estimator:
    """Kriging with elevation, if the region has elevations."""
    fitted = split.kriging
    sources = split.points(split.inputs)
    return lambda places, days: fitted.estimate(split.readings(days), sources, split.points(places))


def station_regression(split: Split) -> Estimator:
    """A linear regression on the 25 readings for each training station. Elsewhere, NaN."""
    actual = split.observed(split.train, split.train_days)
    weights, intercepts = ridge(split.readings(split.train_days), actual)

    def estimate(places: pd.DataFrame, days: Days) -> Array:
        columns = split.train.index.get_indexer(places.index)  # -1 if not a training station
        estimates = split.readings(days) @ weights[:, columns] + intercepts[columns]
        return np.where(columns >= 0, estimates, np.nan)

    return estimate


def fit_baselines(split: Split) -> dict[str, Estimator]:
    """All four, by name."""
    return {fit.__name__: fit(split) for fit in (nearest, idw, kriging, station_regression)}
