"""The SVG kit and `show`."""

import subprocess
import sys
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from IPython.utils.capture import capture_output
from PIL import Image

from coolant.views.figures import figure, show
from coolant.views.plot import Plot
from coolant.views.scales import Axis, colours
from coolant.views.style import DIVERGING, GREY, PURPLE, RED, TEST, TRAIN, VALIDATION
from coolant.views.svg import above, beside

HOSTILE = '<script>"$x^$" & \x00'


def parse(picture):
    return ElementTree.fromstring(picture.svg)


def path_in(plot, colour):
    return parse(plot.picture("alt")).find(f".//{{*}}path[@stroke='{colour}']").get("d")


def places(path):
    return np.array(path.replace("M", " ").split(), float).reshape(-1, 2)


def test_hostile_words_stay_text_everywhere():
    axis = Axis(HOSTILE, 0, 1, ticks={0.5: HOSTILE})
    plot = Plot(axis, axis, HOSTILE, 800, colour_bar=axis)
    plot.line([0, 1], [0, 1], HOSTILE, HOSTILE)
    plot.note(0.5, 0.5, HOSTILE)
    root = parse(plot.picture(HOSTILE))
    assert root.find(".//{*}script") is None
    assert {node.text for node in root.iterfind(".//{*}text")} == {HOSTILE.replace("\x00", " ")}
    assert (root.get("role"), root.get("aria-label")[:8]) == ("img", "<script>")
    assert "<script>" not in plot.picture(HOSTILE).img


def test_a_log_axis_gives_each_decade_the_same_room():
    plot = Plot(Axis("x", 0, 2), Axis("y", 0.01, 100, log=True))
    plot.line([0, 1, 2], [0.01, 1, 100], RED)
    expected = np.linspace([plot.left, plot.bottom], [plot.right, plot.top], 3)
    np.testing.assert_allclose(places(path_in(plot, RED)), expected, atol=0.05)


def test_a_gap_breaks_a_line_and_infinity_leaves_the_frame():
    plot = Plot(Axis("x", 0, 4), Axis("y", 0, 1))
    plot.line(range(5), [0, 1, np.nan, 0, np.inf], RED)
    path = path_in(plot, RED)
    assert path.count("M") == 2
    assert -np.inf < places(path)[-1, 1] < plot.top


def test_thinning_a_long_series_keeps_a_single_spike():
    y = np.zeros(200_000)
    y[123_457] = 1
    plot = Plot(Axis("x", 0, len(y)), Axis("y", 0, 1))
    plot.line(np.arange(len(y)), y, RED)
    drawn = places(path_in(plot, RED))
    assert len(drawn) < 1000
    assert drawn[:, 1].min() == plot.top


def test_marks_are_few_distinct_and_inside_the_axis():
    random = np.random.default_rng(0)
    for _ in range(300):
        size, log = 10 ** random.uniform(-12, 12), bool(random.integers(2))
        values = size * (10 ** random.uniform(0, 6, 2) if log else random.normal(size=2))
        axis = Axis.around("x", values, [np.nan, np.inf], log=log)
        marks = axis.marks(5)
        assert 1 <= len(set(marks.values())) == len(marks) <= 10
        assert np.all(np.abs(axis.share([*marks]) - 0.5) <= 0.5 + 1e-9)


def test_marks_tell_large_and_close_values_apart():
    marks = Axis("seconds", 1.7e9, 1.7e9 + 600).marks(4)
    assert len(set(marks.values())) == len(marks) > 2


def test_a_heat_map_has_row_zero_at_the_bottom_and_holes_for_missing_values():
    scale = Axis("°C", -1, 1)
    plot = Plot(Axis("x", 0, 1), Axis("y", 0, 1), colour_bar=scale, palette=DIVERGING)
    plot.heat([[-1, 0], [5, np.nan]])
    link = parse(plot.picture("alt")).find(".//{*}image").get("href")
    pixels = np.array(Image.open(BytesIO(b64decode(link.split(",")[1]))).convert("RGBA"))
    shown = [f"#{pixels[place][:3].tobytes().hex()}" for place in ((1, 0), (1, 1), (0, 0))]
    assert shown == colours([-1, 0, 1], scale, DIVERGING) == list(DIVERGING[::2])
    assert pixels[0, 1, 3] == 0


def test_long_numbers_on_a_narrow_axis_do_not_touch():
    plot = Plot(Axis("", 250_000, 350_000), Axis("", 0, 1, ticks={}), width=220)
    texts = parse(plot.picture("alt")).iterfind(".//{*}text")
    across = [float(node.get("x")) for node in texts if node.text]
    assert np.diff(across).min() > 45


def test_a_long_number_at_the_end_of_an_axis_is_not_cut_off():
    plot = Plot(Axis("", 1, 100_000, log=True), Axis("", 0, 1, ticks={}), width=500)
    texts = parse(plot.picture("alt")).iterfind(".//{*}text")
    (middle,) = [float(node.get("x")) for node in texts if node.text == "100,000"]
    assert middle + 23 <= plot.width  # half of its width in DejaVu Sans, a wide font


def test_joined_pictures_add_their_sizes_and_their_words():
    one = Plot(Axis("x", 0, 1), Axis("y", 0, 1)).picture("One.")
    joined = above(beside(one, one), one)
    assert (joined.width, joined.height) == (2 * one.width, 2 * one.height)
    assert joined.alt == "One. One. One."


@pytest.mark.parametrize("colour", [TRAIN, VALIDATION, TEST, PURPLE, RED, GREY])
def test_colours_stand_out_on_white_and_on_black(colour):
    linear = (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2
    luminance = linear @ [0.2126, 0.7152, 0.0722]
    assert min(1.05 / (luminance + 0.05), (luminance + 0.05) / 0.055) > 2.5


def test_show_keeps_the_text_alternative_and_closes_the_figure():
    from IPython import InteractiveShell
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    fig, axes = pyplot.subplots()
    axes.plot([0, 1])
    InteractiveShell.instance()
    with capture_output() as captured:
        show(fig, 'A "rising" line.')
    InteractiveShell.clear_instance()
    (output,) = captured.outputs
    assert 'alt="A &quot;rising&quot; line."' in output.data["text/html"]
    assert output.data["text/plain"] == 'Figure: A "rising" line.'
    assert not pyplot.fignum_exists(fig.number)


@pytest.mark.parametrize(
    ("high", "marks"), [(2000, {"0.01", "1", "1,000"}), (1e20, set()), (0.05, set())]
)
def test_a_still_writes_short_powers_of_ten_in_full(high, marks):
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    fig, ax = pyplot.subplots()
    ax.semilogy([0.005, high])
    figure(fig, "A rising line.")
    plain = {label.get_text() for label in ax.get_yticklabels() if "$" not in label.get_text()}
    assert marks <= plain
    assert bool(marks) == bool(plain)


def test_neither_the_colours_nor_the_lab_load_matplotlib():
    code = "import sys, coolant; coolant.lab(); sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
