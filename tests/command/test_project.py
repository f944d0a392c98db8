"""The marked project: dealing, hand-ins as people really make them, marks and feedback."""

import shutil
import unicodedata
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from coolant.command.main import main
from coolant.command.project.dealing import deal, folder_name, read_roster
from coolant.command.project.marking import mark
from coolant.command.project.problem import CODES, LEAK, RANGES, TARGET, make_problem
from coolant.command.project.scoring import judge
from tests import FIXTURES
from tests.benchmarks.project import KEY, RANKING, simulate

INPUTS = list(RANGES)
FIXTURE = FIXTURES / "project-v1"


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


@pytest.fixture
def course(tmp_path):
    """Two learners. B has handed in the best possible file, and A's folder is empty."""
    (tmp_path / "secret").mkdir()
    (tmp_path / "secret" / "key").write_text(KEY)
    deal(["A", "B"], tmp_path)
    best_hand_in(tmp_path, "B").to_csv(tmp_path / "submitted/B/predictions.csv", index=False)
    return tmp_path


def marks_of_a(course):
    marks = mark(course)[0].set_index("name")
    assert marks["mark"]["B"] == 100
    return marks.loc["A"]


def save(table, path, **options):
    table.to_csv(path, index=False, **options)


def test_problems_differ_and_are_equally_hard():
    floors, gaps = [], []
    for seed in range(20):
        problem = make_problem(np.random.default_rng(seed))
        log, answers = problem.log[~problem.log.isin(CODES).any(axis=1)], problem.answers
        line = LinearRegression().fit(log[INPUTS], log[TARGET]).predict(problem.new[INPUTS])
        assert rmse(answers["truth"], line) == pytest.approx(
            rmse(answers["truth"], answers["line"]), rel=0.01
        )
        floors.append(rmse(answers["truth"], answers["best"]))
        gaps.append(rmse(answers["truth"], line) / floors[-1])
        assert not set(log["machine"]) & set(problem.new["machine"])
        assert log["date"].max() < problem.new["date"].min()
    assert max(floors) > 2 * min(floors)
    assert max(gaps) < 1.2 * min(gaps)


def test_each_deal_has_its_own_key_which_no_handout_holds(tmp_path):
    first, second = (deal(["A"], tmp_path / name)[0] for name in "12")
    assert (first / "log.csv").read_bytes() != (second / "log.csv").read_bytes()
    key = (tmp_path / "1/secret/key").read_bytes()
    assert len(key) == 64 and not any(key in content for content in contents(first).values())
    assert {path.name for path in first.iterdir()} == {
        *("log.csv", "new.csv", "brief.md", "project.ipynb")
    }
    assert TARGET not in pd.read_csv(first / "new.csv")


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


@pytest.mark.parametrize(("names", "cause"), [(["A b", "a  B"], "twice"), ([" "], "1 to")])
def test_a_bad_roster_deals_nothing(tmp_path, names, cause):
    with pytest.raises(ValueError, match=cause):
        deal(names, tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text",
    [
        "Élève, Un\n\n学生 一\n",
        'Name\n"Élève, Un"\n学生 一\n',
        '"Élève, Un",\n学生 一,\n',
        'Autumn class,,\n,,\nID,Student name,Email\n1,"Élève, Un",a@example.org\n2,学生 一\n',
        "Nachname;Vorname;Nr.\nÉlève,;Un;1\n学生;一;2\n;;\n",
        "番号\t氏名\n1\tÉlève, Un\n2\t学生 一\n",
    ],
)
def test_a_roster_as_teachers_save_it_gives_the_names_alone(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text, "utf-8-sig")
    dealt = deal(read_roster(tmp_path / "roster.csv"), tmp_path / "class")
    assert [place.name for place in dealt] == ["Élève, Un", "学生 一"]


