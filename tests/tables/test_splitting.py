"""`split` keeps the future and whole groups out of training, and counts what it leaves out."""

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer

from coolant import generate, read_table, split
from coolant.tables.export import rows_with_split
from coolant.tables.splitting import LeftOutWarning


def random_table(seed, rows=60):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.normal(size=(rows, 3)), columns=["a", "b", "y"])
    table["when"] = pd.Timestamp(2024, 1, 1) + pd.to_timedelta(random.integers(0, 50, rows), "D")
    table["ship"] = random.choice(list("ABCDEFG"), rows)
    return table


def parts(table, data):
    return [table.loc[rows.index] for rows in (data.train, data.validation, data.test)]


@pytest.mark.parametrize("seed", range(10))
def test_a_split_by_time_never_trains_on_a_later_row(seed):
    table = random_table(seed)
    as_text = table.assign(when=table["when"].dt.strftime("%d/%m/%Y"))
    for given in (table, as_text, read_table(as_text.to_csv(index=False).encode())):
        train, validation, test = parts(table, split(given, ["a"], "y", time="when"))
        assert train["when"].max() < validation["when"].min()
        assert validation["when"].max() < test["when"].min()
        assert len(train) + len(validation) + len(test) == len(table)


def test_times_that_are_numbers_in_text_sort_as_numbers():
    table = random_table(0, 20).assign(step=[str(step) for step in range(20)])
    assert split(table, ["a"], "y", time="step").test.index.tolist() == [16, 17, 18, 19]


@pytest.mark.parametrize("seed", range(10))
def test_a_split_by_group_puts_no_group_on_two_sides(seed):
    table = random_table(seed)
    untidy = table.assign(ship=table["ship"].where(table["a"] > 0, table["ship"].str.lower() + " "))
    data = split(untidy, ["a"], "y", group="ship", seed=seed)
    ships = [set(part["ship"]) for part in parts(table, data)]
    assert sum(map(len, ships)) == len(set.union(*ships)) == table["ship"].nunique()


def test_rows_keep_their_values_and_names_are_forgiving():
    table = random_table(1).set_axis(range(100, 160))
    data = split(table, [" B", "A "], "Y")
    assert (data.inputs, data.target) == (("b", "a"), "y")
    np.testing.assert_array_equal(data.test.x, table.loc[data.test.index, ["b", "a"]])


def test_missing_values_are_left_out_aloud():
    table = random_table(2)
    table.loc[[3, 5], "a"], table.loc[5, "y"], table.loc[7, "b"] = np.nan, np.nan, np.nan
    table.loc[9, "when"] = pd.NaT
    with pytest.warns(LeftOutWarning, match="3 of 60 rows.*2 in 'a'.*Without its 'when'"):
        data = split(table, ["a"], "y", time="when", gaps="drop")
    assert len(data) == 57 and "3 left out" in repr(data)
    reasons = dict(data.left_out.to_numpy().tolist())
    assert reasons == {3: "missing a", 5: "missing a, y", 9: "missing when"}


def test_levels_come_from_the_training_rows_whatever_their_case_and_spaces():
    table = random_table(4).assign(step=range(60), hull=["Clean", "foul ", " CLEAN", "none"] * 15)
    table.loc[58, "hull"], table.loc[7, "hull"] = "new", " "
    data = split(table, ["hull", "a"], "y", time="step", gaps="drop", warn=False)
    assert data.inputs == ("hull", "a") and data.levels == {"hull": ("Clean", "foul", "none")}
    assert data.columns == ("hull = Clean", "hull = foul", "hull = none", "a")
    assert data.train.x[:4, :3].tolist() == [[1, 0, 0], [0, 1, 0], [1, 0, 0], [0, 0, 1]]
    assert data.left_out.to_numpy().tolist() == [[7, "missing hull"]]
    x = data.encoding.encode(table.rename(columns=str.upper).loc[data.test.index])
    np.testing.assert_array_equal(x, data.test.x)
    assert x[-2, :3].tolist() == [1 / 3] * 3
    exported = rows_with_split(data).set_index("row")["hull"]
    assert exported[[1, 2, 58]].tolist() == ["foul", "Clean", "(not in training)"]
    renamed = split(
        table.replace("none", "nothing"), ["hull", "a"], "y", time="step", gaps="drop", warn=False
    )
    assert renamed.fingerprint != data.fingerprint


