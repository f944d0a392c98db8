"""The seal, and the test that looks for its numbers in a notebook."""

import nbformat
import pytest
from jupyter_client.manager import run_kernel

import coolant
from coolant import progress
from coolant.views import Axis, Plot
from coolant.widgets import seal
from tests import seals

TARGETS = [1.0, 2.0]


def on_show(panel):
    return " ".join(part.value for part in panel.inside.children)


def test_scores_are_worked_out_at_the_click_and_never_saved():
    calls = []

    def scores():
        calls.append(progress.looks(TARGETS))
        return "RMSE 1.327", "<MAE>"

    first = coolant.sealed(scores, data=TARGETS)
    second = coolant.sealed("RMSE 1.327", data=TARGETS)
    assert not calls
    assert "1.327" not in on_show(first) + on_show(second)
    for panel, look in ((first, "Look 1."), (first, "Look 1."), (second, "Look 2 ")):
        panel.open_button.click()
        assert "1.327" in on_show(panel) and look in on_show(panel)
        assert "1.327" not in panel._repr_html_() + panel.summary()
    assert calls == [0]
    assert "&lt;MAE&gt;" in on_show(first)


def test_a_failure_is_shown_counts_no_look_and_can_be_tried_again():
    scores = {}
    panel = coolant.sealed(lambda: scores["rmse"], data=TARGETS)
    panel.open_button.click()
    assert "KeyError" in panel.problem.value
    scores["rmse"] = 1.327
    panel.open_button.click()
    assert "Look 1." in on_show(panel)


def test_the_discussion_comes_only_with_the_scores(monkeypatch, tmp_path):
    monkeypatch.setattr(seal, "DISCUSSIONS", tmp_path)
    (tmp_path / "06.md").write_text("It misses by **1.327**.", encoding="utf-8")
    panel = coolant.sealed("scores", data=TARGETS, discussion="06")
    assert "1.327" not in on_show(panel) + panel._repr_html_()
    panel.look()
    assert "<strong>1.327</strong>" in on_show(panel)
    with pytest.raises(ValueError, match="discussion must be"):
        coolant.sealed("scores", data=TARGETS, discussion="6")


def test_a_score_in_a_fold_an_output_or_a_picture_would_be_found(tmp_path):
    plot = Plot(Axis("x", 0, 1), Axis("y", 0, 1), "It is 3.33")
    picture = nbformat.v4.new_output("display_data", {"text/html": plot.picture("")._repr_html_()})
    printed = nbformat.v4.new_output("stream", text="2.22")
    cells = [
        nbformat.v4.new_markdown_cell("<details><summary>Later</summary>1.11</details>"),
        nbformat.v4.new_code_cell(outputs=[printed, picture]),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "99_leaky.ipynb")
    with run_kernel(cwd=tmp_path) as kernel:
        code = "import coolant; s = coolant.sealed(lambda: '1.11 2.22 3.33 4.44', data=[1])"
        kernel.execute_interactive(code)
        faults = seals.faults(kernel, tmp_path / "99_leaky.ipynb")
    assert [fault.split()[2] for fault in faults] == ["1.11,", "2.22,", "3.33,"]
