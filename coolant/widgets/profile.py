"""Python's standard profiler, with a bar for each of the slowest functions."""

import cProfile
import pstats
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

from coolant.core.formatting import number
from coolant.views.plot import Plot
from coolant.views.scales import Axis
from coolant.views.style import PURPLE
from coolant.views.svg import Picture, beside, shorten
from coolant.widgets.controls import button
from coolant.widgets.explorer import Explorer, View

SHOWN = 4  # functions
# The axis runs on past 100, to leave room for the words beside the longest bar.
SHARE = Axis("own time (% of the whole)", 0, 150, ticks={n: str(n) for n in range(0, 101, 25)})

Versions = Mapping[str, Callable[[], object]]


def profile_explorer(versions: Versions) -> Explorer:
    """Profile `versions` side by side. They are named functions that take no arguments."""
    if not (isinstance(versions, Mapping) and versions and all(map(callable, versions.values()))):
        raise ValueError('Give each version a name and a function: {"slow": lambda: work()}.')
    return Explorer(partial(view, versions), pressed=button("Profile", primary=True))


def view(versions: Versions, pressed: int) -> View:
    """Nothing until the button is pressed, so that the learner can predict first."""
    if not pressed:
        return View(None, f"Press Profile to time: {', '.join(versions)}.")
    pictures = [_bars(own_times(job), name) for name, job in versions.items()]
    return View(beside(*pictures), "The times differ a little from one press to the next.")


def own_times(job: Callable[[], object]) -> dict[str, float]:
    """Run `job()` under cProfile. Gives each function's own milliseconds, the largest first."""
    recorder = cProfile.Profile()
    recorder.runcall(job)
    recorded = pstats.Stats(recorder).stats  # type: ignore[attr-defined]
    times: Counter[str] = Counter()
    for (_, _, name), (_, _, own_seconds, _, _) in recorded.items():
        times[name.removeprefix("<built-in method ").strip("<>")] += 1000 * own_seconds
    return dict(times.most_common())


def _bars(times: dict[str, float], title: str) -> Picture:
    total = sum(times.values())
    slowest = list(times)[:SHOWN]
    names = {float(place): shorten(name, 100) for place, name in enumerate(slowest)}
    functions = Axis("function", len(slowest) - 0.4, -0.6, ticks=names)
    plot = Plot(SHARE, functions, f"{title}: {number(total)} ms in all", 430, 190)
    for place, name in enumerate(slowest):
        percent = 100 * times[name] / total
        plot.boxes(0, percent, place - 0.35, place + 0.35, PURPLE)
        plot.note(percent + 2, place, f"{percent:.1f}%, {number(times[name])} ms", "start")
    return plot.picture(f"Profile of {title}. The most own time is in {slowest[0]}.")
