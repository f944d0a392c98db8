"""`fit` on tables as they come: gaps, dates, skewed targets, groups, drifts and mistakes."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import coolant
from coolant.runs import interval
from coolant.tables.writing import stored_facts


def log(rows=400, seed=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"load": random.uniform(1, 5, rows)})
    table["date"] = pd.date_range("2024-01-01", periods=rows)
    return table.assign(fuel=20 + 3 * np.sin(2 * table["load"]) + 0.3 * random.normal(size=rows))


def fit(table, inputs=("load",), **how):
    return coolant.fit(coolant.split(table, inputs, "fuel", **how), progress=None)


def inside(model, table):
    low, high = model.interval(table)
    return table["fuel"].between(low, high)


def test_the_network_learns_what_a_gap_means_and_every_row_gets_a_prediction():
    table = log()
    is_off = table.index % 8 == 0
    table = table.assign(load=table["load"].mask(is_off), fuel=table["fuel"].mask(is_off, 5.0))
    model = fit(table)
    assert len(model.data) == len(table)
    result = coolant.predict_table(model, table[:2])
    assert result["caution"].tolist() == ["load missing", ""]
    np.testing.assert_allclose(result["predicted fuel"], table["fuel"][:2], atol=1)
    assert model.predict([[None]]) == model.predict([[np.nan]]) == model.predict(table[:1])


@pytest.mark.parametrize("ends", [None, 200], ids=["a steady drift", "a drift that stops"])
def test_a_trend_is_carried_on_unless_the_validation_set_speaks_against_it(ends, tmp_path):
    table = log(600)
    table["fuel"] += 0.02 * np.clip(table.index, 0, ends)
    fit(table[:400], ["load", "date"], time="date").save(tmp_path / "model.npz")
    model, later = coolant.load(tmp_path / "model.npz"), table[400:]
    assert coolant.score(later["fuel"], model.predict(later)).rmse < 0.7
    assert model.trends["date"] == (0 if ends else pytest.approx(0.02, rel=0.1))
    assert "ends at 2024-08-27" in model.notes[0]
    assert ("held level" if ends else "carried on in a line") in model.notes[0]
    cautions = coolant.predict_table(model, later)["caution"]
    assert cautions.str.contains("date after the training period").all()


def test_without_a_split_by_time_a_trend_is_held_level_and_it_says_why():
    table = log(100)
    model = fit(table.assign(fuel=table["fuel"] + 0.1 * table.index), ["load", "date"])
    whole_weeks_apart = [[3, "2030-01-01"], [3, "2030-12-31"]]
    assert np.ptp(model.predict(whole_weeks_apart)) < 1e-6
    assert "Only a split by time" in str(model.validation_report())


def test_the_interval_of_a_skewed_target_holds_in_each_fifth_and_stays_above_zero():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"load": random.normal(size=6000)})
    table["fuel"] = np.exp(table["load"] + 0.3 * random.normal(size=6000))
    model, new = fit(table[:1000]), table[1000:]
    fifths = pd.qcut(model.predict(new), 5, labels=False)
    assert inside(model, new).groupby(fifths).mean().min() > 0.8
    assert 0.87 < inside(model, new).mean() < 0.93
    assert np.mean(model.interval(new)[0] < 0) < 0.01
    with_one_width = (model.predict(new) - new["fuel"]).abs() <= model.margin
    assert with_one_width[fifths == 4].mean() < 0.75 < with_one_width.mean()


def test_with_a_vote_for_each_group_the_quantile_holds_for_new_groups_where_the_plain_one_fails():
    random, groups = np.random.default_rng(0), np.repeat(np.arange(9), 20)
    held = []
    for _ in range(400):
        errors = (random.normal(size=(10, 1)) + 0.2 * random.normal(size=(10, 20))).ravel()
        known, new = np.abs(errors[:180]), np.abs(errors[180:])
        plain = coolant.conformal_margin(known)
        assert interval.conformal_quantile(known, np.arange(180)) == plain
        held.append(
            [np.mean(new <= interval.conformal_quantile(known, groups)), np.mean(new <= plain)]
        )
    ours, plain = np.mean(held, axis=0)
    assert plain < 0.87 and ours > 0.9


@pytest.mark.parametrize(
    ("drift", "rule", "reason"),
    [(0, {"group": "ship"}, "at least 9 groups.*only 2"), (0.02, {"time": "date"}, "drift")],
)
def test_an_interval_that_would_not_hold_is_withheld_with_the_reason(drift, rule, reason, tmp_path):
    table = log(200)
    table = table.assign(ship=table.index % 10, fuel=table["fuel"] + drift * table.index)
    fit(table, **rule).save(tmp_path / "model.npz")
    model = coolant.load(tmp_path / "model.npz")
    with pytest.raises(ValueError, match=reason):
        model.interval(table)
    exported = coolant.read_table(coolant.export_predictions(model, table, tmp_path / "out.csv"))
    assert not any("interval" in name for name in exported)
    assert stored_facts(exported, "predictions")["notes"] == [model.why_no_interval]


def test_a_steady_process_split_by_time_gets_an_interval_that_holds_later():
    table = log(800)
    assert inside(fit(table[:300], time="date"), table[300:]).mean() > 0.9


@pytest.mark.parametrize("part", ["train", "validation", "test"])
def test_a_mistyped_target_is_named_but_a_test_row_only_in_the_test_report(part):
    table = log(200).rename(index=lambda row: row + 1000)
    row = getattr(coolant.split(table, ["load"], "fuel"), part).index[7]
    table.loc[row, "fuel"] *= 10
    model = fit(table)
    report = model.test_report()
    assert (part, row) in [worst[:2] for worst in report.worst_rows]
    assert f"row {row} is {table['fuel'][row]:.6g}" in str(report)
    assert (f"row {row} " in str(model.validation_report())) == (part != "test")


def test_ordinary_errors_name_no_row():
    for seed in range(10):
        table = log(200, seed)
        table["fuel"] = table["load"] + np.random.default_rng(seed).normal(size=200)
        run = coolant.experiment(coolant.split(table, ["load"], "fuel"), epochs=50)
        assert run.test_report().notes == []


def test_a_yes_or_no_target_is_called_classification(tmp_path):
    table = log(100)
    with pytest.warns(UserWarning, match="classification.*18_classification"):
        data = coolant.split(table.assign(fuel=table["fuel"] > 20), ["load"], "fuel")
    coolant.experiment(data, epochs=1).save(tmp_path / "run.npz")
    assert "18_classification" in str(coolant.load(tmp_path / "run.npz").test_report(data))


def test_a_new_file_is_read_by_what_the_model_knows_and_comes_back_as_it_was(tmp_path):
    table = log(120).assign(grade=["NA", "2.50", "None", "high"] * 30)
    table.loc[::10, "load"] = -200
    data = coolant.split(table, ["load", "grade"], "fuel", missing=[-200])
    coolant.experiment(data, epochs=5).save(tmp_path / "run.npz")
    model = coolant.load(tmp_path / "run.npz")
    files = {
        "load,grade\n-200,2.50\n9.99,2.50\n2.0,NA\n": [
            "load missing",
            "load above the training range",
            "",
        ],
        "load,grade\n3,low\noff,None\n4,high\n": [
            "grade not seen in training",
            "load is not a number",
            "",
        ],
    }
    for number, (text, cautions) in enumerate(files.items()):
        new = coolant.read_table(text.encode())
        result = coolant.predict_table(model, new)
        pd.testing.assert_frame_equal(result[list(new)], new)
        assert result["caution"].tolist() == cautions and result["predicted fuel"].notna().all()
        path = coolant.export_predictions(model, new, tmp_path / f"{number}.csv")
        written = path.read_text("utf-8").splitlines()[-3:]
        for line, own in zip(written, text.splitlines()[1:], strict=True):
            assert line.startswith(f"{own},")
    with pytest.raises(ValueError, match="'load', row 1, the value is not a number"):
        model.predict(new)


def test_predicting_past_the_limit_is_refused_before_memory_is_spent():
    table = log(800).assign(port=[f"port {row % 200}" for row in range(800)])
    run = coolant.experiment(coolant.split(table, ["port"], "fuel"), epochs=0)
    new = table[["port"]].iloc[np.zeros(600_000, int)]
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="past the limit"):
            coolant.predict_table(run, new)
        assert tracemalloc.get_traced_memory()[1] < 1e6
    finally:
        tracemalloc.stop()


def test_a_search_takes_gaps_and_dates():
    table = log(100)
    table.loc[::7, "load"] = np.nan
    data = coolant.split(table, ["load", "date"], "fuel", time="date")
    found = coolant.search(data, None, [6], repeats=1, epochs=20, progress=None)
    expected = coolant.experiment(data, epochs=20).validation_report().rmse
    assert found.runs["validation_rmse"][0] == pytest.approx(expected)
