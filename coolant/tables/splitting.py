"""Choose a table's inputs and target, and split its rows."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from coolant.core import splits
from coolant.core.checks import Array, Indices, one_of, whole_number
from coolant.core.random_numbers import MAX_SEED
from coolant.core.settings import check_size
from coolant.tables.answers import Answers
from coolant.tables.columns import categories, check_table, find_column, read_column
from coolant.tables.data import Data, Rows
from coolant.tables.encoding import Encoding, Input, Mask
from coolant.tables.questions import MAX_LEVELS, how_to_read, rows_to_drop, time_column

MIN_ROWS = 5  # 3 + 1 + 1
KEPT_APART = "kept apart: its group belongs to one set, and its time to another"


class LeftOutWarning(UserWarning):
    """Some rows of a table have a missing value, and are in no part of the split."""


def split(
    table: pd.DataFrame,
    inputs: Sequence[str],
    target: str,
    *,
    time: str | None = None,
    group: str | None = None,
    seed: int = splits.SPLIT_SEED,
    gaps: str = "impute",
    missing: Sequence[Any] = (),
    keep: Sequence[Any] = (),
    text: Sequence[str] = (),
    zero: Sequence[Any] = (),
    drop: Sequence[str] = (),
    dates: Mapping[str, str] | None = None,
    warn: bool = True,
) -> Data:
    """Split a table 60/20/20 into a training set, a validation set and a test set.

    An input may hold numbers, true and false, categories or dates. Rows are dealt at random,
    unless `time` names a column (the earliest rows train and the latest test) or `group` does
    (each group stays in one set). With both, the held-out rows are later rows of other groups.

    A gap in an input is imputed from the training set; `gaps="drop"` leaves such rows out. A row
    with no target, time or group is always left out. `left_out` lists these rows, and a warning
    counts them unless `warn=False`.

    If a chosen column is in doubt, it raises a question that names the argument for each answer:
    values that are `missing` or mean `zero`, what to `keep` or `drop`, columns that are `text`,
    and the format of `dates`. A model keeps the answers, and reads new tables by them.
    """
    *input_keys, target_key = _chosen_columns(table, inputs, target)
    time_key = None if time is None else find_column(table, time)
    group_key = None if group is None else find_column(table, group)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    one_of("gaps", gaps, ("impute", "drop"))
    answers = Answers.of(
        table, missing=missing, keep=keep, text=text, zero=zero, drop=drop, dates=dates
    )

    # 1. Leave out totals and copies, if the user says so.
    rules = [key for key in (time_key, group_key) if key is not None]
    chosen = list(dict.fromkeys([*input_keys, target_key, *rules]))
    labels = table.index
    reasons = np.full(len(table), "", dtype=object)  # why each row is in no set
    for reason, rows in rows_to_drop(table, chosen, answers, at_random=not rules).items():
        reasons[rows] = reason
    remaining = np.flatnonzero(reasons == "")
    if len(remaining) < len(table):
        table = table.iloc[remaining]

    # 2. Read the chosen columns.
    readings = {key: how_to_read(table, key, answers) for key in input_keys}
    readings[target_key] = how_to_read(table, target_key, answers, target=True)
    cells = {key: read_column(table, key, reading)[0] for key, reading in readings.items()}
    moments = None if time_key is None else _as_moments(time_column(table, time_key, answers))
    ranks = None if group_key is None else _group_ranks(table, group_key, answers)

    # 3. Leave out the rows that lack what a row needs.
    needed = [*input_keys, target_key] if gaps == "drop" else [target_key]
    lacks = {str(key): cells[key].isna().to_numpy() for key in needed}
    if moments is not None:
        lacks[str(time_key)] = np.isnan(moments)
    if ranks is not None:
        lacks[str(group_key)] = ranks < 0
    reasons[remaining] = _reasons(lacks, len(table))
    kept = np.flatnonzero(reasons[remaining] == "")
    _check_enough(len(kept), lacks)

    # 4. Deal the other rows into the three sets.
    parts = _deal(kept, moments, ranks, seed)
    reasons[remaining[np.setdiff1d(kept, np.concatenate(parts), assume_unique=True)]] = KEPT_APART
    y = cells[target_key].to_numpy(np.float64)
    _check_varies(str(target_key), y[parts[0]])

    # 5. Learn the encoding from the training set alone, and apply it to all three.
    fitted = []
    values = np.empty((len(input_keys), len(table)))
    for place, key in enumerate(input_keys):
        kind = readings[key]["kind"]
        is_trend = kind == "dates" or (kind == "numbers" and key == time_key)
        each = Input(str(key), readings[key], is_trend=is_trend)
        each, values[place] = _fit_input(each, cells[key], parts[0])
        fitted.append(each)
    encoding = Encoding(tuple(fitted), gaps)
    check_size(len(table), len(encoding.columns))
    has_gaps = gaps == "impute" and np.isnan(values).any()

    def as_rows(part: Indices) -> Rows:
        own_values = values.take(part, axis=1).T
        return Rows(
            encoding.expand(own_values),
            y[part],
            index=table.index.take(part),
            group=None if group_key is None else table[group_key].to_numpy()[part],
            time=None if moments is None else moments[part],
            missing=np.isnan(own_values) if has_gaps else None,
        )

    train, validation, test = map(as_rows, parts)
    method = _in_words(time_key, group_key, seed)
    omitted = _omitted(labels, reasons)
    data = Data(
        encoding.names, str(target_key), train, validation, test, method, omitted, encoding=encoding
    )
    if warn and len(kept) < len(table):
        message = (
            f"Left out {len(table) - len(kept):,} of {len(table):,} rows for missing values "
            f"({_count(lacks)}). The result's left_out lists them."
        )
        warnings.warn(message, LeftOutWarning, stacklevel=2)
    if warn:
        for note in data.notes:
            warnings.warn(note, stacklevel=2)
    return data


def _chosen_columns(table: pd.DataFrame, inputs: Sequence[str], target: str) -> list[Hashable]:
    """The table's own names for the inputs, and then for the target."""
    check_table(table)
    if table.empty:
        raise ValueError("The table is empty: it has no rows to split.")
    wanted = list(inputs) if pd.api.types.is_list_like(inputs) else [inputs]
    if not wanted:
        raise ValueError("inputs is empty. Choose at least one column to predict from.")
    check_size(len(table), len(wanted))
    columns = [find_column(table, name) for name in [*wanted, target]]
    if columns[-1] in columns[:-1]:
        raise ValueError(
            f"The target {columns[-1]!r} is also among the inputs, so the network would be "
            "handed the answer. Take it out of the inputs."
        )
    twice = [column for column in columns if columns.count(column) > 1]
    if twice:
        raise ValueError(f"inputs names {twice[0]!r} twice. Name each column once.")
    return columns


