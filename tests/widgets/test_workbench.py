"""The workbench without a browser: what it proposes, asks, trains, counts and saves."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coolant
from coolant.runs.model import Model
from coolant.widgets.workbench import workbench
from tests.runs.test_own_data import Page

MARKUP = ["<script>alert(1)</script>", "$x^$", "=1+1"]
KEEP, PREDICT = 3, 4


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bench = workbench()
    yield bench
    assert not bench.problem.value


def upload(button, name, content, kind="text/csv"):
    content = memoryview(content.encode() if isinstance(content, str) else content)
    facts = {"size": len(content), "type": kind, "last_modified": pd.Timestamp(2025, 1, 1)}
    button.value = [{"name": name, "content": content, **facts}]


def answer(reader, words):
    menu = reader.question.children[1].children[0]
    menu.label = next(label for label in menu.options if words in label)


def pumps(rows=60):
    draw = np.random.default_rng(1)
    load, seal = draw.uniform(1, 9, rows).round(2), draw.choice(["old", "new"], rows)
    return pd.DataFrame({"load": load, "seal": seal, "heat": load**2 + 9 * (seal == "old")})


def test_markup_in_names_and_cells_stays_text_everywhere(bench):
    rows = pumps().replace("old", "<script>").set_axis(MARKUP, axis=1).to_csv(index=False)
    upload(bench.reader.upload, "<script>.csv", rows)
    upload(bench.predicting.reader.upload, "new.csv", rows)
    bench.purpose.value = "<script>"
    bench.training.fit()
    for step in range(5):
        bench.tabs.selected_index = step
    shown = [bench.reader.status, bench._columns, bench.chooser.outcome, bench.training.result]
    for widget in [*shown, bench._card, bench.predicting.about, bench.predicting.result]:
        assert widget.value and "script" not in Page(widget.value).tags
    assert all(name in Page(bench.card().page).text for name in MARKUP)
    assert list(coolant.read_table(bench.predicting.save()))[:3] == MARKUP


def test_no_row_number_id_or_copy_of_the_target_is_proposed(bench):
    rows = pumps()
    extra = {"n": range(60), "order id": [f"K{n}" for n in range(60)], "pump_id": [1, 2, 3] * 20}
    extra |= {"heat in W": rows["heat"] * 1000, "site": "Oslo", "rare": [1.5, 2.5] + [None] * 58}
    extra["clock"] = [f"{n % 24}:00:00" for n in range(60)]
    upload(bench.reader.upload, "a.csv", pd.DataFrame(extra).join(rows).to_csv(index=False))
    assert bench.chooser.arguments == {"inputs": ["load", "seal"], "target": "heat"}
    assert "heat in W (copy of the target)" in bench.chooser.outcome.value
    bench.chooser.inputs.value = ["heat in W", "load"]
    bench.chooser.target.value = "load"
    bench.chooser.inputs.value = ["heat in W", "seal"]
    bench.chooser.target.value = "heat"
    assert bench.chooser.data.inputs == ("seal",)


def test_dates_or_a_repeated_group_propose_the_split(bench):
    assert bench.chooser.data.method == "by time (Date)"
    bench.chooser.kind.value = "group"
    assert bench.chooser.key.value == "Ship"
    rows = pumps().assign(pump=[*"ABCDEF"] * 10)
    upload(bench.reader.upload, "a.csv", rows.to_csv(index=False))
    assert bench.chooser.arguments == {
        "inputs": ["load", "seal"],
        "target": "heat",
        "group": "pump",
    }


def test_fit_stands_beside_the_best_run_and_the_baselines(bench):
    training = bench.training
    training.fit_button.click()
    training.lab_button.click()
    training.lab.epochs.value = 1000
    best = training.lab.run
    training.lab.epochs.value = 5
    assert training.models["your best run"] is best
    assert training.kept.options == ("fit", "your best run", "your last run")
    text = " ".join(Page(training.result.value).text.split())
    fitted = coolant.fit(bench.chooser.data, progress=None).validation_report()
    scores = {"fit": fitted, "your best run": best.validation_report(), **fitted.baselines}
    assert all(f"{name} {each.rmse:#.3g}" in text for name, each in scores.items())
    for name in training.kept.options:
        training.kept.value, names = name, {"coolant": coolant}
        with pytest.warns(UserWarning, match="Left out 29"):
            exec(bench.script(), names)
        assert names["model"].validation_report() == bench.model.validation_report()


def test_test_rows_are_scored_only_on_request_and_looks_outlast_split_and_kernel(
    bench, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(Model, "test_report", None)
        bench.training.open_lab()
        for step in range(5):
            bench.tabs.selected_index = step
        assert "still sealed" in bench.save()[1].read_text(encoding="utf-8")
    bench.tabs.selected_index = KEEP
    bench.open_report()
    bench.open_report()
    assert "173 test rows</th>" in bench.card().page and "Look 1." in bench._card.value
    bench.training.lab.epochs.value = 1000
    assert "still sealed" in bench._card.value
    later = workbench()
    later.chooser.kind.value = "group"
    later.training.open_lab()
    assert "still sealed" in later.card().page and "test rows: 1" in later.card().page


def test_a_model_and_its_card_share_a_number_and_replace_nothing(bench):
    bench.training.open_lab()
    model, card = bench.save()
    model.unlink()
    card.write_text("mine")
    assert [path.name for path in bench.save()] == [
        "noon-reports-model-2.npz",
        "noon-reports-model-2.html",
    ]
    assert card.read_text() == "mine"


@pytest.mark.parametrize(
    "change",
    [
        lambda reader: upload(reader.upload, "large.csv", b"", "too/large"),
        lambda reader: upload(reader.upload, "empty.csv", b""),
        lambda reader: upload(reader.upload, "a.csv", pumps(50).to_csv(index=False)),
        lambda reader: upload(reader.upload, "a.xlsx", b"PK\x03\x04 cut short"),
        lambda reader: reader.choose("no such file.csv"),
    ],
)
def test_nothing_of_a_file_outlives_it(bench, change):
    rows = pumps().to_csv(index=False)
    upload(bench.reader.upload, "a.csv", rows)
    upload(bench.predicting.reader.upload, "new.csv", rows)
    bench.training.open_lab()
    bench.purpose.value = "Pumps"
    bench.tabs.selected_index = PREDICT
    change(bench.reader)
    for save in (bench.save, bench.predicting.save):
        with pytest.raises(ValueError, match="model"):
            save()
    assert not bench.purpose.value and not Path("results").exists()
    upload(bench.reader.upload, "a.csv", rows)
    assert len(bench.chooser.data) == 60


def test_a_saved_model_predicts_without_its_file(bench):
    model = coolant.fit(coolant.split(pumps(), ["load", "seal"], "heat"), progress=None)
    model.save("model.npz")
    content, tab = Path("model.npz").read_bytes(), bench.predicting
    Path("model.npz").unlink()
    bench.tabs.selected_index = PREDICT
    upload(tab.upload, "pumps.npz", content)
    upload(tab.reader.upload, "new.csv", "SEAL,load\nOld,3\nworn,4\n")
    saved = coolant.read_table(tab.save())
    assert saved["predicted heat"].tolist() == [*model.predict([[3, "old"], [4, "worn"]])]
    assert saved["caution"][1] == "seal not seen in training"
    upload(tab.upload, "notes.txt", "no model")
    assert "not a Coolant checkpoint" in tab.about.value and tab.save_button.disabled
    assert [*Path("results").glob("*.npz")] == [Path("results/pumps.npz")]


@pytest.mark.parametrize(
    ("text", "words", "first"),
    [
        ("a;b\n" + "".join(f"{n},250;{n}\n" for n in range(1, 11)), "1.25", 1.25),
        ("a,b\n03/04/2024,1\n05/06/2024,2\n", "month first", pd.Timestamp(2024, 3, 4)),
        ("1.5,2\n3,4\n5,6\n", "no names", 1.5),
    ],
)
def test_a_question_is_answered_by_a_menu_for_one_file_only(bench, text, words, first):
    upload(bench.reader.upload, "first.csv", text)
    assert bench.reader.table is bench.chooser.data is None
    assert "=" not in Page(bench.reader.question.children[0].value).text
    answer(bench.reader, words)
    assert bench.reader.table.iloc[0, 0] == first and not bench.reader.question.children
    upload(bench.reader.upload, "second.csv", text)
    assert bench.reader.table is None


def test_a_stray_word_is_asked_about_and_the_choices_stay(bench):
    rows = pumps().astype({"load": object})
    rows.loc[7, "load"], rows.loc[9, "load"] = "off, broken", "low"
    upload(bench.reader.upload, "a.csv", rows.to_csv(index=False))
    answer(bench.reader, "off, broken")
    answer(bench.reader, "low")
    assert len(bench.chooser.data) == 58 and not bench.reader.question.children


def test_codes_and_totals_can_be_overruled(bench):
    rows = pumps()[["load", "heat"]]
    rows.loc[[3, 8, 20], "load"] = -200
    upload(
        bench.reader.upload, "a.csv", pd.concat([rows, rows.sum().to_frame().T]).to_csv(index=False)
    )
    assert len(bench.chooser.data) == 57
    options = bench.reader.options
    options["keep"].value, options["totals"].label = "-200", "keep them as rows"
    assert len(bench.chooser.data) == 61
    options["missing"].value = f"{rows['load'][0]}, off"
    assert bench.reader.table["load"].isna()[0]


def test_a_guessed_code_page_shows_the_names_in_the_others(bench):
    rows = pumps().set_axis(["yük", "conta", "ısı"], axis=1)
    upload(bench.reader.upload, "a.csv", rows.to_csv(index=False).encode("cp1254"))
    answer(bench.reader, "yük, ısı")
    assert bench.chooser.data.target == "ısı" and not bench.reader.question.children


def test_another_sheet_can_be_chosen_even_if_the_first_cannot_be_read(bench):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        pd.DataFrame(columns=["notes", "by"]).to_excel(writer, sheet_name="Cover", index=False)
        pumps().to_excel(writer, sheet_name="May", index=False)
    upload(bench.reader.upload, "a.xlsx", book.getvalue())
    assert bench.reader.table is None
    bench.reader.options["sheet"].value = "May"
    assert len(bench.chooser.data) == 60
