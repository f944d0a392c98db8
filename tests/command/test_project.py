"""The marked project: dealing, hand-ins as people really make them, marks and feedback."""

import os
import re
import shutil
import stat
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import root_mean_squared_error as rmse

import coolant
from coolant.command.main import main
from coolant.command.project import bulk_download, dealing, pages
from coolant.command.project.answers import load_answers
from coolant.command.project.feedback import findings
from coolant.command.project.marking import mark
from coolant.command.project.problem import make_plan, make_problem
from coolant.command.project.roster import Learner, folder_name, read_roster
from coolant.command.project.scoring import Scheme, input_mistakes, judge
from tests import FIXTURES
from tests.benchmarks.project import KEY, Work


def deal(learners, folder):
    return dealing.deal([Learner(it) if isinstance(it, str) else it for it in learners], folder)


def plan_of(seed, **changes):
    return replace(make_plan(np.random.default_rng(seed)), **changes)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def answers_of(folder, name):
    return pd.read_csv(folder / "secret" / f"{name}.csv", comment="#")


def best_hand_in(folder, name="A"):
    answers = answers_of(folder, name)
    claim = round(rmse(answers["truth"], answers["best"]), 4)
    return pd.DataFrame(
        {"id": answers["id"], "prediction": answers["best"], "claimed error": claim}
    )


@pytest.fixture(scope="module")
def dealt(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dealt")
    (folder / "secret").mkdir()
    (folder / "secret" / "key").write_text(KEY)
    deal(["A", "B"], folder)
    best_hand_in(folder, "B").to_csv(folder / "submitted/B/predictions.csv", index=False)
    return folder


@pytest.fixture
def course(dealt, tmp_path):
    """Two learners. B has handed in the best possible file, and A's folder is empty."""
    return shutil.copytree(dealt, tmp_path / "class")


def marks_of_a(course):
    marks = mark(course)[0].set_index("name")
    assert marks["mark"]["B"] == 100
    return marks.loc["A"]


def save(table, path, **options):
    table.to_csv(path, index=False, **options)


def test_the_thinking_differs_from_learner_to_learner():
    plans = [plan_of(seed) for seed in range(400)]
    practice = [make_plan(np.random.default_rng(seed), practice=True) for seed in range(20)]
    titles = {plan.scenario["title"] for plan in plans}
    assert len(titles) == 4 and titles.isdisjoint(plan.scenario["title"] for plan in practice)
    assert len({(plan.later, plan.other_machines) for plan in plans}) == 4
    assert len({(plan.scenario["title"], plan.leaks) for plan in plans}) == 4 * 8
    assert any(not (it.leaks or it.drifts or it.machines_differ or it.coded) for it in plans)


@pytest.mark.parametrize("seed", range(6))
def test_only_the_brief_tells_a_leak_from_a_good_input(seed):
    plan = replace(make_plan(np.random.default_rng(seed), practice=seed > 3), leaks=())
    *_, extra = plan.scenario["extras"]
    good = make_problem(plan, np.random.default_rng(seed))
    leaky = make_problem(replace(plan, leaks=(extra,)), np.random.default_rng(seed))
    pd.testing.assert_frame_equal(good.log, leaky.log)
    pd.testing.assert_frame_equal(good.new, leaky.new)
    for problem, when in [(good, "before"), (leaky, "after")]:
        assert plan.scenario["extras"][extra][when] in pages.brief(problem)
    assert f"{extra}: a leak" in pages.questions("A", leaky.plan)
    assert f"{extra}: known in time" in pages.questions("A", good.plan)

    def helps(problem):
        residuals = problem.answers["truth"] - leaky.answers["best"]
        return abs(np.corrcoef(problem.new[extra], residuals)[0, 1])

    assert helps(good) > 0.3 and helps(leaky) < 0.15
    machine, date = plan.scenario["machine"], plan.scenario["date"]
    assert set(good.log[machine]).isdisjoint(good.new[machine]) == plan.other_machines
    assert (good.log[date].max() < good.new[date].min()) == plan.later
    assert good.answers["truth"].min() > 0 and good.answers["truth"].max() < 1000


def test_each_deal_has_its_own_key_which_no_handout_holds(tmp_path):
    first, second = (deal(["A"], tmp_path / name)[0] for name in "12")
    assert (first / "log.csv").read_bytes() != (second / "log.csv").read_bytes()
    key = (tmp_path / "1/secret/key").read_bytes()
    assert len(key) == 64 and not any(key in content for content in contents(first).values())
    assert {path.name for path in first.iterdir()} == {
        *("log.csv", "new.csv", "brief.md", "project.ipynb")
    }
    target = dealing.problem_for("A", tmp_path / "1").plan.scenario["target"]["name"]
    assert target in pd.read_csv(first / "log.csv") and target not in pd.read_csv(first / "new.csv")
    assert "1. How did you split" in (tmp_path / "1/secret/A.txt").read_text("utf-8")


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="needs any group")
def test_handouts_get_the_group_of_a_shared_folder(course):
    os.chown(course / "handout", -1, 4321)
    (course / "handout").chmod(0o750 | stat.S_ISGID)
    (handout,) = deal(["C"], course)
    assert {path.stat().st_gid for path in [handout, *handout.iterdir()]} == {4321}