def test_a_workbook_is_a_roster_if_it_says_where_the_names_are(tmp_path):
    table, path = pd.DataFrame({"No.": [1, 2], "Name": ["A, b", "C"]}), tmp_path / "roster.xlsx"
    table.to_excel(path, index=False)
    assert read_roster(path) == ["A, b", "C"]
    table.to_excel(path, index=False, header=False)
    with pytest.raises(ValueError, match="several columns"):
        read_roster(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_names_stay_text_and_stay_inside_the_folder(tmp_path, encoding):
    names = ["../../up", "/root", "a/b", "a\\b", "..", "CON", "=2+2", "<b>x</b>", "-rf", "é" * 300]
    names += ["Учень Один", "学生", "طالب", "Last, First", "a.b", "007", "NA", "{name}"]
    roster, folder = tmp_path / "roster.txt", tmp_path / "class"
    lines = [f'"{name}"' if "," in name else name for name in names]
    roster.write_text("\r\n\r\n".join(lines), encoding, newline="")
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
    marks, strays = mark(tmp_path)
    assert list(marks["mark"]) == [100] and strays == [tmp_path / "submitted/nobody"]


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
            table.assign(**{"claimed error": table["claimed error"].clip(1.001)}),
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
    "Nothing was handed in": lambda table, path: None,
    "The file is empty": lambda table, path: path.write_bytes(b""),
    "No column is called 'id'": lambda table, path: save(table.drop(columns="id"), path),
    "another problem's": lambda table, path: shutil.copy(path.parents[1] / "B" / path.name, path),
    "two different": lambda table, path: save(
        pd.concat([table, table[:1].assign(prediction=70)]), path
    ),
    "is empty": lambda table, path: save(table.assign(prediction=np.nan), path),
    "not a number": lambda table, path: save(table.assign(prediction="tensor(3)"), path),
    "infinite": lambda table, path: save(table.assign(prediction=np.inf), path),
    "Hand in one": lambda table, path: [save(table, path.with_stem(s)) for s in ("old", "last")],
    "past the limit": lambda table, path: path.write_bytes(b"1,2\n" * 2_000_000),
    "was handed in": lambda table, path: path.symlink_to(path.parents[2] / "secret/A.csv"),
}


@pytest.mark.parametrize("reason", REASONS)
def test_what_cannot_be_marked_gets_a_reason_and_stops_nobody_else(course, reason):
    REASONS[reason](best_hand_in(course), course / "submitted/A/predictions.csv")
    row = marks_of_a(course)
    assert row["mark"] == 0 and reason in row["remarks"]
    assert "Not marked" in (course / "feedback/A.html").read_text("utf-8")


def test_a_file_that_will_not_open_shows_the_learner_no_path(course, monkeypatch):
    save(best_hand_in(course), locked := course / "submitted/A/predictions.csv")
    real = Path.open

    def refusing(path, *arguments, **options):
        if path == locked:
            raise PermissionError(13, "Permission denied", str(path))
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refusing)
    assert marks_of_a(course)["remarks"] == "The hand-in could not be opened: Permission denied."


def test_damaged_answers_are_named_and_give_nobody_a_zero(course):
    (course / "secret/A.csv").write_text("id,truth\nX,1\n")
    with pytest.raises(ValueError, match=r"A\.csv lacks"):
        mark(course)
    assert not (course / "marks.csv").exists()


def test_a_model_no_better_than_the_line_is_told_so(course):
    nearly = 0.95 * answers_of(course, "A")["line"] + 0.05 * answers_of(course, "A")["best"]
    save(best_hand_in(course).assign(prediction=nearly), course / "submitted/A/predictions.csv")
    mark(course)
    pages = [(course / f"feedback/{name}.html").read_text("utf-8") for name in "AB"]
    assert ["law is curved" in page for page in pages] == [True, False]
    assert not any("missing rows" in page for page in pages)


def test_damaged_bytes_never_stop_the_marking(course):
    random, table = np.random.default_rng(0), best_hand_in(course)
    table.to_excel(course / "whole.xlsx")
    for whole in [table.to_csv(index=False).encode(), (course / "whole.xlsx").read_bytes()] * 8:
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
    share = np.log(row["line"] / whole) / np.log(row["line"] / row["floor"])
    assert row["accuracy"] == pytest.approx(70 * share, abs=0.1)
    assert row["honesty"] == 15 and "300 of 600" in row["remarks"]
    assert f"{whole:.2f}" in (course / "feedback/A.html").read_text("utf-8")


