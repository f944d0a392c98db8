"""What is certain is done, what is doubtful is asked, and each answer works. Files are made up."""

import pickle

import numpy as np
import pandas as pd
import pytest

from coolant import experiment, export_predictions, load, predict_table, read_table, split
from coolant.tables.file_cells import original_cells
from coolant.tables.spelling import AmbiguousError, with_answer
from tests import FIXTURES

FILES = FIXTURES / "files"


def read(text, /, **options):
    return read_table(text.encode(), **options)


def asked(table, inputs, target, **options):
    with pytest.raises(AmbiguousError) as caught:
        split(table, inputs, target, warn=False, **options)
    return caught.value


def in_order(data):
    labels = [*data.train.index, *data.validation.index, *data.test.index]
    sets = [rows.index for rows in (data.train, data.validation, data.test)]
    return (
        len(labels) == len(data) and sets[0].max() < sets[1].min() < sets[1].max() < sets[2].min()
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name",
    [
        *("real-price", "real-idle-speed", "real-plan", "real-three-cases", "real-yes-no"),
        *("real-last-rows", "real-hash-label", "real-nil", "all-text", "odometer"),
        *("stale-total", "children", "levels-train"),
    ],
)
def test_real_data_comes_back_as_pandas_reads_it(name):
    path = FILES / f"{name}.csv"
    pd.testing.assert_frame_equal(read_table(path), pd.read_csv(path))


def random_column(random, rows):
    """One of the kinds of real column that look like codes, totals or remarks."""
    makers = [
        lambda: np.arange(rows),
        lambda: random.integers(0, 2, rows),
        lambda: random.poisson(random.choice([0.3, 4]), rows),
        lambda: random.lognormal(0, 2, rows).round(random.integers(3)),
        lambda: random.normal(size=rows).cumsum().round(1),
        lambda: np.resize([0.1, 1, 10, 100, 1000], rows),
        lambda: random.choice([1.49, 2.99, 9.99, 999], rows),
        lambda: np.where(random.random(rows) < 0.2, -200, random.normal(9, 3, rows).round(1)),
        lambda: np.where(random.random(rows) < 0.3, np.nan, random.normal(9, 3, rows).round(1)),
        lambda: np.sort(random.choice(list("ABCDEFGH"), rows)),
        lambda: random.choice(["Total", "NA", "None", "nil", "New York", "a, b", "#7"], rows),
        lambda: [f"#{row}" for row in range(rows)],
    ]
    return makers[random.integers(len(makers))]()


@pytest.mark.parametrize("seed", range(4))
def test_any_plain_table_comes_back_with_every_value_and_every_row(seed):
    random = np.random.default_rng(seed)
    for _ in range(25):
        rows = random.choice([5, 12, 40, 250])
        columns = {f"x{n}": random_column(random, rows) for n in range(random.integers(2, 6))}
        table = pd.DataFrame(columns).dropna(how="all", ignore_index=True)
        pd.testing.assert_frame_equal(read(table.to_csv(index=False)), table, check_dtype=False)


@pytest.mark.parametrize(
    ("name", "inputs", "target", "words", "answers"),
    [
        ("real-idle-speed.csv", "rpm", "fuel", "600 comes in 10 of 40", "missing keep"),
        ("padded-numbers-code.txt", "dir", "power", "999 comes in 4 of 20", "missing keep"),
        ("logger-overflow.dat", "Air_Avg", "Sun_Tot", "7999 comes in 18 of 28", "missing keep"),
        ("no-reading-code.csv", "temp", "ozone", "-200 comes in 6 of", "missing keep"),
        ("stale-total.csv", "area", "price", "Row 40 (Total, 6677, 59925)", "drop keep"),
        ("real-nil.csv", "rain", "day", "(line 3 of the file), 'nil'", "missing zero"),
        ("children.csv", "children", "rooms", "'3+' is not a number", "missing text"),
    ],
)
def test_a_doubt_is_one_question_and_each_answer_works(name, inputs, target, words, answers):
    table = read_table(FILES / name)
    question = asked(table, inputs, target)
    assert words in question.question and "=" not in question.question
    assert [next(iter(answer)) for answer in question.answers.values()] == answers.split()
    results = set()
    for answer in question.answers.values():
        results.add(split(table, inputs, target, warn=False, **answer).fingerprint)
        if answer.keys() <= {"missing", "keep", "text"}:
            in_advance = read_table(FILES / name, **answer)
            assert split(in_advance, inputs, target, warn=False).fingerprint in results
    assert len(results) == 2
    assert pickle.loads(pickle.dumps(question)).answers == question.answers