def test_dealing_again_adds_latecomers_and_changes_no_file(course):
    (course / "handout/A/project.ipynb").write_text("worked in")
    before = contents(course)
    assert deal(["C", " a "], course) == [course / "handout/C"]
    assert before.items() <= contents(course).items()


def test_a_lost_handout_comes_back_the_same_and_lost_answers_are_named(course):
    before = contents(course)
    shutil.rmtree(course / "handout/A")
    deal(["A"], course)
    assert contents(course) == before
    shutil.rmtree(course / "secret")
    with pytest.raises(ValueError, match="its answers are not in"):
        deal(["A"], course)


@pytest.mark.parametrize(
    ("names", "cause"), [(["A b", "a  B", "C", "c"], "twice.*a  B, c"), ([], "1 to")]
)
def test_a_bad_roster_deals_nothing(tmp_path, names, cause):
    with pytest.raises(ValueError, match=cause):
        deal(names, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        "Élève, Un\n\n学生 一\n",
        "Name\nÉlève, Un\n学生 一\n",
        'Name\n"Élève, Un"\n学生 一\n',
        '"Élève, Un",\n学生 一,\n',
        'Autumn class,,\n,,\nID,Student name,Email\n1,"Élève, Un",a@example.org\n2,学生 一\n',
        'Students,\nNo.,Name,Email\n1,"Élève, Un"\n2,学生 一\n',
        "Nachname;Vorname;Nr.\nÉlève,;Un;1\n学生;一;2\n;;\n",
        "番号\t氏名\n1\tÉlève, Un\n2\t学生 一\n",
        "Class list, autumn\n\n1. Élève, Un\n2) 学生 一 \n",
        'Name\n-----\n"Élève,\nUn"\n学生 一\n',
        "Students:\n- Élève, Un\n• 学生 一\n",
        "Élève, Un\n- 学生 一\n",
        'Name, Group\n"Élève, Un", A\n学生 一, B\n',
        'Student,ID,Section\n    Points Possible,,\n"Élève, Un",1,A\n学生 一,2,A\n',
    ],
)
def test_a_roster_as_teachers_type_or_save_it_gives_the_names_alone(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, "utf-8-sig")
    learners = read_roster(tmp_path / "roster.csv")
    assert [learner.name for learner in learners] == ["Élève, Un", "学生 一"]


@pytest.mark.parametrize("heading", ["", "Name\n"])
@pytest.mark.parametrize("form", ["A B <{}>", "A B, {}", "A B,{}", "A B ({})", "1. A B {}"])
def test_an_address_beside_a_name_is_no_part_of_it(tmp_path, form, heading):
    (tmp_path / "roster.txt").write_text(f"{heading}{form.format('a@example.org')}\nc@example.org")
    assert read_roster(tmp_path / "roster.txt") == [
        Learner("A B", email="a@example.org"),
        Learner("c@example.org", email="c@example.org"),
    ]


