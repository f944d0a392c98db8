"""What every trained model can do: predict, flag unfamiliar rows, report and save."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from coolant.cooling import lesson_data
from coolant.core.checks import Array, finite_rows
from coolant.core.metrics import score
from coolant.core.scaling import Scaler, extremes
from coolant.core.settings import Settings
from coolant.core.threads import one_thread
from coolant.core.training import ScaledRows
from coolant.files import FilePath
from coolant.runs import seen_rows
from coolant.runs.report import Report, fit_baselines
from coolant.runs.seen_rows import Hashes
from coolant.tables.data import Data, Levels, Rows, column_names

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False, repr=False, kw_only=True)
class Model:
    """The part that a `Run` shares with the result of `coolant.fit`."""

    settings: Settings
    scaler: Scaler
    """Fitted on the training rows: one entry for each of `columns`, then one for the target."""
    inputs: tuple[str, ...]
    levels: Levels
    target: str
    input_range: Array
    """The lowest and the highest training value of each column, of shape (2, columns)."""
    data: Data | None = None
    """The rows that it was trained on. A loaded model has them only if they are the lesson's."""
    on_file: tuple[str, Hashes | None] = ("", None)
    """In place of `data`: its fingerprint, and its training rows if the checkpoint lists them."""
    trained_earlier: Hashes | None = field(default_factory=lambda: np.empty(0, np.uint64))
    """The training rows of any data before this, or None if nobody can tell which they were."""
    periods: Array
    """The first and the last training moment of each of its splits by time."""

    @staticmethod
    def facts_of(data: Data, settings: Settings) -> dict[str, Any]:
        """The fields of a new model. Only the training rows decide them."""
        scaler, ends = _fit_scaler(data, settings), extremes(data.train.x)
        facts: dict[str, Any] = {
            "inputs": data.inputs,
            "levels": data.levels,
            "target": data.target,
        }
        facts["periods"] = seen_rows.period(data.train)
        return dict(facts, settings=settings, scaler=scaler, input_range=ends, data=data)

    @property
    def columns(self) -> tuple[str, ...]:
        """What the network is fed: the inputs, with a column of 0 and 1 for each level."""
        return column_names(self.inputs, self.levels)

    @property
    def fingerprint(self) -> str:
        """Tells the rows and the split that it was trained on from any others."""
        return self.on_file[0] if self.data is None else self.data.fingerprint

    @property
    def trained_on(self) -> Hashes | None:
        """A hash of each training row of that data, and of each training group."""
        return self.on_file[1] if self.data is None else seen_rows.trained_on(self.data)

    @property
    def parameter_count(self) -> int:
        """The number of weights and biases."""
        raise NotImplementedError

    @property
    def recipe(self) -> str:
        """How the model was made, in one line."""
        return self.settings.as_arguments()

    def scaled(self, rows: Rows) -> ScaledRows:
        """The inputs z and targets y of these rows, as the network sees them."""
        return self.scaler[:-1].scale(rows.x), self.scaler[-1].scale(rows.y)

    def predict(self, inputs: ArrayLike | pd.DataFrame) -> Array:
        """Predict in the target's own unit, from rows of inputs or a DataFrame's named columns."""
        z = self.scaler[:-1].scale(self._as_rows(inputs))
        with one_thread():
            return self.scaler[-1].unscale(self._predict_scaled(z))

    def outside_range(self, inputs: ArrayLike | pd.DataFrame) -> NDArray[np.bool_]:
        """For each row, whether it holds a number or a category beyond the training rows."""
        rows = self._as_rows(inputs)
        shares = rows[:, ~seen_rows.holds_numbers(self.inputs, self.levels)]
        beyond = (rows < self.input_range[0]) | (rows > self.input_range[1])
        return beyond.any(axis=1) | (shares % 1 > 0).any(axis=1)  # a new level is a bit of each

    def validation_report(self, data: Data | None = None) -> Report:
        """Score the validation rows, beside the baselines. Look as often as you like."""
        return self._report(self.own_rows(data), "validation")

    def test_report(self, data: Data | None = None) -> Report:
        """Score the test rows, beside the baselines. Look once, when the settings are final."""
        return self._report(self.own_rows(data), "test")

    def save(self, path: FilePath) -> None:
        """Write a checkpoint: all that is needed to predict or to resume, but not the rows."""
        from coolant.runs.checkpoint import write  # which has to know every kind of model

        write(self, path)

    def own_rows(self, data: Data | None = None) -> Data:
        """This model's data, whose validation and test rows it has never trained on."""
        model = self.with_rows(data)
        if model.trained_earlier is None:
            raise ValueError(
                "This run may have trained on these held-out rows, so it cannot be scored: it "
                "comes from a version 1 checkpoint, which does not list its training rows, and has "
                "moved to new rows since. Load the checkpoint from before that move, and call "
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
        data, earlier = self._with_own_columns(as_data(data)), self.trained_earlier
        same = seen_rows.kept_apart(data, earlier, self.periods)
        if same.fingerprint == self.fingerprint:
            if self.data is None and self.trained_on is None and not self._began_on(same):
                earlier = None
            periods = self.periods if len(self.periods) else seen_rows.period(same.train)
            return replace(self, data=same, trained_earlier=earlier, periods=periods)
        if not new_rows:
            version_1 = (
                " If the file is the same, an earlier Coolant may have taken its totals and its "
                'codes for "no reading" as rows: read it with keep=["codes", "totals"], or with '
                "one of the two."
            )
            raise ValueError(
                "data holds other rows, or another split, than this model was trained on. Pass the "
                "original data; or, to train further on new rows, use resume(..., new_rows=True)."
                + (version_1 if self.trained_on is None else "")
            )
        latest = self.trained_on
        earlier = None if earlier is None or latest is None else np.union1d(earlier, latest)
        data = seen_rows.kept_apart(data, earlier, self.periods)
        periods = np.vstack([self.periods, seen_rows.period(data.train)])
        wider = extremes(np.vstack([self.input_range, extremes(data.train.x)]))
        return replace(self, data=data, trained_earlier=earlier, periods=periods, input_range=wider)

    def _predict_scaled(self, z: Array) -> Array:
        raise NotImplementedError

    def _report(self, data: Data, part: str) -> Report:
        rows: Rows = getattr(data, part)
        own = score(rows.y, self.predict(rows.x))
        baselines = {name: score(rows.y, fit(rows.x)) for name, fit in fit_baselines(data).items()}
        return Report(own.rmse, own.mae, own.r2, baselines, part, len(rows), data.target)

    def _began_on(self, data: Data) -> bool:
        """A scaler is fitted once, so it gives away a run that has moved to other rows since."""
        fresh = _fit_scaler(data, self.settings)
        ends = self.scaler.scale([fresh.centre, fresh.centre + fresh.spread])
        return np.allclose(ends, [[0], [1]], rtol=0, atol=1e-9)

    def _with_own_columns(self, data: Data) -> Data:
        if (data.inputs, data.target, {*data.levels}) != (self.inputs, self.target, {*self.levels}):
            raise ValueError(
                f"data has other columns: {list(data.columns)} -> {data.target!r}, but this model "
                f"needs {list(self.columns)} -> {self.target!r}, in that order."
            )
        return data if data.columns == self.columns else seen_rows.with_levels(data, self.levels)

    def _as_rows(self, inputs: Any) -> Array:
        if self.levels or sys.modules.get("pandas"):  # without pandas there can be no DataFrame
            import pandas as pd

            from coolant.tables.columns import encode

            # Whatever carries names is matched by name, never by position.
            if isinstance(inputs, pd.Series):
                inputs = inputs.to_frame() if (inputs.name,) == self.inputs else [inputs]
            if isinstance(inputs, list | tuple) and inputs:
                if isinstance(inputs[0], pd.Series):
                    inputs = pd.DataFrame(list(inputs))
                elif self.levels and np.shape(inputs[0]) == (len(self.inputs),):
                    inputs = pd.DataFrame(list(inputs), columns=self.inputs)
            if isinstance(inputs, pd.DataFrame):
                inputs = encode(inputs, self.inputs, self.levels, complete=True)[0]
        return finite_rows("inputs", inputs, self.input_range.shape[1])


def as_data(data: object) -> Data:
    """What a caller passed as `data`, where None stands for the default rows."""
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
