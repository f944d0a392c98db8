"""What chapter 13 says of the charter log holds on another split, and unsound answers fail."""

import numpy as np
import pytest

import coolant
from coolant import exercises

INPUTS = ["Length", "Speed", "Draught", "Wind"]
QUICK = {"hidden": 8, "optimizer": "adam", "learning_rate": 0.03, "epochs": 400}


def test_the_date_and_the_missing_indicator_each_remove_a_bias():
    log = coolant.read_table(coolant.NOON_REPORTS.with_name("charter-log.csv"), missing=[-999])

    def errors(table, inputs):
        data = coolant.split(table, inputs, "Fuel", time="Date", group="Ship", seed=1, warn=False)
        predicted = coolant.fit(data, progress=None).predict(data.validation.x)
        return predicted - log["Fuel"][data.validation.index]

    dated = errors(log, [*INPUTS, "Date"])
    undated = errors(log, INPUTS)
    unmarked = errors(log.fillna(8.5), [*INPUTS, "Date"])
    is_gap = log["Wind"][dated.index].isna()
    assert undated.mean() < -2 * abs(dated.mean())
    assert unmarked[is_gap].mean() < -2 * abs(dated[is_gap].mean())


def training_rmse(run):
    return coolant.score(run.data.train.y, run.predict(run.data.train.x)).rmse


@pytest.mark.parametrize(
    ("expect", "passes"),
    [
        (lambda run: run.test_report().rmse, True),
        (lambda run: run.validation_report().mae, False),
        (lambda run: run.validation_report().baselines["straight line"].rmse, False),
        (lambda run: np.sqrt(run.validation_mse), False),
        (lambda run: 0.8, False),
        (training_rmse, False),
    ],
)
def test_own_fleet_must_expect_the_rmse_of_later_rows(expect, passes):
    def own_fleet(past, later):
        data = coolant.split(past, ["Ship", *INPUTS], "Fuel", time="Date")
        run = coolant.experiment(data, weight_decay=1e-3, **QUICK)
        return run.predict(later), expect(run)

    assert exercises.is_right("own_fleet", own_fleet) == passes
