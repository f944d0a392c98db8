"""What the model card says."""

from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import coolant
from coolant.fleet import NOON_REPORTS
from coolant.tables.data import Rows
from coolant.views.card import model_card


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data + " "


@pytest.fixture(scope="module")
def run():
    table = coolant.read_table(NOON_REPORTS)
    data = coolant.split(table, ["Speed", "Wind"], "Fuel", group="Ship", warn=False)
    return coolant.experiment(data, epochs=50)


def test_the_card_does_not_touch_sealed_test_rows(run):
    data = run.data
    other_test = Rows(data.test.x * 3, data.test.y + 100)
    changed = coolant.experiment(replace(data, test=other_test), epochs=50)
    pages = [model_card(each).page.replace(each.fingerprint[:12], "") for each in (run, changed)]
    assert pages[0] == pages[1] and "No test score" in pages[0]
    for wrong in (run.validation_report(), changed.test_report()):
        with pytest.raises(ValueError, match="not this run's"):
            model_card(run, wrong)


def card_text(model, *arguments, **named):
    return " ".join(Page(model_card(model, *arguments, **named).page).text.split())


def plane(rows=300):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, 2)), columns=["a", "noise"])
    return table.assign(y=20 + 3 * table["a"] + table["noise"])


def test_the_card_holds_data_split_imputation_baselines_errors_and_limits(run):
    report = run.test_report()
    text = card_text(run, report, source="From the fleet.", looks=3)
    wind = coolant.read_table(NOON_REPORTS)["Wind"][run.data.train.index]
    for words in [
        "From the fleet.",
        "12 left out (12 missing Fuel)",
        f"{wind.isna().sum()} in Wind, imputed with its median, {wind.median():g}.",
        "by group (Ship",
        "learning_rate=0.03",
        "unseen groups",
        f"{len(run.data.test)} test rows",
        "linear regression",
        f"{report.rmse:.3g}",
        "Earlier looks at the test set: 2",
    ]:
        assert words in text


def test_the_card_of_a_fit_has_its_categories_choice_coverage_and_inputs_in_order(tmp_path):
    table = coolant.read_table(NOON_REPORTS)
    data = coolant.split(table, ["Wind", "Ship", "Speed"], "Fuel", warn=False)
    model = coolant.fit(data, progress=None)
    model.save(tmp_path / "fit.npz")
    report = model.test_report()
    sealed = card_text(model)
    assert model.choice in sealed and "Albatross, " in sealed and "not what causes" in sealed
    speed = f"rise in RMSE if shuffled Speed 10 to 17 {model.importance['Speed']:.3g} Ship"
    assert speed in sealed and "they set its width" in sealed
    low, high = model.interval(data.test.x)
    held = np.mean((low <= data.test.y) & (data.test.y <= high))
    assert f"holds {held:.0%} of these rows." in card_text(model, report)
    assert f"{report.rmse:#.3g}" not in sealed
    loaded = coolant.load(tmp_path / "fit.npz")
    assert model_card(loaded, report, data=data) == model_card(model, report)


def test_a_fit_that_is_linear_regression_does_not_claim_to_beat_it():
    model = coolant.fit(coolant.split(plane(), ["a"], "y"), progress=None)
    assert model.line_is_as_good
    assert "ties with the best baseline (linear regression)" in card_text(model)


@pytest.mark.parametrize(("rows", "is_rough"), [(140, True), (160, False)])
def test_a_poor_run_is_said_to_lose_and_a_score_of_few_rows_to_be_rough(rows, is_rough):
    text = card_text(coolant.experiment(coolant.split(plane(rows), ["a"], "y"), epochs=1))
    assert "loses to the best baseline (linear regression)" in text
    assert ("these scores are rough" in text) == is_rough


def test_an_input_that_is_calculated_from_the_target_is_called_a_leak():
    table = plane().assign(fee=lambda rows: (5 + 0.015 * rows["y"]).round(4))
    for inputs in (["a"], ["a", "fee"]):
        run = coolant.experiment(coolant.split(table, inputs, "y"), epochs=5)
        for text in (str(run.validation_report()), card_text(run)):
            assert ("that is a leak" in text) == ("fee" in inputs)


def test_the_card_says_which_values_the_user_declared_missing_or_zero():
    table = plane().astype({"a": object})
    table.loc[[1, 2], "a"] = ["off", "nil"]
    data = coolant.split(table, ["a"], "y", missing=["off"], zero=["nil"])
    text = card_text(coolant.experiment(data, epochs=5))
    assert "Taken as no reading: 'off'. Taken as zero: 'nil'." in text


def test_the_error_of_a_named_row_shows_however_large_the_target_is():
    table = plane().assign(y=lambda rows: 1013 + rows["y"] / 100)
    row = coolant.split(table, ["a"], "y").validation.index[0]
    table.loc[row, "y"] += 0.5
    run = coolant.experiment(coolant.split(table, ["a"], "y"))
    predicted = run.predict(table.loc[[row]])[0]
    assert f"(predicted {predicted:,.2f})" in str(run.validation_report())


def test_few_groups_give_no_90_percent_interval_and_a_trend_is_reported():
    days = pd.date_range("2024-01-01", periods=400)
    table = plane(400).assign(day=days, ship=[*"ABCDEFGH"] * 50)
    table["y"] += 0.05 * np.arange(400)
    data = coolant.split(table, ["a", "day"], "y", time="day", group="ship", warn=False)
    model = coolant.fit(data, progress=None)
    text = card_text(model)
    assert model.why_no_interval in text and "The 90% interval" not in text
    assert "trend is carried on" in text and "later period" in text and "unseen groups" in text
    assert f"day {days[data.train.index.min()]:%Y-%m-%d} to" in text


def test_a_mistyped_test_row_is_named_only_once_the_report_is_open():
    table = plane()
    row = coolant.split(table, ["a"], "y").test.index[0]
    table.loc[row, "y"] *= 10
    run = coolant.experiment(coolant.split(table, ["a"], "y"))
    assert f"row {row} is" not in card_text(run)
    assert f"row {row} is" in card_text(run, run.test_report())


def test_a_yes_no_target_is_called_classification():
    table = plane().assign(y=lambda rows: rows["y"] > 20)
    run = coolant.experiment(coolant.split(table, ["a"], "y", warn=False), epochs=5)
    assert "this is classification" in card_text(run)
