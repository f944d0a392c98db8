"""`coolant progress` for a class."""

import csv

from coolant.command.main import main
from coolant.progress import save_pass


def test_progress_of_a_class(tmp_path, capsys):
    learners = {
        "=ada/coolant-course": ["split_rows"],
        "Мія/coolant/notebooks": ["split_rows", "scale"],
        "bo/notebooks": [],
    }
    home = tmp_path / "home"
    for place, passed in learners.items():
        (home / place).mkdir(parents=True)
        (home / place / "00_start_here.ipynb").touch()
        for name in passed:
            save_pass(name, home / place)
    (home / "absent").mkdir()
    save_pass("scale", home)  # the teacher's own
    table = tmp_path / "class.csv"

    for folders in ([home], sorted(home.glob("[!.]*"))):
        assert main(["progress", *map(str, folders), "--csv", str(table)]) == 0
        said = capsys.readouterr().out
        assert "2 of 3  fit_scaler in 02" in said and "Left out absent" in said
        shown = {line.split()[0]: line.split() for line in said.splitlines()[:5]}
        column = shown["chapter"].index("02")
        assert [shown[row][column] for row in ("exercises", "=ada", "Мія")] == ["5", "1", "2"]
        rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
        assert {row["learner"]: row["total"] for row in rows} == {
            "'=ada": "1",
            "bo": "0",
            "Мія": "2",
        }

    table.write_text("my marks")
    assert main(["progress", str(home), "--csv", str(table)]) == 1
    assert table.read_text() == "my marks"
