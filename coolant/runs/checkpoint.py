"""`load`: a model from the contents of a checkpoint of any version, each part checked."""

from array import array
from dataclasses import fields
from typing import Any

import numpy as np

from coolant.cooling import lesson_data
from coolant.core.checks import (
    Array,
    finite_array,
    one_of,
    positive_number,
    whole_number,
    yes_or_no,
)
from coolant.core.network import Network
from coolant.core.progress import Progress
from coolant.core.random_numbers import MAX_SEED
from coolant.core.scaling import Scaler
from coolant.core.settings import BEFORE_IT_EXISTED, MAX_INPUTS, Settings
from coolant.files import FilePath
from coolant.runs.checkpoint_file import DamagedCheckpoint as DamagedCheckpoint, read
from coolant.runs.fitted import Fit
from coolant.runs.interval import BINS, TOO_FEW_ROWS, Interval
from coolant.runs.model import Model
from coolant.runs.run import Run
from coolant.runs.seen_rows import Hashes
from coolant.tables.encoding import CYCLES, KINDS, Encoding, Input

MAX_NETWORKS = 100


class Stored(dict[str, Any]):
    """A checkpoint's contents. Each array is checked as it is taken out."""

    def floats(self, name: str, *shape: int, finite: bool = True) -> Array:
        """The array `name`, which must have this shape."""
        values = np.asarray(self[name])
        if values.shape != shape or values.dtype.name != "float64":
            raise ValueError(f"{name} should be floats of the shape {shape}, not {values.shape}")
        if finite:
            finite_array(name, values)
        return np.array(values, np.float64, order="C")

    def hashes(self, name: str) -> Hashes | None:
        """The list of rows `name`, or None if the file does not know them."""
        if name not in self:
            return None
        values = np.asarray(self[name])
        if values.ndim != 1 or values.dtype != np.uint64:
            raise ValueError(f"{name} should be a list of 64-bit hashes")
        return values


def load(path: FilePath) -> Any:
    """The model that `save` wrote to `path`. It predicts at once."""
    stored = Stored(read(path))
    try:
        _migrate(stored)
        model = _rebuild(stored)
    except KeyError as error:
        raise DamagedCheckpoint(path, f"it has no {error}") from None
    except (TypeError, ValueError) as error:
        raise DamagedCheckpoint(path, error) from None
    lesson = lesson_data()
    return model.with_rows(lesson) if model.fingerprint == lesson.fingerprint else model


def _migrate(stored: Stored) -> None:
    """Bring the contents of an older file up to date. No other code knows about versions."""
    stored["settings"] = BEFORE_IT_EXISTED | stored["settings"]
    if stored["version"] < 2:  # only runs on numbers, with no list of their training rows
        stored["kind"] = "run"
        stored["levels"] = {}
        stored["kept_epoch"] = stored["settings"]["epochs"]
        stored["trained_earlier"] = np.empty(0, np.uint64)
    if stored["version"] < 3:  # no gaps, no dates, and an interval of one width
        levels = dict(stored["levels"])
        inputs = []
        for name in _texts(stored["inputs"]):
            if name in levels:
                inputs.append(Input(name, {"kind": "categories"}, levels[name]))
            else:
                inputs.append(Input(name))
        stored["inputs"] = [vars(each) for each in inputs]
        stored.update(gaps="drop", notes=[], trends={}, stops_at_zero=False)
        stored.setdefault("periods", np.empty((0, 2)))
        margin = stored.get("margin")
        stored["widths"] = np.array([[0], [margin]], np.float64)
        stored["why_no_interval"] = f"{TOO_FEW_ROWS}." if margin is None else ""


