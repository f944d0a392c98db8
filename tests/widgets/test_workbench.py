"""The workbench without a browser: what it proposes, asks, trains, counts and saves."""

import csv
import io
import json
from base64 import b64encode
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import coolant
from coolant.runs.model import Model
from coolant.widgets.workbench import workbench
from coolant.widgets.workbench.upload import LIMIT
from tests.views.test_card import Page

MARKUP = ["<script>alert(1)</script>", "$x^$", "=1+1"]
KEEP, PREDICT = 3, 4
ALIKE = "more rows like these"


def pumps(rows=60):
    draw = np.random.default_rng(1)
    load = draw.uniform(1, 9, rows).round(2)
    seal = draw.choice(["old", "new"], rows)
    return pd.DataFrame({"load": load, "seal": seal, "heat": load**2 + 9 * (seal == "old")})


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pumps().to_csv("pumps.csv", index=False)
    bench = workbench("pumps.csv")
    bench.chooser.use.value = ALIKE
    yield bench
    assert not bench.problem.value


def send(button, name, piece, size, start=0):
    url = f"data:;base64,{b64encode(piece).decode()}"
    button.box.value = json.dumps({"name": name, "size": size, "start": start, "url": url})


def upload(button, name, content):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False)
    content = content.encode() if isinstance(content, str) else content
    for start in range(0, len(content) or 1, 1000):
        send(button, name, content[start : start + 1000], len(content), start)


def load(bench, content, use=ALIKE, **columns):
    upload(bench.reader.upload, "a.csv", content)
    bench.chooser.use.value = use
    for name, column in columns.items():
        bench.chooser.split_by[name].value = column


def answer(step, words):
    menu = step.questions.menu
    menu.value = next(label for label in menu.options if words in label)


def run_script(bench):
    names = {}
    exec(bench.script(), names)
    return names["model"]


def test_markup_in_names_and_cells_stays_text_everywhere(bench):
    rows = pumps().replace("old", "<script>").set_axis(MARKUP, axis=1)
    rows.loc[[3, 8, 20], MARKUP[0]] = -999
    upload(bench.reader.upload, "<script>.csv", rows)
    bench.chooser.use.value = ALIKE
    assert "script" not in Page(bench.chooser.questions.children[0].value).tags
    answer(bench.chooser, "no reading")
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
    extra = {"n": range(60), "order": [f"K{n}" for n in range(60)], "site": "Oslo"}
    table = pd.DataFrame(extra | {"heat in W": rows["heat"] * 1000}).join(rows)
    load(bench, table.assign(empty=np.nan))
    assert bench.chooser.arguments == {"inputs": ["load", "seal"], "target": "heat"}
    for reason in ("n (goes up by 1", "categories: 60)", "W (follows the target", "empty (empty)"):
        assert reason in bench.chooser.outcome.value
    bench.chooser.target.value = "load"
    bench.chooser.inputs.value = ["heat in W", "n"]
    bench.chooser.target.value = "heat"
    assert bench.chooser.data.inputs == ("n", "load")


def test_nothing_is_split_until_the_use_is_known_and_no_column_is_taken_for_a_group(bench):
    extra = pd.DataFrame({"NO": [3, 9, 4, 7, 5, 6] * 10, "district": [*"ABCDEF"] * 10})
    upload(bench.reader.upload, "a.csv", extra.join(pumps()))
    assert bench.chooser.data is None and "What must the model" in bench.chooser.outcome.value
    bench.chooser.use.value = ALIKE
    assert bench.chooser.data.inputs == ("NO", "district", "load", "seal")
    bench.chooser.use.value = "other groups"
    assert bench.chooser.data is None and "group column" in bench.chooser.outcome.value