def test_a_class_on_one_line_is_not_one_learner(tmp_path):
    (tmp_path / "roster.txt").write_text("A B, C D, E F\n")
    with pytest.raises(ValueError, match="Write one on each line"):
        read_roster(tmp_path / "roster.txt")


def test_ids_and_addresses_tell_namesakes_apart_and_reach_the_marks(tmp_path):
    roster, folder = tmp_path / "roster.csv", tmp_path / "class"
    lines = ["First name,Last name,ID number,Email address", "A,B,007,a@example.org"]
    for more in (["C,D,,c@example.org", "C,D,,d@example.org"], ["A,B,008,b@example.org"]):
        lines += more
        roster.write_text("\n".join(lines))
        deal(read_roster(roster), folder)
    names = {path.name for path in folder.glob("handout/*")}
    assert names == {"A B", "A B (008)", "C D (c@example.org)", "C D (d@example.org)"}
    (folder / "secret/._A B.csv").write_bytes(b"\0\5\x16\7")  # as macOS leaves them
    save(best_hand_in(folder, "A B (008)"), folder / "submitted/A B (008)/predictions.csv")
    mark(folder)
    marks = pd.read_csv(folder / "marks.csv", dtype=str, keep_default_na=False)
    assert marks[["name", "id", "email", "mark"]].to_numpy().tolist()[:2] in (
        [["A B", "007", "a@example.org", ""], ["A B", "008", "b@example.org", "100.0"]][::order]
        for order in (1, -1)
    )


@pytest.fixture(scope="module")
def dealt_to_namesakes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("namesakes")
    deal(["Łukasz Żak", Learner("A B", "11"), Learner("A B", "12"), "C_D"], folder)
    return folder


@pytest.fixture
def download(dealt_to_namesakes, tmp_path):
    """A function that packs the class's hand-ins under a platform's names, and marks them."""
    folder = shutil.copytree(dealt_to_namesakes, tmp_path / "class")

    def marked(files, zipped=True):
        with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as archive:
            for name, owner in files.items():
                archive.writestr(name, best_hand_in(folder, owner).to_csv(index=False))
        if not zipped:
            shutil.unpack_archive(path, path := tmp_path / "unpacked")
        assert main(["project", "mark", str(folder), str(path)]) == 0
        marks = pd.read_csv(folder / "marks.csv").dropna(subset="mark")
        return {Path(row.feedback).stem: row.mark for row in marks.itertuples()}

    return marked


@pytest.mark.parametrize("zipped", [True, False])
@pytest.mark.parametrize(
    "names",
    [
        "Łukasz Żak_98765_assignsubmission_file/x.csv|A B_3_assignsubmission_file_/predictions.csv",
        "all/Żak Łukasz_5_assignsubmission_file_predictions.csv|A B_3_assignsubmission_file/x.csv",
        "zaklukasz_98765_41_predictions-1.csv|ba_LATE_12_42_predictions.csv",
        "akukasz_98765_41_predictions.csv|ba_7_42_predictions.csv",
    ],
)
def test_a_bulk_download_is_taken_as_it_comes(download, names, zipped, capsys):
    files = dict(zip(names.split("|"), ["Łukasz Żak", "A B (12)"], strict=True))
    files |= {"nobody_1_2_predictions.csv": "C_D", "notes.csv": "C_D", "__MACOSX/._x.csv": "C_D"}
    assert download(files, zipped) == {"Łukasz Żak": 100, "A B (12)": 100}
    said = capsys.readouterr().out
    assert ("hand-in of A B (12) late" in said) == ("LATE" in names)
    unmatched = [line for line in said.splitlines() if "Not matched" in line]
    assert sorted(line.split()[-1] for line in unmatched) == [
        "nobody_1_2_predictions.csv",
        "notes.csv",
    ]


def test_a_download_stays_inside_the_folder_and_loses_no_earlier_hand_in(download, tmp_path):
    place = "C_D_1_assignsubmission_file"
    for _ in range(2):
        assert download({f"{place}/../../../../x.csv": "C_D"}) == {"C_D": 100}
    assert [path.parts[-6] for path in tmp_path.rglob("x.csv")] == ["C_D"]
    assert download({f"{place}/y.csv": "Łukasz Żak"}) == {"C_D": 0}, "a classmate's file"
    assert [path.parts[-7] for path in tmp_path.rglob("x.csv")] == ["replaced"]


