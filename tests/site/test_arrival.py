"""The front page's run, a learner's progress, and what a narrow screen keeps within reach."""

import pytest
from playwright.sync_api import expect

import coolant
from coolant.exercises import catalogue

from ..browser.driver import new_page
from .test_reading import phone  # noqa: F401  (a fixture)

pytestmark = pytest.mark.deployment


def loss(**settings):
    return f"{coolant.experiment(learning_rate=0.1, **settings).validation_mse:.6f}"


def test_a_real_run_moves_before_python_comes_and_then_becomes_the_lab(host, browser):
    host.held = "libraries.pack"
    with new_page(browser) as page:
        asked = []
        page.context.on("request", lambda request: asked.append(request.url))
        page.goto(f"{host.base}index.html")
        film = page.locator(".arrival .cell_output")
        page.get_by_role("button", name="Pause").wait_for()
        early = """() => {
          const film = document.querySelector('.arrival .cell_output');
          if (film.innerText.includes('2,000 of')) return false;
          document.querySelector('.arrival .pause').click();
          return true;
        }"""
        page.wait_for_function(early)
        figures = film.locator(".coolant-figures b").all_inner_texts()
        epoch = int(figures[-1].split()[0].replace(",", ""))
        assert figures[1] == loss(epochs=epoch)
        place = film.locator("div[role=img]").bounding_box()

        host.release.set()
        lab = page.locator(".arrival .live-widget")
        expect(lab).to_contain_text(loss(epochs=2000))
        expect(film).to_be_hidden()
        assert lab.locator("div[role=img]").bounding_box() == pytest.approx(place, abs=4)
        page.get_by_role("slider", name="hidden neurons").press("ArrowRight")
        expect(lab).to_contain_text(loss(epochs=2000, hidden=7))
        expect(lab.locator("svg image")).to_have_count(7)
    assert host.megabytes() < 15
    assert [url for url in asked if not url.startswith((host.base, "data:"))] == []


def test_a_calm_phone_gets_a_still_and_its_progress_and_no_download(host, phone):  # noqa: F811
    phone.emulate_media(reduced_motion="reduce")
    names = catalogue.names_in("01")
    keep = "names => names.forEach(name => localStorage[`coolant/1/passed/${name}`] = 'code')"
    phone.goto(host.base)
    phone.evaluate(keep, [*names, "scale"])
    phone.reload(wait_until="networkidle")
    expect(phone.locator(".arrival")).to_contain_text(loss(epochs=2000))
    assert not [path for path in host.asked if path.endswith((".pack", ".wasm"))]
    passes = phone.locator("article a .passes").all_inner_texts()
    assert passes[:2] == [f"✓ {len(names)}/{len(names)}", f"1/{len(catalogue.names_in('02'))}"]
    expect(phone.locator("a.begin")).to_contain_text("Carry on: 02")

    phone.set_viewport_size({"width": 900, "height": 800})
    for _ in range(6):
        phone.keyboard.press("Tab")
        assert not phone.evaluate("document.activeElement.closest('.sidebar-drawer')")
    phone.get_by_role("button", name="All pages").press("Space")
    expect(phone.locator(".sidebar-search")).to_be_visible()


def test_a_phone_shows_a_slider_together_with_each_picture(host, phone):  # noqa: F811
    for address in (host.chapter("00"), host.chapter("01")):  # a lab, and an explorer
        phone.goto(address)
        phone.get_by_role("button", name="Make it live").first.tap()
        handle = phone.locator(".live-widget .noUi-handle").first
        handle.tap()
        for picture in phone.locator(".live-widget .coolant-screen svg[viewBox]").all():
            picture.evaluate("it => it.scrollIntoView({block: 'center', behavior: 'instant'})")
            expect(handle).to_be_in_viewport(ratio=1)
