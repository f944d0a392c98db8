"""What chapter 12 says will happen, and the unsound answers that its checks must refuse."""

import numpy as np
import pandas as pd
import pytest
from coolant.solutions.ch12_real_sensors import add_history, residual_model

import coolant
from coolant import exercises, sensors
from coolant.cooling import INPUTS, TARGET
from coolant.widgets import cut_off_explorer

SETTINGS = {
    "hidden": 6,
    "optimizer": "adam",
    "learning_rate": 0.03,
    "batch_size": 128,
    "epochs": 120,
}


@pytest.fixture(scope="module")
def log():
    return sensors.load_log()


@pytest.fixture(scope="module")
def rows(log):
    return sensors.apply_rules(log, sensors.standard_rules(log))[0]


@pytest.fixture(scope="module")
def winter(rows):
    return rows[rows["time"] < "2020-03-01"]


def test_the_things_to_try_and_the_prediction_hold(rows):
    monthly = SETTINGS | {"batch_size": 256, "epochs": 80}
    checks = [sensors.forward_check(rows, f"2020-{n:02}-01", **monthly) for n in (3, 4, 7, 10)]
    march, april, july, october = checks
    explorer = cut_off_explorer(checks)
    assert explorer.values == {"cut_off": march.cut_off, "method": "network"}
    assert "42% flagged" in explorer.shown.words

    def worst_day(method):
        ahead = march.ahead()
        return np.sqrt((ahead[method] ** 2).groupby(ahead["time"].dt.day).mean().max())

    def growth(check):
        return sensors.rmse(check.ahead()) / sensors.rmse(check.validation)

    assert worst_day("residual model") < worst_day("network") / 2
    assert growth(october)["network"] < 1
    assert " 1% flagged" in explorer.set(cut_off=april.cut_off).words
    assert (growth(april) > 1.2).all()
    assert 0.75 < growth(july)["network"] < 1.33
    assert july.ahead()["outside"].mean() < 0.05


def test_only_the_leak_beats_a_second_sensor(log, winter):
    def validation_rmse(table):
        inputs = [*INPUTS, "load_change", "last_outlet", "outlet_change"]
        data = coolant.split(table.loc[winter.index], inputs, TARGET, warn=False)
        return coolant.experiment(data, **SETTINGS).validation_report().rmse

    sensor = coolant.score(winter[TARGET], winter["second_outlet_c"]).rmse
    assert validation_rmse(add_history.broken(log)) < 0.6 * sensor
    assert validation_rmse(add_history(log)) > 2 * sensor


def scored(later, predicted):
    return predicted, coolant.score(later[TARGET], predicted).rmse


def trains_on_both_tables(past, later, settings):
    return residual_model.solution(pd.concat([past, later], ignore_index=True), later, settings)


def removes_the_bias_on_later(past, later, settings):
    predicted, _ = residual_model.solution(past, later, settings)
    return scored(later, predicted - np.mean(predicted - later[TARGET]))


def picks_the_seed_on_later(past, later, settings):
    results = [residual_model.solution(past, later, settings | {"seed": n}) for n in (1, 2, 3)]
    return min(results, key=lambda result: result[1])


def knows_one_plant(past, later, settings):
    return scored(later, coolant.heat_balance(later[list(INPUTS)]) + 0.2 * later["inlet_c"])


@pytest.mark.parametrize(
    "answer",
    [trains_on_both_tables, removes_the_bias_on_later, picks_the_seed_on_later, knows_one_plant],
)
def test_an_unsound_residual_model_fails(answer):
    assert not exercises.is_right("residual_model", answer)


def test_a_flag_that_looks_both_ways_is_not_told_that_it_looks_only_above():
    source = """def range_flag(train, new):
    return (new < train.min(0)).all(axis=1) | (new > train.max(0)).all(axis=1)"""
    result = exercises.check_source("range_flag", source)
    assert result["status"] == "not right yet"
    assert "only look above" not in result["diagnosis"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda table: table.drop(columns="outlet_change"),
        lambda table: table.dropna(),
        lambda table: table.assign(outlet_c=table["last_outlet"]),
        lambda table: table.assign(outlet_change=table["outlet_c"].diff().rolling(2).mean()),
    ],
)
def test_a_mend_that_loses_something_or_still_leaks_fails(spoil):
    assert not exercises.is_right("add_history", lambda log: spoil(add_history.solution(log)))
