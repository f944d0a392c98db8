"""Chapter 02: cut, scale, find a leak, and shuffle."""

from typing import Any

import numpy as np

from coolant.cooling import readings
from coolant.core.checks import Array, Indices
from coolant.core.random_numbers import Mulberry32
from coolant.exercises.declare import exercise


@exercise(
    cases=lambda: [
        (np.array([7, 2, 9, 0, 4, 1, 8, 5, 3, 6]),),
        (Mulberry32(1).order(25),),
        (Mulberry32(2).order(240),),
    ],
    returns=["train", "validation", "test"],
    hints=[
        "There are two cuts: after 60% of the rows, and after 80% of them.",
        "A slice needs whole numbers: `round(0.6 * len(order))`.",
        "`order[:a]`, `order[a:b]` and `order[b:]` leave nothing out and share nothing.",
    ],
)
def split_rows(order: Indices) -> tuple[Indices, Indices, Indices]:
    first, second = round(0.6 * len(order)), round(0.8 * len(order))
    return order[:first], order[first:second], order[second:]


split_rows.mistakes_from("""
    order[first:second], order[second:] -> order[second:], order[first:second]
        Validation and test have changed places. Validation takes the middle piece.
    order[first:second], order[second:] -> order[: second - first], order[: second - first]
        Your held-out sets start at the first row again, so they are training rows too. That is a
        leak. Each set starts where the one before it ends.
    0.8 -> 0.2
        A slice runs from a start to an end, not from a start for a length. Validation holds 20% of
        the rows, but it ends at 80%.
    return order[:144], order[144:192], order[192:]
        You cut at 144 and 192, which suits 240 rows only. Work out both cuts from `len(order)`.
    return order[:60], order[60:80], order[80:]
        You cut after 60 and 80 rows. Those are percentages: take 0.6 and 0.8 of `len(order)`.
    return [len(part) for part in split_rows(order)]
        Those are the sizes of the sets. Return the row numbers in them, as slices of `order`.
    order = np.arange(len(order))
        You cut the row numbers 0, 1, 2, … and lost the shuffle. Cut `order` itself.
    order[first:second], order[second:] -> order[first + 1 : second], order[second + 1 :]
        A row falls out at each cut. A slice leaves out its end, so the next slice starts at that
        same number, with no `+ 1`.
""")


def _tables() -> list[tuple[Array, Indices]]:
    small = np.array([[200.0, 10], [700, 40], [400, 20], [600, 15], [300, 35]])
    # The last column varies only in a held-out row.
    stuck = np.array([[0.1, 0.5], [0.5, 0.5], [0.3, 26], [0.8, 0.5]])
    return [
        (small, np.array([0, 2, 3])),
        (Mulberry32(3).draw(432).reshape(144, 3) * [700, 30, 20], np.arange(1, 144, 2)),
        (stuck, np.array([0, 1, 3])),
    ]


@exercise(
    cases=_tables,
    returns=["μ", "σ"],
    hints=[
        "`table[train]` holds the training rows. Nothing else may enter μ or σ.",
        "`.mean(axis=0)` and `.std(axis=0)` give one number for each column.",
        "A column is constant if its `.max(axis=0)` equals its `.min(axis=0)`. "
        "`np.where(constant, 1.0, sigma)` puts 1 in those places.",
    ],
)
def fit_scaler(table: Array, train: Indices) -> tuple[Array, Array]:
    rows = table[train]
    # Rounding can leave a constant column with a tiny σ, so compare its extremes.
    constant = rows.max(axis=0) == rows.min(axis=0)
    return rows.mean(axis=0), np.where(constant, 1.0, rows.std(axis=0))


fit_scaler.mistakes_from("""
    table[train] -> table
        You fitted the scaler on all the rows. The held-out rows have moved μ and σ, so they have
        leaked into training. Use `table[train]` only.
    np.where(constant, 1.0, rows.std(axis=0)) -> table.std(axis=0)
        μ comes from the training rows, but σ comes from all of them. That is still a leak.
    np.where(constant -> np.where(False
        A column that is constant in the training rows has σ = 0, and scaling would divide by it.
        Give such a column σ = 1.
    np.where(constant, 1.0, -> np.maximum(1.0,
        You raised every small σ to 1. A σ below 1 is fine: replace it only in a constant column.
    table[train] -> train
        `train` holds only the numbers of the training rows. Their values are `table[train]`.
    table[train] -> table[: len(train)]
        You took the first rows of the table. After the shuffle the training rows lie anywhere in
        it, and `table[train]` picks them.
    rows.std -> rows.var
        That is the variance, σ². Take its square root to get back to the column's own unit.
    axis=0 ->
        You took one mean over the whole table, which mixes kW with kg/s. With `axis=0` each column
        gets its own.
    axis=0 -> axis=1
        You averaged along each row. `axis=0` runs down the rows, and leaves one number a column.
    std(axis=0) -> std(axis=0, ddof=1)
        That is the sample standard deviation, which divides by N − 1. We use the population one,
        which divides by N. NumPy's `.std` does so by default; pandas needs `ddof=0`.
""")


