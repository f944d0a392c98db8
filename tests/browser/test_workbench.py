"""The workbench in JupyterLab: from an upload to a card and predictions."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import coolant
from coolant.widgets.workbench.upload import LIMIT

pytestmark = pytest.mark.browser

BENCH = "import coolant\nbench = coolant.workbench()\nbench"


def upload(nb, label, name, content):
    control(nb, label).set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})


def control(nb, label):
    return nb.page.get_by_label(label, exact=True).filter(visible=True)


def choose(nb, label, option):
    control(nb, label).select_option(label=option)


def type_in(nb, label, words):
    control(nb, label).fill(words)
    nb.page.keyboard.press("Enter")


def voyages(rows):
    draw = np.random.default_rng(2)
    speed = draw.uniform(8, 16, rows).round(1)
    hull = draw.choice(["clean", "foul"], rows)
    fuel = (speed**3 / 100 * (1 + 0.3 * (hull == "foul")) + draw.normal(size=rows)).round(2)
    return pd.DataFrame({"No": range(rows), "$x^$": speed, "hull": hull, "fuel": fuel})


def test_from_a_workbook_to_a_card_and_predictions(open_notebook):
    rows = voyages(200)
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        pd.DataFrame({"note": ["made up"], "by": ["us"]}).to_excel(writer, index=False)
        rows.to_excel(writer, sheet_name="Year", index=False)
    nb = open_notebook(BENCH)
    upload(nb, "Upload a file", "Voyages.xlsx", book.getvalue())
    choose(nb, "answer", "Year")
    nb.sees("200 rows and 4 columns from Voyages.xlsx")
    nb.tab("2 Columns")
    choose(nb, "it must predict", "more rows like these")
    nb.sees("120 training")
    nb.tab("3 Train")
    nb.click("Fit a good model")
    nb.sees("A weighted mean")

    model = coolant.fit(coolant.split(rows, ["$x^$", "hull"], "fuel"), progress=None)
    card = nb.page.locator(".model-card")
    score = f"RMSE {model.test_report().rmse:#.3g} against"
    nb.tab("4 Keep")
    type_in(nb, "what it is for", "Planning")
    for words in ("Planning", "No test score", "$x^$"):
        nb.sees(words, card)
    expect(card).not_to_contain_text(score)
    nb.click("Open the test report")
    nb.sees(score, card)
    nb.button("Save the model and its card").dblclick()
    nb.sees("Saved results/Voyages-model.npz and its card, Voyages-model.html")
    nb.check_widgets()
    expect(nb.page.locator(".jp-OutputArea mjx-container")).to_have_count(0)

    nb.tab("5 Predict")
    choose(nb, "model", "results/Voyages-model.npz")
    new = pd.DataFrame({"Hull": ["Foul ", "clean", "painted"], "$x^$": [10.5, 30, 12]})
    upload(nb, "Upload new rows", "plan.csv", new.to_csv(index=False).encode())
    nb.sees("hull not seen in training: 1")
    nb.click("Save the predictions")
    nb.sees("Saved results/plan-predictions.csv")
    nb.check_widgets()
    saved = coolant.read_table(nb.folder / "results/plan-predictions.csv")
    np.testing.assert_allclose(saved["predicted fuel"], model.predict(new), rtol=1e-12)
    assert len(list((nb.folder / "results").iterdir())) == 3


def test_an_upload_above_jupyters_message_limit_arrives_whole(open_notebook, tmp_path):
    large = tmp_path / "large.csv"
    voyages(3000).assign(note="x" * 4000).to_csv(large, index=False)
    assert large.stat().st_size > 11_000_000
    nb = open_notebook(BENCH)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(LIMIT + 1)
    control(nb, "Upload a file").set_input_files(tmp_path / "huge.csv")
    nb.sees("huge.csv is above the 100 MB of an upload")
    expect(control(nb, "Upload a file")).to_be_enabled()
    control(nb, "Upload a file").set_input_files(large)
    nb.sees("3,000 rows and 5 columns from large.csv")
    nb.sees("0 to 2999")
