"""Save a model to one .npz file, and read it back. Nothing is ever pickled."""

import json
import zipfile
import zlib
from array import array
from dataclasses import asdict, fields
from itertools import chain
from typing import Any

import numpy as np

from coolant.cooling import lesson_data
from coolant.core.checks import Array, finite_array, one_of, positive_number, whole_number
from coolant.core.network import Network
from coolant.core.random_numbers import MAX_SEED
from coolant.core.scaling import Scaler
from coolant.core.settings import BEFORE_IT_EXISTED, MAX_INPUTS, Settings
from coolant.core.training import Progress
from coolant.files import FilePath, as_path, replacing
from coolant.runs.fitted import Fit
from coolant.runs.model import Model
from coolant.runs.run import Run
from coolant.runs.seen_rows import Hashes
from coolant.tables.data import column_names
from coolant.version import __version__

FORMAT, VERSION = "coolant-checkpoint", 2
MAX_BYTES = 400_000_000  # more than the largest network and the longest history need together
COUNTERS = ("kept_epoch", "shuffle_state", "adam_steps")

# The many ways in which zipfile, NumPy and json say "these bytes make no sense".
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class DamagedCheckpoint(ValueError):
    """The file began as a checkpoint, but cannot be used."""

    def __init__(self, path: FilePath, fault: object) -> None:
        super().__init__(path, fault)

    def __str__(self) -> str:
        path, fault = self.args
        return (
            f"The checkpoint {str(path)!r} is damaged: {str(fault).rstrip('.')}. "
            "Copy it again from where it came, or train afresh."
        )


def write(model: Model, path: FilePath) -> None:
    """Write `model` to `path`. An earlier checkpoint stays whole until the new one is complete."""
    header: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "coolant": __version__,
        "settings": asdict(model.settings),
        "inputs": model.inputs,
        "levels": model.levels,
        "target": model.target,
        "fingerprint": model.fingerprint,
    }
    arrays: dict[str, Any] = {
        "scaler": [model.scaler.centre, model.scaler.spread],
        "input_range": model.input_range,
        "trained_on": model.trained_on,
        "trained_earlier": model.trained_earlier,
        "periods": model.periods,
    }
    if isinstance(model, Run):
        progress = model.progress
        header["kind"], header["settings"]["epochs"] = "run", progress.epoch
        header |= {name: getattr(progress, name) for name in COUNTERS}
        arrays |= {"parameters": model.network.parameters, "adam_sums": progress.adam_sums}
        arrays["latest"] = progress.latest if model.settings.early_stopping else None
        arrays["history"] = model.losses
    elif isinstance(model, Fit):
        header |= {"kind": "fit", "margin": model.margin, "importance": model.importance}
        header["activations"] = [network.activation for network in model.networks]
        arrays |= {"line": model.line, "tails": model.tails, "shares": model.shares}
        arrays["parameters"] = np.ravel([network.parameters for network in model.networks])
    if not np.isfinite(arrays["parameters"]).all():
        raise ValueError("These weights have overflowed, so there is nothing to save. Train again.")
    _check_replaceable(path)
    with replacing(path) as file:
        # The header goes first, so that even a cut file says what it was.
        known = {name: values for name, values in arrays.items() if values is not None}
        np.savez(file, header=json.dumps(header), **known)


def load(path: FilePath) -> Any:
    """The model that `save` wrote to `path`. It predicts at once."""
    header, arrays = _unpack(path)
    try:
        model = _rebuild(_Stored(header | arrays))
    except KeyError as error:
        raise DamagedCheckpoint(path, f"it has no {error}") from None
    except (TypeError, ValueError) as error:
        raise DamagedCheckpoint(path, error) from None
    lesson = lesson_data()
    return model.with_rows(lesson) if model.fingerprint == lesson.fingerprint else model


def _check_replaceable(path: FilePath) -> None:
    """Only an empty file or a checkpoint that this version could have written may give way."""
    file = as_path(path)
    if file.is_file() and file.stat().st_size:
        try:
            _unpack(path)
        except DamagedCheckpoint:
            pass
        except ValueError as error:
            raise ValueError(
                f"Nothing was saved, because {str(path)!r} exists and is not a checkpoint that "
                "this Coolant can read. Choose another file name."
            ) from error


def _unpack(path: FilePath) -> tuple[dict[str, Any], dict[str, Any]]:
    """The header and the arrays of a whole checkpoint that this Coolant can read."""
    file = as_path(path)
    if not file.is_file():
        raise ValueError(f"There is no file {str(path)!r}. Check the name and the folder.")
    with file.open("rb") as opened:
        start = opened.read(1024)  # a zip file names its first member at byte 30
        ours = start[30:40] == b"header.npy" and FORMAT.encode("utf-32-le") in start
        try:
            with zipfile.ZipFile(opened) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise ValueError(f"it is past the limit of {MAX_BYTES:,} bytes")
                if broken := archive.testzip():
                    raise ValueError(f"{broken} fails its checksum")
            with np.lib.npyio.NpzFile(opened, allow_pickle=False) as stored:
                header = json.loads(str(stored.get("header")))
                ours = isinstance(header, dict) and header.get("format") == FORMAT
                arrays = dict(stored) if ours and header.get("version") in (1, VERSION) else {}
        except (*UNREADABLE, MemoryError) as error:
            if ours:
                cut_short = isinstance(error, zipfile.BadZipFile)
                raise DamagedCheckpoint(path, "it is truncated" if cut_short else error) from None
    if not (ours and start.startswith(b"PK")):
        raise ValueError(
            f"{str(path)!r} is not a Coolant checkpoint. Choose a file that run.save() wrote."
        )
    version = header.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"{str(path)!r} comes from a newer Coolant: its format is version {version}, and this "
            f"Coolant reads up to version {VERSION}. Upgrade Coolant to open it."
        )
    if version not in (1, VERSION):
        raise DamagedCheckpoint(path, f"there is no format version {version!r}")
    return header, arrays


