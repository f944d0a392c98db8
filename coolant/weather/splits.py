"""Split a region by station and by date together, and score estimates on what is held out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from coolant.core.checks import Array, one_of, positive_number
from coolant.core.metrics import rmse
from coolant.core.splits import by_group, by_time
from coolant.weather.gaps import fill_gaps
from coolant.weather.geometry import (
    distances,
    farthest_points,
    km_to_nearest,
    local_positions,
    sites,
)
from coolant.weather.kriging import Kriging, fit_kriging
from coolant.weather.region import Region, as_places, listing, load_region

INPUT_STATIONS = 25
MIN_SITES = INPUT_STATIONS + 5  # leaves three to train on, one to validate and one to test
MIN_DAYS = 30
MIN_READINGS = 10  # of one station, on the training days
MAX_NETWORK_ROWS = 40_000  # for one network to train on
MAX_KRIGED_STATIONS = 100  # to fit kriging on: the cost grows as the cube
GOOD_COVERAGE = 0.8  # the share of days on which an input station should have a reading
REACH = 2  # a place further from every station, in spacings of the inputs, is outside the region
TWIN_KM = 10.0  # closer stations count as one site
DAY_SHARES = (0.7, 0.1, 0.2)

Days = pd.DatetimeIndex | Sequence[Any] | str | pd.Timestamp
Estimator = Callable[[pd.DataFrame, Days], Array]
"""Takes a table of places and some days. Gives °C: a row for each day, a column for each place."""


@dataclass(frozen=True, eq=False, repr=False)
class Split:
    """Which stations and which days play which part. Stations are rows of `region.stations`."""

    region: Region
    inputs: pd.DataFrame
    """The 25 stations whose readings every method receives. They are never scored."""
    train: pd.DataFrame
    validation: pd.DataFrame
    test: pd.DataFrame
    set_aside: pd.DataFrame
    """Stations in no part, with the `reason`."""
    train_days: pd.DatetimeIndex
    validation_days: pd.DatetimeIndex
    test_days: pd.DatetimeIndex
    has_heights: bool
    """Whether enough stations have an elevation for kriging to use it."""

    def __repr__(self) -> str:
        aside = f", {len(self.set_aside):,} set aside" if len(self.set_aside) else ""
        return (
            f"stations: {len(self.inputs)} input, {len(self.train):,} training, "
            f"{len(self.validation):,} validation, {len(self.test):,} test{aside}\n"
            f"days: {len(self.train_days):,} training, {len(self.validation_days):,} validation, "
            f"{len(self.test_days):,} test"
        )

    @cached_property
    def spacing_km(self) -> float:
        """The usual distance from an input station to the next."""
        return float(np.median(np.sort(distances(self.inputs, self.inputs))[:, 1]))

    @cached_property
    def kriging(self) -> Kriging:
        """The kriging that best fits the input and training stations on the training days."""
        training = self.train.iloc[evenly(len(self.train), MAX_KRIGED_STATIONS)]
        stations = pd.concat([self.inputs, training])
        history = self.observed(stations, self.train_days)
        return fit_kriging(self.points(stations), fill_gaps(history, history))

    @property
    def network_days(self) -> pd.DatetimeIndex:
        """The training days that hold an example, thinned evenly if they hold very many."""
        readings = self.region.temperatures.loc[self.train_days, self.train.index]
        days = pd.DatetimeIndex(readings.dropna(how="all").index)
        return days[evenly(len(days), MAX_NETWORK_ROWS // len(self.train))]

    def errors(self, estimate: Estimator, stations: pd.DataFrame, days: Days) -> Array:
        """Estimated − measured in °C, of shape (days, stations)."""
        return estimate(stations, days) - self.observed(stations, days)

    def readings(self, days: Days) -> Array:
        """°C at the input stations, of shape (days, 25). Gaps are filled from the other inputs."""
        return self._filled_inputs[self._rows(days)]

    def observed(self, stations: pd.DataFrame, days: Days) -> Array:
        """°C as measured, of shape (days, stations), with NaN in the gaps."""
        return self.region.temperatures[stations.index].to_numpy()[self._rows(days)]

    def places(self, table: pd.DataFrame, *, elevation: bool = False) -> pd.DataFrame:
        """The places in `table`, if all of them lie in the region."""
        places = as_places(table, elevation=elevation)
        reach = REACH * self.spacing_km
        km = pd.Series(km_to_nearest(places, self.region.stations), places.index)
        far = km[km > reach]
        if len(far):
            found = listing(f"{place} ({away:,.0f} km)" for place, away in far.items())
            raise ValueError(
                f"These places are outside the region, over {reach:,.0f} km from every station: "
                f"{found}. Check their latitude and longitude, or load stations round them."
            )
        return places

    def points(self, table: pd.DataFrame) -> Array:
        """Places as kriging takes them: three columns of position and one of height, in km."""
        places = self.places(table, elevation=self.has_heights)
        heights = places.get("elevation_m", np.zeros(len(places))) / 1000
        return np.column_stack([local_positions(places, self.inputs), heights])

    def rmse(self, estimate: Estimator, kind: str, on: str = "validation") -> float:
        """The RMSE in °C at "known" or "unseen" stations, or NaN if the method has no answer."""
        one_of("on", on, ("validation", "test"))
        one_of("kind", kind, ("known", "unseen"))
        days = getattr(self, f"{on}_days")
        stations = self.train if kind == "known" else getattr(self, on)
        actual = self.observed(stations, days)
        estimated = estimate(stations, days)
        measured = ~np.isnan(actual)
        if not measured.any():
            raise ValueError(
                f"No {kind} station has a reading on the {on} days, {days[0]:%Y-%m-%d} to "
                f"{days[-1]:%Y-%m-%d}. Remove stations that closed: {listing(stations.index)}."
            )
        return float(rmse((estimated - actual)[measured]))

    def dates(self, days: Days) -> pd.DatetimeIndex:
        """One day or several, as dates or as year-month-day, all among the days of this split."""
        listed: Any = days if pd.api.types.is_list_like(days) else [days]
        given = pd.Index(listed)
        dates = pd.to_datetime(given, format="ISO8601", errors="coerce")
        absent = given[~dates.isin(self._days)]
        if len(absent):
            raise ValueError(
                f"The input stations have no readings for {listing(absent.astype(str))}. "
                f"Write days like those from {self._days[0]:%Y-%m-%d} to {self._days[-1]:%Y-%m-%d}."
            )
        return dates

    @cached_property
    def _days(self) -> pd.DatetimeIndex:
        return self.train_days.union(self.validation_days).union(self.test_days)

    def _rows(self, days: Days) -> np.ndarray:
        return self.region.temperatures.index.get_indexer(self.dates(days))

    @cached_property
    def _filled_inputs(self) -> Array:
        readings = self.region.temperatures[self.inputs.index].to_numpy()
        return fill_gaps(readings, readings[self._rows(self.train_days)])


def split_region(region: Region | None = None, seed: int = 0, twin_km: float = TWIN_KM) -> Split:
    """Choose 25 input stations; split the others 60/20/20 by `seed`, the days 70/10/20 in order.

    Stations closer than `twin_km` count as one site, which is never on two sides.
    """
    region = load_region() if region is None else region
    if not isinstance(region, Region):
        raise ValueError("region must come from weather.load_region(stations, temperatures).")
    stations = region.stations
    measured = region.temperatures.notna().to_numpy()
    km = distances(stations, stations)
    site = sites(km, positive_number("twin_km", twin_km))
    _check_sites(site, np.ones(len(site), bool), stations.index, twin_km)
    with_height = stations["elevation_m"].notna().to_numpy()
    has_heights = len(set(site[with_height])) >= MIN_SITES
    placed = with_height if has_heights else np.ones(len(site), bool)

    coverage = np.where(placed, measured.mean(axis=0), -1)
    inputs = _choose_inputs(km, site, coverage)
    usable_days = np.flatnonzero(measured[:, inputs].mean(axis=1) >= 0.5)
    if len(usable_days) < MIN_DAYS:
        raise ValueError(
            f"Too few days: at least half of the input stations report on {len(usable_days)}, "
            f"and {MIN_DAYS} are needed. Use a longer record."
        )
    periods = by_time(usable_days, DAY_SHARES)
    train_days, validation_days, test_days = (usable_days[period] for period in periods)
    has_history = measured[train_days].sum(axis=0) >= MIN_READINGS
    _check_sites(site, has_history & placed, stations.index, twin_km)
    late = stations.index[inputs[~has_history[inputs]]]
    if len(late):
        raise ValueError(f"These stations start too late to be inputs: {listing(late)}. Drop them.")

    reasons = pd.Series("", stations.index)
    reasons[~placed] = "no elevation"
    reasons[~has_history] = f"fewer than {MIN_READINGS} readings on the training days"
    reasons[np.isin(site, site[inputs])] = "near twin of an input station"
    targets = np.flatnonzero(reasons == "")
    reasons.iloc[inputs] = ""
    train, validation, test = by_group(site[targets], seed)
    dates = pd.DatetimeIndex(region.temperatures.index)
    return Split(
        region=region,
        inputs=stations.iloc[np.sort(inputs)],
        train=stations.iloc[np.sort(targets[train])],
        validation=stations.iloc[np.sort(targets[validation])],
        test=stations.iloc[np.sort(targets[test])],
        set_aside=stations.assign(reason=reasons)[reasons != ""],
        train_days=dates[train_days],
        validation_days=dates[validation_days],
        test_days=dates[test_days],
        has_heights=has_heights,
    )


def evenly(count: int, most: int) -> np.ndarray:
    """All the positions up to `count`, or `most` of them at even steps."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _choose_inputs(km: Array, site: np.ndarray, coverage: Array) -> np.ndarray:
    """Spread the inputs over the sites, preferring stations with few gaps."""
    fullest_first = np.argsort(-coverage, kind="stable")
    _, first_of_site = np.unique(site[fullest_first], return_index=True)
    one_per_site = np.sort(fullest_first[first_of_site])
    enough = min(GOOD_COVERAGE, np.sort(coverage[one_per_site])[-INPUT_STATIONS])
    candidates = one_per_site[coverage[one_per_site] >= enough]
    return candidates[farthest_points(km[np.ix_(candidates, candidates)], INPUT_STATIONS)]


def _check_sites(site: np.ndarray, usable: np.ndarray, ids: pd.Index, twin_km: float) -> None:
    found = len(set(site[usable]))
    if found >= MIN_SITES:
        return
    message = (
        f"Too few stations: found {found}, but at least {MIN_SITES} are needed "
        f"({INPUT_STATIONS} as inputs, and the others to train, validate and test on)."
    )
    if len(set(site)) < len(site):
        message += f" Those within twin_km={twin_km:g} km of each other count as one."
    if not usable.all():
        message += f" These lack an elevation, or readings to train on: {listing(ids[~usable])}."
    raise ValueError(f"{message} Add more stations.")
