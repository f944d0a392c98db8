"""Simulated searches, in which we know each try's true error and so can see selection bias."""

from dataclasses import replace
from functools import partial

import numpy as np

from coolant.core.checks import Array
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import GREY, INK, PURPLE, VALIDATION
from coolant.views.svg import Picture, beside
from coolant.widgets.controls import button, slider
from coolant.widgets.explorer import Explorer, View

TYPICAL_ERROR = 1.7  # °C
NOISE = 0.02  # °C: the standard deviation of one run's score
SEARCHES = 1000
TRIES = (1, 2, 3, 6, 10, 18, 30, 50, 100, 200, 300)


def flattery_explorer() -> Explorer:
    """How optimistic the best score of a search is."""
    draws = np.random.default_rng(0).standard_normal((2, SEARCHES, max(TRIES)))
    return Explorer(
        partial(view, draws),
        tries=slider("tries", TRIES, 18),
        repeats=slider("repeats of each", (1, 2, 3, 4, 9, 16, 25), 1),
        differences=slider("real differences", (0, 0.01, 0.02, 0.05, 0.1), 0, "{:g} °C".format),
        search=button("Another search"),
    )


def view(draws: Array, tries: int, repeats: int, differences: float, search: int) -> View:
    """One search, and the mean of all. `differences` is the true errors' standard deviation."""
    truth = TYPICAL_ERROR + differences * draws[0]  # a row for each search, a column for each try
    scores = truth + NOISE / repeats**0.5 * draws[1]
    shown = search % SEARCHES
    error = Axis.around("RMSE (°C)", scores[:20], scores[shown])
    one = _one_search(scores[shown, :tries], truth[shown, :tries], error, shown + 1)

    counts = [count for count in TRIES if count <= tries]  # no further: that is left to predict
    winners = [_winners(scores[:, :count], truth) for count in counts]
    scored, true = np.transpose(winners)
    across = Axis.around("number of tries", TRIES, log=True, pad=0.03)
    plot = Plot(across, error, f"The winner, on average over {SEARCHES:,} searches")
    plot.line(counts, true, PURPLE, "its true error", dash="6 3")
    plot.line(counts, scored, VALIDATION, "its score")
    plot.band(counts, scored, true, GREY, "selection bias")
    _mark_winner(plot, tries, scored[-1], true[-1])
    average = plot.picture("The winner's mean score and true error, against the number of tries.")
    words = (
        f"On average the best of {tries} scores {scored[-1]:.3f} °C, and its true error is "
        f"{true[-1]:.3f} °C. Selection bias: {true[-1] - scored[-1]:z.3f} °C."
    )
    return View(beside(one, average), words)


def _winners(scores: Array, truth: Array) -> tuple[float, float]:
    """The mean score and the mean true error of each search's best try."""
    searches = np.arange(len(scores))
    best = scores.argmin(axis=1)
    return scores[searches, best].mean(), truth[searches, best].mean()


def _one_search(scores: Array, truth: Array, error: Axis, number: int) -> Picture:
    tries = np.arange(1, len(scores) + 1)
    best = scores.argmin()
    across = Axis.around("try", [0.5, len(tries) + 0.5], pad=0.02)
    if len(tries) < 10:
        across = replace(across, ticks={each: str(each) for each in tries.tolist()})
    plot = Plot(across, error, f"Search number {number}: try {best + 1} wins")
    plot.points(tries, truth, PURPLE, "true error", 2, 0.6, "square")
    plot.points(tries, scores, VALIDATION, "validation score", 2.5, 0.7)
    plot.line([tries[best], tries[best]], [scores[best], truth[best]], INK)
    _mark_winner(plot, tries[best], scores[best], truth[best])
    winner = f"The winner scores {scores[best]:.3f} °C, and its true error is {truth[best]:.3f} °C."
    return plot.picture(f"The score and the true error of each try. {winner}")


def _mark_winner(plot: Plot, x: int, score: float, truth: float) -> None:
    plot.points([x], [truth], PURPLE, radius=4, shape="square", outline=INK)
    plot.points([x], [score], VALIDATION, radius=5, outline=INK)
