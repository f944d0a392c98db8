"""From a file to a saved model, its predictions and its card: by script."""

from dataclasses import replace
from html.parser import HTMLParser
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_linnerud

import coolant
from coolant.fleet import NOON_REPORTS, VOYAGE_PLAN
from coolant.runs.predictions import export_predictions, predict_table
from coolant.tables.data import Rows
from coolant.tables.writing import stored_facts
from coolant.views.card import model_card
from tests import FIXTURES


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data + " "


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


def test_the_card_does_not_touch_sealed_test_rows(run):
    data = run.data
    other_test = Rows(data.test.x * 3, data.test.y + 100)
    changed = coolant.experiment(replace(data, test=other_test))
    pages = [model_card(each).page.replace(each.fingerprint[:12], "") for each in (run, changed)]
    assert pages[0] == pages[1] and "still sealed" in pages[0]
    for wrong in (run.validation_report(), changed.test_report()):
        with pytest.raises(ValueError, match="not this run's"):
            model_card(run, wrong)


def test_the_card_holds_data_split_settings_baselines_errors_and_limits(run):
    report = run.test_report()
    text = Page(model_card(run, report, source="From the fleet.", looks=3).page).text
    for words in [
        *(
            "From the fleet.",
            "29 left out",
            "by group (Ship",
            "learning_rate=0.03",
            "unseen groups",
        ),
        *(
            "178 test rows",
            "straight line",
            f"{report.rmse:.3g}",
            "Earlier looks at the test rows: 2",
        ),
    ]:
        assert words in text


def test_the_card_of_a_fit_has_its_categories_choice_coverage_and_inputs_in_order():
    table = coolant.read_table(NOON_REPORTS)
    data = coolant.split(table, ["Wind", "Ship", "Speed"], "Fuel", warn=False)
    model = coolant.fit(data, progress=None)
    model.save("fit.npz")
    report = model.test_report()
    sealed, opened = (Page(model_card(model, each).page).text for each in (None, report))
    assert model.choice in sealed and "Albatross, " in sealed and "not what causes" in sealed
    assert sealed.index(" Speed ") < sealed.index(" Wind ") and "they set its width" in sealed
    low, high = model.interval(data.test.x)
    held = np.mean((low <= data.test.y) & (data.test.y <= high))
    assert f"holds {held:.0%} of these rows." in opened and f"{report.rmse:#.3g}" not in sealed
    assert model_card(coolant.load("fit.npz"), report, data=data) == model_card(model, report)


def test_a_fit_that_is_the_line_does_not_claim_to_beat_it():
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)), columns=["a", "noise"])
    data = coolant.split(rows.assign(y=3 * rows["a"] + rows["noise"]), ["a"], "y")
    model = coolant.fit(data, progress=None)
    text = Page(model_card(model).page).text
    assert model.line_is_as_good
    assert "does not beat the best baseline, the straight line" in text
