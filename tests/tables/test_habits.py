"""Totals, odd headers and odd dates: the right table or a question, never another table."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from coolant import read_table, split
from coolant.tables.spelling import AmbiguousError
from coolant.tables.summary import describe
from tests import FIXTURES

pytestmark = pytest.mark.filterwarnings("ignore:Skipped total lines")

FILES = FIXTURES / "files"  # all made up
SPEEDS = [22.7, 10.8, 26.3, 22.1, 20.9, 26.3, 27.1, 24.6, 27.3, 16.0, 10.6, 23.4]


def read(text, /, **options):
    return read_table(text.encode(), **options)


@pytest.mark.parametrize(
    ("name", "lines"),
    [("total-ukrainian", 1), ("total-unlabelled", 1), ("total-and-mean", 2), ("subtotals", 4)],
)
def test_totals_are_skipped_and_listed(name, lines):
    table = read_table(FILES / f"{name}.csv")
    assert table.iloc[:, 1].tolist() == SPEEDS
    assert f"Skipped total lines: {lines}," in describe(table)
    assert read_table(FILES / f"{name}.csv", keep="totals").iloc[:, 1].count() == 12 + lines


@pytest.mark.parametrize(
    ("name", "columns", "rows"),
    [
        ("below-limit-first.csv", "site,lead", 13),
        ("error-cell-first.csv", "site,ratio", 13),
        ("ukrainian-units.csv", "рейс,швидкість,паливо", 30),
        ("hash-names-over-units.txt", "#YY,MM,DD,WSPD,ATMP", 3),
        ("hidden-first-sheet.xlsx", "speed,fuel", 2),
        ("spaces-then-tab.txt", "kw,flow,name", 3),
        ("utf8-symbols.csv", "run,CO₂,ΔT,η", 12),
        ("turkish-cp1254.csv", "Sıra,Giriş sıcaklığı,Çıkış sıcaklığı", 60),
        ("western-cp1252.csv", "Nr,Zeit,Öl", 60),
        ("r-row-names.txt", "speed,fuel", 12),
        ("late-trailing-comma.csv", "a,b", 301),
        ("empty-fill-style.xlsx", "speed,fuel", 2),
    ],
)
def test_names_and_rows(name, columns, rows):
    for source in (FILES / name, (FILES / name).read_bytes()):
        table = read_table(source)
        assert (list(table), len(table)) == (columns.split(","), rows)
        assert table.attrs["encoding_guessed"] == ("cp125" in name)


@pytest.mark.parametrize(
    ("top", "rows"),
    [
        ("site,km/h,b\nA,offline,offline\n", 7),
        ("site,km/h,b\nS4,off,high\n", 7),
        ("site,km/h,b\n,nil,nil\n", 7),
        ("site,km/h,b\nS1,3+,2\n", 7),
        ("site,km/h,b\n,furlongs,barrels\n", 6),
        ("site,km/h,b\n\n-,Knoten,Tonnen\n\n", 6),
        ("Report,for,May\n\nsite,km/h,b\n", 6),
        ("Vessel,Aurora,\nsite,km/h,b\n", 6),
        (",,Sea\nsite,km/h,b\n", 6),
    ],
)
def test_a_stray_cell_an_unknown_unit_or_a_title_does_not_move_the_header(top, rows):
    table = read(top + "".join(f"S{n},{speed},{n}\n" for n, speed in enumerate(SPEEDS[:6])))
    assert (list(table), len(table)) == (["site", "km/h", "b"], rows)


def test_cells_land_in_the_right_place():
    assert read_table(FILES / "utf8-one-name.csv")["city"][3] == "Łódź"
    assert read_table(FILES / "ukrainian-units.csv").attrs["units"]["паливо"] == "т/добу"
    assert read_table(FILES / "r-row-names.txt")["speed"].tolist() == SPEEDS
    assert read_table(FILES / "zone-named.csv")["time"][0] == pd.Timestamp("2024-06-01 10:00Z")
    assert read_table(FILES / "merged-groups.xlsx")["ship"].value_counts().tolist() == [4, 4, 4]
    np.testing.assert_array_equal(read_table(FILES / "aligned-gap.txt").loc[1], [13, np.nan, 24.9])
    with pytest.raises(ValueError, match="Line 3 has fewer cells"):
        read("speed wind fuel\n1 2 3\n4 5\n6 7 8\n")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ending", ["ods", "xls"])
def test_other_workbooks_with_a_hidden_sheet_a_title_and_merged_cells(ending):
    assert read_table(FILES / f"hidden-and-merged.{ending}").to_dict("list") == {
        "ship": ["Eider"] * 3 + ["Tern"] * 2,
        "day": pd.date_range("2024-05-01", periods=5).tolist(),
        "speed": [12.7, 10.8, 16.3, 12.1, 13.9],
        "fuel": [21.5, 15.2, 38.9, 19.4, 27.7],
    }


def test_a_lone_mean_that_does_not_close_the_table_stays():
    rows = "".join(f"S,{speed},{2 * speed}\n" for speed in SPEEDS)
    assert len(read(f"site,a,b\n{rows},21.5,43.0\n")) == 12
    assert len(read(f"site,a,b\n{rows},21.5,43.0\nS,1,2\n")) == 14


def test_the_centre_of_a_planned_experiment_is_no_mean():
    corners = [(a, b, c) for a in (100, 900) for b in (200, 800) for c in (300, 500)]
    rows = [f"corner,{a},{b},{c},{y}\n" for (a, b, c), y in zip(corners, SPEEDS, strict=False)]
    assert len(read("kind,a,b,c,y\n" + "".join(rows) + "centre,500,500,400,25.5\n")) == 9


def test_subtotals_on_two_levels_and_a_last_block_without_one():
    days = pd.date_range("2023-10-01", "2024-02-20")
    values, lines = np.random.default_rng(0).uniform(5, 30, (len(days), 2)).round(1), ["day,a,b"]
    for day, (a, b) in zip(days, values, strict=True):
        lines.append(f"{day:%Y-%m-%d},{a},{b}")
        if day.is_month_end:
            lines.append("Monat,{:.1f},{:.1f}".format(*values[days.month == day.month].sum(0)))
        if day.is_year_end:
            lines.append("Jahr,{:.1f},{:.1f}".format(*values[days.year == day.year].sum(0)))
    assert read("\n".join(lines))["day"].tolist() == days.tolist()


@pytest.mark.parametrize(
    ("name", "options"),
    [("years-two-digits", {}), ("dates-monthly-year-first", {"dayfirst": "year"})],
)
def test_a_split_by_time_follows_time(name, options):
    data = split(read_table(FILES / f"{name}.csv", **options), ["x"], "y", time="day")
    order = [*data.train.y, *data.validation.y, *data.test.y]
    assert order == sorted(order)


@pytest.mark.parametrize(
    "spelling", ["%d%m%Y", "%m%d%Y", "%y%m%d", "%Y%m%d", "%m%Y", "%Y%m", "%m/%Y", "%b %Y", "%Y.%m"]
)
def test_other_spellings_of_time_in_a_shuffled_file(spelling):
    days = pd.date_range("1997-01-13", periods=40, freq="47D")
    table = pd.DataFrame({"day": days.strftime(spelling), "x": 1.5, "y": range(40)})
    table = read(table.sample(frac=1, random_state=0).to_csv(index=False))
    answer = {}
    if spelling in ("%d%m%Y", "%m%d%Y", "%y%m%d", "%m%Y"):  # as numbers, these are out of order
        answer = {"dates": {"day": spelling}}
        with pytest.raises(AmbiguousError) as asked:
            split(table, ["x"], "y", time="day")
        assert answer in asked.value.answers.values()
    assert split(table, ["x"], "y", time="day", **answer).test.y.tolist() == list(range(32, 40))


@pytest.mark.parametrize(
    ("raw", "options", "argument"),
    [
        ((FILES / "dates-monthly-year-first.csv").read_bytes(), {}, "dayfirst"),
        (b"a;b\n1,234;1\n", {}, "decimal"),
        (b"1,2\n3,4\n", {}, "header_line"),
        (b"a,\xd6l\n1,2\n", {"encoding": "utf-8"}, "encoding"),
        ((FILES / "hidden-first-sheet.xlsx").read_bytes(), {"sheet": "May"}, "sheet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_answer_to_the_reader_works(raw, options, argument):
    with pytest.raises(AmbiguousError, match=f"{argument}=") as asked:
        read_table(raw, **options)
    assert asked.value.argument == argument and "=" not in asked.value.question
    assert asked.value.choices
    for answer in asked.value.choices.values():
        assert len(read_table(raw, **{argument: answer}))


@pytest.mark.parametrize(
    "argument",
    ["encoding", "decimal", "dayfirst", "separator", "header_line", "sheet", "text", "missing"],
)
@pytest.mark.parametrize("nonsense", [[[1]], np.ones((2, 2)), object(), 2.5j])
def test_nonsense_arguments(argument, nonsense):
    with pytest.raises(ValueError, match=argument):
        read("a,b\n1,2\n", **{argument: nonsense})


def test_a_late_misplaced_thousands_separator_is_not_dropped():
    table = read("a;b;c\n" + "1.234,5;1.000;x.y\n2.234,5;2.000;z\n" * 200 + "2,5;1.5;z\n")
    assert table["a"].iloc[-2:].tolist() == [2234.5, 2.5] and table["c"][0] == "x.y"
    assert table["b"].iloc[-1] == 1.5


@pytest.mark.parametrize("cell", ["1,5", "1,2345", "1234,567", "0,125", "01,125", "012,125"])
@pytest.mark.parametrize("grouping", [",", "'", "\u00a0"])
def test_a_separator_in_the_wrong_place_is_found_in_any_block(cell, grouping, monkeypatch):
    monkeypatch.setattr("coolant.tables.thousands.BLOCK_BYTES", 100)
    rows = '"1,012,345.5";0;"a,b"\n' * 250 + f'"{cell}";0;c\n'
    table = read("x,n,note\n" + rows.replace(",", grouping).replace(";", ","))
    assert table["x"].iloc[-1] == cell.replace(",", grouping)
    assert table["note"][0] == f"a{grouping}b"


def test_well_placed_separators_are_parsed_once(monkeypatch):
    calls = []
    read_csv = pd.read_csv
    monkeypatch.setattr(pd, "read_csv", lambda *a, **k: calls.append(1) or read_csv(*a, **k))
    table = read("day;n;x\n" + "13.05.2024;0;1.012.345,5\n14.05.2024;0;2.000\n" * 9)
    assert table["x"][:2].tolist() == [1012345.5, 2000] and len(calls) == 1


LANGUAGES = [
    ("utf-8", ["day", "ship", "ΔT", "CO₂", "load"], ["K", "ppm", "furlongs"], "Total"),
    ("cp1252", ["Tag", "Schiff", "Öl", "Größe", "Wärme"], ["Fass", "m", "kW"], "Insgesamt"),
    ("cp1251", ["день", "судно", "паливо", "вітер", "хід"], ["т", "бали", "вузли"], "Усього"),
    ("utf-16", ["日", "船", "燃料", "風", "速力"], ["トン", "級", "ノット"], "合計"),
]


def written_with_habits(random):
    """A table, and a file in which someone has written it in their own way."""

    def pick(*options):
        return options[random.integers(len(options))]

    encoding, names, units, total = pick(*LANGUAGES)
    count = pick(12, 24, 300)
    values = (random.uniform(1, 3, (count, 3)) * 10.0 ** random.integers(1, 5, 3)).round(2)
    days = pd.date_range(pick("1968-12-20", "1999-12-25", "2024-02-20"), periods=count)
    ships = np.repeat(["Eider", "Tern", "Auk"], count // 3)
    separator, thousands, decimal = pick(",,.", ";.,", "\t ,", "|'.", ";\u00a0,", ", ,")
    marks = str.maketrans({",": pick(thousands, ""), ".": decimal})
    spelling = pick("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d-%b-%y", "%d/%m/%y")
    gaps = random.choice(count, 3, replace=False), random.integers(3)
    values[gaps] = np.nan

    def line(first, second, numbers):
        cells = ["n/a" if x != x else f"{x:,.2f}".translate(marks) for x in numbers]
        return [first, second, *cells]

    def summary(rows, how=np.nansum):
        return line(*pick((total, ""), ("", total), ("", "")), how(rows, axis=0))

    rows = [line(f"{d:{spelling}}", s, x) for d, s, x in zip(days, ships, values, strict=True)]
    style = pick("none", "total", "mean too", "subtotals")
    if style == "subtotals":
        for end in (count, count // 3 * 2, count // 3):
            start = end - count // 3
            rows.insert(end, summary(values[start:end]))
    if style != "none":
        rows.append(summary(values))
    if style == "mean too":
        rows.append(summary(values, np.nanmean))
    rows.insert(random.integers(1, count), pick([], [""] * 5, ["# pump off"], names))
    top = pick([], [["Log"], []], [["Vessel", "Aurora"], ["Rows", count]])
    rows = [*top, names, *pick([], [["", "", *units]]), *rows, *pick([], [[], ["End of report"]])]
    text, padding = io.StringIO(), pick([], [""])
    writer = csv.writer(text, delimiter=separator, lineterminator=pick("\n", "\r\n"))
    writer.writerows(row + padding for row in rows)
    table = pd.DataFrame(dict(zip(names, [days, ships, *values.T], strict=True)))
    return table, text.getvalue().encode(encoding)


@pytest.mark.parametrize("seed", range(40))
def test_random_habits_give_the_same_table_or_a_question(seed):
    table, raw = written_with_habits(np.random.default_rng(seed))
    try:
        found = read_table(raw)
    except AmbiguousError as error:
        assert error.argument == "dayfirst"  # nothing else in these files is in doubt
    else:
        assert list(found) == list(table)
        assert found.astype(str).equals(table.astype(str))


@pytest.mark.parametrize("on_top", [False, True])
@pytest.mark.parametrize(
    ("labels", "ships", "rows"),
    [
        ({"Median": "median"}, 300, 300),
        ({"Min": "min"}, 300, 300),
        ({"MAX:": "max"}, 12, 12),
        ({"Min": "min", "Median": "median", "Max": "max"}, 40, 40),
        ({"Медіана": "median"}, 3, 300),
        ({"Найбільше": "max", "Найменше": "min"}, 3, 40),
    ],
)
def test_a_statistic_above_or_below_the_rows_is_asked_about(labels, ships, rows, on_top):
    values = pd.DataFrame(np.random.default_rng(0).uniform(5, 30, (rows, 2)).round(1))
    summary = values.agg(list(labels.values())).set_axis(list(labels))
    values.index = [f"S{row % ships}" for row in range(rows)]
    table = pd.concat([summary, values] if on_top else [values, summary])
    table = read(table.to_csv(header=["x", "y"], index_label="ship"))
    with pytest.raises(AmbiguousError, match="summary of the rows"):
        split(table, "x", "y")
    left_out = split(table, "x", "y", drop="totals").left_out["row"]
    assert table["ship"][left_out].tolist() == list(labels)


def test_a_category_that_is_called_max_is_no_summary():
    table = pd.DataFrame({"load": ["min", "half", "max"] * 4, "x": SPEEDS, "y": range(12)})
    assert len(split(table, "x", "y")) == 12


@pytest.mark.parametrize("raw", [b"a,b\n1,2\n3\0,4\n", b"a,b\n1,2\n\0\x003,4\n"])
def test_a_nul_byte_is_named_and_no_encoding_is_offered_for_it(raw):
    with pytest.raises(ValueError, match="Line 3 has a NUL byte") as refused:
        read_table(raw)
    assert not isinstance(refused.value, AmbiguousError)
