"""The decks: what goes on a slide, and a talk given from a folder on disk."""

import json
import re

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

from docs.site.slides import meetings, slides_of

from ..browser.driver import new_page
from .host import ROOT

MEETINGS = meetings((ROOT / "docs/teaching.md").read_text(encoding="utf-8"))


def test_each_chapter_of_each_meeting_opens_with_its_question_and_is_summed_up():
    assert len(MEETINGS) == 10
    assert MEETINGS["90-minutes"] == ["00", "01", "02", "04", "05", "06"]
    for number in {number for numbers in MEETINGS.values() for number in numbers}:
        slides = slides_of(next(ROOT.glob(f"notebooks/{number}_*.ipynb")))
        assert slides[0].title.startswith(number)
        assert "?" in slides[0].steps[0], number
        assert "What to remember" in [slide.title for slide in slides], number


def test_a_slide_keeps_what_stands_out_and_the_rest_becomes_notes(tmp_path):
    cells = [
        (None, "# 99 Title\n\n## Part\n\nNot marked."),
        ("slide", "An aside.\n\nIt is\n\n$$x$$\n\n### Exercise: do\n\n- this\n\n## Next\n\n- a"),
        ("fragment", "<details><summary>Answer</summary>\n\nYes.\n\n</details>\n\n<!-- tie -->"),
        ("notes", "Say this."),
    ]
    marked = [
        new_markdown_cell(text, metadata={"slideshow": {"slide_type": kind or "-"}})
        for kind, text in cells
    ]
    nbformat.write(new_notebook(cells=marked), tmp_path / "99.ipynb")
    fold = "<details><summary>Answer</summary>\n\nYes.\n\n</details>"
    assert [(it.title, it.steps, it.notes) for it in slides_of(tmp_path / "99.ipynb")] == [
        ("Part", ["It is\n\n$$x$$"], ["An aside."]),
        ("Next", ["- a", fold], ["Say this."]),
    ]


def test_a_full_slide_goes_on_to_another_and_parts_no_formula_from_its_lead_in(tmp_path):
    words = "word " * 40
    first = f"- {words}item"
    second = f"{words}is\n\n$$x$$\n\n<details><summary>Answer</summary>\n\n{words}\n\n</details>"
    metadata = {"slideshow": {"slide_type": "slide"}}
    cell = new_markdown_cell(f"# 99 Title\n\n{first}\n\n{second}", metadata=metadata)
    nbformat.write(new_notebook(cells=[cell]), tmp_path / "99.ipynb")
    assert [slide.steps for slide in slides_of(tmp_path / "99.ipynb")] == [[first], [second]]


@pytest.mark.deployment
def test_no_deck_is_searched_or_holds_an_open_answer(site):
    text = (site / "searchindex.js").read_text(encoding="utf-8")
    index = json.loads(text[text.index("{") : -1])
    found = {at for at in index["terms"].values() for at in (at if isinstance(at, list) else [at])}
    assert not [at for at in found if index["docnames"][at].startswith("slides/")]
    for name in MEETINGS:
        deck = (site / f"slides/{name}.html").read_text(encoding="utf-8")
        assert "<img" in deck
        assert not re.search("<details[^>]* open", deck)
        assert f'href="slides/{name}.html"' in (site / "teaching.html").read_text(encoding="utf-8")


@pytest.mark.deployment
def test_a_talk_from_a_disk(site, browser):
    with new_page(browser, height=720) as page:
        faults = []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda it: it.url.startswith(("file:", "data:")) or faults.append(it))
        page.goto((site / "slides/afternoon.html").as_uri())
        slide = page.locator(".slide:visible")
        expect(slide).to_contain_text("04 · One neuron by hand")
        expect(page.locator(".math:not(:has(mjx-container)), mjx-merror")).to_have_count(0)
        slide.locator("h2").click()
        expect(page.get_by_role("status")).to_contain_text("2 /")
        page.keyboard.press("ArrowLeft")
        expect(slide.locator(".notes")).to_be_hidden()
        page.keyboard.press("n")
        expect(slide.locator(".notes")).to_be_visible()
        page.keyboard.press("n")

        fits = "main => main.scrollHeight <= main.clientHeight"
        while not slide.locator("summary:visible").count():
            page.keyboard.press("ArrowRight")
            assert page.locator("main").evaluate(fits)
        answer = slide.locator("details > p").first
        expect(answer).to_be_hidden()
        slide.locator("summary").first.click()
        expect(answer).to_be_visible()
        page.keyboard.press("End")
        page.reload()
        expect(slide.locator("a.chapter")).to_contain_text("06")
        assert page.locator(".coolant-sealed").all_text_contents() == [
            "Sealed: Open the test report"
        ]
        assert faults == []