def test_a_download_past_the_limit_is_refused_before_any_file_is_written(course, monkeypatch):
    with zipfile.ZipFile(course / "all.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a_1_2_predictions.csv", "0" * 2000)
    monkeypatch.setattr(bulk_download, "MAX_TOTAL_BYTES", 1000)
    before = contents(course)
    with pytest.raises(ValueError, match="past the limit"):
        bulk_download.take_in(course / "all.zip", course, load_answers(course))
    assert contents(course) == before


def test_a_workbook_is_a_roster_if_it_says_where_the_names_are(tmp_path):
    table, path = pd.DataFrame({"No.": [1, 2], "Name": ["A, b", "C"]}), tmp_path / "roster.xlsx"
    table.to_excel(path, index=False)
    assert read_roster(path) == [Learner("A, b"), Learner("C")]
    table.to_excel(path, index=False, header=False)
    with pytest.raises(ValueError, match="several columns"):
        read_roster(path)


def test_names_stay_text_and_stay_inside_the_folder(tmp_path):
    names = ["../../up", "/root", "a/b", "a\\b", "CON", "=2+2", "<b>x</b>", "-rf", "é" * 300]
    names += ["Учень Один", "学生", "طالب", "Last, First", "a.b", "007", "NA", "{name}"]
    roster, folder = tmp_path / "roster.txt", tmp_path / "class"
    lines = [f'"{name}"' if "," in name else name for name in names]
    roster.write_text("\r\n\r\n".join(lines), "utf-16", newline="")
    assert main(["project", "deal", str(roster), str(folder)]) == 0
    assert main(["project", "mark", str(folder)]) == 0
    assert set(tmp_path.iterdir()) == {roster, folder}
    assert len(list((folder / "handout").glob("[!.]*/log.csv"))) == len(names)
    assert (folder / "handout/Учень Один").is_dir()
    written = pd.read_csv(folder / "marks.csv", dtype=str, keep_default_na=False)["name"]
    assert {name.removeprefix("'") for name in written} == set(names)
    assert not written.str.match("[=+@-]").any()
    page = (folder / "feedback" / f"{folder_name('<b>x</b>')}.html").read_text("utf-8")
    assert "&lt;b&gt;x" in page and "<b>" not in page


def test_a_folder_is_found_however_its_name_was_spelt(tmp_path):
    deal(["Élève"], tmp_path)
    for name in (unicodedata.normalize("NFD", "ÉLÈVE"), "nobody"):
        (place := tmp_path / "submitted" / name).mkdir(parents=True)
        save(best_hand_in(tmp_path, "Élève"), place / "predictions.csv")
    marks, [message] = mark(tmp_path)
    assert list(marks["mark"]) == [100] and str(tmp_path / "submitted/nobody") in message


def with_a_title_and_a_mean(table, path):
    mean = f"Mean,{table['prediction'].mean()},\n"
    path.write_text("My project,,\n,,\n" + table.to_csv(index=False) + ",,\n" + mean)


def in_the_whole_handout(table, path):
    shutil.copytree(path.parents[2] / "handout/A", path.parent / "A")
    save(table, path.parent / "A/final (1).csv")
    (path.parent / "A/~$final.xlsx").write_text("a lock")


