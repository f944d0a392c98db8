"""Every page of the built site can be read: on a phone, with a screen reader, through search."""

import re
import subprocess
import sys
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

import coolant
from coolant.exercises import catalogue
from docs.site.kernel.cells import code_cells, stored_seals

from ..browser.driver import PATIENCE
from .host import ROOT, WRITE

pytestmark = pytest.mark.deployment
WIDTH = 390
AXE = ROOT / "docs/site/node_modules/axe-core/axe.min.js"
RUN_AXE = "async ([part, options]) => (await axe.run(part, options)).violations"
# Most of a chapter's elements are parts of pictures, formulas and coloured code, and axe takes
# seconds to walk them. Each whole keeps its name and its size, which are what axe judges.
PRUNE = """() => {
  const wholes = [...document.querySelectorAll('[role=img] svg, mjx-container')];
  const widths = wholes.map(whole => whole.getBoundingClientRect().width);
  wholes.forEach((whole, index) => {
    whole.style.minWidth = `${widths[index]}px`;
    whole.replaceChildren();
  });
  for (const code of document.querySelectorAll('.highlight pre')) code.textContent += '';
}"""
CHECKED_IN_FULL = ("index", "reference", "install", "01_data_generator")
RESULTS = ".cell_output, .live-widget, .live-result"
MANY_EPOCHS = re.compile(r'(epochs=|"epochs": )[\d_]{4,}')
UNREADABLE = """() => {
  document.querySelectorAll('details').forEach(fold => fold.open = true);
  const faults = [];
  const shown = css => [...document.querySelectorAll(css)].filter(e => e.checkVisibility());
  for (const picture of shown('.cell img[width], .coolant div > svg[width]'))
    if (picture.getBoundingClientRect().width < 0.7 * picture.getAttribute('width'))
      faults.push(`too small: ${picture.alt ?? picture.textContent}`);
  for (const thing of shown('article :is(img, svg, table, mjx-container, pre, p, button)')) {
    let box = thing;
    while (box && !['auto', 'scroll'].includes(getComputedStyle(box).overflowX))
      box = box.parentElement;
    if ((box ?? thing).getBoundingClientRect().right > innerWidth + 1)
      faults.push(`cut off: ${thing.outerHTML.slice(0, 150)}`);
  }
  for (const text of shown('.cell_output pre, .coolant pre'))
    if (/\\d {2,}-?\\d.*\\n/.test(text.textContent.trim())
        && getComputedStyle(text).whiteSpace !== 'pre')
      faults.push(`a table that wraps: ${text.textContent.slice(0, 80)}`);
  return faults;
}"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.links, self.ids, self.text = [], {""}, path.read_text(encoding="utf-8")
        self.feed(self.text)

    def handle_starttag(self, tag, attributes):
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.ids |= {value for name, value in attributes if name == "id"}


@pytest.fixture
def phone(browser):
    page = browser.new_page(
        viewport={"width": WIDTH, "height": 800}, has_touch=True, is_mobile=True
    )
    page.set_default_timeout(PATIENCE)
    yield page
    page.close()


def axe_faults(page, in_full):
    """Every rule in the light theme. The dark one changes only colours.

    All pages share their frame and the colours of prose and code, so a few check those `in_full`.
    """
    page.add_script_tag(path=AXE)
    contrast = {"runOnly": ["color-contrast"]}
    if in_full:
        runs = [("light", "html", {}), ("dark", "html", contrast)]
    else:
        page.evaluate(PRUNE)
        runs = [("light", "article", {"rules": {"color-contrast": {"enabled": False}}})]
        if page.locator(RESULTS).count():
            runs += [("light", RESULTS, contrast), ("dark", RESULTS, contrast)]
    faults = []
    for theme, part, rules in runs:
        page.evaluate("theme => document.body.dataset.theme = theme", theme)
        page.wait_for_function("document.getAnimations().length === 0")
        for rule in page.evaluate(RUN_AXE, [part, {"resultTypes": ["violations"], **rules}]):
            faults += [
                f"{theme}, {rule['id']}: {node['html'][:120]!r}" for node in rule["nodes"][:3]
            ]
    return faults


def shorten_training(page, notebook):
    """Edit the cells as a learner could. test_live_cells.py runs them at their full length."""
    for cell in code_cells(notebook):
        shorter = MANY_EPOCHS.sub(r"\g<1>200", cell["source"])
        if cell["runs"] and shorter != cell["source"]:
            key = f"coolant/1/cell/{cell['id']}"
            page.evaluate("([key, code]) => localStorage.setItem(key, code)", [key, shorter])


def press_main_button(cell):
    # By script: scrolling a long page to each button takes longer than the work.
    cell.locator(".live-main").evaluate("button => button.click()")
    expect(cell.locator(".live-bar progress")).to_be_hidden(timeout=PATIENCE)


def use_live_cells(page, notebook):
    """Solve each exercise, open each seal, and move a slider of each widget."""
    for cell in code_cells(notebook):
        place = page.locator(f"#cell-{cell['index']}")
        if cell["exercise"]:
            solution = catalogue.solution_source(catalogue.find(cell["exercise"]))
            page.evaluate(WRITE, [cell["exercise"], solution])
            press_main_button(place)
            assert "Passed." in place.inner_text()
        elif cell["widget"]:
            press_main_button(place)
            assert place.locator(".live-status").inner_text() == ""
            for handle in place.locator(".noUi-handle:visible").all()[:1]:
                handle.press("ArrowRight")
    outputs = " ".join(page.locator(".live-output").all_inner_texts())
    assert "Error" not in outputs and "This needs" not in outputs
    if notebook.name.startswith("03"):
        trained = page.locator("div.cell", has=page.locator(".live-output", has_text="0.024146"))
        said = trained.first.locator(".live-status").inner_text()
        assert re.match("Ran in this page, with your .*forward.*train_loop", said), said
        assert "the course's" not in said
        edit_a_cell(page, trained.first)


def edit_a_cell(page, cell):
    cell.get_by_role("button", name="Edit").click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text("print('epochs:', len(losses) - 1)")
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".live-output")).to_contain_text("epochs: 350")
    page.keyboard.insert_text("\n\n\n1 / 0")
    page.keyboard.press("Shift+Enter")
    last_line = cell.locator(".cm-line").count()
    expect(cell.locator(".live-output")).to_contain_text(f"Line {last_line}: ZeroDivisionError")


def test_no_link_is_broken_and_every_public_name_is_described(site):
    pages = {path.resolve(): Page(path) for path in site.rglob("*.html")}
    for path, page in pages.items():
        assert "widget-view" not in page.text
        for link in map(urlsplit, page.links):
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                assert target.exists(), (path.name, link.path)
                assert target not in pages or unquote(link.fragment) in pages[target].ids
    described = set(re.findall(r"\w+", pages[site.resolve() / "reference.html"].text))
    assert set(coolant.__all__) - described <= {"__version__"}


@pytest.mark.parametrize(
    "source",
    sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/[!.]*.*")]),
    ids=lambda path: path.stem,
)
def test_a_page_works_fits_a_phone_and_passes_axe(host, phone, source):
    name = source.relative_to(ROOT).with_suffix(".html").as_posix().removeprefix("docs/")
    asked, faults = [], []
    phone.on("pageerror", lambda error: faults.append(str(error)))
    phone.context.on("request", lambda request: asked.append(request.url))
    phone.goto(host.base + name)
    expect(phone.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    expect(phone.locator("mjx-merror")).to_have_count(0)
    faults += phone.evaluate(UNREADABLE)
    shorten_training(phone, source)
    use_live_cells(phone, source)
    for index in stored_seals(source) if source.suffix == ".ipynb" else []:
        press_main_button(phone.locator(f"#cell-{index}"))
        stored = phone.locator(f"#cell-{index} .live-stored")
        expect(stored).to_contain_text("Stored results.")
        assert not re.search(r"(?i)your (network|model|score)", stored.inner_text())
    faults += phone.locator(".coolant-error").all_inner_texts()
    faults += phone.evaluate(UNREADABLE)
    width = phone.evaluate("document.documentElement.scrollWidth")
    faults += axe_faults(phone, source.stem in CHECKED_IN_FULL)
    if faults:
        pytest.fail("\n".join(dict.fromkeys(faults)), pytrace=False)
    assert width <= WIDTH
    assert [url for url in asked if not url.startswith((host.base, "data:"))] == []


def test_a_slider_has_a_name_and_follows_a_finger(host, phone):
    phone.goto(host.chapter("00") + "?lab=1")
    handle = phone.get_by_role("slider", name="seed")
    expect(handle).to_have_attribute("aria-valuetext", "42", timeout=PATIENCE)
    handle.scroll_into_view_if_needed()
    box, screen = handle.bounding_box(), phone.context.new_cdp_session(phone)
    assert min(box["width"], box["height"]) >= 24
    for step, shift in [("touchStart", 0), ("touchMove", 20), ("touchMove", 40)]:
        point = {"x": box["x"] + 12 + shift, "y": box["y"] + 12}
        screen.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": [point]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    seed = int(handle.get_attribute("aria-valuetext"))
    assert seed > 50
    loss = f"{coolant.experiment(seed=seed).validation_mse:.6f}"
    expect(phone.locator(".live-widget")).to_contain_text(loss)


def test_search_shows_prose_and_keeps_folds_closed(host, phone):
    phone.goto(host.chapter("05"))
    folded = phone.locator("article details > :not(summary)").all_text_contents()
    for words in ("numpy", "heat balance", "test RMSE"):
        phone.goto(f"{host.base}search.html?q={words}")
        expect(phone.locator("#search-results")).to_contain_text("Search finished")
        expect(phone.locator("#search-results .context").first).to_be_visible()
        phone.wait_for_load_state("networkidle")
        excerpts = " ".join(phone.locator("#search-results .context").all_inner_texts())
        assert not any(code in excerpts for code in ("import numpy", "from coolant", "\\("))
        assert not [text for text in folded if len(text) > 60 and text[:40] in excerpts]


def test_a_page_opened_from_a_disk_says_why_it_cannot_come_alive(site, phone):
    phone.goto((site / "notebooks/00_start_here.html").as_uri())
    phone.get_by_role("button", name="Make it live").first.tap()
    expect(phone.locator(".live-bar", has_text="Make it live").first).to_contain_text(
        "python -m http.server"
    )


def test_a_build_without_node_says_what_is_missing(tmp_path):
    command = [sys.executable, ROOT / "docs/site/build.py", tmp_path]
    done = subprocess.run(command, env={"PATH": ""}, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert "Install Node.js" in done.stderr
    assert "Traceback" not in done.stderr
