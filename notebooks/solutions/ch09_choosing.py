"""Chapter 09: rank sizes, measure selection bias, and prefer the smaller network."""

import numpy as np

import coolant
from coolant.core.checks import Array
from coolant.exercises.declare import Function, exercise, require
from coolant.exercises.watch import recording


@exercise(
    cases=lambda: [
        (np.array([[1.0, 3.0, 5.0], [2.0, 2.5, 3.0]]),),
        (np.array([[1.9, 1.8, 2.3, 2], [1.5, 1.6, 1.7, 1.6], [1.4, 2.2, 1.8, 1.9]]),),
        (np.random.default_rng(9).uniform(1, 2, (7, 4)),),
    ],
    returns=["means", "sds", "best_row"],
    hints=[
        "A row is one size. `axis=1` makes NumPy work along each row.",
        "`errors.std(axis=1, ddof=1)` divides by one less than the number of repeats.",
        "`means.argmin()` is the index of the lowest mean.",
    ],
)
def summarise_repeats(errors: Array) -> tuple[Array, Array, int]:
    means = errors.mean(axis=1)
    sds = errors.std(axis=1, ddof=1)
    return means, sds, means.argmin()


summarise_repeats.mistakes_from("""
    axis=1 -> axis=0
        You averaged down the columns, which mixes the sizes. Each row is one size: use `axis=1`.
    , ddof=1 ->
        You divided by the number of repeats. A few repeats lie closer to their own mean than to the
        true one, so that understates the spread. Pass `ddof=1`.
    means.argmin() -> errors.min(axis=1).argmin()
        You picked the size with the best single run. That favours the size with the highest
        variance. Pick the lowest mean.
    argmin -> argmax
        You picked the highest mean. These are errors, so lower is better: use `argmin`.
    argmin -> min
        You returned the lowest mean itself. We need its row number: `argmin`, not `min`.
    axis=1 -> axis=None
        That is one mean for the whole table. For one number for each size, pass `axis=1`.
    errors.std -> errors.var
        That is the square of the standard deviation. Take its root, or use `.std`.
    means.argmin() -> errors.argmin()
        `errors.argmin()` finds the best single run. Look for the lowest of the `means`.
""")


@exercise(
    cases=lambda: [
        (np.array([[3.0, 1.0, 2.0]]), np.array([[1.5, 2.5, 4.0]])),
        (np.array([[3.0, 1.0, 2.0], [0.5, 4.0, 6.0]]), np.array([[1.0, 5, 2], [3, 2, 9]])),
        tuple(np.random.default_rng(9).normal(2, 0.1, (2, 30, 8))),
    ],
    returns=["first_mean", "second_mean"],
    hints=[
        "`first.argmin(axis=1)` gives the winner of each search. Only `first` may choose.",
        "With `rows = np.arange(len(first))`, `second[rows, winners]` takes one from each row.",
    ],
)
def winners_scores(first: Array, second: Array) -> tuple[float, float]:
    rows = np.arange(len(first))
    winners = first.argmin(axis=1)
    return first[rows, winners].mean(), second[rows, winners].mean()


winners_scores.mistakes_from("""
    second[rows, winners] -> second.min(axis=1)
        You chose a new winner from the second scores, so they are as optimistic as the first.
        Choose once, on `first`, and look up the same try in `second`.
    second[rows, -> second[:,
        Your second number averages over tries that did not win. `second[:, winners]` takes every
        winner's column from every row. Pair them up: `second[rows, winners]`.
    second[rows, winners] -> second
        You averaged the second scores of all the tries. Take only each search's winner.
    first, second = first.T, second.T
        You chose down the columns. A row is one search, so its winner is `argmin(axis=1)`.
    [rows, winners] ->
        You averaged all the tries. First find each search's winner, with `argmin(axis=1)`.
    .mean() ->
        These are the winners' scores, one for each search. Now take their mean.
    return first.min(), second.ravel()[first.argmin()]
        You took the one best score of all. Each row has a winner of its own: use `axis=1`.
""")


