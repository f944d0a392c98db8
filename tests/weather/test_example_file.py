"""Examples survive the text file exactly, and a file that would mislead training is refused."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import coolant
from coolant import weather
from coolant.weather.example_file import (
    COLUMNS,
    read_example_data,
    read_examples,
    write_example_data,
    write_examples,
)
from tests import FIXTURES

FIXTURE = FIXTURES / "examples-v1.csv"


def few_days(seed):
    split = weather.split_region(seed=seed)
    short = replace(split, validation_days=split.validation_days[:3], test_days=split.test_days[:3])
    return weather.example_data(short, every=100)


def test_version_1_opens_with_the_columns_in_the_stated_order():
    table = read_examples(FIXTURE)
    assert list(table.columns[:6]) == ["lat", "lon", "lat0", "lon0", "T0", "lat1"]
    assert list(table.columns[-4:]) == ["lat24", "lon24", "T24", "T"]
    assert table.shape == (4, 78)
    assert table.iloc[0, [0, 1, 2, 3, 4, -1]].tolist() == [44.02, 144.28, 45.42, 141.68, -7.6, -6.3]


@pytest.mark.parametrize("rows", [1, 40])
def test_any_floats_come_back_bit_for_bit_and_numpy_reads_the_same(tmp_path, rows):
    draws = np.random.default_rng(rows)
    values = draws.normal(size=(rows, 78)) * 10.0 ** draws.integers(-12, 12, (rows, 78))
    path = write_examples(pd.DataFrame(values, columns=COLUMNS), tmp_path / "new" / "例 1.csv")
    assert np.array_equal(read_examples(path), values)
    assert np.array_equal(np.loadtxt(path, delimiter=",", skiprows=4, ndmin=2), values)


def test_training_from_the_files_equals_training_from_memory(tmp_path):
    data = few_days(seed=0)
    write_example_data(data, tmp_path)
    from_files = read_example_data(tmp_path)
    assert from_files.fingerprint == data.fingerprint
    ours, theirs = (coolant.experiment(d, scaling="minmax", epochs=2) for d in (data, from_files))
    assert np.array_equal(ours.network.parameters, theirs.network.parameters)


def test_only_the_same_examples_may_be_written_again(tmp_path):
    path, table = tmp_path / "examples.csv", read_examples(FIXTURE)
    older = FIXTURE.read_bytes().replace(b'coolant: "1.0.0"', b'coolant: "0.9.0"')
    path.write_bytes(older)
    write_examples(table, path)
    with pytest.raises(ValueError, match="already exists"):
        write_examples(table.head(3), path)
    assert path.read_bytes() == older
    assert len(read_examples(write_examples(table.head(3), path, overwrite=True))) == 3


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text.replace("version: 1", "version: 2"), "newer"),
        (lambda text: text.replace("coolant-examples", "coolant-rows"), "format"),
        (lambda text: text.replace("lat,lon,", "lon,lat,"), "in this order"),
        (lambda text: text.replace(",-6.3\n", ",frost\n"), "frost"),
        (lambda text: text[:-60], "missing|line"),
        (lambda text: text[:-2], "middle of a line"),
        (lambda text: text[:-3], "middle of a line"),
        (lambda text: text.replace("44.02,144.28", "45.42,141.68"), "example 1,.* station 0"),
    ],
)
def test_a_spoilt_file_is_refused(tmp_path, spoil, message):
    path = tmp_path / "examples.csv"
    path.write_text(spoil(FIXTURE.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        read_examples(path)


def test_a_folder_of_version_1_loads_but_not_with_a_place_or_a_day_in_two_parts(tmp_path):
    table = read_examples(FIXTURE)
    shutil.copy(FIXTURE, tmp_path / "train.csv")
    write_examples(table + 1, tmp_path / "validation.csv")
    write_examples(table + 2, tmp_path / "test.csv")
    assert np.array_equal(read_example_data(tmp_path).train.y, table["T"])
    for what, test in {"place": table.assign(T0=9), "day": table.assign(lat=9)}.items():
        write_examples(test, tmp_path / "test.csv", overwrite=True)
        with pytest.raises(ValueError, match=rf"test\.csv shares .* {what}s with train\.csv"):
            read_example_data(tmp_path)


def test_a_folder_that_mixes_two_splits_is_refused(tmp_path):
    for seed in (0, 1):
        write_example_data(few_days(seed), tmp_path / str(seed))
    shutil.copy(tmp_path / "1" / "test.csv", tmp_path / "0")
    with pytest.raises(ValueError, match=r"test\.csv shares 9 of its 15 places with train\.csv"):
        read_example_data(tmp_path / "0")


def test_other_data_is_not_written_as_examples(tmp_path):
    with pytest.raises(ValueError, match="78 columns"):
        write_example_data(coolant.lesson_data(), tmp_path)
    assert not list(tmp_path.iterdir())
