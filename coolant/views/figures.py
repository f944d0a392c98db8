"""Show a matplotlib figure: tidy, with a text alternative, and fit for either theme."""

from io import BytesIO
from typing import TYPE_CHECKING

from coolant.views.markup import Output
from coolant.views.svg import image_tag, scrolling

if TYPE_CHECKING:
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

PIXELS_PER_INCH = 96  # on the page
SHARPNESS = 1.5  # pixels of the image for each of those
INK_ON_EITHER = "#767676"  # the lightest grey that has a contrast of 4.5 on white


def show(fig: "Figure", alt: str) -> None:
    """Display `fig` and close it. `alt` says what it shows, for a reader who cannot see it."""
    from IPython.display import display

    display(figure(fig, alt))


def figure(fig: "Figure", alt: str) -> Output:
    """Like `show`, but return the picture, for `folded` or `coolant.sealed`."""
    from matplotlib import pyplot
    from PIL import Image

    if not alt.strip():
        raise ValueError("alt is empty. Say in a sentence what the figure shows.")
    _tidy(fig)
    _ink_for_both_themes(fig)
    full = BytesIO()
    fig.savefig(full, format="png", dpi=PIXELS_PER_INCH * SHARPNESS, transparent=True)
    pyplot.close(fig)
    compact = BytesIO()
    Image.open(full).quantize(256).save(compact, "png")
    image = image_tag(compact.getvalue(), "image/png", alt, fig.get_figwidth() * PIXELS_PER_INCH)
    return Output(scrolling(image), f"Figure: {alt}")


def _tidy(fig: "Figure") -> None:
    """Take away the ink that says nothing, and keep labels from being cut off."""
    for axes in fig.axes:
        _plain_powers(axes.xaxis)
        _plain_powers(axes.yaxis)
        if axes.name == "rectilinear" and not axes.images:
            twinned = axes.yaxis.get_label_position() == "right"
            axes.spines["top"].set_visible(False)
            axes.spines["right"].set_visible(twinned)
        axes.set_axisbelow(True)
        legend = axes.get_legend()
        if legend:
            legend.get_frame().set(linewidth=0, facecolor="none", alpha=None)
    if fig.get_layout_engine() is None:
        has_colour_bar = any(axes.get_label() == "<colorbar>" for axes in fig.axes)
        fig.set_layout_engine("tight" if has_colour_bar else "constrained")


def _plain_powers(axis: "Axis") -> None:
    """Mark a logarithmic axis 0.01, as the text and the lab do, where that is short enough."""
    from matplotlib.ticker import LogFormatter

    low, high = sorted(axis.get_view_interval())
    if isinstance(axis.get_major_formatter(), LogFormatter) and low > 1e-5 and high < 1e6:
        powers = [power for power in range(-4, 6) if low <= 10.0**power <= high]
        if len(powers) > 1:  # with fewer, matplotlib also labels the marks between, in its own way
            axis.set_major_formatter("{x:,g}")


def _ink_for_both_themes(fig: "Figure") -> None:
    """The ground is clear, so turn black to a grey that shows on a dark page too."""
    from matplotlib.colors import to_rgba_array
    from matplotlib.text import Annotation

    for axes in fig.axes:  # also for the ticks that are made only while drawing
        axes.tick_params(which="both", color=INK_ON_EITHER)
    artists = set(fig.findobj())
    for axes in fig.axes:
        for text in axes.texts:  # findobj misses the arrows of annotations
            if isinstance(text, Annotation) and text.arrow_patch:
                artists.add(text.arrow_patch)
        if axes.images:  # what is drawn on an image has the same ground in both themes
            artists -= {*axes.texts, *axes.lines}
    for artist in artists:
        for part in ("color", "edgecolor", "facecolor", "markeredgecolor", "markerfacecolor"):
            if hasattr(artist, f"get_{part}") and hasattr(artist, f"set_{part}"):
                paints = to_rgba_array(getattr(artist, f"get_{part}")())
                is_black = len(paints) > 0 and paints[:, :3].max() < 0.25
                if is_black and paints[:, 3].all():  # the fourth number is the opacity
                    getattr(artist, f"set_{part}")(INK_ON_EITHER)
