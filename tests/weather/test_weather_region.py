"""Reading a region, splitting it, and making its examples."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import haversine_distances

from coolant import weather
from coolant.weather import region as region_module
from coolant.weather.gaps import fill_gaps
from coolant.weather.geometry import distances, farthest_points, local_positions, sites
from coolant.weather.region import JAPAN

PARTS = ("inputs", "train", "validation", "test")


@pytest.fixture(scope="module")
def japan():
    return weather.load_region()


@pytest.fixture
def tables():
    return pd.read_csv(JAPAN / "stations.csv"), pd.read_csv(JAPAN / "temperatures.csv", nrows=60)


def test_the_bundled_region_is_the_files_as_pandas_reads_them(japan):
    expected = pd.read_csv(JAPAN / "temperatures.csv", index_col="date")
    assert japan.temperatures.shape == (1096, 100)
    np.testing.assert_array_equal(japan.temperatures, expected[japan.stations.index])
    assert japan.stations.loc["47617"].tolist() == ["Takayama", 36.15, 137.25, 560]


def test_the_order_of_rows_and_columns_does_not_matter(tables):
    stations, temperatures = tables
    plain = weather.load_region(stations, temperatures)
    turned = weather.load_region(stations.iloc[::-1, ::-1], temperatures.iloc[::-1, ::-1])
    again = weather.load_region(plain.stations, plain.temperatures)
    for other in (turned, again):
        pd.testing.assert_frame_equal(other.stations, plain.stations)
        pd.testing.assert_frame_equal(other.temperatures, plain.temperatures)


def test_ids_keep_their_zeros_in_a_file_with_decimal_commas(tmp_path):
    files = tmp_path / "s.csv", tmp_path / "t.csv"
    files[0].write_text("Station;Latitude;Longitude\n007;41,5;-3,25\n10;42;2\n", encoding="utf-8")
    files[1].write_text("Date;10;007\n30.01.2020;1,5;\n31.01.2020;2;-4,5\n", encoding="utf-8")
    region = weather.load_region(*files)
    assert region.stations.loc["007", "longitude"] == -3.25
    np.testing.assert_array_equal(region.temperatures, [[np.nan, 1.5], [-4.5, 2]])


def test_spreadsheet_spellings_of_ids_and_headings(tables):
    stations, temperatures = tables
    respelt = stations.astype({"station": float}).rename(columns={"elevation_m": "Elevation (m)"})
    pd.testing.assert_frame_equal(
        weather.load_region(respelt, temperatures).stations, weather.load_region(*tables).stations
    )


def with_cell(table, row, column, value):
    table = table.astype({column: object})
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda s, t: (s[:20], t.iloc[:, :21]), "Too few stations: found 20, but at least 30"),
        (lambda s, t: (s[1:], t), "Unknown station ids .*: 47401"),
        (lambda s, t: (s, t.drop(columns="47406")), "no temperature column: 47406"),
        (lambda s, t: (pd.concat([s, s[2:3]]), t), "Repeated station ids .*: 47407"),
        (lambda s, t: (s, pd.concat([t, t["47409"]], axis=1)), "Repeated station ids .*: 47409"),
        (lambda s, t: (s, pd.concat([t, t[:1]])), "Repeated dates: 2020-01-01"),
        (lambda s, t: (with_cell(s, 0, "latitude", 141.68), t), r"latitude .* 47401 \(141.68\)"),
        (lambda s, t: (with_cell(s, 1, "longitude", -200), t), r"longitude .* 47406 \(-200\)"),
        (lambda s, t: (with_cell(s, 1, "longitude", None), t), "longitude .*missing.* 47406"),
        (lambda s, t: (with_cell(s, 1, "latitude", "44N"), t), "47406.*'44N' is not a number"),
        (lambda s, t: (with_cell(s, 2, "elevation_m", -900), t), r"elevation_m .* 47407"),
        (lambda s, t: (with_cell(s, 3, "station", None), t), "have no id"),
        (lambda s, t: (s.rename(columns={"elevation_m": "altitude"}), t), "rename .* altitude"),
        (lambda s, t: (s.drop(columns="latitude"), t), "No column is called 'latitude'"),
        (lambda s, t: (s, with_cell(t, 4, "47412", -123.4)), "47412 has -123.4 on 2020-01-05"),
        (lambda s, t: (s, with_cell(t, 4, "date", None)), "needs a date"),
        (lambda s, t: (s, t[:20]), "Too few days"),
        (lambda s, t: (s.assign(latitude=35, longitude=135), t), "twin_km=10 km .* count as one"),
    ],
)
@pytest.mark.parametrize("as_files", [False, True])
def test_faults_are_named(tables, tmp_path, spoil, message, as_files):
    sources = list(spoil(*tables))
    if as_files:
        for k, table in enumerate(sources):
            sources[k] = tmp_path / f"{k}.csv"
            table.to_csv(sources[k], index=False)
    with pytest.raises(ValueError, match=message):
        weather.compare(*sources)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"on": "train"}, "on must be"), ({"splits": 0}, "splits"), ({"stations": "s.csv"}, "both")],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        weather.compare(**arguments)


@pytest.mark.parametrize("limit", ["MAX_STATIONS", "MAX_DAYS", "MAX_READINGS"])
def test_size_limits(tables, monkeypatch, limit):
    monkeypatch.setattr(region_module, limit, 59)
    with pytest.raises(ValueError, match="past the limit"):
        weather.load_region(*tables)


def test_distances_agree_with_scikit_learn_all_over_the_globe():
    degrees = np.random.default_rng(0).uniform([-90, -180], [90, 180], (50, 2))
    places = pd.DataFrame(degrees, columns=["latitude", "longitude"])
    expected = 6371 * haversine_distances(np.radians(degrees))
    np.testing.assert_allclose(distances(places, places), expected, atol=1e-6)


def test_east_is_east_across_the_date_line():
    places = pd.DataFrame({"latitude": [0, 0, 1, -1], "longitude": [179, -179, 180, 180]})
    expected = 111.2 * np.array([[-1, 0, 0], [1, 0, 0], [0, 1, 0], [0, -1, 0]])
    np.testing.assert_allclose(local_positions(places, places), expected, atol=0.1)


def test_farthest_points_and_chains_of_twins_on_a_line():
    x = np.array([0, 16, 8, 45, 100.0])
    km = np.abs(x[:, None] - x)
    assert farthest_points(km, 4).tolist() == [4, 0, 3, 1]
    assert pd.factorize(sites(km, 10))[0].tolist() == [0, 0, 0, 1, 2]


def test_the_parts_have_the_stated_sizes_and_share_nothing(japan):
    split, other = weather.split_region(japan), weather.split_region(japan, seed=1)
    assert [len(getattr(split, part)) for part in PARTS] == [25, 45, 15, 15]
    assert len({station for part in PARTS for station in getattr(split, part).index}) == 100
    days = split.train_days, split.validation_days, split.test_days
    assert [len(part) for part in days] == [767, 110, 219]
    assert days[0].max() < days[1].min() <= days[1].max() < days[2].min()
    assert split.inputs.equals(other.inputs) and not split.train.equals(other.train)


@pytest.mark.parametrize("seed", range(4))
def test_near_twins_are_never_on_two_sides(japan, seed):
    split = weather.split_region(japan, seed, twin_km=45)
    parts = [getattr(split, part) for part in PARTS]
    stations, roles = pd.concat(parts), np.repeat(PARTS, [*map(len, parts)])
    close = distances(stations, stations) < 45
    assert close.sum() > len(stations) and len(split.set_aside)
    assert not (close & (roles[:, None] != roles)).any()


def test_patchy_stations_are_not_inputs_and_new_ones_are_set_aside(japan):
    temperatures = japan.temperatures.copy()
    temperatures.loc[::2, "47401"] = np.nan
    temperatures.loc[:"2022-06-01", "47662"] = np.nan
    temperatures.loc["2020-03-01"] = np.nan
    split = weather.split_region(weather.load_region(japan.stations, temperatures))
    assert "47401" in weather.split_region(japan).inputs.index.difference(split.inputs.index)
    assert split.set_aside.index.tolist() == ["47662"]
    with pytest.raises(ValueError, match="no readings for 2020-03-01"):
        split.readings("2020-03-01")


def test_gaps_are_filled_closely_and_readings_left_alone(japan):
    split = weather.split_region(japan)
    truth = japan.temperatures[split.inputs.index].to_numpy()
    lost = np.random.default_rng(0).random(truth.shape) < 0.1
    holed = np.where(lost, np.nan, truth)
    filled = fill_gaps(holed, holed[:767])
    np.testing.assert_array_equal(filled[~lost], truth[~lost])
    assert np.sqrt(np.mean((filled - truth)[767:][lost[767:]] ** 2)) < 1.2


def test_an_example_is_laid_out_in_the_order_of_the_study(japan):
    split = weather.split_region(japan)
    data = weather.example_data(split, every=50)
    day, station = data.validation.index[40]
    expected = japan.stations.loc[station, ["latitude", "longitude"]].tolist()
    for source, place in split.inputs.iterrows():
        expected += [place["latitude"], place["longitude"], japan.temperatures.loc[day, source]]
    assert data.validation.x[40].tolist() == expected
    assert data.validation.y[40] == japan.temperatures.loc[day, station]
    assert data.scale_groups == ("lat", "lon", *["lat", "lon", "T"] * 25, "T")
    with pytest.raises(ValueError, match="is an input, so it cannot also be a target"):
        weather.example_table(split, split.inputs, split.train_days)


def test_a_station_without_an_elevation_is_never_given_one(japan):
    whole = weather.split_region(japan)
    lacking = [whole.inputs.index[3], "47617"]
    stations = japan.stations.assign(elevation_m=japan.stations["elevation_m"].drop(lacking))
    split = weather.split_region(weather.load_region(stations, japan.temperatures))
    assert split.set_aside["reason"].to_dict() == dict.fromkeys(lacking, "no elevation")

    stations = japan.stations.assign(elevation_m=japan.stations["elevation_m"][:20])
    split = weather.split_region(weather.load_region(stations, japan.temperatures))
    assert not split.has_heights and split.inputs.index.equals(whole.inputs.index)


def test_examples_do_not_jump_at_the_date_line(japan):
    moved = japan.stations.assign(longitude=(japan.stations["longitude"] + 225) % 360 - 180)
    here, there = (
        weather.example_data(weather.split_region(region), every=400).train.x
        for region in (japan, weather.load_region(moved, japan.temperatures))
    )
    np.testing.assert_allclose(there - there.mean(axis=0), here - here.mean(axis=0), atol=1e-9)
    assert np.ptp(there[0, 3::3]) == pytest.approx(np.ptp(here[0, 3::3]))


def test_a_day_that_could_be_read_in_two_ways_is_refused(japan):
    with pytest.raises(ValueError, match="01/03/2022"):
        weather.split_region(japan).readings("01/03/2022")
