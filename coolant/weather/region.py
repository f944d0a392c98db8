"""A region: where its stations stand, and what they measured."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from coolant.tables.columns import check_table, find_column, numbers, plain_name, times
from coolant.tables.reading import read_table
from coolant.tables.sources import Source

JAPAN = Path(__file__).parents[1] / "data" / "japan-stations"
MAX_STATIONS = 2_000
MAX_DAYS = 50_000
MAX_READINGS = 10_000_000  # stations × days
POSSIBLE = {"latitude": (-90, 90), "longitude": (-180, 180), "elevation_m": (-450, 8_850)}
EXTREME_C = 95  # beyond any weather, and short of the marks for "missing", such as −99.9

Table = pd.DataFrame | Source


@dataclass(frozen=True, eq=False, repr=False)
class Region:
    """What `load_region` returns. Stations are in the order of their ids, days in that of time."""

    stations: pd.DataFrame
    """`name`, `latitude`, `longitude` and `elevation_m` (NaN if unknown), by station id."""
    temperatures: pd.DataFrame
    """°C, with a row for each day and a column for each station. NaN is a gap."""

    def __repr__(self) -> str:
        days = self.temperatures.index
        gaps = self.temperatures.isna().to_numpy().mean()
        return (
            f"Region: {len(self.stations):,} stations ({self.stations['elevation_m'].count():,} "
            f"with an elevation), {len(days):,} days from {days[0]:%Y-%m-%d} to "
            f"{days[-1]:%Y-%m-%d}, {gaps:.1%} missing"
        )


def load_region(stations: Table | None = None, temperatures: Table | None = None) -> Region:
    """Read and check a region, from two files or DataFrames. Without them: Japan, 2020–2022.

    `stations` has the columns `station`, `latitude` and `longitude`, and may have `name` and
    `elevation_m`. `temperatures` has `date`, and a column for each station, headed by its id.
    """
    if stations is None and temperatures is None:
        stations = JAPAN / "stations.csv"
        temperatures = JAPAN / "temperatures.csv"
    if stations is None or temperatures is None:
        raise ValueError("Give both stations and temperatures, or neither for the bundled ones.")
    places = _stations(_as_table(stations, "station", text=["station"]))
    readings = _temperatures(_as_table(temperatures, "date", text=[]), places.index)
    return Region(places.loc[readings.columns], readings)


def as_places(table: pd.DataFrame, *, elevation: bool = False) -> pd.DataFrame:
    """Each row's `latitude` and `longitude`, and if asked its `elevation_m`, all checked."""
    check_table(table)
    table = table.rename(columns=_heading)
    columns = list(POSSIBLE) if elevation else ["latitude", "longitude"]
    if elevation and "elevation_m" not in table:
        raise ValueError(
            "Each place needs its height above the sea in metres, in a column called "
            f"'elevation_m'. Add that column, or rename one of these: {listing(table.columns)}."
        )
    places = pd.DataFrame(numbers(table, columns), table.index, columns)
    for column in columns:
        low, high = POSSIBLE[column]
        wrong = places[column][~places[column].between(low, high)]
        if len(wrong):
            found = listing(f"{place} ({value:g})" for place, value in wrong.items())
            raise ValueError(
                f"{column} must be from {low:,} to {high:,}, but is missing or impossible at: "
                f"{found}. Use decimal degrees (south and west are negative) and metres, and "
                "check that no columns are swapped."
            )
    return places


def listing(items: Iterable[object], most: int = 10) -> str:
    """The first few items, for a message."""
    words = [str(item) for item in items]
    return ", ".join(words[:most]) + (f" and {len(words) - most:,} more" if words[most:] else "")


def _as_table(source: Table, key: str, text: list[str]) -> pd.DataFrame:
    if not isinstance(source, pd.DataFrame):
        return read_table(source, text=text)
    key_is_index = source.index.name == key or isinstance(source.index, pd.DatetimeIndex)
    return source.reset_index(names=key) if key_is_index and key not in source else source