@pytest.mark.parametrize(
    ("use", "how", "extra"),
    [
        (ALIKE, {}, {"Ship"}),
        ("later rows", {"time": "Date"}, {"Date", "Ship"}),
        ("other groups", {"group": "Ship"}, set()),
        ("later rows of other groups", {"time": "Date", "group": "Ship"}, {"Date"}),
    ],
)
def test_the_use_decides_the_split_and_whether_date_and_group_are_inputs(use, how, extra):
    chooser = workbench().chooser
    chooser.split_by["group"].value = "Ship"
    chooser.use.value = use
    inputs = chooser.data.inputs
    assert set(inputs) == {"Length", "Speed", "Draught", "Wind"} | extra
    same = coolant.split(
        coolant.read_table(coolant.NOON_REPORTS), inputs, "Fuel", warn=False, **how
    )
    assert chooser.data.fingerprint == same.fingerprint
    assert "in Wind, imputed" in chooser.outcome.value


def test_fit_stands_beside_the_best_run_and_the_baselines(bench):
    training = bench.training
    training.fit_button.click()
    training.lab_button.click()
    training.lab.epochs.value = 1000
    best = training.lab.run
    training.lab.epochs.value = 5
    assert training.models["your best run"] is best
    assert set(training.kept.options) == {"fit", "your best run"}
    text = " ".join(Page(training.result.value).text.split())
    report = best.validation_report()
    assert f"your best run {report.rmse:#.3g}" in text
    assert f"linear regression {report.baselines['straight line'].rmse:#.3g}" in text
    for name in training.kept.options:
        training.kept.value = name
        assert run_script(bench).validation_report() == bench.model.validation_report()


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_mistyped_row_and_a_left_out_one_can_be_found_in_the_file(bench, name):
    rows = pumps(200).assign(note="")
    rows.loc[10, "heat"] = np.nan
    mistyped = coolant.split(rows, ["load"], "heat", warn=False).validation.index[0]
    rows.loc[mistyped, ["heat", "note"]] = [300.5, "night shift"]
    if name == "a.csv":
        Path(name).write_text("Pump log\n\n" + rows.to_csv(index=False))
    else:
        rows.to_excel(name, index=False, startrow=2)
    first_line = 4
    bench.reader.choose(name)
    bench.chooser.use.value = ALIKE
    assert f"missing heat 1 {first_line + 10} " in Page(bench.chooser.outcome.value).text
    bench.training.open_lab()
    load, seal = rows.loc[mistyped, ["load", "seal"]]
    shown = f"{mistyped} {first_line + mistyped} {load} {seal} 300.5 night shift"
    assert shown in Page(bench.training.result.value).text


def test_a_model_is_scored_once_however_often_its_card_is_shown(bench, monkeypatch):
    bench.training.open_lab()
    bench.open_report()
    model = bench.model
    expected = coolant.model_card(
        model, model.test_report(), source=bench.summary(), purpose="Pumps", looks=1
    )
    monkeypatch.setattr(Model, "_report", None)
    bench.tabs.selected_index = KEEP
    bench.purpose.value = "Pumps"
    assert bench.save()[1].read_text(encoding="utf-8") == expected.page