class _Stored(dict[str, Any]):
    """A checkpoint's header and arrays. Each array is checked as it is taken out."""

    def floats(self, name: str, *shape: int, finite: bool = True) -> Array:
        values = np.asarray(self[name])
        if values.shape != shape or values.dtype.name != "float64":
            raise ValueError(f"{name} should be floats of the shape {shape}, not {values.shape}")
        return np.array(finite_array(name, values) if finite else values, np.float64, order="C")

    def hashes(self, name: str) -> Hashes | None:
        if name in self and (np.ndim(self[name]), np.asarray(self[name]).dtype) != (1, np.uint64):
            raise ValueError(f"{name} should be a list of 64-bit hashes")
        return self.get(name)


def _rebuild(stored: _Stored) -> Model:
    """Put the parts together, checking each against the others."""
    named = BEFORE_IT_EXISTED | stored["settings"]
    if named.keys() - {field.name for field in fields(Settings)}:
        raise ValueError("it has a setting that this Coolant lacks, which an upgrade may bring")
    settings = Settings(**{field.name: named[field.name] for field in fields(Settings)})
    if stored["version"] == 1:
        stored.update(kind="run", levels={}, kept_epoch=settings.epochs)
        stored["trained_earlier"] = np.empty(0, np.uint64)  # until `Model.with_rows` learns better
    inputs, target, fingerprint = stored["inputs"], stored["target"], stored["fingerprint"]
    levels = {name: tuple(known) for name, known in dict(stored["levels"]).items()}
    words = [*inputs, target, fingerprint, *chain(*levels.values())]
    if not isinstance(inputs, list) or {*map(type, words)} != {str}:
        raise ValueError("the column names, their levels and the fingerprint should be text")
    width = whole_number("the number of inputs", len(column_names(inputs, levels)), 1, MAX_INPUTS)
    scaler = Scaler(*stored.floats("scaler", 2, width + 1))
    if (scaler.spread <= 0).any():
        raise ValueError("every spread of the scaler should be above 0")
    periods = len(stored.setdefault("periods", np.empty((0, 2))))
    kind = _run if one_of("kind", stored["kind"], ("run", "fit")) == "run" else _fit
    return kind(
        stored,
        width,
        settings=settings,
        scaler=scaler,
        inputs=tuple(inputs),
        levels=levels,
        target=target,
        input_range=stored.floats("input_range", 2, width),
        on_file=(fingerprint, stored.hashes("trained_on")),
        trained_earlier=stored.hashes("trained_earlier"),
        periods=stored.floats("periods", periods, 2),
    )


def _run(stored: _Stored, width: int, settings: Settings, **facts: Any) -> Model:
    network = Network(width, settings.layers, settings.activation, settings.slope)
    count = network.parameters.size
    network.parameters[:] = stored.floats("parameters", count)
    progress = Progress(
        array("d", stored.floats("history", settings.epochs + 1, 2, finite=False).tobytes()),
        whole_number("kept_epoch", stored["kept_epoch"], 0, settings.epochs),
        stored.floats("latest" if settings.early_stopping else "parameters", count),
        whole_number("shuffle_state", stored["shuffle_state"], 0, MAX_SEED),
        whole_number("adam_steps", stored["adam_steps"], 0, 2**53),
        stored.floats("adam_sums", 2, count, finite=False),
    )
    return Run(**facts, settings=settings, network=network, progress=progress)


def _fit(stored: _Stored, width: int, settings: Settings, **facts: Any) -> Model:
    tails, margin = stored.floats("tails", 2, width), stored["margin"]
    count = whole_number("the number of networks", len(stored["activations"]), 0, 100)
    fed = width + int((tails[1] > 0).sum())
    networks = [Network(fed, settings.layers, each) for each in stored["activations"]]
    parameters = stored.floats("parameters", sum(each.parameters.size for each in networks))
    for network, own in zip(networks, np.split(parameters, count or 1), strict=False):
        network.parameters[:] = own
    return Fit(
        **facts,
        settings=settings,
        line=stored.floats("line", width + 1),
        tails=tails,
        networks=networks,
        shares=stored.floats("shares", count + 1),
        margin=None if margin is None else positive_number("margin", margin, or_zero=True),
        importance={name: float(rise) for name, rise in dict(stored["importance"]).items()},
    )
