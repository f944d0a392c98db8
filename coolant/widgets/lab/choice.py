"""The settings that a learner has chosen on the lesson's rows, kept from one day to the next."""

import asyncio
import atexit
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from coolant import progress
from coolant.cooling import lesson_data
from coolant.core.settings import Settings
from coolant.widgets.runner import in_callback

SLIDERS = ("hidden", "learning_rate", "epochs", "seed")
REST = 0.3  # seconds for which the sliders must be still before their settings are written

_unwritten: Settings | None = None
_wait: asyncio.Task[None] | None = None  # only the latest wait ends in writing


def last_lab_settings() -> dict[str, Any]:
    """For `experiment`: what the learner last chose in a lab on the lesson's rows, or {}."""
    _write()
    return _as_arguments(progress.kept("lab"))


def my_choice() -> dict[str, Any]:
    """The learner's last settings. Once the test report has been opened, their final choice."""
    last = last_lab_settings()
    fixed = progress.kept("choice")
    return _as_arguments(fixed.get("settings")) if fixed else last


def fix_choice(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Make `settings` final, unless a choice is final already. Return the final choice.

    Call it on opening the test report. Empty settings mean that no choice was made.
    """
    in_full = asdict(Settings.named(**settings)) if settings else {}
    fixed = progress.kept("choice")
    if fixed:
        return _as_arguments(fixed.get("settings"))
    progress.keep("choice", {"settings": in_full})
    return _as_arguments(in_full)


def remember(settings: Settings) -> None:
    """Keep these as the last settings. While a slider is being dragged, the disk can wait."""
    global _unwritten, _wait
    _unwritten = settings
    if in_callback():
        _wait = asyncio.create_task(asyncio.sleep(REST))
        _wait.add_done_callback(lambda ended: _write() if ended is _wait else None)
    else:
        _write()


@atexit.register
def _write() -> None:
    global _unwritten
    settings = _unwritten
    _unwritten = None
    if settings is None:
        return
    if progress.looks(lesson_data().test.y):  # any look ends the choosing, wherever it was taken
        fix_choice(_as_arguments(progress.kept("lab")))
    progress.keep("lab", asdict(settings))


def _as_arguments(kept: object) -> dict[str, Any]:
    """The four main settings, and any other that is not the default. A damaged note gives {}."""
    if not kept or not isinstance(kept, dict):
        return {}
    try:
        settings = asdict(Settings.named(**kept))
    except ValueError:
        return {}
    defaults = asdict(Settings())
    return {
        name: value
        for name, value in settings.items()
        if name in SLIDERS or value != defaults[name]
    }