def all_x(data):
    return np.concatenate([rows.x[:, 0] for rows in (data.train, data.validation, data.test)])


def test_what_the_answers_do():
    rain = split(read_table(FILES / "real-nil.csv"), "rain", "day", zero="nil")
    assert sorted(all_x(rain)) == [0, 0, 0.4, 1.2, 2.5, 7.1]
    children = split(read_table(FILES / "children.csv"), "children", "rooms", text="children")
    assert children.levels == {"children": ("0", "1", "2", "3+")} and len(children) == 40
    sales = split(read_table(FILES / "stale-total.csv"), "area", "price", drop="totals", warn=False)
    assert sales.left_out.to_numpy().tolist() == [[40, "a total"]]
    assert (
        all_x(split(read_table(FILES / "real-price.csv"), "price", "sold", keep=9.99)).max() == 9.99
    )


def test_a_column_that_was_not_chosen_raises_nothing():
    assert len(split(read_table(FILES / "logger-overflow.dat"), "RECORD", "Air_Avg")) == 28


def test_an_answer_spares_a_column_in_which_the_value_is_ordinary():
    table = pd.DataFrame({"age": [-1, 31, 45, -1, 52, 38, -1, 29, 60, 41], "y": range(10)})
    table["frost"] = [-3, -1, 0, 2, -1, 4, 1, -2, 3, 5]
    answer = asked(table, ["frost", "age"], "y").answers["no reading"]
    assert answer == {"missing": [("age", -1)]}
    data = split(table, ["frost", "age"], "y", **answer)
    assert "age is missing" in data.columns and sorted(all_x(data)) == sorted(table["frost"])


def test_an_answer_spares_a_column_in_which_the_word_is_a_category():
    table = pd.DataFrame({"flow": [1, 2, 3, "off"] * 5, "pump": ["on", "off"] * 10, "y": range(20)})
    answer = asked(table, ["flow", "pump"], "y").answers["no reading"]
    assert split(table, ["flow", "pump"], "y", **answer).levels == {"pump": ("off", "on")}


def test_answers_add_up():
    first = with_answer({}, {"missing": [-200], "dates": {"a": "%Y"}})
    both = with_answer(first, {"missing": ["off"], "dates": {"b": "%m"}})
    assert both == {"missing": [-200, "off"], "dates": {"a": "%Y", "b": "%m"}}


@pytest.mark.parametrize(
    "nonsense", [{"drop": "rows"}, {"zero": [[1]]}, {"dates": "%Y"}, {"dates": {"day": "%Q"}}]
)
def test_a_wrong_answer_names_its_argument(nonsense):
    with pytest.raises(ValueError, match=next(iter(nonsense))):
        split(read_table(FILES / "real-nil.csv"), "day", "rain", missing="nil", **nonsense)


@pytest.mark.parametrize(
    ("name", "first", "unit"),
    [("percent", 40, "%"), ("percent-few", 40, "%"), ("euros", 8.44, "€")],
)
def test_numbers_with_a_unit_are_numbers(name, first, unit):
    table = read_table(FILES / f"{name}.csv")
    assert table.iloc[0, 0] == first and table.attrs["units"] == {table.columns[0]: unit}


@pytest.mark.parametrize(
    "spelling", ["%{}", "{} %", "{}€", "€ {}", "{} zł", "{}kg", "{} кВт", "{}°C", "{} km/h"]
)
def test_other_units(spelling):
    cells = [spelling.format(number) for number in ("40,5", "7", "-3,25", "12", "9")]
    from_file = read("x;y\n" + "".join(f"{cell};{n}\n" for n, cell in enumerate(cells)))
    for table in (from_file, pd.DataFrame({"x": cells, "y": range(5)})):
        assert sorted(all_x(split(table, "x", "y"))) == [-3.25, 7, 9, 12, 40.5]


