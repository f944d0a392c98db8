import csv
import gzip
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error

import coolant
from coolant.cooling import INPUTS, TARGET
from coolant.sensors.faults import apply_rules, frozen, standard_rules, stretches
from coolant.sensors.forward import METHODS, forward_check, next_months, rmse, rolling_checks
from coolant.sensors.log import LOG_FILE, load_log
from coolant.sensors.residual import learn_residual
from coolant.widgets.cut_off import cut_off_explorer

QUICK = {"optimizer": "adam", "batch_size": 256, "epochs": 2}
X = list(INPUTS)


@pytest.fixture(scope="module")
def log():
    return load_log()


@pytest.fixture(scope="module")
def rows(log):
    return apply_rules(log, standard_rules(log))[0]


@pytest.fixture(scope="module")
def march(rows):
    return forward_check(rows, "2020-03-01", **QUICK)


def test_the_log_holds_every_value_of_its_file(log):
    with gzip.open(LOG_FILE, "rt", encoding="utf-8", newline="") as file:
        _, *lines = csv.reader(file)
    values = np.array([[float(text or "nan") for text in line[1:]] for line in lines])
    values[:, 1] /= 3.6
    assert len(lines) == 35_132
    np.testing.assert_allclose(log.drop(columns="time"), values, rtol=1e-14)
    assert log["time"].dt.strftime("%Y-%m-%d %H:%M").tolist() == [line[0] for line in lines]


def test_the_log_ships_with_its_credit_and_licence():
    notice = (LOG_FILE.parent / "LICENSE").read_text(encoding="utf-8")
    for words in ("CC BY-SA 4.0", "SOLID Solar Energy Systems GmbH", "Newheat", "SunPeek"):
        assert words in notice


def test_the_known_faults_are_found(log):
    rules = standard_rules(log)
    gaps = stretches(log, rules["a value is missing"])
    assert (len(gaps), gaps["rows"].sum()) == (17, 414)
    assert gaps["first"][0] == pd.Timestamp("2020-03-14 01:00")
    stuck = stretches(log, rules["heat load frozen"]).to_numpy().tolist()
    assert stuck == [[pd.Timestamp("2020-08-03 10:15"), pd.Timestamp("2020-08-03 13:00"), 12]]
    kept, account = apply_rules(log, rules)
    assert account["marks"].tolist() == [414, 12, 12, 22_060]
    assert account["drops"].tolist() == [414, 12, 0, 22_048]
    assert len(kept) == account["left"].iloc[-1] == 12_658


def test_no_standard_rule_depends_on_the_value_of_the_target(log, rows):
    changed = log.assign(outlet_c=log["outlet_c"] * -50, second_outlet_c=0.0)
    assert apply_rules(changed, standard_rules(changed))[0].index.equals(rows.index)


@pytest.mark.parametrize("seed", range(5))
def test_frozen_agrees_with_a_plain_loop(seed):
    values = np.random.default_rng(seed).choice([1.0, 2.0, np.nan], 200).tolist()
    runs = [list(run) for _, run in groupby(values, lambda v: object() if np.isnan(v) else v)]
    expected = [len(run) >= 3 for run in runs for _ in run]
    assert frozen(pd.Series(values), rows=3).tolist() == expected


def test_any_rules_account_for_every_row(log):
    generator = np.random.default_rng(0)
    rules = {name: pd.Series(generator.random(len(log)) < 0.3) for name in "abc"}
    kept, account = apply_rules(log, rules)
    assert kept.index.equals(log.index[~(rules["a"] | rules["b"] | rules["c"])])
    assert account["drops"].sum() + len(kept) == len(log)
    assert apply_rules(log, {})[0].equals(log)
    assert stretches(log, log["inlet_c"] > 1000).empty


@pytest.mark.parametrize("spoil", [lambda m: m[1:], lambda m: m * 1.0, lambda m: True])
def test_a_rule_must_mark_each_row_true_or_false(log, spoil):
    with pytest.raises(ValueError, match="'mine' must be True or False"):
        apply_rules(log, {"mine": spoil(log["inlet_c"] > 20)})