def test_the_test_set_is_scored_only_on_request_and_looks_outlast_split_and_kernel(
    bench, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(Model, "test_report", None)
        bench.training.open_lab()
        for step in range(5):
            bench.tabs.selected_index = step
        assert "No test score" in bench.save()[1].read_text(encoding="utf-8")
    bench.tabs.selected_index = KEEP
    bench.open_report()
    bench.open_report()
    assert "12 test rows</th>" in bench.card().page and "Look 1." in bench._card.value
    bench.training.lab.epochs.value = 1000
    assert "No test score" in bench._card.value
    later = workbench("pumps.csv")
    later.chooser.split_by["time"].value = "load"
    later.chooser.use.value = "later rows"
    later.training.open_lab()
    assert "No test score" in later.card().page and "test set: 1" in later.card().page


def test_a_later_look_is_not_counted_as_an_earlier_one(bench):
    bench.training.fit()
    bench.training.open_lab()
    bench.tabs.selected_index = KEEP
    for name in ("fit", "your best run"):
        bench.training.kept.value = name
        bench.open_report()
    assert "Earlier looks at the test set: 1" in bench._card.value
    bench.training.kept.value = "fit"
    assert "Look 1." in bench._card.value and "Earlier looks" not in bench._card.value


def test_a_double_click_saves_once_and_nothing_is_replaced(bench):
    bench.training.open_lab()
    bench.tabs.selected_index = PREDICT
    bench.predicting.reader.choose("pumps.csv")
    for button in (bench.save_button, bench.predicting.save_button):
        button.click()
        button.click()
    names = {path.name for path in Path("results").iterdir()}
    assert names == {"pumps-model.npz", "pumps-model.html", "pumps-predictions.csv"}
    model, card = bench.save()
    model.unlink()
    card.write_text("mine")
    assert [path.name for path in bench.save()] == ["pumps-model-2.npz", "pumps-model-2.html"]
    assert card.read_text() == "mine"
    bench.purpose.value = "Another card"
    assert bench.save()[0].name == "pumps-model-3.npz"


@pytest.mark.parametrize(
    "change",
    [
        lambda reader: upload(reader.upload, "empty.csv", b""),
        lambda reader: upload(reader.upload, "a.csv", pumps(50)),
        lambda reader: upload(reader.upload, "a.xlsx", b"PK\x03\x04 cut short"),
        lambda reader: reader.choose("no such file.csv"),
    ],
)
def test_nothing_of_a_file_outlives_it(bench, change):
    upload(bench.predicting.reader.upload, "new.csv", pumps())
    bench.training.open_lab()
    bench.purpose.value = "Pumps"
    bench.tabs.selected_index = PREDICT
    change(bench.reader)
    for save in (bench.save, bench.predicting.save):
        with pytest.raises(ValueError, match="model"):
            save()
    assert not bench.purpose.value and not Path("results").exists()
    upload(bench.reader.upload, "a.csv", pumps())
    assert len(bench.chooser.data) == 60


def test_too_large_an_upload_is_refused_and_a_broken_off_one_leaves_nothing(bench):
    send(bench.reader.upload, "large.csv", b"", LIMIT + 1)
    assert "large.csv is above the 100 MB" in bench.problem.value
    send(bench.reader.upload, "half.csv", b"a,b\n1,", 2000)
    upload(bench.reader.upload, "a.csv", pumps(50))
    assert bench.reader.table.shape == (50, 3)


def test_a_saved_model_predicts_without_its_file_and_the_export_keeps_every_cell(bench):
    rows = pumps()
    rows.loc[[3, 8, 20], "load"] = -200
    data = coolant.split(rows, ["load", "seal"], "heat", missing=[-200])
    model = coolant.fit(data, progress=None)
    model.save("model.npz")
    content = Path("model.npz").read_bytes()
    Path("model.npz").unlink()
    tab = bench.predicting
    bench.tabs.selected_index = PREDICT
    upload(tab.upload, "pumps.npz", content)
    lines = [
        "id,SEAL,share,day,remark,load,heat",
        "007,Old,40%,25.03.2021,,3.50,",
        "008,worn,5%,26.03.2021,,4,",
        "009,new,NA,27.03.2021,,-200,",
    ]
    upload(tab.reader.upload, "new.csv", "\n".join(lines))
    text = tab.save().read_text(encoding="utf-8-sig")
    saved = list(csv.reader(line for line in text.splitlines() if not line.startswith("#")))
    assert [",".join(cells[:7]).replace("'", "") for cells in saved] == lines
    new = pd.DataFrame({"load": [3.5, 4, np.nan], "seal": ["old", "worn", "new"]})
    assert [float(cells[7]) for cells in saved[1:]] == pytest.approx(model.predict(new))
    assert [cells[-1] for cells in saved[1:]] == ["", "seal not seen in training", "load missing"]
    for words in ("caution: 2 of 3.", "seal not seen in training: 1", "load missing: 1"):
        assert words in tab.result.value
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
def test_a_question_of_the_reader_is_a_menu_for_one_file_only(bench, text, words, first):
    upload(bench.reader.upload, "first.csv", text)
    assert bench.reader.table is bench.chooser.data is None
    assert "=" not in Page(bench.reader.questions.children[0].value).text
    answer(bench.reader, words)
    assert bench.reader.table.iloc[0, 0] == first and bench.reader.questions.menu is None
    upload(bench.reader.upload, "second.csv", text)
    assert bench.reader.table is None


def with_cells(column, cell, rows=(3, 8, 20)):
    table = pumps().astype({column: object})
    table.loc[list(rows), column] = cell
    return table


def with_a_stale_total():
    table = pumps()
    return pd.concat(
        [table, pd.DataFrame([[table["load"].sum() + 4, "Total", 2000]], columns=[*table])]
    )


DAYS = pd.date_range("2024-01-20", periods=60)
DOUBTS = {
    "a code": (with_cells("load", -200), {}),
    "a word": (with_cells("load", "nil"), {}),
    "3+": (pumps().assign(load=["0", "1", "2", "3+"] * 15), {}),
    "a total": (with_a_stale_total(), {}),
    "copies": (pd.concat([pumps()] * 4), {}),
    "dates as numbers": (
        pumps().assign(seal=DAYS.strftime("%d%m%y").astype(int)),
        {"time": "seal"},
    ),
}


@pytest.mark.parametrize(("rows", "columns"), DOUBTS.values(), ids=DOUBTS)
def test_each_answer_to_a_question_of_split_works_and_can_be_undone(bench, rows, columns):
    load(bench, rows, "later rows" if columns else ALIKE, **columns)
    chooser = bench.chooser
    labels = chooser.questions.menu.options
    outcomes = set()
    for label in labels:
        assert chooser.data is None
        chooser.questions.menu.value = label
        while chooser.questions.menu:
            chooser.questions.menu.index = 0
        outcomes.add(chooser.data.fingerprint)
        chooser.questions.undo_button.click()
    assert len(outcomes) >= 2


def test_answers_add_up_and_reach_the_script(bench):
    rows = with_cells("load", "off, broken")
    rows.loc[9, "load"] = "low"
    rows.to_csv("a.csv", index=False)
    bench.reader.choose("a.csv")
    answer(bench.chooser, "no reading")
    answer(bench.chooser, "zero")
    assert len(bench.chooser.data) == 60
    bench.training.open_lab()
    assert run_script(bench).fingerprint == bench.model.fingerprint


def test_a_date_format_that_no_menu_offers_can_be_typed(bench):
    rows = pumps().assign(seal=DAYS.strftime("day %j of %Y"))[::-1]
    load(bench, rows, "later rows", time="seal")
    bench.chooser.questions.format_box.value = "%d %m"
    assert bench.chooser.data is None
    bench.chooser.questions.format_box.value = "day %j of %Y"
    assert sorted(bench.chooser.data.test.index) == list(range(12))


def test_reading_options_overrule_the_reader(bench):
    load(bench, pumps().assign(seal=[10, 20, 30] * 20))
    bench.reader.options["text"].value = "seal"
    bench.reader.options["missing"].value = f"{pumps()['load'][0]}; off"
    assert bench.reader.table["load"].isna()[0]
    assert len(bench.chooser.data.levels["seal"]) == 3


def test_a_guessed_code_page_shows_the_names_in_the_others(bench):
    rows = pumps().set_axis(["yük", "conta", "ısı"], axis=1)
    upload(bench.reader.upload, "a.csv", rows.to_csv(index=False).encode("cp1254"))
    answer(bench.reader, "yük, ısı")
    assert bench.chooser.target.value == "ısı" and bench.reader.questions.menu is None


def test_the_letters_to_judge_an_encoding_by_may_come_late_in_the_file(bench):
    rows = pumps(300)
    rows.loc[290, "seal"] = "très usé"
    upload(bench.reader.upload, "a.csv", rows.to_csv(index=False).encode("cp1252"))
    assert "Western: très usé" in bench.reader.questions.menu.options


def test_a_first_sheet_of_notes_is_not_read_unasked(bench):
    notes = pd.DataFrame({"note": ["by", "on"], "text": ["the yard", "Monday"]})
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        notes.to_excel(writer, sheet_name="Cover", index=False)
        pumps().to_excel(writer, sheet_name="May", index=False)
    upload(bench.reader.upload, "a.xlsx", book.getvalue())
    assert bench.reader.table is None
    answer(bench.reader, "May")
    assert len(bench.chooser.data) == 60
    bench.reader.options["sheet"].value = "Cover"
    assert list(bench.reader.table) == ["note", "text"]
