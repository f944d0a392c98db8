"""`network_best`: small networks learn the residual that `regression_kriging` leaves."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.baselines import Predictor
from coolant.core.checks import Array, Indices
from coolant.core.network import Network
from coolant.core.scaling import Scaler
from coolant.core.settings import Settings
from coolant.core.threads import one_thread
from coolant.core.training import train_afresh
from coolant.weather.imputation import Imputer, krige_from_imputed, linear_imputer, season
from coolant.weather.splits import Days, Estimator, Split

NETWORK_BEST: dict[str, Any] = {
    "hidden": (32, 16),
    "optimizer": "adam",
    "learning_rate": 0.003,
    "batch_size": 256,
    "epochs": 25,
}
FOLDS = 3  # of the cross-validation; the ensemble has a network for each
BLOCK_DAYS = 10  # neighbouring days are alike, so they go into one fold
MAX_STATIONS = 200  # each is one more input
RINGS = (0.5, 2.0)  # distances from a station, in units of the usual spacing of the inputs
EAST_WEST_NORTH_SOUTH = np.array([[1, 0, 0, 0], [-1, 0, 0, 0], [0, 1, 0, 0], [0, -1, 0, 0]])


def network_best(split: Split) -> Estimator:
    """Kriging from the 25 readings, and from imputed ones that the networks have corrected."""
    stations = len(split.train)
    if stations > MAX_STATIONS:
        raise ValueError(
            f"{stations:,} training stations are past the limit of {MAX_STATIONS}. "
            "Use weather.comparison.bounded(split), which keeps fewer."
        )
    linear = linear_imputer(split)
    features = local_features(split, linear)
    past = split.network_days
    residuals = (split.observed(split.train, past) - linear(past)).ravel()
    block_days = min(BLOCK_DAYS, len(past) // FOLDS)
    fold_of_day = np.arange(len(past)) // block_days % FOLDS
    folds = np.repeat(fold_of_day, stations)
    measured = ~np.isnan(residuals)
    correction = _fit_ensemble(features(past)[measured], residuals[measured], folds[measured])

    def impute(days: Days) -> Array:
        return linear(days) + correction(features(days)).reshape(-1, stations)

    return krige_from_imputed(split, impute)


def local_features(split: Split, impute: Imputer) -> Callable[[Days], Array]:
    """The networks' inputs, with a row for each day and training station.

    They are: the station's anomaly, or how much warmer it is than usual for the season; how the
    anomaly differs at eight points around it; the season; and a one-hot code of the station.
    """
    sources = split.points(pd.concat([split.inputs, split.train]))
    here = split.points(split.train)
    offsets = np.vstack([ring * split.spacing_km * EAST_WEST_NORTH_SOUTH for ring in RINGS])

    def temperatures(days: Days) -> Array:
        return np.hstack([split.readings(days), impute(days)])

    def calendar(days: Days) -> Array:
        waves = season(split, days)
        return np.column_stack([np.ones(len(waves)), waves])

    with one_thread():
        weights = np.dstack([split.kriging.weights(sources, here + offset) for offset in offsets])
        climate = np.linalg.lstsq(calendar(split.train_days), temperatures(split.train_days))[0]

    def features(days: Days) -> Array:
        anomalies = temperatures(days) - calendar(days) @ climate
        own = anomalies[:, len(split.inputs) :, None]
        around = np.tensordot(anomalies, weights, 1)  # of shape (days, stations, offsets)
        columns = [
            own.reshape(-1, 1),
            (around - own).reshape(-1, len(offsets)),
            np.repeat(season(split, days), len(here), axis=0),
            np.tile(np.eye(len(here)), (len(anomalies), 1)),
        ]
        return np.hstack(columns)

    return features


def _fit_ensemble(x: Array, y: Array, folds: Indices) -> Predictor:
    """The mean of a network for each fold, shrunk by the factor that best fits held-out rows."""
    members = []
    out_of_fold = np.zeros(len(y))
    for fold in range(FOLDS):
        held_out = folds == fold
        predict = _fit_network(x[~held_out], y[~held_out], seed=fold)
        out_of_fold[held_out] = predict(x[held_out])
        members.append(predict)
    least_squares = np.linalg.lstsq(out_of_fold[:, None], y)[0].item()
    shrinkage = np.clip(least_squares, 0, 1)
    return lambda rows: shrinkage * np.mean([predict(rows) for predict in members], axis=0)


def _fit_network(x: Array, y: Array, seed: int) -> Predictor:
    """As `experiment` would, but with no loss curves, which would take a third of the time."""
    settings = Settings(**NETWORK_BEST, shuffle_seed=seed)
    x_scaler = Scaler.zscore(x)
    y_scaler = Scaler.zscore(y[:, None])[0]
    z = x_scaler.scale(x)
    targets = y_scaler.scale(y)
    network = Network(x.shape[1], settings.layers).randomise(seed)
    one_row = (z[:1], targets[:1])  # in place of a validation set
    eta = settings.learning_rate
    with one_thread(), np.errstate(over="ignore"):
        for _ in train_afresh(network, (z, targets), one_row, settings, lambda _: eta):
            pass
    return lambda rows: y_scaler.unscale(network.predict(x_scaler.scale(rows)))
