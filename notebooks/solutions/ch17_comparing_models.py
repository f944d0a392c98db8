"""Chapter 17: cross-validation, the standard error of a difference, and bias and variance."""

from collections.abc import Callable
from typing import Any

import numpy as np

from coolant import Mulberry32, Scaler, straight_line
from coolant.core.baselines import Predictor
from coolant.core.checks import Array, Indices
from coolant.exercises.declare import exercise, require
from coolant.exercises.watch import recorded

Folds = list[tuple[Indices, Indices]]
Learner = Callable[[Array, Array], Predictor]


def _row_numbers(name: str, part: Any) -> list[int]:
    require(
        np.iterable(part) and all(np.ndim(entry) == 0 for entry in part),
        f"{name} should be one flat array of row numbers.",
    )
    rows = np.asarray(part)
    require(rows.size, f"{name} is empty.")
    require(
        rows.dtype != bool,
        f"{name} holds True and False, and the cells below need row numbers.",
        "`np.flatnonzero(mask)` gives the places where a mask is True.",
    )
    require(rows.dtype.kind in "iu", f"{name} should hold row numbers, of type `int`.")
    return rows.tolist()


def _sound_folds(folds: Any, rows: list[int], k: int) -> list[tuple[list[int], list[int]]]:
    """The folds as lists, if each splits `rows` in two and each row is held out exactly once."""
    require(isinstance(folds, list | tuple), "return a list, with one pair for each fold.")
    require(len(folds) == k, f"there should be {k} folds, and your list has {len(folds)}.")
    pairs = []
    for fold in folds:
        require(
            isinstance(fold, list | tuple) and len(fold) == 2,
            "each entry of your list should be a pair of arrays: (train, validation).",
        )
        train = _row_numbers("a training set", fold[0])
        validation = _row_numbers("a validation set", fold[1])
        both = sorted(set(train) & set(validation))
        require(not both, f"rows {both} are in both sets of one fold. That is a leak.")
        require(
            sorted(train + validation) == sorted(rows),
            f"the two sets of a fold should hold each of the {len(rows)} rows once. "
            f"Yours hold {sorted(train + validation)}.",
        )
        pairs.append((train, validation))

    def once_each(side: int) -> bool:
        return sorted(row for pair in pairs for row in pair[side]) == sorted(rows)

    require(
        once_each(1),
        "each row should be in exactly one validation set.",
        "Each pair is the wrong way round. The training set comes first." if once_each(0) else "",
    )
    return pairs


def _remark(pairs: list[tuple[list[int], list[int]]], ours: Folds) -> str:
    if [set(pair[1]) for pair in pairs] == [set(pair[1].tolist()) for pair in ours]:
        return "Each row is held out exactly once."
    return (
        "Each row is held out exactly once. Your folds are sound, but they are not the course's, "
        "so your numbers below will differ from those in the text."
    )


def _review_k_folds(folds: Any, order: Indices, k: int) -> str:
    pairs = _sound_folds(folds, order.tolist(), k)
    sizes = [len(validation) for _, validation in pairs]
    require(
        max(sizes) - min(sizes) <= 1,
        f"the validation sets have the sizes {sizes}. They should differ by one row at most.",
    )
    return _remark(pairs, k_folds(order, k))


def _follows_the_order(held_out: Callable[[Indices], list[Any]]) -> None:
    """`held_out(order)` gives an answer's validation sets for a shuffle of twelve things."""

    def sets(seed: int) -> list[set[int]]:
        return [set(rows) for rows in held_out(Mulberry32(seed).order(12))]

    require(sets(1) == sets(1), "one `order` gave other folds the second time. Do not shuffle it.")
    require(sets(1) != sets(2), "another `order` gave the same folds. Cut `order` itself.")


def _probe_k_folds(answer: Callable[..., Folds]) -> None:
    _follows_the_order(lambda order: [validation for _, validation in answer(order, 3)])


@exercise(
    cases=lambda: [(np.array([4, 0, 5, 2, 1, 3]), 3), (Mulberry32(3).order(14), 4)],
    returns=["the folds"],
    review=_review_k_folds,
    probe=_probe_k_folds,
    hints=[
        "Loop over `np.array_split(order, k)`. Each piece is one fold's validation set.",
        "`np.isin(order, validation)` is True for the rows in the piece. `~` turns that round.",
        "The training set is `order[~np.isin(order, validation)]`.",
    ],
)
def k_folds(order: Indices, k: int) -> Folds:
    folds = []
    for validation in np.array_split(order, k):
        train = order[~np.isin(order, validation)]
        folds.append((train, validation))
    return folds


