"""`coolant.fit`, and what its model shares with a run."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LinearRegression

import coolant
from coolant.runs.fitted import NOT_CAUSE
from coolant.tables.data import Rows


def voyages(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"speed": rng.uniform(8, 20, rows), "useless": rng.normal(size=rows)})
    table["hull"] = rng.choice(["clean", "foul", "new"], rows)
    table["swell"], table["constant"] = rng.lognormal(0, 2, rows), 7.0
    drag = table["hull"].map({"clean": 1, "foul": 1.5, "new": 0.8})
    fuel = drag * (table["speed"] / 6) ** 3 + np.log(table["swell"])
    return table.assign(fuel=fuel + 0.5 * rng.normal(size=rows))


def split(table):
    return coolant.split(table, list(table)[:-1], list(table)[-1])


@cache
def fitted():
    return coolant.fit(split(voyages()), progress=None)


def a_line(rows, seed=0):
    x = np.random.default_rng(seed).normal(size=(rows, 4))
    return pd.DataFrame(x, columns=list("abcy")).assign(y=x @ [3, -1, 0, 0.5] + 10)


def test_it_beats_boosted_trees_on_a_curved_table_with_categories():
    model, new = fitted(), voyages(3000, seed=1)
    trees = GradientBoostingRegressor(random_state=0).fit(model.data.train.x, model.data.train.y)
    x = model.encoding.encode(new)
    ours, theirs = (coolant.score(new["fuel"], each.predict(x)).rmse for each in (model, trees))
    assert ours < theirs
    assert not model.line_is_as_good
    assert "weighted mean" in repr(model) and model.choice.endswith("compressed for: swell.")


@pytest.mark.parametrize("rows", [5, 30, 300])
def test_on_a_line_it_is_the_line_and_says_so(rows, tmp_path):
    data = split(a_line(rows))
    model = coolant.fit(data, progress=None)
    assert model.line_is_as_good and "linear regression alone" in model.choice
    report = model.test_report()
    assert report.rmse == pytest.approx(report.baselines["straight line"].rmse)
    if rows > 5:
        expected = LinearRegression().fit(data.train.x, data.train.y).predict(data.test.x)
        assert_allclose(model.predict(data.test.x), expected)
    model.save(tmp_path / "line.npz")
    assert coolant.load(tmp_path / "line.npz").test_report(data) == report


def test_a_gain_on_four_validation_rows_is_never_beyond_chance():
    x = np.linspace(-2, 2, 104)[:, None]
    rows = Rows(x, x[:, 0] ** 2)
    for count, is_line in [(4, True), (5, False)]:
        few = Rows(rows.x[::21][:count], rows.y[::21][:count])
        model = coolant.fit(coolant.Data(("x",), "y", rows, few, few), progress=None)
        assert model.line_is_as_good == is_line


def test_a_column_of_zeros_and_ones_has_no_tail():
    x = np.repeat([0.0, 1.0], [9, 3])[:, None]  # an interpolated upper quartile would be 0.25
    rows = Rows(x, x[:, 0])
    assert not coolant.fit(coolant.Data(("x",), "y", rows, rows, rows), progress=None).tails[1]


def test_a_noisy_table_gets_fewer_steps_than_a_quiet_one(monkeypatch):
    steps = []
    monkeypatch.setattr("coolant.core.optimizer.Optimizer.step", lambda *_: steps.append(1))
    line = a_line(1000)
    coolant.fit(split(line), progress=None)
    quiet = len(steps)
    coolant.fit(split(line.assign(y=np.random.default_rng(1).normal(size=1000))), progress=None)
    assert 1000 <= len(steps) - quiet < quiet / 3


def test_a_report_writes_large_numbers_in_full_and_qualifies_a_trend():
    day = np.arange(200.0)
    table = pd.DataFrame({"day": day, "load": np.sin(day)})
    table["y"] = 50 * day + 4000 * table["load"] + 300 * np.cos(7 * day)
    model = coolant.fit(coolant.split(table, ["day", "load"], "y", time="day"), progress=None)
    report = str(model.validation_report())
    assert f"+{model.importance['load']:,.0f}\n" in report and "e+" not in report
    assert "The importance of 'day' does not show what its trend is worth" in report
    assert "with the other inputs held fixed" in report


def test_a_small_season_on_a_large_trend_is_not_decayed_away():
    year, month = np.divmod(np.arange(720), 12)
    season = 3 * np.sin(np.pi * month / 6)
    table = pd.DataFrame({"year": year, "month": month, "level": year + year**2 / 75 + season})
    assert coolant.fit(split(table), progress=None).test_report().rmse < season.std() / 4


def test_a_bend_that_only_the_validation_rows_favour_leaves_the_line_a_large_share():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, (3, 150, 1))
    bend, noise = 0.3 * x[..., 0] ** 2, rng.normal(size=(3, 150)) * [[1], [0.5], [1]]
    data = coolant.Data(("x",), "y", *map(Rows, x, x[..., 0] + bend + noise))
    assert 0.15 < coolant.fit(data, progress=None).shares[0] < 1


def test_it_never_reads_a_test_row_and_pauses_change_nothing():
    data = fitted().data
    fitting = coolant.Fitting(replace(data, test=Rows(data.test.x[:3] * 1e6, -data.test.y[:3])))
    shares = []
    while not fitting.finished:
        fitting.advance(lambda: True)
        shares.append(fitting.done)
    assert len(shares) > 100 and shares == sorted(shares)
    other = fitting.finish()
    assert_array_equal(other.predict(data.test.x), fitted().predict(data.test.x))
    assert (other.margin, other.importance) == (fitted().margin, fitted().importance)


def test_the_interval_holds_about_nine_new_rows_in_ten_and_the_report_measures_it():
    model, new = fitted(), voyages(3000, seed=1)
    low, high = model.interval(new)
    assert 0.8 < new["fuel"].between(low, high).mean() < 0.97
    test, report = model.data.test, model.test_report()
    low, high = model.interval(test.x)
    assert report.coverage == np.mean((low <= test.y) & (test.y <= high))
    assert f"holds {report.coverage:.0%} of these rows." in str(report)
    assert "they set its width" in str(model.validation_report())


def test_too_few_rows_get_no_interval():
    model = coolant.fit(split(a_line(30)), progress=None)
    assert "this split has only 6." in str(model.test_report())
    assert list(coolant.predict_table(model, a_line(3)))[-2:] == ["predicted y", "caution"]
    with pytest.raises(ValueError, match="at least 9 validation rows"):
        model.interval([[0, 0, 0]])


def test_importance_agrees_with_scikit_learn_and_carries_its_caution():
    model = fitted()
    rows = voyages().loc[model.data.validation.index]
    x, y = rows[list(model.inputs)], rows["fuel"]

    def quality(_, inputs, targets):
        return -coolant.score(targets, model.predict(inputs)).rmse

    theirs = permutation_importance(
        LinearRegression(), x, y, scoring=quality, n_repeats=10, random_state=0
    )
    ours = [model.importance[name] for name in model.inputs]
    assert_allclose(ours, theirs.importances_mean, rtol=0.15, atol=0.05)
    assert list(model.importance)[:3] == ["speed", "hull", "swell"]
    assert NOT_CAUSE in str(model.validation_report())


def test_a_loaded_model_exports_the_same_without_its_rows(tmp_path):
    model, new = fitted(), voyages(4, seed=2).assign(hull=[" FOUL", "foul", "wood", None])
    new.loc[1] = new.loc[0].where(new.columns != "hull", "foul")
    model.save(tmp_path / "model.npz")
    loaded = coolant.load(tmp_path / "model.npz")
    assert (loaded.choice, loaded.importance) == (model.choice, model.importance)
    table = coolant.predict_table(loaded, new)
    pd.testing.assert_frame_equal(table, coolant.predict_table(model, new), check_exact=True)
    predicted = table["predicted fuel"]
    assert predicted[0] == pytest.approx(predicted[1]) and np.isfinite(predicted[2])
    assert list(table["caution"]) == ["", "", "hull not seen in training", "hull missing"]
    assert_allclose(table[["90% interval from", "90% interval to"]].T, model.interval(new))
    assert loaded.outside_range(new[:3]).tolist() == [False, False, True]
    exported = coolant.read_table(coolant.export_predictions(loaded, new, tmp_path / "new.csv"))
    assert_allclose(exported["predicted fuel"], predicted)
    assert loaded.test_report(model.data) == model.test_report()


@pytest.mark.parametrize("change", [{"activations": ["relu"]}, {"margin": -1}, {"kind": "tree"}])
def test_a_damaged_model_is_refused(tmp_path, change):
    fitted().save(path := tmp_path / "model.npz")
    with np.load(path) as stored:
        held = dict(stored)
    np.savez(path, **held | {"header": json.dumps(json.loads(held["header"].item()) | change)})
    with pytest.raises(ValueError, match="is damaged"):
        coolant.load(path)


def test_progress_is_shown_and_the_stop_button_gets_one_line(capsys):
    coolant.fit(split(a_line(30)))
    assert capsys.readouterr().out.endswith("#] 20 of 20 parts of the work\n")

    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="stopped at 5%") as caught:
        coolant.fit(progress=stop)
    assert len(caught.value._render_traceback_()) == 1


def test_a_table_is_not_data():
    with pytest.raises(ValueError, match=r"coolant\.split"):
        coolant.fit(voyages())


def test_categories_go_through_a_run_its_file_and_a_search(tmp_path):
    data, settings = fitted().data, {"optimizer": "adam", "epochs": 30}
    coolant.experiment(data, **settings).save(tmp_path / "run.npz")
    run = coolant.load(tmp_path / "run.npz")
    row = voyages().loc[data.test.index[:1], list(data.inputs)]
    assert run.predict(row.to_numpy().tolist()) == run.predict(row) == run.predict(data.test.x[:1])
    found = coolant.search(data, tmp_path / "s.csv", [6], repeats=1, progress=None, **settings)
    assert found.runs["network"][0] == "7-6-1"
    assert found.runs["validation_rmse"][0] == pytest.approx(run.validation_report(data).rmse)