def _rebuild(stored: Stored) -> Model:
    """Put the parts together, checking each against the others."""
    names = [field.name for field in fields(Settings)]
    if stored["settings"].keys() - names:
        raise ValueError("it has a setting that this Coolant lacks, which an upgrade may bring")
    settings = Settings(**{name: stored["settings"][name] for name in names})
    gaps = one_of("gaps", stored["gaps"], ("impute", "drop"))
    encoding = Encoding(tuple(map(_input, stored["inputs"])), gaps)
    width = whole_number("the number of inputs", len(encoding.columns), 1, MAX_INPUTS)
    target, fingerprint = _texts([stored["target"], stored["fingerprint"]])
    scaler = Scaler(*stored.floats("scaler", 2, width + 1))
    if (scaler.spread <= 0).any():
        raise ValueError("every spread of the scaler should be above 0")
    builders = {"run": _run, "fit": _fit}
    build = builders[one_of("kind", stored["kind"], builders)]
    return build(
        stored,
        width,
        settings=settings,
        encoding=encoding,
        target=target,
        scaler=scaler,
        input_range=stored.floats("input_range", 2, width),
        data_notes=_texts(stored["notes"]),
        saved_fingerprint=fingerprint,
        saved_trained_on=stored.hashes("trained_on"),
        trained_earlier=stored.hashes("trained_earlier"),
        periods=stored.floats("periods", len(stored["periods"]), 2),
    )


def _texts(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list | tuple) or not all(isinstance(each, str) for each in values):
        raise ValueError("names, levels, notes and the fingerprint should be text")
    return tuple(values)


def _input(stored: dict[str, Any]) -> Input:
    name, *levels = _texts([stored["name"], *stored["levels"]])
    is_category = one_of("an input's kind", stored["reading"]["kind"], KINDS) == "categories"
    if is_category != bool(levels):
        raise ValueError("a category should have levels, and no other input should")
    return Input(
        name,
        stored["reading"],
        tuple(levels),
        cycles=tuple(one_of("a cycle", cycle, CYCLES) for cycle in stored["cycles"]),
        imputed=float(finite_array("imputed", stored["imputed"])),
        has_indicator=yes_or_no("has_indicator", stored["has_indicator"]),
        is_trend=yes_or_no("is_trend", stored["is_trend"]),
    )


def _run(stored: Stored, width: int, settings: Settings, **shared: Any) -> Model:
    network = Network(width, settings.layers, settings.activation, settings.slope)
    count = network.parameters.size
    network.parameters[:] = stored.floats("parameters", count)
    history = stored.floats("history", settings.epochs + 1, 2, finite=False)
    progress = Progress(
        losses=array("d", history.tobytes()),
        kept_epoch=whole_number("kept_epoch", stored["kept_epoch"], 0, settings.epochs),
        latest=stored.floats("latest" if settings.early_stopping else "parameters", count),
        shuffle_state=whole_number("shuffle_state", stored["shuffle_state"], 0, MAX_SEED),
        adam_steps=whole_number("adam_steps", stored["adam_steps"], 0, 2**53),
        adam_sums=stored.floats("adam_sums", 2, count, finite=False),
    )
    return Run(**shared, settings=settings, network=network, progress=progress)


def _fit(stored: Stored, width: int, settings: Settings, **shared: Any) -> Model:
    tails = stored.floats("tails", 2, width)
    features = width + int((tails[1] > 0).sum())
    count = whole_number("the number of networks", len(stored["activations"]), 0, MAX_NETWORKS)
    networks = [Network(features, settings.layers, each) for each in stored["activations"]]
    parameters = stored.floats("parameters", sum(each.parameters.size for each in networks))
    for k, network in enumerate(networks):
        network.parameters[:] = parameters.reshape(count, -1)[k]
    model = Fit(
        **shared,
        settings=settings,
        line=stored.floats("line", width + 1),
        tails=tails,
        networks=networks,
        shares=stored.floats("shares", count + 1),
        why_no_interval=str(stored["why_no_interval"]),
        importance={name: float(rise) for name, rise in dict(stored["importance"]).items()},
    )
    for name in model.trend_columns:
        slope = stored["trends"][name]
        model.trends[name] = None if slope is None else float(finite_array("trends", slope))
    if not model.why_no_interval:
        model.margin = positive_number("margin", stored["margin"], or_zero=True)
        points = whole_number("the number of widths", np.size(stored["widths"]) // 2, 1, BINS)
        predictions, margins = stored.floats("widths", 2, points)
        model.widths = Interval(predictions, margins, bool(stored["stops_at_zero"]))
    return model
