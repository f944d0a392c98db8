"""`split` keeps the future and whole groups out of training, and counts what it leaves out."""

import numpy as np
import pandas as pd
import pytest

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
    with pytest.warns(LeftOutWarning, match="3 of 60 rows.*2 in 'a'"):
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