SAME = {
    "re-ordered": lambda table, path: save(table.sample(frac=1, random_state=0), path),
    "decimal commas": lambda table, path: save(table, path, sep=";", decimal=","),
    "UTF-16 tabs": lambda table, path: save(table, path, sep="\t", encoding="utf-16"),
    **{
        f"71{mark}234 is not thousands": lambda table, path, mark=mark: save(
            table,
            path,
            sep=";",
            decimal=mark,
            float_format="%.3f",
        )
        for mark in ".,"
    },
    "names of their own": lambda table, path: save(
        table.set_axis(["id", "Predictions (°C)", "claimed_error"], axis=1), path
    ),
    "workbook": lambda table, path: table.to_excel(path.with_name("Predictions.XLSX").open("wb")),
    "pandas' index": lambda table, path: table.to_csv(path),
    "letter case": lambda table, path: save(
        table.assign(id=table["id"].str.lower()).rename(columns=str.upper), path
    ),
    "claim given once": lambda table, path: save(
        table.assign(**{"claimed error": table["claimed error"][:1]}), path
    ),
    "rows repeated": lambda table, path: save(pd.concat([table, table[:9]]), path),
    "title and mean": with_a_title_and_a_mean,
    "whole handout": in_the_whole_handout,
}


@pytest.mark.parametrize("habit", SAME)
def test_a_file_as_people_save_it_gets_the_clean_files_mark(course, habit):
    SAME[habit](best_hand_in(course), course / "submitted/A/predictions.csv")
    assert marks_of_a(course)["mark"] == 100


REASONS = {
    "No predictions.csv": lambda table, path: path.with_name("project.ipynb").touch(),
    "The file is empty": lambda table, path: path.write_bytes(b""),
    "No column is called 'id'": lambda table, path: save(table.drop(columns="id"), path),
    "another problem's": lambda table, path: shutil.copy(path.parents[1] / "B" / path.name, path),
    "two different": lambda table, path: save(
        pd.concat([table, table[:1].assign(prediction=70)]), path
    ),
    "is empty": lambda table, path: save(table.assign(prediction=np.nan), path),
    "not a number": lambda table, path: save(table.assign(prediction="tensor(3)"), path),
    "inf is not": lambda table, path: save(table.assign(prediction=np.inf), path),
    "Hand in one": lambda table, path: [save(table, path.with_stem(s)) for s in ("old", "last")],
    "past the limit": lambda table, path: path.write_bytes(b"1,2\n" * 2_000_000),
    "was handed in": lambda table, path: path.symlink_to(path.parents[2] / "secret/A.csv"),
}


@pytest.mark.parametrize("reason", REASONS)
def test_what_cannot_be_marked_gets_a_reason_and_stops_nobody_else(course, reason):
    REASONS[reason](best_hand_in(course), course / "submitted/A/predictions.csv")
    row = marks_of_a(course)
    assert row["mark"] == 0 and reason in row["remarks"]
    assert "0 of 100" in (course / "feedback/A.html").read_text("utf-8")


def test_a_file_that_will_not_open_shows_the_learner_no_path(course, monkeypatch):
    save(best_hand_in(course), locked := course / "submitted/A/predictions.csv")
    real = Path.open

    def refusing(path, *arguments, **options):
        if path == locked:
            raise PermissionError(13, "Permission denied", str(path))
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refusing)
    assert marks_of_a(course)["remarks"] == "The hand-in could not be opened: Permission denied."


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"id,truth\nX,1\n",
        lambda whole: b"",
        lambda whole: b"\xff" + whole,
        lambda whole: whole[: whole.rindex(b",")],
    ],
)
def test_damaged_answers_are_named_and_give_nobody_a_zero(course, damage):
    path = course / "secret/A.csv"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match=r"A\.csv (lacks|is damaged)"):
        mark(course)
    assert not (course / "marks.csv").exists()


def test_a_model_no_better_than_the_line_is_told_so(course):
    nearly = 0.95 * answers_of(course, "A")["line"] + 0.05 * answers_of(course, "A")["best"]
    save(best_hand_in(course).assign(prediction=nearly), course / "submitted/A/predictions.csv")
    mark(course)
    pages = [(course / f"feedback/{name}.html").read_text("utf-8") for name in "AB"]
    assert ["law is curved" in page for page in pages] == [True, False]
    assert not any("missing rows" in page for page in pages)


def test_feedback_accounts_for_the_marks_for_inputs(course):
    answers = answers_of(course, "A")
    first, second, _ = input_mistakes(answers)
    predicted = answers["best"] + 1.02 * answers[first] + 0.3 * answers[second]
    save(best_hand_in(course).assign(prediction=predicted), course / "submitted/A/predictions.csv")
    assert marks_of_a(course)["inputs"] == 11.7
    page = (course / "feedback/A.html").read_text("utf-8")
    assert re.findall("<td>(right|wrong)</td>", page) == ["wrong", "right", "right"]
    assert " all of the effect" in page and "102%" not in page and "curve" not in page


