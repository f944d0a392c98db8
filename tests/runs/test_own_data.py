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


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def run():
    table, inputs = coolant.read_table(NOON_REPORTS), ["Length", "Speed", "Draught", "Wind"]
    return coolant.experiment(
        coolant.split(table, inputs, "Fuel", group="Ship", gaps="drop", warn=False)
    )


def test_the_whole_path_on_a_file_that_scikit_learn_ships():
    table = coolant.read_table(files("sklearn.datasets.data") / "linnerud_physiological.csv")
    np.testing.assert_array_equal(table, load_linnerud().target)
    data = coolant.split(table, inputs=["waist", "pulse"], target="weight")
    trained = coolant.experiment(data, hidden=2)
    report = trained.test_report()
    trained.save("run.npz")
    predicted = coolant.load("run.npz").predict(table[["Pulse", "Weight", "Waist"]])
    errors = (predicted - table["Weight"])[data.test.index]
    assert report.rmse == pytest.approx(np.sqrt(np.mean(errors**2)))
    assert f"{report.r2:.3f}" in model_card(coolant.load("run.npz"), report, data=data).page


def test_predictions_keep_every_row_and_name_each_caution(run):
    plan = coolant.read_table(VOYAGE_PLAN)
    fresh = export_predictions(run, plan, "predictions.csv")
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