@exercise(
    cases=lambda: [
        (np.array([500, 100, 900]), np.array([1.52, 1.9, 1.5]), 0.05),
        (np.array([900, 500, 100, 300]), np.array([3.0, 3.2, 3.5, 3.1]), 0.25),
        (np.array([70, 90, 20, 40]), np.array([1.1, 1.0, 1.6, 1.4]), 0.5),
        (np.array([10, 30, 20]), np.array([2.5, 2.0, 2.25]), 0.0),
    ],
    returns=["index"],
    hints=[
        "`means <= means.min() + margin` is True for each size that is good enough.",
        "`np.where(good, parameters, np.inf)` rules out the others and keeps every index.",
    ],
)
def smallest_good_size(parameters: Array, means: Array, margin: float) -> int:
    good = means <= means.min() + margin
    return int(np.where(good, parameters, np.inf).argmin())


smallest_good_size.mistakes_from("""
    return means.argmin()
        You returned the lowest mean's index. A smaller network within the margin should win.
    return parameters.argmin()
        You returned the smallest network of all. First rule out those beyond the margin.
    np.where(good, parameters, np.inf) -> parameters[good]
        `parameters[good]` is a shorter array, so an index into it does not fit the whole list. Keep
        the length with `np.where(good, parameters, np.inf)`.
    np.where(good, parameters, np.inf).argmin() -> good.argmax()
        You took the first size that is good enough, but the list is not sorted by size. Compare
        their `parameters`.
    .argmin() -> .min()
        That is the right size, but you returned its number of parameters. Return its index.
    <= -> <
        With `<` and a margin of 0, not even the best size is good enough. Use `<=`.
    means.min() + ->
        The margin is measured from the lowest mean. Compare with `means.min() + margin`.
""")


def _other_rows() -> "coolant.Data":
    """Not the default rows. The test targets are all the mean, so they favour the lowest rate."""
    data = coolant.lesson_data()
    test = coolant.Rows(data.test.x, np.full(len(data.test), data.train.y.mean()))
    train = coolant.Rows(data.train.x[:100], data.train.y[:100])
    return coolant.Data(data.inputs, data.target, train, data.validation, test)


def _probe_rates(answer: Function) -> None:
    with recording(coolant.Run, "test_report") as looks:
        answer(coolant.lesson_data(), [0.1])
    require(not looks, "your function called `test_report()`.", "Choose on the validation set.")


@exercise(
    cases=lambda: [
        (coolant.lesson_data(), [0.01, 0.2437]),
        (_other_rows(), [2.0, 0.1, 0.003]),
    ],
    probe=_probe_rates,
    returns=["rate", "mean"],
    hints=[
        "Loop over the rates, and inside that over the seeds. Collect one mean for each rate.",
        "Put the training inside `try:`. In the `except` branch, append `np.inf` to the errors.",
    ],
    rtol=1e-5,
)
def best_learning_rate(data: "coolant.Data", rates: list[float]) -> tuple[float, float]:
    means = []
    for rate in rates:
        errors = []
        for seed in (1, 2, 3):
            try:
                run = coolant.experiment(data, learning_rate=rate, seed=seed)
                errors.append(run.validation_report().rmse)
            except coolant.DivergedError:
                errors.append(np.inf)
        means.append(np.mean(errors))
    return rates[np.argmin(means)], float(np.min(means))


best_learning_rate.mistakes_from("""
    validation_report -> test_report
        You chose on the test set, so it could no longer give a fair score. Use the validation set.
    np.mean -> np.min
        You ranked each rate by its best run. Take the mean of the three.
    (data, learning_rate -> (learning_rate
        You did not pass `data`, so every run trained on the default rows.
    , seed=seed ->
        All three repeats are the same run. Pass `seed=seed`.
    run.validation_report().rmse -> run.validation_mse
        That is the MSE, in scaled units. The RMSE in °C is `run.validation_report().rmse`.
""")
