"""The baselines against oracles; and, for every method, no leaks and no magic."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct, Matern
from sklearn.linear_model import RidgeCV
from sklearn.neighbors import KNeighborsRegressor

from coolant import weather
from coolant.weather import baselines, comparison
from coolant.weather.best import NETWORK_BEST
from coolant.weather.examples import NETWORK_77
from coolant.weather.imputation import season
from coolant.weather.kriging import Kriging, fit_kriging
from coolant.weather.regression import PENALTIES


@pytest.fixture(scope="module")
def japan():
    return weather.load_region()


@pytest.fixture(scope="module")
def split(japan):
    return weather.split_region(japan)


@pytest.fixture
def brief_training(monkeypatch):
    monkeypatch.setitem(NETWORK_77, "epochs", 3)
    monkeypatch.setitem(NETWORK_BEST, "epochs", 3)


def some_stations(japan, count):
    ids = japan.stations.index[np.random.default_rng(0).permutation(100)[:count]]
    return japan.stations.loc[ids], japan.temperatures[ids]


def random_points(count, seed):
    return np.random.default_rng(seed).uniform([-400, -400, -10, 0], [400, 400, 10, 1], (count, 4))


@pytest.mark.parametrize(("method", "neighbours"), [(baselines.nearest, 1), (baselines.idw, 25)])
def test_nearest_and_idw_agree_with_scikit_learn(split, method, neighbours):
    days, where = split.validation_days[:3], ["latitude", "longitude"]
    oracle = KNeighborsRegressor(neighbours, weights=lambda d: d**-2.0, metric="haversine")
    oracle.fit(np.radians(split.inputs[where]), split.readings(days).T)
    expected = oracle.predict(np.radians(split.validation[where])).T
    np.testing.assert_allclose(method(split)(split.validation, days), expected, atol=1e-9)
    np.testing.assert_allclose(method(split)(split.inputs, days), split.readings(days), atol=1e-9)


@pytest.mark.parametrize(
    ("shape", "kernel"),
    [
        ("exponential", lambda scales: Matern(scales, nu=0.5)),
        ("matern", lambda scales: Matern(scales * 3**0.5, nu=1.5)),
        ("gaussian", lambda scales: RBF(scales / 2**0.5)),
    ],
)
def test_kriging_is_a_gaussian_process_with_an_unknown_mean(shape, kernel):
    sources, targets = random_points(25, 0), random_points(6, 1)
    readings = np.random.default_rng(2).normal(10, 3, 25)
    settings = Kriging(shape, range_km=200, stretch=4, angle=90, nugget=0.05, lapse=-6)
    covariance = kernel(np.array([100, 400, 200.0])) + ConstantKernel(1e7)
    oracle = GaussianProcessRegressor(covariance, alpha=0.05, optimizer=None)
    oracle.fit(sources[:, :3], readings + 6 * sources[:, 3])
    expected = oracle.predict(targets[:, :3]) - 6 * targets[:, 3]
    np.testing.assert_allclose(settings.estimate(readings, sources, targets), expected, atol=1e-4)


def test_kriging_weights_have_the_least_expected_error():
    points = random_points(9, 3)
    kernel = Matern(300, nu=0.5)(points[:, :3]) + 0.1 * np.eye(9)
    kernel += DotProduct(0)(points * np.sqrt([2e-6, 2e-6, 2e-6, 0.5]))
    best = minimize(
        lambda w: np.append(w, -1) @ kernel @ np.append(w, -1),
        np.full(8, 1 / 8),
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-14,
    )
    settings = Kriging(range_km=300, stretch=1, nugget=0.1, trend=2, relief=0.5)
    np.testing.assert_allclose(settings.weights(points[:8], points[8:])[:, 0], best.x, atol=1e-5)


def test_fitting_recovers_the_settings_that_made_the_weather():
    points, rng = random_points(50, 4), np.random.default_rng(5)
    true = Kriging("exponential", range_km=200, stretch=2, angle=60, nugget=0.1)
    days = rng.multivariate_normal(np.zeros(50), true.system(points)[:-1, :-1], 1500)
    fitted = fit_kriging(points, days + rng.normal(10, 8, (1500, 1)) - 4 * points[:, 3])
    assert replace(fitted, lapse=0, trend=0, relief=0) == true
    assert fitted.lapse == pytest.approx(-4, abs=0.1)


def test_station_regression_agrees_with_scikit_learn_despite_gaps(japan, split):
    temperatures = japan.temperatures.copy()
    temperatures.loc[:"2021-09-01", split.train.index[0]] = np.nan
    holed = weather.split_region(weather.load_region(japan.stations, temperatures))
    estimate, days = baselines.station_regression(holed), holed.validation_days
    for station in holed.train.index[:3]:
        history = temperatures.loc[holed.train_days, station].dropna()
        oracle = RidgeCV(PENALTIES).fit(holed.readings(history.index), history)
        ours = estimate(holed.train.loc[[station]], days)[:, 0]
        np.testing.assert_allclose(ours, oracle.predict(holed.readings(days)), atol=1e-7)
    assert np.isnan(holed.rmse(estimate, "unseen"))


def test_no_held_out_value_reaches_any_method(japan, brief_training):
    stations, temperatures = some_stations(japan, 45)
    temperatures = temperatures[::2].mask(np.random.default_rng(1).random((548, 45)) < 0.05)
    split = weather.split_region(weather.load_region(stations, temperatures))
    days = split.validation_days[:5]

    def answers(changed):
        other = weather.split_region(weather.load_region(stations, temperatures + 7 * changed))
        return np.array([method(stations, days) for method in weather.fit_methods(other).values()])

    hidden = pd.DataFrame(True, temperatures.index, temperatures.columns)
    hidden.loc[split.train_days, [*split.inputs.index, *split.train.index]] = False
    hidden.loc[days, split.inputs.index] = False
    original = answers(hidden & False)
    np.testing.assert_array_equal(answers(hidden), original)

    hidden.loc[split.train_days, split.train.index[0]] = True  # a change that must be felt
    felt = np.nanmax(np.abs(answers(hidden) - original), axis=(1, 2)) > 0
    assert felt.tolist() == [False, False, True, True, True, True, True]


@pytest.mark.parametrize(("on", "moved"), [("validation", False), ("test", True)])
def test_the_test_rows_count_only_when_asked_for(japan, split, on, moved):
    temperatures = japan.temperatures.copy()
    temperatures.loc[split.test_days, split.train.index] += 5
    temperatures[split.test.index] += 5
    spoilt = weather.split_region(weather.load_region(japan.stations, temperatures))
    before, after = (
        weather.score_methods(each, {"idw": baselines.idw(each)}, on) for each in (split, spoilt)
    )
    assert (before != after).to_numpy().tolist() == [[moved, moved]]


def test_45_stations_with_gaps_and_no_elevations(japan, brief_training):
    stations, temperatures = some_stations(japan, 45)
    temperatures = temperatures.mask(np.random.default_rng(1).random((1096, 45)) < 0.15)
    temperatures.iloc[200:600, ::7] = np.nan
    scores = weather.compare(stations.drop(columns="elevation_m"), temperatures, splits=2)
    assert scores.columns.tolist() == ["known_rmse", "unseen_rmse"]
    assert scores.index[scores.isna().any(axis=1)].tolist() == ["station_regression"]
    known = scores["known_rmse"]
    assert known["network_best"] < 0.9 * known["kriging"] < known["idw"] < known["nearest"]


def test_nothing_beats_pure_noise(japan, monkeypatch):
    monkeypatch.setitem(NETWORK_77, "epochs", 3)
    stations, temperatures = some_stations(japan, 45)
    noise = 0 * temperatures[:400] + np.random.default_rng(2).normal(10, 2, (400, 45))
    split = weather.split_region(weather.load_region(stations, noise))
    methods = weather.fit_methods(split)
    methods["true mean"] = lambda places, days: np.full((len(days), len(places)), 10.0)
    scores = weather.score_methods(split, methods, "test")
    ratios = scores / scores.loc["true mean"]
    assert ratios.min(axis=None) > 0.99
    assert ratios.loc["network_best"].max() < 1.05


MOUNTAIN = pd.DataFrame({"latitude": [36.2], "longitude": [137.6], "elevation_m": [2000]})


@pytest.fixture(scope="module")
def methods(split):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(NETWORK_77, "epochs", 1)
        patch.setitem(NETWORK_BEST, "epochs", 1)
        return weather.fit_methods(split)


@pytest.mark.parametrize("height", ["Elevation_m", " ELEVATION_M ", "Elevation (m)"])
def test_the_columns_of_a_place_match_in_any_order_and_spelling(methods, height):
    respelt = MOUNTAIN.set_axis(["Latitude", "LONGITUDE", height], axis=1).iloc[:, ::-1]
    for method in methods.values():
        np.testing.assert_array_equal(method(respelt, "2022-03-01"), method(MOUNTAIN, "2022-03-01"))
    assert methods["kriging"](respelt, "2022-03-01").item() == pytest.approx(-5.5, abs=0.05)


@pytest.mark.parametrize(
    "place",
    [
        MOUNTAIN.drop(columns="elevation_m"),
        MOUNTAIN.rename(columns={"elevation_m": "elevation"}),
        MOUNTAIN.assign(elevation_m=np.nan),
    ],
)
def test_only_a_method_that_uses_the_elevation_demands_it(methods, place):
    for name in ("kriging", "regression_kriging", "network_best"):
        with pytest.raises(ValueError, match="elevation_m"):
            methods[name](place, "2022-03-01")
    for name in ("nearest", "idw", "network_77"):
        assert np.isfinite(methods[name](place, "2022-03-01")).all()


@pytest.mark.parametrize("where", [(-33.9, 151.2), (36.2, -137.6), (39.9, 116.4), (30, 150)])
def test_a_place_outside_the_region_is_refused(methods, where):
    places = pd.DataFrame([[36.2, 137.6, 0], [*where, 0]], ["near", "far"], MOUNTAIN.columns)
    for name, method in methods.items():
        if name == "station_regression":
            assert np.isnan(method(places, "2022-03-01")).all()
            continue
        with pytest.raises(ValueError, match=r"outside the region.*station: far \("):
            method(places, "2022-03-01")


def test_the_season_is_not_learned_from_part_of_a_year(japan, split):
    short = weather.split_region(weather.load_region(japan.stations, japan.temperatures[:400]))
    assert not season(short, short.validation_days).any()
    np.testing.assert_allclose(season(split, "2021-04-01"), [[1, 0]], atol=0.01)


def test_a_large_part_is_thinned_from_end_to_end(split, monkeypatch):
    assert comparison.bounded(split).train.equals(split.train)
    monkeypatch.setitem(comparison.MAX_IN_PART, "train_days", 3)
    assert comparison.bounded(split).train_days.equals(split.train_days[[0, 383, 766]])