def _as_moments(column: pd.Series) -> Array:
    """Times as numbers, with NaN for a gap. Dates become microseconds since 1970."""
    kind = column.dtype.kind
    numbers = column.to_numpy(f"{kind}8[us]") if kind in "mM" else column.to_numpy()
    return np.where(column.isna(), np.nan, numbers.astype(np.float64))


def _group_ranks(table: pd.DataFrame, key: Hashable, answers: Answers) -> Indices:
    """Each row's place among the sorted groups, or -1 if it has none."""
    groups = table[key]
    reading = {"kind": "categories", "missing": answers.given("missing", key)}
    if reading["missing"]:
        groups = groups.where(read_column(table, key, reading)[0].notna().to_numpy())
    if groups.dtype.kind == "O":  # "Ship A" and "ship a " are one group, or it could be in two sets
        return categories(groups)[0]
    return pd.factorize(groups, sort=True)[0]


def _deal(kept: Indices, moments: Array | None, ranks: Indices | None, seed: int) -> list[Indices]:
    """The places in the table of the training set, the validation set and the test set."""
    if moments is not None and ranks is not None:
        parts = splits.by_time_and_group(moments[kept], ranks[kept], seed)
    elif moments is not None:
        parts = splits.by_time(moments[kept])
    elif ranks is not None:
        parts = splits.by_group(ranks[kept], seed)
    else:
        parts = splits.at_random(len(kept), seed)
    return [kept[part] for part in parts]


def _in_words(time: Hashable, group: Hashable, seed: int) -> str:
    rules = []
    if time is not None:
        rules.append(f"by time ({time})")
    if group is not None:
        rules.append(f"by group ({group}, seed {seed})")
    return " and ".join(rules) or f"at random (seed {seed})"


def _fit_input(each: Input, cells: pd.Series, train: Indices) -> tuple[Input, Array]:
    """The input as the training set defines it, and one number for each of its cells."""
    if cells.isna().to_numpy()[train].all():
        raise ValueError(
            f"Column {each.name!r} is empty in every training row, so nothing can be learned "
            "from it. Take it out of the inputs."
        )
    if each.kind == "category":
        each = replace(each, levels=_levels(each.name, cells, train))
    values = each.as_numbers(cells)
    return each.fitted_to(values[train]), values


def _levels(name: str, cells: pd.Series, train: Indices) -> tuple[str, ...]:
    """The categories of the training set, each as it is first spelt there."""
    codes, names = categories(cells)
    train = np.sort(train[codes[train] >= 0])
    first_rows = train[np.unique(codes[train], return_index=True)[1]]
    filled = np.count_nonzero(codes >= 0)
    if len(first_rows) > MAX_LEVELS or len(names) > max(filled / 2, 3):
        raise ValueError(
            f"Column {name!r} looks like an id or free text: it has {len(names):,} different "
            f"values in {filled:,} rows. Categories must repeat, and there may be {MAX_LEVELS} at "
            "most. Take it out of the inputs."
        )
    return tuple(" ".join(cell.split()) for cell in cells.iloc[first_rows])


def _check_varies(target: str, y: Array) -> None:
    if y.min() == y.max():
        raise ValueError(
            f"The target {target!r} is constant: it is {y[0]:g} in every training row, "
            "so there is nothing to learn. Choose a target that varies."
        )


def _check_enough(count: int, lacks: dict[str, Mask]) -> None:
    if count < MIN_ROWS:
        missing = f" Missing values: {_count(lacks)}." if _count(lacks) else ""
        raise ValueError(
            f"Too few rows to split: {count} can be used, and it takes at least {MIN_ROWS}."
            f"{missing} Bring more rows, or choose fuller columns."
        )


def _count(lacks: dict[str, Mask]) -> str:
    return ", ".join(f"{rows.sum():,} in {name!r}" for name, rows in lacks.items() if rows.any())


def _reasons(lacks: dict[str, Mask], count: int) -> np.ndarray:
    """For each row, words such as "missing speed, fuel", or none if it lacks nothing."""
    reasons = np.full(count, "", dtype=object)
    for name, rows in lacks.items():
        reasons[rows] = [f"{said}, {name}" if said else f"missing {name}" for said in reasons[rows]]
    return reasons


def _omitted(labels: pd.Index, reasons: np.ndarray) -> dict[str, Any]:
    """The label of each row that is left out, and the reason."""
    rows = np.flatnonzero(reasons != "")
    if not len(rows):
        return {}
    return {"row": labels[rows].to_flat_index(), "reason": list(reasons[rows])}
