"""Choose a table's inputs and target, and split its rows."""

import warnings
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from coolant.core import splits
from coolant.core.checks import Array, Indices, one_of, whole_number
from coolant.core.random_numbers import MAX_SEED
from coolant.core.settings import check_size
from coolant.tables.arguments import Answers
from coolant.tables.column_questions import MAX_LEVELS, read_input, read_numbers, read_time
from coolant.tables.columns import Column, categories, check_table, columns_of, find_column
from coolant.tables.data import Data, Rows
from coolant.tables.encoding import Encoding, Input, Mask
from coolant.tables.row_questions import copies_to_drop, totals_to_drop

MIN_ROWS = 5  # 3 + 1 + 1
WOULD_LEAK = "its group is in one set and its time in another"


class LeftOutWarning(UserWarning):
    """Some rows of a table are in none of the three sets."""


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
    (each group stays in one set). With both, the held-out rows are later rows of other groups,
    and often over half of the rows then fit no set.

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
    keys = list(dict.fromkeys([*input_keys, target_key, *rules]))
    chosen = columns_of(table, keys)
    totals = totals_to_drop(table, chosen, answers)
    copies = copies_to_drop(chosen, answers, at_random=not rules)
    reasons = dict.fromkeys(totals, "a total") | dict.fromkeys(copies, "a copy of an earlier row")
    labels = table.index
    positions = np.delete(np.arange(len(table)), totals + copies)
    if reasons:
        table = table.iloc[positions]
        chosen = columns_of(table, keys)

    # 2. Read the chosen columns.
    columns = dict(zip(keys, chosen, strict=True))
    readings = {}
    cells = {}
    for key in input_keys:
        readings[key], cells[key] = read_input(columns[key], answers)
    _, y = read_numbers(columns[target_key], answers, is_target=True)
    moments = None if time_key is None else read_time(columns[time_key], answers)
    ranks = None if group_key is None else _group_ranks(columns[group_key], answers)

    # 3. Leave out the rows that lack what a row needs.
    lacks = {str(key): pd.isna(cells[key]) for key in input_keys if gaps == "drop"}
    lacks[str(target_key)] = np.isnan(y)
    if moments is not None:
        lacks[str(time_key)] = np.isnan(moments)
    if ranks is not None:
        lacks[str(group_key)] = ranks < 0
    is_lacking = np.any(list(lacks.values()), axis=0)
    reasons |= _what_each_lacks(lacks, positions)
    kept = np.flatnonzero(~is_lacking)
    _check_enough(len(kept), lacks)

    # 4. Deal the other rows into the three sets.
    parts = _deal(kept, moments, ranks, seed)
    is_unplaced = ~is_lacking
    is_unplaced[np.concatenate(parts)] = False
    reasons |= dict.fromkeys(positions[is_unplaced].tolist(), WOULD_LEAK)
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
            group=None if group_key is None else np.asarray(columns[group_key].series)[part],
            time=None if moments is None else moments[part],
            missing=np.isnan(own_values) if has_gaps else None,
        )

    train, validation, test = map(as_rows, parts)
    method = _in_words(time_key, group_key, seed)
    omitted = _omitted(labels, reasons)
    data = Data(
        encoding.names, str(target_key), train, validation, test, method, omitted, encoding=encoding
    )
    if warn:
        for message in _about_left_out(len(labels), lacks, is_unplaced, rules):
            warnings.warn(message, LeftOutWarning, stacklevel=2)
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
    twice = [column for column, count in Counter(columns).items() if count > 1]
    if twice:
        raise ValueError(f"inputs names {twice[0]!r} twice. Name each column once.")
    return columns


def _group_ranks(column: Column, answers: Answers) -> Indices:
    """Each row's place among the sorted groups, or -1 if it has none."""
    groups = column.series
    missing = answers.given("missing", column.name)
    if missing:
        names, _ = column.read({"kind": "categories", "missing": missing})
        groups = groups.where(pd.notna(names))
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


def _fit_input(each: Input, cells: np.ndarray, train: Indices) -> tuple[Input, Array]:
    """The input as the training set defines it, and one number for each of its cells."""
    if pd.isna(cells[train]).all():
        raise ValueError(
            f"Column {each.name!r} is empty in every training row, so nothing can be learned "
            "from it. Take it out of the inputs."
        )
    if each.kind == "category":
        each = replace(each, levels=_levels(each.name, cells, train))
    values = each.as_numbers(cells)
    return each.fitted_to(values[train]), values


def _levels(name: str, cells: np.ndarray, train: Indices) -> tuple[str, ...]:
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
    return tuple(" ".join(cell.split()) for cell in cells[first_rows])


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


def _what_each_lacks(lacks: dict[str, Mask], positions: Indices) -> dict[int, str]:
    """Words such as "missing speed, fuel", for the position of each row that lacks something."""
    names: dict[int, list[str]] = {}
    for name, rows in lacks.items():
        for position in positions[rows].tolist():
            names.setdefault(position, []).append(name)
    return {position: f"missing {', '.join(lacking)}" for position, lacking in names.items()}


def _omitted(labels: pd.Index, reasons: dict[int, str]) -> dict[str, Any]:
    """The label of each row that is left out, and the reason."""
    if not reasons:
        return {}
    rows = sorted(reasons)
    return {"row": labels[rows].to_flat_index(), "reason": [reasons[row] for row in rows]}


def _about_left_out(
    total: int, lacks: dict[str, Mask], is_unplaced: Mask, rules: list[Hashable]
) -> Iterator[str]:
    """A warning for each cause of leaving rows out that the user did not ask for."""
    lacking = np.any(list(lacks.values()), axis=0).sum()
    if lacking:
        message = f"Left out {lacking:,} of {total:,} rows for missing values ({_count(lacks)})."
        for key in rules:
            if lacks[str(key)].any():
                message += f" Without its {str(key)!r}, a row could belong to any of the sets."
        yield f"{message} The result's left_out lists them."
    if is_unplaced.any():
        yield (
            f"Left out {is_unplaced.sum():,} of {total:,} rows, so that no two sets share a group "
            "or a period. To use every row, split by time or by group alone."
        )