def test_true_and_false_are_one_column_however_they_are_spelt():
    table = random_table(5)
    spellings = ([1, 0, 1], [True, False, True], ["TRUE", " false", "tRue"])
    found = {split(table.assign(on=on * 20), ["on"], "y").fingerprint for on in spellings}
    assert len(found) == 1


def test_nullable_columns_split_like_plain_ones():
    table = random_table(5)
    table.loc[table["y"].abs().idxmax(), "a"] = np.nan  # where a total would have its label
    nullable = table.convert_dtypes()
    assert len({split(t, ["a", "ship"], "y").fingerprint for t in (table, nullable)}) == 1


TABLE = random_table(3)


@pytest.mark.parametrize(
    ("table", "choices", "message"),
    [
        (TABLE[:4], {}, "Too few rows"),
        (TABLE.assign(a=np.nan), {"gaps": "drop"}, "Too few rows.*60 in 'a'"),
        (TABLE.assign(a=np.nan), {}, "'a' is empty in every training row"),
        (TABLE, {"gaps": "fill"}, "gaps must be 'impute' or 'drop'"),
        (TABLE[:0], {}, "empty"),
        (TABLE.assign(ship=["A", "B"] * 30), {"group": "ship"}, "Too few groups"),
        (TABLE.assign(when=1), {"time": "when"}, "Too few different times"),
        (TABLE, {"inputs": ["a", "Y"]}, "target 'y' is also among the inputs"),
        (TABLE, {"inputs": ["a", "a"]}, "'a' twice"),
        (TABLE, {"inputs": []}, "at least one"),
        (TABLE, {"inputs": ["c"]}, "No column is called 'c'.*'a', 'b'"),
        (TABLE, {"target": "ship"}, "'ship', row 0, '.' is not a number"),
        (TABLE.assign(a=[f"N{row}" for row in range(60)]), {}, "'a' looks like an id or free text"),
        (TABLE.assign(a=[1, 2] * 29 + ["off", 1]), {}, "'a', row 58, 'off' is not a number"),
        (TABLE.assign(a=["<0.1"] * 50 + list(range(10))), {}, "row 0, '<0.1' is not a number"),
        (TABLE, {"time": "ship"}, "neither a date nor a number"),
        (TABLE.assign(ship=["A", "B"] * 30), {"time": "when", "group": "ship"}, "Too few groups"),
        (TABLE, {"seed": -1}, "seed"),
        (TABLE.assign(y=2.5), {}, "'y' is constant"),
        (TABLE.assign(a=TABLE["a"].mask(TABLE.index == 7, np.inf)), {}, "'a', row 7.*infinite"),
        (TABLE.assign(a=[[1, 2]] * 60), {}, "'a' must have one value to a cell"),
        ("log.csv", {}, "read_table"),
    ],
)
def test_bad_choices_get_a_cause(table, choices, message):
    with pytest.raises(ValueError, match=message):
        split(table, **{"inputs": ["a"], "target": "y", **choices})


def test_too_many_rows_are_refused():
    table = generate(5).iloc[np.zeros(2_000_001, int), :2]
    with pytest.raises(ValueError, match="past the limit"):
        split(table, ["heat_load_kw"], "flow_kg_s")