k_folds.mistakes_from("""
    order[~np.isin(order, validation)] -> np.delete(order, validation)
        are in both sets
    order[~np.isin(order, validation)] -> order
        That is a leak
    order[~np.isin(order, validation)] -> ~np.isin(order, validation)
        holds True and False
    (train, validation) -> (validation, train)
        the wrong way round
    np.array_split(order, k) -> np.split(order[: len(order) // k * k], k)
        exactly one validation set
    np.array_split(order, k) -> np.split(order, np.arange(1, k) * (len(order) // k))
        differ by one row at most
    (train, validation)) -> validation)
        should be a pair of arrays
    order = np.arange(len(order))
        gave the same folds
""")


def _table(rows: int, k: int) -> tuple[Learner, Array, Array, Folds]:
    """Linear regression predicts alike under any scaling, so only the probe can see a leak."""
    stream = Mulberry32(rows)
    x = stream.draw(2 * rows).reshape(rows, 2) * [700, 30] + [100, 10]
    return straight_line, x, x[:, 0] / x[:, 1], k_folds(stream.order(rows), k)


def _probe_cross_validate(answer: Callable[..., Array]) -> None:
    _, x, y, folds = _table(23, 3)

    def given_to_learn(x: Array, y: Array) -> list[list[Array]]:
        learn, calls = recorded(straight_line)
        answer(learn, x, y, folds)
        require(
            len(calls) == len(folds),
            f"with {len(folds)} folds, your function made {len(calls)} calls of `learn`.",
            "It must train the model that it is given, once for each fold.",
        )
        return [[np.asarray(part) for part in call.arguments.values()] for call in calls]

    for fold, (z, targets) in enumerate(given_to_learn(x, y)):
        train, validation = folds[fold]
        other_x, other_y = x.copy(), y.copy()
        other_x[validation] *= 3
        other_y[validation] *= 3
        other_z, other_targets = given_to_learn(other_x, other_y)[fold]
        require(
            np.allclose(z, other_z),
            "we changed only a fold's validation rows, and the inputs that you gave to `learn` "
            "changed too. That is a leak.",
            "A scaler has seen held-out rows. Fit it inside the loop, on `x[train]` alone.",
        )
        require(
            np.allclose(targets, other_targets),
            "we changed only a fold's validation rows, and the targets that you gave to `learn` "
            "changed too. Pass `y[train]` as it is.",
        )
        require(
            len(z) == len(train)
            and np.allclose(z.mean(axis=0), 0)
            and np.allclose(z.std(axis=0), 1, atol=0.05),  # dividing by N - 1 is sound too
            "the inputs that you gave to `learn` are not standardised. Each column should have "
            "the mean 0 and the standard deviation 1.",
        )


@exercise(
    cases=lambda: [_table(12, 3), _table(22, 4)],
    returns=["the array of RMSEs"],
    probe=_probe_cross_validate,
    hints=[
        "Start with `for train, validation in folds:`. All the work goes inside that loop.",
        "Fit `scaler = Scaler.zscore(x[train])`. That one scaler serves both sets of the fold.",
        "`predict = learn(scaler.scale(x[train]), y[train])`. Then compare "
        "`predict(scaler.scale(x[validation]))` with `y[validation]`.",
    ],
)
def cross_validate(learn: Learner, x: Array, y: Array, folds: Folds) -> Array:
    scores = []
    for train, validation in folds:
        scaler = Scaler.zscore(x[train])
        predict = learn(scaler.scale(x[train]), y[train])
        errors = predict(scaler.scale(x[validation])) - y[validation]
        scores.append(np.sqrt(np.mean(errors**2)))
    return np.array(scores)


cross_validate.mistakes_from("""
    Scaler.zscore(x[train]) -> Scaler.zscore(x)
        A scaler has seen held-out rows.
    scaler.scale -> np.array
        Each column should have the mean 0 and the standard deviation 1.
    learn( -> straight_line(
        It must train the model that it is given, once for each fold.
    scaler.scale(x[validation]) -> Scaler.zscore(x[validation]).scale(x[validation])
        The validation set is scaled by its own μ and σ. Use the training set's scaler for it.
    scaler.scale(x[validation]) -> x[validation]
        The model was trained on scaled inputs, and is asked about raw ones. Scale both.
    scaler.scale(x[train]), y[train] -> scaler.scale(x), y
        The model is trained on all the rows, so it has seen its validation set.
    [validation] -> [train]
        These are the training errors. Score each model on its validation set.
    train, validation in -> validation, train in
        The two sets are swapped. In each pair, the training set comes first.
    np.sqrt(np.mean(errors**2)) -> np.mean(errors**2)
        That is the MSE. Take its square root.
    np.sqrt(np.mean(errors**2)) -> np.mean(abs(errors))
        That is the MAE. Return the RMSE.
    np.array(scores) -> np.mean(scores)
        That is the mean over the folds. Return each fold's RMSE: we need their spread too.
""")


