"""Run a long job a slice at a time, so that its widget still answers and can cancel it."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from inspect import GEN_RUNNING, getgeneratorstate
from numbers import Real
from time import perf_counter
from typing import Any

from IPython import get_ipython
from ipywidgets import Button, FloatProgress, HBox, Widget

Job = Generator[Any, None, None]
"""Does a little work and yields, again and again. It yields the share of its work that is done,
as a number, or else a frame: anything that it has just put on the screen."""

# All in seconds.
SLICE = 0.025  # of work, between two looks at the controls
FIRST_SLICE = 0.08  # longer, so that a short job ends before it shows anything
CLICK_TIME = 0.002  # a real sleep, in which the kernel handles the clicks that are waiting
SHORTEST_FRAME = 0.07  # the pace of an animation
REDRAW = 0.15  # between two pictures of a long training

_shown: defaultdict[str, list[Widget]] = defaultdict(list)  # by the id of their cell


def advancing(
    work: Any, draw: Callable[[], object] | None = None, part: int = 0, of: int = 1
) -> Job:
    """Take a `Training` or a `Fitting` to its end, a slice at a time.

    It yields the progress and, a few times a second, the frame that `draw()` returns.
    If the work is one of several, say which `part` it is, from 0, `of` how many.
    """
    frame_is_due = _timer(REDRAW)
    while not work.finished:
        work.advance(_timer(SLICE))
        if work.finished:
            return
        yield (part + work.done) / of
        if draw and frame_is_due():
            yield draw()
            frame_is_due = _timer(REDRAW)


class Runner(HBox):
    """A progress bar and a Cancel button, which show only while a job runs."""

    def __init__(self, on_error: Callable[[Exception], None]) -> None:
        self.bar = FloatProgress(max=1, tooltip="Progress")
        self.cancel_button = Button(description="Cancel", icon="stop")
        self.cancel_button.on_click(lambda _: self.cancel())
        super().__init__([self.bar, self.cancel_button], layout={"visibility": "hidden"})
        self.add_class("coolant-runner")
        self.asked_to: Callable[[], None] | None = None
        """`stop` or `cancel`, from another thread or a signal. It is done between two slices."""
        self._on_error = on_error
        self._on_cancel: Callable[[], object] | None = None
        self._job: Job | None = None
        self._task: asyncio.Task[None] | None = None  # the loop alone would not keep it alive
        self._frame_end = 0.0  # the moment until which the next frame stays on the screen

    @property
    def busy(self) -> bool:
        """Whether a job is under way."""
        return self._job is not None

    def start(self, job: Job, on_cancel: Callable[[], object] | None = None) -> None:
        """Drop the job under way and begin this one.

        Called from a cell or a script, it returns only when the job is done.
        """
        self._drop()
        self._job = job
        self._on_cancel = on_cancel
        self.asked_to = None
        if not in_callback():
            self._finish(job)
            return
        self._frame_end = perf_counter() + SHORTEST_FRAME
        wait = self._work(job, FIRST_SLICE)
        if self._job is job:
            self._task = asyncio.create_task(self._carry_on(job, wait))

    def stop(self) -> None:
        """End the job under way, if any, without calling its `on_cancel`."""
        self._drop()
        self.layout.visibility = "hidden"
        self.bar.value = 0

    def cancel(self) -> None:
        """What the Cancel button does, and Jupyter's stop button too."""
        on_cancel = self._on_cancel if self.busy else None
        self.stop()
        try:
            if on_cancel:
                on_cancel()
        except Exception as error:
            self._on_error(error)

    def _drop(self) -> None:
        job = self._job
        self._job = None
        # A job may stop itself, and a generator cannot be closed from inside.
        if job is not None and getgeneratorstate(job) != GEN_RUNNING:
            job.close()

    def _finish(self, job: Job) -> None:
        try:
            for _ in job:
                pass
        except KeyboardInterrupt:
            self.cancel()
            raise
        finally:
            self.stop()

    async def _carry_on(self, job: Job, wait: float) -> None:
        while True:
            await asyncio.sleep(wait)
            if self._job is job and self.asked_to:
                self.asked_to()
            if self._job is job:
                wait = self._work(job, SLICE)
            if self._job is not job:
                return
            self.layout.visibility = "visible"  # only now, so that a short job does not flash it

    def _work(self, job: Job, seconds: float) -> float:
        """Work for about so long, or until the next frame. Return how long to wait after it."""
        time_is_up = _timer(seconds)
        try:
            for step in job:
                if not isinstance(step, Real):
                    wait = max(self._frame_end - perf_counter(), CLICK_TIME)
                    self._frame_end = perf_counter() + wait + SHORTEST_FRAME
                    return wait
                if time_is_up():
                    self.bar.value = round(float(step), 2)  # a short job sends no such message
                    return CLICK_TIME
        except KeyboardInterrupt:
            self.cancel()
        except Exception as error:
            self._on_error(error)
        if self._job is job:
            self.stop()
        return 0


def tie_to_cell(widget: Widget) -> None:
    """End the jobs in `widget` when its cell is run again, or Jupyter's stop button is pressed."""
    cell = _request().get("metadata", {}).get("cellId")
    if cell:
        shell: Any = get_ipython()
        shell.events.register("pre_run_cell", _stop_replaced)
        # Between cells a kernel ignores the stop button. This is the handler that it goes back to.
        shell.kernel.saved_sigint_handler = _cancel_all
        _shown[cell].append(widget)


def in_cell() -> bool:
    """Whether a notebook cell is running this code, and not a control's callback or a script."""
    return _request().get("msg_type") == "execute_request"


def in_callback() -> bool:
    """Whether a control started this code. Only then can a job go on in the background.

    A script has no event loop, and Run All would not wait for a task that a cell began.
    """
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return not in_cell()


def _stop_replaced(_: object) -> None:
    about = _request().get("metadata", {})
    for cell in (about.get("cellId"), *about.get("deletedCells", ())):
        for runner in _runners(_shown.pop(cell, ())):
            runner.asked_to = runner.stop


def _cancel_all(*_: object) -> None:
    for widgets in _shown.values():
        for runner in _runners(widgets):
            runner.asked_to = runner.cancel


def _runners(widgets: Iterable[Widget]) -> Iterator[Runner]:
    for widget in widgets:
        if isinstance(widget, Runner):
            yield widget
        yield from _runners(getattr(widget, "children", ()))


def _request() -> dict[str, Any]:
    """The message that the kernel is acting on."""
    kernel = getattr(get_ipython(), "kernel", None)
    return kernel.get_parent() if kernel else {}


def _timer(seconds: float) -> Callable[[], bool]:
    """A function that says whether so many seconds have passed."""
    end = perf_counter() + seconds
    return lambda: perf_counter() > end