def _stations(table: pd.DataFrame) -> pd.DataFrame:
    if len(table) > MAX_STATIONS:
        raise ValueError(
            f"{len(table):,} stations are past the limit of {MAX_STATIONS:,}. Use a smaller region."
        )
    given = table[find_column(table, "station")]
    ids = _ids(given)
    nameless = table.index[given.isna().to_numpy() | (ids == "")]
    if len(nameless):
        raise ValueError(f"The stations in these rows have no id: {listing(nameless)}. Add one.")
    _refuse_repeats(ids, "station ids in the stations table")
    table = table.set_axis(ids).rename(columns=_heading)
    places = as_places(table).assign(elevation_m=np.nan)
    # A height under another name is refused: to guess its unit, or to ignore it, would mislead.
    if any(str(name).startswith(("elev", "alt", "height")) for name in table):
        measured = table.dropna(subset=table.columns.intersection(["elevation_m"]))
        places["elevation_m"] = as_places(measured, elevation=True)["elevation_m"]
    names = table.get("name", ids.to_series()).astype(object).fillna(ids.to_series())
    places.insert(0, "name", [str(name).strip() for name in names])
    return places


def _heading(name: object) -> str:
    """The heading "Elevation (m)" is elevation_m."""
    return "_".join(re.findall(r"\w+", plain_name(name)))


def _temperatures(table: pd.DataFrame, stations: pd.Index) -> pd.DataFrame:
    if len(table) > MAX_DAYS or len(table) * (table.shape[1] - 1) > MAX_READINGS:
        raise ValueError(
            f"{len(table):,} days at {table.shape[1] - 1:,} stations are past the limit of "
            f"{MAX_DAYS:,} days or {MAX_READINGS:,} readings. Use fewer days or fewer stations."
        )
    dates = times(table, "date")
    if dates.dtype.kind != "M" or dates.isna().any() or dates.empty:
        raise ValueError("Every row of the temperatures needs a date, such as 2020-01-31.")
    days = pd.DatetimeIndex(dates, name="date").tz_localize(None)
    _refuse_repeats(days.astype(str), "dates")
    table = table.drop(columns=[find_column(table, "date")])
    # read_table tells equal headings apart by adding " (column 7)".
    ids = _ids(re.sub(r"(?<=.) \(column \d+\)$", "", str(name)) for name in table.columns)
    spelt = {plain_name(station): station for station in stations}
    if len(spelt) == len(stations):  # unless letter case alone tells two stations apart
        ids = _ids(spelt.get(plain_name(station), station) for station in ids)
    _refuse_repeats(ids, "station ids among the temperature columns")
    unknown = ids.difference(stations)
    if len(unknown):
        raise ValueError(
            f"Unknown station ids among the temperature columns: {listing(unknown)}. "
            f"Add them to the stations table, which has {listing(stations, 3)}; "
            "or remove those columns."
        )
    unmeasured = stations.difference(ids)
    if len(unmeasured):
        raise ValueError(
            f"These station ids have no temperature column: {listing(unmeasured)}. "
            "Add the columns, or remove those stations."
        )
    values = numbers(table.set_axis(ids, axis=1), list(ids))
    wrong = np.argwhere(np.abs(values) > EXTREME_C)
    if len(wrong):
        day, station = wrong[0]
        raise ValueError(
            f"Station {ids[station]} has {values[day, station]:g} on {days[day]:%Y-%m-%d}, which "
            f"is no air temperature in °C ({len(wrong):,} such in all). If it marks a gap, empty "
            f"those cells, or pass coolant.read_table(path, missing=[{values[day, station]:g}])."
        )
    return pd.DataFrame(values, days, ids).sort_index().sort_index(axis=1)


def _ids(given: Iterable[object]) -> pd.Index:
    """Ids as text. A spreadsheet's 47401.0 is station 47401."""
    texts = [re.sub(r"^(\d+)\.0$", r"\1", str(station).strip()) for station in given]
    return pd.Index(texts, name="station")


def _refuse_repeats(labels: pd.Index, what: str) -> None:
    repeated = labels[labels.duplicated()].unique()
    if len(repeated):
        raise ValueError(f"Repeated {what}: {listing(repeated)}. Keep each only once.")