def test_a_forward_check_keeps_days_whole_and_the_future_out(rows):
    check = forward_check(rows.sample(frac=1, random_state=0), "2020-03-01", **QUICK)
    past = pd.concat([check.train, check.validation])
    assert past["time"].max() < check.cut_off <= check.later["time"].min()
    assert set(check.train["time"].dt.date).isdisjoint(check.validation["time"].dt.date)
    assert len(past) + len(check.later) == len(rows)


def test_later_rows_cannot_change_a_model(rows, march):
    changed = rows.copy()
    changed.loc[changed["time"] >= "2020-04-01", [*X, TARGET]] *= 2
    again = forward_check(changed, "2020-03-01", **QUICK)
    np.testing.assert_allclose(again.ahead()[METHODS], march.ahead()[METHODS], atol=1e-9)


def test_baseline_errors_agree_with_scikit_learn_and_a_reference(march):
    spring = march.ahead(3)
    line = LinearRegression().fit(march.train[X], march.train[TARGET]).predict(spring[X])
    np.testing.assert_allclose(spring["straight line"], line - spring[TARGET], atol=1e-8)
    scores = rmse(spring)
    assert scores["straight line"] == pytest.approx(root_mean_squared_error(spring[TARGET], line))
    assert scores["heat balance"] == pytest.approx(3.02, abs=0.005)


def test_outside_means_beyond_the_training_rows(march):
    inside = [march.later[c].between(march.train[c].min(), march.train[c].max()) for c in X]
    assert (march.later["outside"] == ~np.all(inside, axis=0)).all()


def test_rolling_checks_score_each_later_row_once(rows):
    checks = rolling_checks(rows, "2020-10-01", **QUICK)
    assert [check.cut_off.month for check in checks] == [10, 11, 12]
    assert next_months(checks).index.equals(rows.index[rows["time"] >= "2020-10-01"])


def test_the_explorer_reports_the_rows_that_its_controls_choose(rows, march):
    december = forward_check(rows, "2020-12-01", **QUICK)
    explorer = cut_off_explorer([december, march])
    assert "1 Mar 2020: 1,014 rows" in explorer.shown.words
    assert "<td>1.40</td>" in explorer.shown.details
    shown = explorer.set(cut_off=december.cut_off, method="straight line")
    assert "552 rows" in shown.words
    assert "linear regression, before and after 1 Dec 2020" in shown.picture.alt


def test_the_explorer_survives_a_month_without_rows(rows):
    check = forward_check(rows[rows["time"].dt.month != 3], "2020-03-01", **QUICK)
    assert "no rows" in cut_off_explorer([check]).shown.words


def test_the_residual_model_learns_a_planted_error_and_keeps_the_physics():
    table = coolant.generate(noise=0)
    table[TARGET] += 0.1 * table["inlet_c"]
    model = learn_residual(coolant.split(table, INPUTS, TARGET), optimizer="adam", epochs=500)
    np.testing.assert_allclose(model.predict(table.iloc[:, ::-1]), table[TARGET], atol=0.1)
    assert model.predict([[4180, 20, 20]])[0] == pytest.approx(72, abs=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda log, rows: forward_check(rows, "03/04/2020"), "year-month-day"),
        (lambda log, rows: forward_check(rows, 3), "year-month-day"),
        (lambda log, rows: forward_check(rows, "2020-01-01"), "a week of rows before"),
        (lambda log, rows: forward_check(rows, "2022-01-01"), "some after"),
        (lambda log, rows: forward_check(log, "2020-03-01"), "apply_rules"),
        (lambda log, rows: forward_check(log.dropna(), "2020-03-01"), "pump off"),
        (lambda log, rows: forward_check(rows.drop(columns="time"), "2020-03-01"), '"time"'),
        (lambda log, rows: rolling_checks(rows, "2021-01-01"), "0 months"),
        (lambda log, rows: learn_residual(rows), "needs data split"),
        (lambda log, rows: cut_off_explorer(rows), "list of forward checks"),
    ],
)
def test_bad_input_is_explained(log, rows, call, message):
    with pytest.raises(ValueError, match=message):
        call(log, rows)
