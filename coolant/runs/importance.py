"""Permutation importance: how much worse a model does when one input is shuffled."""

from collections.abc import Iterator, Sequence

import numpy as np

from coolant.core.batches import Pausing
from coolant.core.checks import Array, Indices
from coolant.core.metrics import rmse
from coolant.core.random_numbers import Mulberry32
from coolant.runs.model import Model
from coolant.tables.data import Rows

# These bound the time.
MOST_ROWS = 1000  # in each shuffled copy
MOST_REPEATS = 10  # of one row in a copy
MOST_CELLS = 2_000_000  # in all the copies together
FEWEST_ROWS = 50  # in each copy, however wide the table


def importances(model: Model, rows: Rows) -> Pausing[dict[str, float]]:
    """The rise in RMSE for each input, largest first."""
    layout = [columns for _, columns in model.encoding.layout()]
    sample, copies = shuffled(rows.x, layout, count=min(MOST_REPEATS * len(rows), MOST_ROWS))
    y = rows.y[sample]
    unshuffled = rmse(model.predict(rows.x[sample]) - y)
    rises = {}
    for name, copy in zip(model.inputs, copies, strict=True):
        rises[name] = float(rmse(model.predict(copy) - y) - unshuffled)
        yield
    return dict(sorted(rises.items(), key=lambda item: -item[1]))


def shuffled(x: Array, inputs: Sequence[slice], count: int) -> tuple[Indices, Iterator[Array]]:
    """The numbers of `count` rows of x, and a copy of those rows with each input shuffled.

    If x has few rows, each is used several times. If it is very wide, there are fewer than `count`.
    """
    stream = Mulberry32(0)
    count = min(count, FEWEST_ROWS + MOST_CELLS // x.shape[1] ** 2)
    rows = np.resize(stream.order(len(x)), count)
    sample = x[rows]
    others = sample[stream.order(count)]

    def with_shuffled(columns: slice) -> Array:
        copy = sample.copy()
        copy[:, columns] = others[:, columns]
        return copy

    return rows, map(with_shuffled, inputs)