def test_offsets_for_new_machines_are_told_from_other_errors():
    plan = plan_of(0, other_machines=True, machines_differ=True)
    random = np.random.default_rng(0)
    problem = make_problem(plan, random)
    nameplate = problem.new[next(iter(plan.scenario["nameplate"]))].to_numpy()
    offsets = 3 * (nameplate - nameplate.mean()) / nameplate.std()
    noisy = problem.answers["best"].to_numpy() + 2 * random.normal(size=len(offsets))

    def measured(predicted):
        return judge(problem.answers, Scheme(), predicted, 1).diagnosis.false_offsets

    assert measured(noisy + offsets) == pytest.approx(3, rel=0.1)
    assert measured(noisy + random.permutation(offsets)) == 0


def test_damaged_bytes_never_stop_the_marking(course):
    random, table = np.random.default_rng(0), best_hand_in(course)
    table.to_excel(course / "whole.xlsx")
    for whole in [table.to_csv(index=False).encode(), (course / "whole.xlsx").read_bytes()] * 4:
        cut = random.integers(len(whole))
        damaged = whole[:cut] + random.bytes(random.integers(30)) + whole[cut + 40 :]
        (course / "submitted/A/predictions.csv").write_bytes(damaged)
        row = marks_of_a(course)
        assert row["mark"] > 0 or row["remarks"] or row["error"] > row["line"]


def test_missing_rows_count_as_the_lines(course):
    table, answers = best_hand_in(course), answers_of(course, "A")
    save(table[:300], course / "submitted/A/predictions.csv")
    row = marks_of_a(course)
    whole = rmse(answers["truth"], [*answers["best"][:300], *answers["line"][300:]])
    share = np.log(row["line"] / whole) / np.log(row["line"] / row["floor"] / Scheme.near_floor)
    assert row["accuracy"] == pytest.approx(Scheme.accuracy * share, abs=0.1)
    assert (row["honesty"], row["inputs"]) == (12.5, 17.5) and "300 of 600" in row["remarks"]
    assert f"{whole:.2f}" in (course / "feedback/A.html").read_text("utf-8")


@pytest.mark.parametrize("claim", [np.nan, 0, -1, "about one", np.arange(600) + 0.8])
def test_a_bad_claim_costs_only_the_marks_for_honesty(course, claim):
    table = best_hand_in(course).assign(**{"claimed error": claim})
    save(table, course / "submitted/A/predictions.csv")
    row = marks_of_a(course)
    assert row["mark"] == 75 and "Honesty could not be marked" in row["remarks"]


def test_a_true_claim_pays_only_for_a_useful_model():
    answers = make_problem(plan_of(0), np.random.default_rng(0)).answers

    def marks(predicted, factor):
        claim = factor * rmse(answers["truth"], predicted)
        return judge(answers, Scheme(), predicted.to_numpy(), claim).mark

    best = [marks(answers["best"], factor) for factor in (0.6, 0.8, 0.9, 1, 1.1, 1.3, 1.6)]
    assert 75 == best[0] < best[1] < best[2] == best[3] == best[4] == 100 > best[5] > best[6] == 75
    assert marks(answers["line"], 1) == 60
    assert f"{judge(answers, Scheme(), answers['line'].to_numpy(), 1).accuracy:g}" == "0"
    assert marks(answers["mean"], 1) == marks(answers["best"] + 1000, 1) == 0