@pytest.mark.parametrize("cells", ["1st 2nd 3rd", "5A 6A 7A", "A1 A2 A3", "1980s 1990s 2000s"])
def test_labels_with_digits_are_no_numbers(cells):
    table = read("x,y\n" + "".join(f"{cell},{n}\n" for n, cell in enumerate(cells.split() * 9)))
    assert split(table, "x", "y").levels == {"x": tuple(cells.split())}


def test_codes_can_be_made_categories():
    table = read("code,size,y\n" + "".join(f"0{n % 3}0,{n % 2}.50,{n}\n" for n in range(30)))
    levels = split(table, ["code", "size"], "y", text=["CODE", "size"]).levels
    assert levels == {"code": ("000", "010", "020"), "size": ("0.50", "1.50")}
    as_categorical = table.astype({"size": "category"})
    assert split(as_categorical, "size", "y").levels == {"size": ("0.5", "1.5")}


def test_rows_that_were_pasted_four_times():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)), columns=["a", "b", "y"])
    table = pd.concat([noise] * 4, ignore_index=True).assign(row=range(800))
    question = asked(table, ["a", "b"], "y")
    assert "600 of 800 rows are exact copies" in question.question
    sizes = [len(split(table, ["a", "b"], "y", warn=False, **a)) for a in question.answers.values()]
    assert sizes == [200, 800]


def test_copies_that_chance_explains_raise_nothing():
    assert (
        len(split(read_table(FILES / "real-yes-no.csv"), ["q0", "q1", "q2"], "q3", warn=False))
        == 200
    )


@pytest.mark.parametrize(
    ("name", "time"),
    [("odometer.csv", "odometer"), ("hour-24.csv", "when"), ("elapsed-time.xlsx", "elapsed")],
)
def test_a_split_by_time_follows_the_column(name, time):
    assert in_order(split(read_table(FILES / name), "wind", "power", time=time))


def test_no_odometer_is_taken_for_dates():
    random = np.random.default_rng(0)
    for start in random.integers(100_000, 320_000, 30):
        table = pd.DataFrame({"km": start + random.integers(1, 9, 12).cumsum(), "y": range(12)})
        assert in_order(split(table.assign(x=table["y"] ** 2), "x", "y", time="km"))


@pytest.mark.parametrize(
    ("name", "time", "spelling"),
    [
        ("dates-with-spaces", "when", "%d %m %Y %H:%M"),
        ("dates-ddmmyy", "day", "%d%m%y"),
        ("dates-month-year", "day", "%m.%Y"),
    ],
)
def test_dates_that_are_not_understood_are_asked_about(name, time, spelling):
    table = read_table(FILES / f"{name}.csv")
    *_, x, y = table
    question = asked(table, x, y, time=time)
    assert question.date_column == time and {"dates": {time: spelling}} in question.answers.values()
    for answer in question.answers.values():
        split(table, x, y, time=time, **answer)
    assert in_order(split(table, x, y, time=time, dates={time: spelling}))


def test_an_input_of_such_dates_is_asked_about_too():
    table = read_table(FILES / "dates-with-spaces.csv")
    (answer,) = asked(table, "when", "power").answers.values()
    assert np.ptp(all_x(split(table, "when", "power", **answer))) == 19  # days


def test_a_format_of_the_users_own():
    table = pd.DataFrame({"when": [f"day {n} of 2024" for n in range(1, 21)], "y": range(20)})
    table["x"] = table["y"] % 3
    assert "dates={'when': FORMAT}" in str(asked(table, "x", "y", time="when"))
    assert in_order(split(table, "x", "y", time="when", dates={"when": "day %j of %Y"}))


@pytest.mark.parametrize("months", [[*range(1, 13)] * 3, [*range(7, 13), *range(1, 7)]])
def test_numbers_that_start_again_are_asked_about(months):
    table = pd.DataFrame({"month": months, "x": np.sqrt(months), "y": range(len(months))})
    question = asked(table, "x", "y", time="month")
    assert "'month' starts again" in question.question
    test = split(table, "x", "y", time="month", keep="order").test
    assert table["month"][test.index].max() == 12