@pytest.mark.parametrize("claim", [np.nan, 0, -1, "about one", np.arange(600) + 0.8])
def test_a_bad_claim_costs_only_the_marks_for_honesty(course, claim):
    table = best_hand_in(course).assign(**{"claimed error": claim})
    save(table, course / "submitted/A/predictions.csv")
    row = marks_of_a(course)
    assert row["mark"] == 70 and "Honesty could not be marked" in row["remarks"]


def test_a_true_claim_pays_only_for_a_useful_model():
    answers = make_problem(np.random.default_rng(0)).answers

    def marks(predicted, factor):
        claim = factor * rmse(answers["truth"], predicted)
        return judge(answers, predicted.to_numpy(), claim).mark

    best = [marks(answers["best"], factor) for factor in (0.5, 0.7, 0.85, 1, 1.15, 1.4, 2)]
    assert 70 == best[0] < best[1] < best[2] == best[3] == best[4] == 100 > best[5] > best[6] == 70
    assert marks(answers["line"], 1) == 30
    assert marks(answers["mean"], 1) == marks(answers["best"] + 1000, 1) == 0


def work_on(problem, trap):
    """A polynomial model, made with care but for one trap. Returns predictions and a claim."""
    log = problem.log if trap == "codes" else problem.log[~problem.log.isin(CODES).any(axis=1)]
    basis = make_pipeline(StandardScaler(), PolynomialFeatures(1 if trap == "codes" else 4))
    basis.fit(log[INPUTS])
    machines = sorted(set(log["machine"]))

    def columns(rows):
        day = (rows["date"] - log["date"].min()).dt.days * (trap != "drift")
        own = [(rows["machine"] == name) * (trap == "groups") for name in machines]
        leak = rows[LEAK] * (trap == "leak")
        return np.column_stack([basis.transform(rows[INPUTS]), day, leak, *own])

    held = log.index % 5 == 0 if trap == "groups" else log["machine"].isin(machines[::5])
    model = LinearRegression().fit(columns(log[~held]), log[TARGET][~held])
    claim = rmse(log[TARGET][held], model.predict(columns(log[held])))
    return model.predict(columns(problem.new)), claim


@pytest.mark.parametrize("trap", ["none", "leak", "drift", "codes", "groups"])
def test_feedback_names_the_trap_that_was_fallen_into(trap):
    problems = [make_problem(np.random.default_rng(seed)) for seed in range(10)]
    found = [judge(problem.answers, *work_on(problem, trap)).traps for problem in problems]
    assert found.count([] if trap == "none" else [trap]) >= 8, found


def test_marks_rank_the_ways_of_working(tmp_path):
    marks = {way: table["mark"].mean() for way, table in simulate(tmp_path, 3).items()}
    assert sorted(RANKING, key=marks.get, reverse=True) == RANKING
    assert marks["modest, true"] > marks["modest, flattering"]
    assert "leaks the target" not in (tmp_path / "feedback/0000.html").read_text("utf-8")
    assert "A drift in time" in (tmp_path / "feedback/0000.html").read_text("utf-8")


def test_marking_again_keeps_what_the_teacher_wrote(course):
    mark(course), mark(course)
    assert [path.name for path in course.glob("*.csv")] == ["marks.csv"]
    (course / "marks.csv").write_text("by hand")
    mark(course)
    assert (course / "marks-earlier-1.csv").read_text() == "by hand"


def test_a_learner_practises_alone_with_the_starting_notebook(tmp_path, capsys):
    assert main(["project", "practice", str(tmp_path)]) == 0
    notebook = tmp_path / "submitted/you/project.ipynb"
    assert str(notebook) in capsys.readouterr().out
    resources = {"metadata": {"path": notebook.parent}}
    NotebookClient(nbformat.read(notebook, 4), resources=resources).execute()
    assert main(["project", "mark", str(notebook.parent)]) == 0
    assert "you.html" in capsys.readouterr().out
    [row] = pd.read_csv(tmp_path / "marks.csv").itertuples()
    assert row.error > row.line > row.floor and row.mark < 5


def test_a_project_of_version_1_gets_the_same_mark(tmp_path):
    shutil.copytree(FIXTURE, tmp_path, dirs_exist_ok=True)
    stored = pd.read_csv(FIXTURE / "marks.csv")
    assert mark(tmp_path)[0][["mark", "traps"]].equals(stored[["mark", "traps"]])