def test_a_gap_is_imputed_from_the_training_set_alone_as_scikit_learn_does_it():
    table = random_table(6, 200)
    table["a"] = table["a"].mask(table["y"] > 0.5)
    table.loc[3, "y"] = np.nan
    data = split(table, ["a"], "y", warn=False)
    assert data.left_out.to_numpy().tolist() == [[3, "missing y"]]
    assert data.columns == ("a", "a is missing")
    imputer = SimpleImputer(strategy="median", add_indicator=True)
    imputer.fit(table.loc[data.train.index, ["a"]])
    for rows in (data.train, data.validation, data.test):
        np.testing.assert_allclose(rows.x, imputer.transform(table.loc[rows.index, ["a"]]))


def test_a_missing_category_is_a_category_and_exports_keep_every_gap_a_gap():
    table = random_table(7).assign(step=range(60))
    table.loc[[2, 59], "ship"] = None
    table.loc[58, "a"] = np.nan  # only in the test set, so it has no indicator
    table.loc[4, "when"] = pd.NaT
    data = split(table, ["ship", "a", "when"], "y", time="step")
    assert "a is missing" not in data.columns and data.columns[7] == "ship is missing"
    assert data.train.x[2, :8].tolist() == data.test.x[-1, :8].tolist() == [0] * 7 + [1]
    exported = rows_with_split(data)
    for name in data.inputs:
        assert exported[name].isna().equals(table[name].isna())
        assert exported[name].dropna().tolist() == table[name].dropna().tolist()


@pytest.mark.parametrize(
    ("step", "rows", "cycles"),
    [
        ("h", 30, ()),
        ("h", 60, ("day",)),
        ("h", 400, ("week", "day")),
        ("D", 500, ("week",)),
        ("D", 700, ("year", "week")),
        ("MS", 40, ("year",)),
        ("YS", 40, ()),
    ],
)
def test_a_date_gives_a_trend_and_the_cycles_that_the_training_set_shows(step, rows, cycles):
    dates = pd.date_range("1990-03-01", periods=rows, freq=step)
    data = split(random_table(0, rows).assign(when=dates), ["when"], "y", time="when")
    assert data.encoding.inputs[0].cycles == cycles and len(data.columns) == 1 + 2 * len(cycles)
    tested = dates[data.test.index]
    np.testing.assert_allclose(data.test.x[:, 0], tested.to_julian_date() - 2440587.5)
    if "day" in cycles:
        np.testing.assert_allclose(data.test.x[:, -1], np.cos(tested.hour * np.pi / 12), atol=1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_by_time_and_group_holds_out_later_rows_of_other_groups(seed):
    table = random_table(seed, 300)
    if seed % 2:  # ships join the fleet and leave it
        table["ship"] = table["ship"] + table["when"].dt.strftime("%m")
    with pytest.warns(LeftOutWarning, match="no two sets share a group or a period") as told:
        data = split(table, ["a"], "y", time="when", group="ship", seed=seed)
    assert f"Left out {300 - len(data)} of 300 rows" in str(told[0].message)
    train, validation, test = parts(table, data)
    assert train["when"].max() < validation["when"].min()
    assert validation["when"].max() < test["when"].min()
    ships = [set(part["ship"]) for part in (train, validation, test)]
    assert sum(map(len, ships)) == len(set.union(*ships))
    listed = [*train.index, *validation.index, *test.index, *data.left_out["row"]]
    assert sorted(listed) == list(table.index) and len(train) > 90
    assert data.left_out["reason"].eq("its group is in one set and its time in another").all()


def test_answers_reach_the_rows_the_groups_and_the_list_of_those_left_out():
    table = random_table(8, 200)
    table.loc[5, "y"] = np.nan
    pasted = pd.concat([table] * 3, ignore_index=True)
    with pytest.raises(ValueError, match="copies"):
        split(pasted, ["a", "b"], "y")
    data = split(pasted, ["a", "b"], "y", drop=["copies"], warn=False)
    assert data.fingerprint == split(table, ["a", "b"], "y", warn=False).fingerprint
    assert data.left_out["row"].tolist() == [5, *range(200, 600)]
    data = split(table, ["a"], "y", group="ship", missing=["G"], warn=False)
    assert set(data.left_out["row"]) == {5, *table.index[table["ship"] == "G"]}
