"""What every trained model can do: predict, flag unfamiliar rows, report and save."""

from __future__ import annotations

import sys
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from coolant.cooling import lesson_data
from coolant.core.checks import Array, finite_rows
from coolant.core.metrics import score
from coolant.core.scaling import Scaler, extremes
from coolant.core.settings import Settings
from coolant.core.threads import one_thread
from coolant.core.training import ScaledRows
from coolant.files import FilePath
from coolant.runs import checkpoint_file, seen_rows
from coolant.runs.report import Report, WorstRow, fit_baselines, worst_rows
from coolant.runs.seen_rows import Hashes
from coolant.tables.data import PARTS, Data, Rows
from coolant.tables.encoding import Encoding, Input, Mask

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False, repr=False, kw_only=True)
class Model:
    """The part that a `Run` shares with the result of `coolant.fit`."""

    settings: Settings
    encoding: Encoding
    """How a table's cells become the columns of x."""
    target: str
    scaler: Scaler
    """Fitted on the training set: one entry for each of `columns`, then one for the target."""
    input_range: Array
    """The lowest and the highest training value of each column, of shape (2, columns)."""
    data_notes: tuple[str, ...] = ()
    """The `notes` of its data."""
    data: Data | None = None
    """The rows that it was trained on. A loaded model has them only if they are the lesson's."""
    saved_fingerprint: str = ""
    """`fingerprint`, for a loaded model that has no `data`."""
    saved_trained_on: Hashes | None = None
    """`trained_on`, for a loaded model that has no `data`. The oldest checkpoints lack it."""
    trained_earlier: Hashes | None = field(default_factory=lambda: np.empty(0, np.uint64))
    """The training rows of any data before this, or None if nobody can tell which they were."""
    periods: Array
    """The first and the last time in the training set, for each of its splits by time."""

    @classmethod
    def untrained(cls, data: Data, settings: Settings, **own_fields: Any) -> Self:
        """A new model for `data`. Only the training set decides its scaler and its ranges."""
        return cls(
            settings=settings,
            encoding=data.encoding,
            target=data.target,
            scaler=_fit_scaler(data, settings),
            input_range=extremes(data.train.x),
            data_notes=tuple(data.notes),
            data=data,
            periods=seen_rows.period(data.train),
            **own_fields,
        )

    @property
    def inputs(self) -> tuple[str, ...]:
        """The name of each input."""
        return self.encoding.names

    @property
    def levels(self) -> dict[str, tuple[str, ...]]:
        """For each input that holds categories, those of the training set."""
        return self.encoding.levels

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns of x. A category, a date or an input with gaps has more than one."""
        return self.encoding.columns

    @property
    def fingerprint(self) -> str:
        """Tells the rows and the split that it was trained on from any others."""
        return self.saved_fingerprint if self.data is None else self.data.fingerprint

    @property
    def trained_on(self) -> Hashes | None:
        """A hash of each training row of that data, and of each training group."""
        return self.saved_trained_on if self.data is None else seen_rows.trained_on(self.data)

    @property
    def parameter_count(self) -> int:
        """The number of weights and biases."""
        raise NotImplementedError

    @property
    def recipe(self) -> str:
        """How the model was made, in one line."""
        return self.settings.as_arguments()

    @property
    def notes(self) -> list[str]:
        """What a user of its predictions should know: about its target, and about each trend."""
        notes = list(self.data_notes)
        for each, columns in self.encoding.layout():
            if each.is_trend:
                last = each.show(self.input_range[1, columns.start])
                what = self._beyond_the_period(each)
                notes.append(f"In training, {each.name!r} ends at {last}. After that, {what}.")
        return notes

    def scaled(self, rows: Rows) -> ScaledRows:
        """The inputs z and targets y of these rows, as the network sees them."""
        return self.scaler[:-1].scale(rows.x), self.scaler[-1].scale(rows.y)

    def predict(self, inputs: ArrayLike | pd.DataFrame) -> Array:
        """Predict in the target's own unit, from rows of inputs or a DataFrame's named columns."""
        z = self.scaler[:-1].scale(self._as_x(inputs))
        with one_thread():
            return self.scaler[-1].unscale(self._predict_scaled(z))

    def outside_range(self, inputs: ArrayLike | pd.DataFrame) -> Mask:
        """For each row, whether it holds a number, a date or a category beyond the training set."""
        x = self._as_x(inputs)
        is_outside = np.zeros(len(x), bool)
        for each, columns in self.encoding.layout():
            first = x[:, columns.start]
            if each.kind == "category":
                is_outside |= first % 1 > 0  # a new category has a share of every level
            else:
                lowest, highest = self.input_range[:, columns.start]
                is_outside |= (first < lowest) | (first > highest)
        return is_outside

    def validation_report(self, data: Data | None = None) -> Report:
        """Score the validation set, beside the baselines. Look as often as you like."""
        return self._report(self.own_rows(data), "validation")

    def test_report(self, data: Data | None = None) -> Report:
        """Score the test set, beside the baselines. Look once, when your choices are final."""
        return self._report(self.own_rows(data), "test")

    def save(self, path: FilePath) -> None:
        """Write a checkpoint: all that is needed to predict or to resume, but not the rows."""
        checkpoint_file.write(self._contents(), path)

    def own_rows(self, data: Data | None = None) -> Data:
        """This model's data, whose validation and test rows it has never trained on."""
        model = self.with_rows(data)
        if model.trained_earlier is None:
            raise ValueError(
                "This run may have trained on these held-out rows, so it cannot be scored: it "
                "comes from a checkpoint that does not list its training rows, and has moved to "
                "new rows since. Load the checkpoint from before that move, and call "
                "resume(0, original_data) before you bring in the new rows. Or train afresh."
            )
        return as_data(model.data)

    def with_rows(self, data: Data | None, new_rows: bool = False) -> Self:
        """This model, holding `data`. Held-out rows that it has trained on become training rows."""
        if data is None or data is self.data:
            if self.data is None:
                raise ValueError(
                    "A checkpoint does not hold its rows. Split the same table in the same way, "
                    "and pass the result as data=."
                )
            return self
        data = self._with_own_columns(as_data(data))
        same = seen_rows.move_to_training(data, self.trained_earlier, self.periods)
        if same.fingerprint == self.fingerprint:
            return self._with_same_rows(same)
        if new_rows:
            return self._with_new_rows(data)
        raise ValueError(
            "data holds other rows, or another split, than this model was trained on. Split the "
            "original table in the original way, with the same values taken as missing and the "
            "same rows dropped. Or, to train further on new rows, use resume(..., new_rows=True)."
        )

    def _with_same_rows(self, data: Data) -> Self:
        earlier = self.trained_earlier
        is_unlisted = self.data is None and self.trained_on is None
        if is_unlisted and not self._began_on(data):
            earlier = None
        periods = self.periods if len(self.periods) else seen_rows.period(data.train)
        return replace(
            self, data=data, encoding=data.encoding, trained_earlier=earlier, periods=periods
        )

    def _with_new_rows(self, data: Data) -> Self:
        latest = self.trained_on
        earlier = None
        if self.trained_earlier is not None and latest is not None:
            earlier = np.union1d(self.trained_earlier, latest)
        data = seen_rows.move_to_training(data, earlier, self.periods)
        return replace(
            self,
            data=data,
            encoding=data.encoding,
            trained_earlier=earlier,
            periods=np.vstack([self.periods, seen_rows.period(data.train)]),
            input_range=extremes(np.vstack([self.input_range, extremes(data.train.x)])),
        )

    def _began_on(self, data: Data) -> bool:
        """A scaler is fitted once, so it gives away a run that has moved to other rows since."""
        fresh = _fit_scaler(data, self.settings)
        ends = self.scaler.scale([fresh.centre, fresh.centre + fresh.spread])
        return np.allclose(ends, [[0], [1]], rtol=0, atol=1e-9)

    def _with_own_columns(self, data: Data) -> Data:
        ours = [f"{each.name} ({each.kind})" for each in self.encoding.inputs]
        theirs = [f"{each.name} ({each.kind})" for each in data.encoding.inputs]
        if (theirs, data.target) != (ours, self.target):
            raise ValueError(
                f"data has other columns: {', '.join(theirs)} -> {data.target}. This model needs "
                f"{', '.join(ours)} -> {self.target}, in that order."
            )
        return data.encoded_as(self.encoding.with_answers_of(data.encoding))

    def _predict_scaled(self, z: Array) -> Array:
        """ŷ from z, which is its own to change."""
        raise NotImplementedError

    def _beyond_the_period(self, trend: Input) -> str:
        return "the network extrapolates, as it does for any other number"

    def _report(self, data: Data, part: str) -> Report:
        worst: list[WorstRow] = []
        for earlier in PARTS[: PARTS.index(part)]:  # a mistake in one of these does harm too
            rows: Rows = getattr(data, earlier)
            worst += worst_rows(earlier, rows, self.predict(rows.x))
        rows = getattr(data, part)
        predicted = self.predict(rows.x)
        worst += worst_rows(part, rows, predicted)
        predictors = fit_baselines(data)
        baselines = {name: score(rows.y, predict(rows.x)) for name, predict in predictors.items()}
        return Report(
            **asdict(score(rows.y, predicted)),
            baselines=baselines,
            part=part,
            rows=len(rows),
            target=data.target,
            worst_rows=tuple(worst),
            model_notes=tuple(self.notes),
        )

    def _contents(self) -> dict[str, Any]:
        """What its checkpoint holds. `docs/model-files.md` describes each entry."""
        return {
            "settings": asdict(self.settings),
            "inputs": [asdict(each) for each in self.encoding.inputs],
            "gaps": self.encoding.gaps,
            "target": self.target,
            "notes": self.data_notes,
            "fingerprint": self.fingerprint,
            "scaler": np.array([self.scaler.centre, self.scaler.spread]),
            "input_range": self.input_range,
            "trained_on": self.trained_on,
            "trained_earlier": self.trained_earlier,
            "periods": self.periods,
        }

    def _as_x(self, inputs: Any) -> Array:
        """x from what a caller gave: a table, rows of inputs, or rows of x already."""
        pandas = sys.modules.get("pandas")  # without it there can be no table
        if pandas:  # whatever carries names is matched by name, never by position
            if isinstance(inputs, pandas.Series):
                inputs = inputs.to_frame() if (inputs.name,) == self.inputs else [inputs]
            is_list = isinstance(inputs, list | tuple) and len(inputs) > 0
            if is_list and isinstance(inputs[0], pandas.Series):
                inputs = pandas.DataFrame(list(inputs))
            if isinstance(inputs, pandas.DataFrame):
                return self.encoding.encode(inputs)
        try:
            return finite_rows("inputs", inputs, len(self.columns))
        except ValueError:
            only_numbers = all(each.kind == "number" for each in self.encoding.inputs)
            if only_numbers and self.encoding.gaps == "drop":
                raise
        cells = np.asarray(inputs, dtype=object)
        if cells.shape[1:] != (len(self.inputs),):
            raise ValueError(
                f"inputs must have the shape (rows, {len(self.inputs)}), not {cells.shape}: each "
                f"row holds {', '.join(self.inputs)}. Even a single row goes in two pairs of "
                "brackets: [[...]]."
            )
        import pandas as pd

        return self.encoding.encode(pd.DataFrame(cells, columns=self.inputs).infer_objects())


def as_data(data: object) -> Data:
    """What a caller passed as `data`, where None stands for the lesson's rows."""
    if data is None:
        return lesson_data()
    if not isinstance(data, Data):
        raise ValueError(
            f"data must come from coolant.split(table, inputs=[...], target=...), "
            f"but it is of type {type(data).__name__}."
        )
    return data


def _fit_scaler(data: Data, settings: Settings) -> Scaler:
    columns = np.column_stack([data.train.x, data.train.y])
    with np.errstate(over="ignore", invalid="ignore"):
        if settings.scaling == "minmax":
            scaler = Scaler.minmax(columns, data.scale_groups, settings.minmax_range)
        else:
            scaler = Scaler.zscore(columns, data.scale_groups)
    for name, spread in zip([*data.columns, data.target], scaler.spread, strict=True):
        if not 0 < spread < np.inf:
            raise ValueError(f"{name!r} is too large or too small to scale. Change its unit.")
    return scaler