@exercise(
    cases=lambda: [
        (np.array([1.21374, 0.84, 1.57]), np.array([1.02, 0.79, 1.26])),
        (np.array([0.513, 0.77, 0.62, 1.13, 0.48]), np.array([0.95, 1.01, 0.58, 1.62, 0.9])),
    ],
    returns=["the mean difference", "its standard error"],
    hints=[
        "Subtract first, fold by fold: `differences = a - b`.",
        "The standard error is `differences.std(ddof=1) / np.sqrt(len(differences))`.",
    ],
)
def paired_difference(a: Array, b: Array) -> tuple[float, float]:
    differences = a - b
    standard_error = differences.std(ddof=1) / np.sqrt(len(differences))
    return differences.mean(), standard_error


paired_difference.mistakes_from("""
    a - b -> b - a
        The sign is flipped. The difference is a − b.
    a - b -> abs(a - b)
        Keep each difference's sign. A fold that a wins should cancel one that b wins.
    ddof=1 ->
        NumPy's `std` divides by k unless you pass `ddof=1`.
    / np.sqrt(len(differences)) ->
        That is the standard deviation of single differences. Their mean varies less: divide by √k.
    np.sqrt(len(differences)) -> len(differences)
        Divide by the square root of k, not by k.
    differences.std(ddof=1) -> np.sqrt(a.var(ddof=1) + b.var(ddof=1))
        That formula is for unrelated scores. These share their folds, so subtract first.
""")


def _curves(trials: int, points: int) -> tuple[Array, Array]:
    stream = Mulberry32(points)
    return 5 * stream.draw(trials * points).reshape(trials, points), 5 * stream.draw(points)


@exercise(
    cases=lambda: [_curves(2, 3), _curves(7, 5)],
    returns=["the squared bias", "the variance"],
    hints=[
        "`curves.mean(axis=0)` is the mean curve, with one value for each speed.",
        "The bias compares the mean curve with `truth`. The variance compares `curves` with the "
        "mean curve. In both, square first and then take the mean.",
    ],
)
def bias_and_variance(curves: Array, truth: Array) -> tuple[np.floating, np.floating]:
    mean_curve = curves.mean(axis=0)
    squared_bias = np.mean((mean_curve - truth) ** 2)
    variance = np.mean((curves - mean_curve) ** 2)
    return squared_bias, variance


bias_and_variance.mistakes_from("""
    np.mean((mean_curve - truth) ** 2) -> np.mean(mean_curve - truth) ** 2
        Square first. Otherwise too high at one speed cancels too low at another.
    (mean_curve - truth) -> (curves - truth)
        That is the whole error, with the variance in it. The bias is the mean curve's error.
    (curves - mean_curve) -> (curves - truth)
        The variance does not involve the truth. Measure each curve against the mean curve.
    np.mean((curves - mean_curve) ** 2) -> curves.var()
        That also counts how a curve rises and falls with the speed. Use `axis=0`, then the mean.
    np.mean((curves - mean_curve) ** 2) -> curves.var(axis=0, ddof=1).mean()
        Here take the plain mean, with no `ddof`, so that the two parts add up exactly.
    squared_bias, variance -> variance, squared_bias
        The two are swapped. The squared bias comes first.
""")


def _review_group_folds(folds: Any, group: Indices, order: Indices, k: int) -> str:
    pairs = _sound_folds(folds, list(range(len(group))), k)
    for train, validation in pairs:
        both = np.intersect1d(group[train], group[validation]).tolist()
        require(not both, f"groups {both} have rows in both sets of one fold. Keep each together.")
    return _remark(pairs, group_folds(group, order, k))


def _probe_group_folds(answer: Callable[..., Folds]) -> None:
    group = np.tile(np.arange(12), 2)
    _follows_the_order(lambda order: [validation for _, validation in answer(group, order, 3)])


@exercise(
    cases=lambda: [
        (np.array([0, 0, 1, 2, 1, 2, 2]), np.array([2, 0, 1]), 3),
        (np.array([17, 40, 8, 23, 5, 40, 40, 8, 17, 5, 23, 8]), np.array([23, 5, 40, 17, 8]), 2),
    ],
    returns=["the folds"],
    review=_review_group_folds,
    probe=_probe_group_folds,
    hints=[
        "Cut the groups, not the rows: `for held_out in np.array_split(order, k):`.",
        "`np.isin(group, held_out)` is True for each row of those groups.",
        "`np.flatnonzero(mask)` turns a mask into row numbers. Use it on the mask and on `~mask`.",
    ],
)
def group_folds(group: Indices, order: Indices, k: int) -> Folds:
    folds = []
    for held_out in np.array_split(order, k):
        is_held_out = np.isin(group, held_out)
        folds.append((np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out)))
    return folds


group_folds.mistakes_from("""
    np.array_split(order, k) -> np.array_split(np.arange(len(group)), k)
    np.isin(group, -> np.isin(np.arange(len(group)),
        have rows in both sets
    np.isin(group, -> np.isin(order,
        should hold each of the 7 rows once
    np.flatnonzero -> np.array
        holds True and False
    np.flatnonzero -> np.where
        one flat array of row numbers
    order = np.unique(group)
        gave the same folds
""")