@pytest.mark.parametrize("seed", range(5))
def test_feedback_names_the_mistake_that_was_made_and_no_other(seed):
    plan = plan_of(seed, later=True, drifts=True, machines_differ=True, other_machines=False)
    first_extra, *_ = plan.scenario["extras"]
    first_input, *_ = plan.scenario["inputs"]
    random = np.random.default_rng(seed)
    answers = make_problem(replace(plan, leaks=(first_extra,), coded=first_input), random).answers
    noise = rmse(answers["truth"], answers["best"]) * random.normal(size=len(answers))
    good = (answers["best"] + noise).to_numpy()
    traces = answers.columns[5:]
    assert len(traces) == 7 and judge(answers, Scheme(), good, 1).diagnosis.mistakes == []
    for trace in traces:
        result = judge(answers, Scheme(), good + answers[trace].to_numpy(), 1)
        assert result.diagnosis.mistakes == [trace]
        assert (
            result.inputs == (11.7 if trace.startswith(("leak", "unused")) else 35)
            or result.error > result.linear_error
        )
    for poor in ("mean", "line"):
        assert judge(answers, Scheme(), answers[poor].to_numpy(), 1).diagnosis.mistakes == []


def test_a_wrong_split_costs_marks_and_is_told_about_groups(tmp_path):
    (tmp_path / "secret").mkdir()
    (tmp_path / "secret/key").write_text(KEY)
    plans = {name: dealing.problem_for(name, tmp_path).plan for name in "ABCDEFGHIJ"}
    name = next(name for name, plan in plans.items() if plan.other_machines and not plan.later)
    (handout,), (answers,) = deal([name], tmp_path), load_answers(tmp_path)
    careful = judge(answers.table, answers.scheme, *Work(handout, plans[name]).fit())
    shuffled = Work(handout, replace(plans[name], other_machines=False)).fit()
    careless = judge(answers.table, answers.scheme, *shuffled)
    assert careful.mark >= 90 and careless.mark <= careful.mark - 10
    assert [trap for trap, _ in findings(answers, careless)] == ["groups"]
    assert findings(answers, careful) == []


def test_an_export_of_predictions_is_a_hand_in_once_a_claim_is_added(course):
    work = Work(course / "handout/A", dealing.problem_for("A", course).plan)
    model = coolant.fit(
        coolant.split(work.log[:200], work.inputs()[:4], work.target), progress=None
    )
    path = coolant.export_predictions(model, work.new, course / "submitted/A/log-predictions.csv")
    lines = path.read_text("utf-8-sig").splitlines()
    header = next(number for number, line in enumerate(lines) if not line.startswith("#"))
    lines[header] += ",claimed error"
    lines[header + 1] += ",2.5"
    path.write_text("\n".join(lines), "utf-8-sig")
    row = marks_of_a(course)
    error = rmse(answers_of(course, "A")["truth"], model.predict(work.new))
    assert (row["claim"], row["error"], row["remarks"]) == (2.5, pytest.approx(error, abs=1e-3), "")


def test_marking_again_keeps_what_the_teacher_wrote(course):
    mark(course), mark(course)
    assert [path.name for path in course.glob("*.csv")] == ["marks.csv"]
    (course / "marks.csv").write_text("by hand")
    mark(course)
    assert (course / "marks-earlier-1.csv").read_text() == "by hand"


def test_a_learner_practises_alone_with_the_starting_notebook(tmp_path, capsys, monkeypatch):
    assert main(["project", "practice", str(tmp_path)]) == 0
    notebook = tmp_path / "submitted/you/project.ipynb"
    assert str(notebook) in capsys.readouterr().out
    monkeypatch.chdir(notebook.parent)
    cells = nbformat.read(notebook, 4).cells
    exec("\n".join(cell.source for cell in cells if cell.cell_type == "code"), {})
    assert main(["project", "mark", "."]) == 0
    assert "you.html" in capsys.readouterr().out
    [row] = pd.read_csv(tmp_path / "marks.csv", keep_default_na=False).itertuples()
    assert row.error > row.line > row.floor and row.mark < 1 and row.traps == ""


@pytest.mark.parametrize("version", ["1", "2", "2-new-machines"])
def test_a_stored_project_gets_the_same_mark(tmp_path, version):
    shutil.copytree(FIXTURES / f"project-v{version}", tmp_path, dirs_exist_ok=True)
    stored = pd.read_csv(tmp_path / "marks.csv")
    assert mark(tmp_path)[0][["mark", "traps"]].equals(stored[["mark", "traps"]])
