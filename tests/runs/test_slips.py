"""Slips that a hurried user makes: each gets the right answer or a clear error."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

import coolant
from coolant import weather
from coolant.runs.predictions import predict_table


@pytest.fixture
def table():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(30, 3)), columns=["a", "b", "y"])


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def test_decimal_comma_applies_to_a_workbooks_text_and_not_to_its_numbers():
    file = workbook(["stored", "typed", "grouped"], [1.234, "1,234", "1.234"], [2, "2,5", "2.000"])
    read = coolant.read_table(file, decimal=",")
    assert read.to_numpy().tolist() == [[1.234, 1.234, 1234], [2, 2.5, 2000]]


def test_a_stored_number_among_typed_ones_does_not_become_a_thousand():
    read = coolant.read_table(workbook(["a", "b"], ["1,5", 1], ["2,5", 2], [1.234, 3]))
    assert float(read["a"].iloc[2]) == 1.234


def test_a_column_with_both_decimal_marks_settles_nothing():
    with pytest.raises(ValueError, match=r"is 1\.234 the number"):
        coolant.read_table(b"a;b\n1,5;1\n2.5;2\n3,5;3\n1.234;4\n")


def test_a_first_row_with_a_label_is_not_taken_for_the_header():
    with pytest.raises(ValueError, match="header_line="):
        coolant.read_table(b"A,1,2\nB,3,4\nC,5,6\n")
    assert list(coolant.read_table(b"ship,2019,2020\nB,3,4\nC,5,6\n")) == ["ship", "2019", "2020"]


@pytest.mark.parametrize(("units", "line"), [("NM,MT", None), ("leagues,barrels a day", 1)])
def test_unusual_units(units, line):
    read = coolant.read_table(f"way,fuel\n{units}\n2,3.5\n3,4.5\n".encode(), header_line=line)
    assert read.to_dict("list") == {"way": [2, 3], "fuel": [3.5, 4.5]}
    assert ",".join(read.attrs["units"].values()) == units


def test_header_line_keeps_the_first_row_of_a_table_of_words():
    assert len(coolant.read_table(b"ship,port\nAda,Oslo\nBea,Riga\n", header_line=1)) == 2


def test_short_years_that_may_come_first_are_not_guessed():
    file = b"day,a\n24-03-30,1\n24-03-31,2\n24-04-01,3\n"
    with pytest.raises(ValueError, match="24-03-30 have the day first or the year first"):
        coolant.read_table(file)
    assert coolant.read_table(file, dayfirst=True)["day"][0] == pd.Timestamp("2030-03-24")


def test_split_asks_which_comes_first_in_a_date(table):
    table["day"] = [f"0{1 + row % 9}/03/2024" for row in range(30)]
    with pytest.raises(ValueError, match="the day first or the month first"):
        coolant.split(table, ["a"], "y", time="day")
    data = coolant.split(table, ["day"], "y", dates={"day": "the day first"})
    assert np.ptp(data.train.x[:, 0]) == 8


def test_spaces_inside_a_name_do_not_make_a_new_group(table):
    table["ship"] = ["Ship A", "Ship  A", "ship\u00a0a", "B", "B"] * 6
    with pytest.raises(ValueError, match="Too few groups to split: found 2"):
        coolant.split(table, ["a"], "y", group="ship")


def test_a_series_is_matched_by_name(table):
    run = coolant.experiment(coolant.split(table, ["a", "b"], "y"), epochs=5)
    row, expected = table[["b", "a"]].iloc[0], run.predict(table[:1])
    assert run.predict([row]) == run.predict(row) == expected
    single = coolant.experiment(coolant.split(table, "a", "y"), epochs=5)
    assert single.predict(table["a"]).tolist() == single.predict(table).tolist()


def test_one_numbered_input_needs_no_list(table):
    assert coolant.split(table.set_axis([0, 1, 2], axis=1), 0, 2).inputs == ("0",)


def test_arguments_of_the_wrong_kind(table):
    with pytest.raises(ValueError, match="name of one column, not a Series"):
        coolant.split(table, ["a"], table["y"])
    with pytest.raises(ValueError, match="path must be the name of a file, not a list"):
        coolant.search(None, [2, 6])
    with pytest.raises(ValueError, match="read_table first"):
        predict_table(coolant.experiment(epochs=0), "plan.csv")


def test_station_ids_match_in_any_letter_case():
    stations = b"station,latitude,longitude\nOslo,59.9,10.7\nRiga,56.9,24.1\n"
    region = weather.load_region(stations, b"date,RIGA,oslo\n2020-01-01,1.5,2.5\n")
    assert region.temperatures.iloc[0].to_dict() == {"Oslo": 2.5, "Riga": 1.5}


def test_two_stray_quotes_do_not_swallow_rows():
    rows = b'load,note,flow\n1,ok,2\n3,"worn,4\n5,ok,6\n7,"new,8\n9,ok,10\n'
    with pytest.raises(ValueError, match="'note', line 3"):
        coolant.read_table(rows)
    remark = coolant.read_table(b'load,note,flow\n1,"worn,\nthen new",2\n3,ok,4\n')
    assert remark["flow"].tolist() == [2, 4]


def test_a_split_by_time_reads_digits_as_dates_only_when_told():
    days = pd.date_range("2024-01-20", periods=30)
    table = pd.DataFrame({"x": range(30), "y": range(30), "day": days.strftime("%d%m%Y")})
    with pytest.raises(ValueError, match="how are they written"):
        coolant.split(table, ["x"], "y", time="day")
    data = coolant.split(table, ["x"], "y", time="day", dates={"day": "%d%m%Y"})
    assert data.train.y.tolist() == list(range(18))
    data = coolant.split(table.assign(day=days.strftime("%Y%m%d")), ["x"], "y", time="day")
    assert data.train.y.tolist() == list(range(18))
