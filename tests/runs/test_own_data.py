"""From a file to a saved model, its predictions and its card: by script."""

from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_linnerud

import coolant
from coolant.fleet import NOON_REPORTS, VOYAGE_PLAN
from coolant.runs.predictions import export_predictions, predict_table
from coolant.tables.writing import stored_facts
from coolant.views.card import model_card
from tests import FIXTURES


@pytest.fixture(scope="module")
def run():
    inputs = ["Length", "Speed", "Draught", "Wind"]
    how = {"group": "Ship", "gaps": "drop", "warn": False}  # as for predictions-v1.csv
    return coolant.experiment(
        coolant.split(coolant.read_table(NOON_REPORTS), inputs, "Fuel", **how)
    )


def test_the_whole_path_on_a_file_that_scikit_learn_ships(tmp_path):
    table = coolant.read_table(files("sklearn.datasets.data") / "linnerud_physiological.csv")
    np.testing.assert_array_equal(table, load_linnerud().target)
    data = coolant.split(table, inputs=["waist", "pulse"], target="weight")
    trained = coolant.experiment(data, hidden=2)
    report = trained.test_report()
    trained.save(tmp_path / "run.npz")
    loaded = coolant.load(tmp_path / "run.npz")
    predicted = loaded.predict(table[["Pulse", "Weight", "Waist"]])
    errors = (predicted - table["Weight"])[data.test.index]
    assert report.rmse == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert f"{report.r2:.3f}" in model_card(loaded, report, data=data).page


def test_predictions_keep_every_row_and_name_each_caution(run, tmp_path):
    plan = coolant.read_table(VOYAGE_PLAN)
    fresh = export_predictions(run, plan, tmp_path / "predictions.csv")
    for path in (fresh, FIXTURES / "predictions-v1.csv"):
        table = coolant.read_table(path)
        assert stored_facts(table, "predictions")["target"] == "Fuel"
        assert table["caution"].fillna("").tolist() == [
            *("Speed below the training range", "", ""),
            *("Wind above the training range", "Speed above the training range", "Wind missing"),
        ]
        np.testing.assert_allclose(table["predicted Fuel"], [*run.predict(plan[:5]), np.nan])
    with pytest.raises(ValueError, match=r"'Wind', row 5.*missing"):
        run.predict(plan)


def test_predictions_replace_no_column(run):
    plan = coolant.read_table(VOYAGE_PLAN).assign(caution="mine")
    pd.testing.assert_frame_equal(predict_table(run, plan)[list(plan)], plan)
