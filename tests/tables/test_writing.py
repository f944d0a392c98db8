"""Exports state their format, come back exactly, run no formula and overwrite nothing."""

import csv

import numpy as np
import pandas as pd
import pytest

from coolant import __version__, cooling, generate, lesson_data, read_table
from coolant.tables.writing import stored_facts, write_table
from tests import FIXTURES

HOSTILE = ["=1+1", "+1", "-a", "@SUM(A1)", "'quoted", "# a", "a,=1+1", 'b"; =2', "<script>", "$x^$"]
INSIDE = ["a;=2+2", "b\r@SUM(1)", "c\n-1", "d\t +1", "e;'=1", 'f;"=1', "g;'h", " i ", "NA"]


def test_the_lesson_export_holds_version_seeds_rows_and_split(tmp_path):
    fresh = cooling.export(tmp_path / "rows.csv")
    for path in (fresh, FIXTURES / "rows-v1.csv"):
        table = read_table(path)
        facts = stored_facts(table, "rows")
        assert [facts[f"{name} seed"] for name in ("data", "split", "weight")] == [
            20261008,
            1701,
            42,
        ]
        pd.testing.assert_frame_equal(table[list(generate())], generate(), check_exact=True)
        for part in ("train", "validation", "test"):
            expected = sorted(getattr(lesson_data(), part).index)
            assert table["row"][table["split"] == part].tolist() == expected
    assert stored_facts(read_table(fresh), "rows")["coolant"] == __version__


def test_floats_come_back_bit_for_bit(tmp_path):
    random = np.random.default_rng(0)
    values = random.normal(size=(500, 3)) * 10.0 ** random.integers(-30, 30, (500, 3))
    path = write_table(pd.DataFrame(values).add_prefix("x"), tmp_path / "x.csv", "trial")
    np.testing.assert_array_equal(read_table(path), values)


def test_no_cell_starts_a_formula_and_all_come_back(tmp_path):
    table = pd.DataFrame({name: [-1.5] * len(HOSTILE) for name in HOSTILE}).assign(words=HOSTILE)
    facts = {"names": HOSTILE, "one": 'x,"=1\n=2'}
    path = write_table(table, tmp_path / "x.csv", "trial", 1, facts)
    with path.open(encoding="utf-8", newline="") as file:
        cells = {cell.strip() for row in csv.reader(file) for cell in row}
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} == {"+1", "-1.5"}
    back = read_table(path)
    pd.testing.assert_frame_equal(back, table)
    assert stored_facts(back, "trial").items() >= facts.items()


@pytest.mark.parametrize("separator", ",;\t")
def test_no_formula_starts_inside_a_cell_however_the_line_is_cut(separator, tmp_path):
    table = pd.DataFrame({"x;=1": 1.5, "words": INSIDE})
    path = write_table(table, tmp_path / "x.csv", "trial", 1, {"names": [*INSIDE, "a; -b"]})
    for line in path.read_text(encoding="utf-8").splitlines():
        assert not any(cell.strip(' "').startswith(tuple("=+-@")) for cell in line.split(separator))
    pd.testing.assert_frame_equal(read_table(path), table)


def test_an_apostrophe_inside_a_cell_of_an_earlier_export_stays():
    old = b"# format: \"coolant-rows\"\n# version: 1\nx,words\n1,a;'=1\n2,'=b\n"
    assert read_table(old)["words"].tolist() == ["a;'=1", "=b"]


def test_the_same_again_is_harmless_and_anything_else_is_refused(tmp_path):
    path = write_table(generate(5), tmp_path / "x.csv", "trial")
    before = path.read_bytes()
    write_table(generate(5), path, "trial")
    with pytest.raises(ValueError, match="already exists"):
        write_table(generate(6), path, "trial")
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_another_format_and_a_newer_version_are_refused(tmp_path):
    table = read_table(write_table(generate(5), tmp_path / "x.csv", "trial", 2))
    with pytest.raises(ValueError, match="newer Coolant"):
        stored_facts(table, "trial", 1)
    with pytest.raises(ValueError, match="coolant-rows"):
        stored_facts(table, "rows")


def test_the_same_table_from_a_later_release_leaves_the_file_alone(tmp_path, monkeypatch):
    table, path = pd.DataFrame({"a": [1.5]}), tmp_path / "rows.csv"
    before = write_table(table, path, "rows").read_bytes()
    monkeypatch.setattr("coolant.tables.writing.__version__", "12.0.0")
    assert write_table(table, path, "rows").read_bytes() == before