def _values_and_scalers() -> list[tuple[Array, Any, Any]]:
    z = np.array([[0.5137, 2.2], [-1.0429, 4.1], [3.3, -0.5861]])
    return [
        (np.array([1.0, 0.0, -2.0]), 25.0, 6.0),
        (z, np.array([450.3, 25.1]), np.array([201.7, 8.6])),
    ]


@exercise(
    cases=lambda: [(z * sigma + mu, mu, sigma) for z, mu, sigma in _values_and_scalers()],
    returns=["z"],
    hints=[
        "First ask how far x is from μ. Then measure that distance in units of σ.",
        "No loop is needed: NumPy applies `mu` and `sigma` to every row. Mind the brackets.",
    ],
)
def scale(x: Array, mu: Array, sigma: Array) -> Array:
    return (x - mu) / sigma


scale.mistakes_from("""
    (x - mu) -> x - mu
        Brackets are missing: Python divides before it subtracts, so only μ was divided by σ.
    mu, sigma = x.mean(axis=0), x.std(axis=0)
        You worked out a new μ and σ from x. Every set, and every new row, must use the μ and σ of
        the training set. Otherwise the same z would mean another temperature each time.
    x - mu -> mu - x
        The sign is flipped. A value above the mean gets a positive z: subtract μ from x.
""")


@exercise(
    cases=lambda: [(readings(3, seed=1),), (readings(50, seed=2),)],
    returns=["the table of inputs"],
    hints=[
        "No honest model stays below the noise floor. So an input must hold some of the noise.",
        "Which of Q, m, Tᵢ and Tₒ will you not have when you need a prediction?",
        "In one second, Q kilojoules go into m kilograms of water.",
    ],
    bug=["Q / m -> 4.18 * (To - Ti)"],
)
def four_inputs(table: Array) -> Array:
    Q, m, Ti, To = table.T  # noqa: RUF059
    heat_per_kg = Q / m
    return np.column_stack([Q, m, Ti, heat_per_kg])


four_inputs.mistakes_from("""
    Q / m -> To - Ti
        The fourth input is now the measured rise. That still comes from the target, Tₒ.
    Q / m -> Q / (4.18 * m)
        The leak is gone, but that is the rise in °C. The heat per kilogram, in kJ/kg, has no 4.18.
    , heat_per_kg] -> ]
        Dropping the input does end the leak. But it can be computed from Q and m alone, so keep it.
""")


@exercise(
    cases=lambda: [
        (4, np.array([0.3, 0.9, 0.1])),
        (6, np.array([0.95, 0.5, 0.7, 0.1, 0.6])),
        (240, Mulberry32(1701).draw(239)),
    ],
    returns=["the order"],
    hints=[
        "Start from `order = np.arange(count)`. `range(count - 1, 0, -1)` counts down to 1.",
        "`zip(range(count - 1, 0, -1), draws)` gives each place `i` its own draw `u`.",
        "The partner is `j = int(u * (i + 1))`. Swap in one line: `a, b = b, a`.",
    ],
)
def shuffled_order(count: int, draws: Array) -> Indices:
    order = np.arange(count)
    for i, u in zip(range(count - 1, 0, -1), draws, strict=True):
        j = int(u * (i + 1))
        order[i], order[j] = order[j], order[i]
    return order


shuffled_order.mistakes_from("""
    (i + 1) -> i
        You multiplied u by i, not by i + 1. Then j is never i, so no row can stay in its place and
        most orders can never come up.
    (i + 1) -> count
        You chose j among all the places. Choose among places 0 to i only: the later ones are
        settled, and disturbing them makes some orders more likely than others.
    range(count - 1, 0, -1) -> range(1, count)
        You walked up from place 1. That is a fair shuffle too, but another one. To get the same
        split as ours, start at the last place and walk down.
    0, -1), draws, strict=True -> 1, -1), draws
        Your loop stops at place 2. `range` leaves out its end, so to reach 1 write
        `range(count - 1, 0, -1)`.
    draws, strict=True -> draws[:1]
        Only the first swap is made. Is `return` indented inside the loop?
    0, -1), draws, strict=True -> 0), draws
        Nothing was swapped. To count down, `range` needs a step: `range(count - 1, 0, -1)`.
    u * -> draws[0] *
        Every swap uses the first draw. Each place needs the next one.
    (i + 1) -> i + 1
        Brackets are missing: `u * i + 1` adds 1 after it multiplies. Write `u * (i + 1)`.
    u * -> draws[i] *
        You ask for one draw too many. The first swap, at the last place, takes `draws[0]`, and
        there is no swap at place 0.
    u * -> draws[i - 1] *
        You took the draws from the end, as `draws[i - 1]`. The first draw belongs to the first
        swap, which is the one at the last place.
    order[i], order[j] = order[j], order[i] -> order[i] = order[j]
        Your swap takes two steps, and the first overwrites the value that the second needs. Some
        rows now appear twice. Swap at once: `order[i], order[j] = order[j], order[i]`.
""")
