"""Find the faults in a log, and drop rows by rules that keep count."""

from collections.abc import Mapping

import pandas as pd

from coolant.cooling import INPUTS, TARGET
from coolant.core.checks import whole_number
from coolant.core.settings import MAX_ROWS
from coolant.sensors.log import M3_H_PER_KG_S

LOWEST_FLOW = 10 / M3_H_PER_KG_S  # kg/s; below it the pump is off, starting or stopping
IDLE_LOAD = 10.0  # kW; a plant at rest may rightly repeat a small heat load all night


def frozen(readings: pd.Series, rows: int = 4) -> pd.Series:
    """Whether each reading is one of at least `rows` equal readings, one after another."""
    rows = whole_number("rows", rows, 2, MAX_ROWS)
    return readings.groupby(_run_numbers(readings)).transform("size") >= rows


def stretches(log: pd.DataFrame, marked: pd.Series) -> pd.DataFrame:
    """The `first` and `last` time, and the `rows`, of each unbroken run of marked rows.

    The longest run comes first.
    """
    _check_marks(log, "marked", marked)
    times = log["time"][marked].groupby(_run_numbers(marked)[marked])
    found = pd.DataFrame({"first": times.first(), "last": times.last(), "rows": times.size()})
    return found.sort_values("rows", ascending=False, kind="stable", ignore_index=True)


def standard_rules(log: pd.DataFrame) -> dict[str, pd.Series]:
    """For each reason to drop a row, the rows that it marks.

    No rule looks at the target's value: such a rule could drop rows for being hard to predict.
    """
    return {
        "a value is missing": log[[*INPUTS, TARGET]].isna().any(axis=1),
        "heat load frozen": frozen(log["heat_load_kw"]) & (log["heat_load_kw"] > IDLE_LOAD),
        "inlet impossible": (log["inlet_c"] <= 0) | (log["inlet_c"] >= 100),
        "pump off": log["flow_kg_s"] < LOWEST_FLOW,
    }


def apply_rules(
    log: pd.DataFrame, rules: Mapping[str, pd.Series]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that no rule marks, and a table that counts the others.

    For each rule the table gives the rows it `marks`, those it `drops` (which no earlier rule
    had taken) and those `left`.
    """
    keep = pd.Series(True, log.index)
    counts = []
    for reason, marked in rules.items():
        _check_marks(log, f"The rule {reason!r}", marked)
        dropped = keep & marked
        keep &= ~marked
        counts.append((marked.sum(), dropped.sum(), keep.sum()))
    return log[keep].copy(), pd.DataFrame(counts, list(rules), ["marks", "drops", "left"])


def _run_numbers(values: pd.Series) -> pd.Series:
    """A number for each row, which goes up whenever the value changes or is missing."""
    return values.ne(values.shift()).fillna(True).cumsum()


def _check_marks(log: pd.DataFrame, name: str, marked: object) -> None:
    if not (
        isinstance(marked, pd.Series)
        and marked.index.equals(log.index)
        and pd.api.types.is_bool_dtype(marked)
        and not marked.hasnans
    ):
        raise ValueError(
            f'{name} must be True or False for every row of this log, as in log["flow_kg_s"] < 3.'
        )