def test_one_odd_date_does_not_fail_a_file():
    assert read_table(FILES / "far-date.csv")["until"].dt.year.tolist() == [2020, 9999, 2021]
    days = [f"{day}/01/2024" for day in range(20, 33)]
    table = read("day,x,y\n" + "".join(f"{day},{n % 3},{n}\n" for n, day in enumerate(days)))
    assert table["day"].tolist() == days
    answer = {"missing": ["32/01/2024"]}
    assert list(asked(table, "x", "y", time="day").answers.values()) == [answer]
    assert in_order(split(table, "x", "y", time="day", warn=False, **answer))


@pytest.mark.parametrize(
    ("name", "shape", "line"),
    [("settings-block.lvm", (20, 4), 15), ("quoted-semicolons.csv", (20, 5), 3)],
)
def test_the_names_are_found(name, shape, line):
    table = read_table(FILES / name)
    assert (table.shape, table.attrs["header_line"]) == (shape, line)


def test_what_is_not_one_table_is_refused_for_that_reason():
    with pytest.raises(ValueError, match=r"save it as \.xlsx or CSV"):
        read_table(FILES / "html-named.xls")
    with pytest.raises(ValueError, match="second table starts in line 23"):
        read_table(FILES / "two-tables.csv")
    with pytest.raises(ValueError, match="second table starts in line 11"):
        read("a,b\n" + "1,2\n" * 8 + "\nc,d\n3,4\n")


def trained(table, inputs, target, **answers):
    return experiment(split(table, inputs, target, warn=False, **answers), epochs=3)


def test_a_plan_keeps_its_loads():
    loads = pd.DataFrame({"kw": range(100, 901, 20), "flow": np.resize([10, 20, 30], 41)})
    run = trained(loads.assign(y=loads["kw"] / loads["flow"]), ["kw", "flow"], "y")
    predicted = predict_table(run, read_table(FILES / "real-plan.csv"))
    assert predicted["predicted y"].count() == 12 and (predicted["kw"] == 800).sum() == 3


def test_a_new_file_is_read_by_what_the_model_knows():
    run = trained(read_table(FILES / "percent-few.csv"), ["load", "wind"], "power")
    predicted = predict_table(run, read_table(FILES / "percent-few-new.csv"))
    assert predicted["caution"].tolist() == [
        f"load {way} the training range" for way in ("above", "below")
    ]
    assert "load" in predict_table(run, read("load,wind\n50 kW,8\n"))["caution"][0]
    run = trained(read_table(FILES / "levels-train.csv"), ["pump", "wind"], "power")
    for new in (read_table(FILES / "levels-new.csv"), pd.read_csv(FILES / "levels-new.csv")):
        assert predict_table(run, new)["caution"].tolist() == ["", ""]


def test_an_export_has_the_users_own_cells(tmp_path):
    levels = np.resize(["NA", "None", "2.50", "EU", "Asia", "Africa"], 60)
    table = pd.DataFrame({"zone": levels, "x": np.resize([1, 2, 3, 4, -200], 60), "y": range(60)})
    trained(table, ["zone", "x"], "y", missing=[-200]).save(tmp_path / "model.npz")
    rows = ["zone,x,load,day", "NA,2.0,40%,13.05.2024", "2.50,3,NA,14.05.2024", ",1e0,-45%,"]
    path = export_predictions(
        load(tmp_path / "model.npz"), read("\n".join(rows)), tmp_path / "o.csv"
    )
    exported = pd.read_csv(path, comment="#", dtype=str, keep_default_na=False)
    assert [",".join(cells) for cells in exported.iloc[:, :4].to_numpy()] == rows[1:]
    assert exported["caution"].tolist() == ["", "", "zone missing"]


def test_a_column_that_the_user_has_changed_is_not_given_back_as_text():
    table = read("a,b\n1.50,40%\n2.50,45%\n3.50,50%\n")
    table["a"] *= 2
    assert original_cells(table[::-1][:2]).to_numpy().tolist() == [[7, "50%"], [5, "45%"]]
    assert b"45%" not in pickle.dumps(table)


def test_the_cells_are_those_that_were_read_whatever_happens_later(tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("a,b\n1.50,1.0\n2.50,2.0\n", encoding="utf-8")
    table = read_table(path)
    path.write_text("a,b\n7,7\n7,7\n", encoding="utf-8")
    table.loc[0, "b"] = 9
    assert original_cells(table).to_numpy().tolist() == [["1.50", 9], ["2.50", 2]]
