"""Retake the pictures in docs/images from real JupyterLab: python -m tests.browser.manual_images"""

from io import BytesIO

import numpy as np
from PIL import Image

from tests import ROOT

from .driver import chromium, open_notebook
from .server import jupyter_server

FOLDER = ROOT / "docs" / "images"
WRONG_ANSWER = """def outlet_temperature(Q, m, Ti):
    return Ti + Q / 4.18 * m


exercises.check("outlet_temperature", outlet_temperature)"""
CELLS = ["import coolant\nfrom coolant import exercises", "coolant.lab()", WRONG_ANSWER]
# The animation: which slider moves, by how many steps, and for how many milliseconds it then rests.
MOVES = [("epochs", 8, 1500), ("learning rate", 2, 1200), ("epochs", 4, 2000)]
COLOURS = 256
STEP = 380  # milliseconds for each step of a move


def capture(nb, top, bottom):
    """The page from the top of one element to the foot of another, as wide as the first."""
    nb.page.wait_for_timeout(500)
    area = top.bounding_box()
    last = bottom.bounding_box()
    area["height"] = last["y"] + last["height"] + 6 - area["y"]
    return Image.open(BytesIO(nb.page.screenshot(clip=area))).convert("RGB")


def press(nb, slider, key):
    """Press a key on a slider, and wait until the lab shows the finished run."""
    before = nb.page.locator(".coolant-figures").inner_text()
    nb.slider(slider).locator(".noUi-handle").press(key)
    finished = """before => {
      const screen = document.querySelector('.coolant-screen');
      const numbers = screen.querySelector('.coolant-figures').innerText;
      return numbers != before && screen.innerText.includes('whose validation MSE');
    }"""
    nb.page.wait_for_function(finished, arg=before)


def animate_lab(nb):
    lab = nb.widgets.first
    verdict = lab.locator(".coolant-screen .coolant-notice")
    press(nb, "epochs", "Home")
    frames = [capture(nb, lab, verdict)]
    durations = [2 * STEP]
    for label, steps, rest in MOVES:
        for _ in range(steps):
            press(nb, label, "ArrowRight")
            frames.append(capture(nb, lab, verdict))
            durations.append(STEP)
        durations[-1] = rest
    # The trained network comes first, for a reader whose browser plays no animations.
    frames.insert(0, frames.pop())
    durations.insert(0, durations.pop())
    # One palette for all frames, so that each stores only what has changed.
    strip = Image.fromarray(np.vstack(frames)).quantize(COLOURS)
    width, height = frames[0].size
    tops = range(0, strip.height, height)
    first, *later = (strip.crop((0, top, width, top + height)) for top in tops)
    first.save(FOLDER / "lab.gif", save_all=True, append_images=later, duration=durations, loop=0)


def save(image, name):
    image.quantize(COLOURS).save(FOLDER / name, optimize=True)


if __name__ == "__main__":
    with jupyter_server() as server, chromium() as browser:
        nb = open_notebook(browser, server, *CELLS, scale=1.5)
        nb.page.set_viewport_size({"width": 1200, "height": 1700})
        nb.sees("0.031164")
        animate_lab(nb)
        nb.tab("Network")
        nb.sees("A red link")
        save(capture(nb, nb.widgets.first, nb.widgets.first), "lab.png")
        editor = nb.cells.last.locator(".jp-InputArea-editor")
        save(capture(nb, editor, nb.output(2)), "exercise.png")
