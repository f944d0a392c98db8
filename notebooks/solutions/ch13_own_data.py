"""Chapter 13: count the rows with gaps, find each ship's bias, and model a known fleet."""

from typing import Any

import numpy as np

import coolant
from coolant.exercises.declare import exercise, require, require_numbers


def _reports() -> list[tuple[Any, list[str]]]:
    import pandas as pd

    table = pd.DataFrame(
        {
            "Speed": [12.0, np.nan, 14.0, np.nan, 11.0, 15.0],
            "Wind": [np.nan, 4.0, 6.0, 2.0, np.nan, 3.0],
            "Fuel": [20.0, np.nan, 31.0, 25.0, 17.0, 36.0],
        }
    )
    return [(table, ["Speed", "Fuel"]), (table, ["Speed", "Wind", "Fuel"]), (table[2:], ["Fuel"])]


@exercise(
    cases=_reports,
    returns=["the count"],
    hints=[
        "`table[columns].isna()` is True wherever a chosen column has a gap.",
        "`.any(axis=1)` gives one answer for each row. Then count the True ones with `.sum()`.",
    ],
)
def count_left_out(table: Any, columns: list[str]) -> int:
    has_gap = table[columns].isna().any(axis=1)
    return has_gap.sum()


count_left_out.mistakes_from("""
    .any(axis=1) -> .sum()
        You counted empty cells. A row with two gaps is still only one row: use `.any(axis=1)`.
    table[columns] -> table
        You looked at every column. A gap in a column that we do not use costs no row.
    .any -> .all
        You counted rows in which all chosen values are missing. One gap is enough: use `any`.
    axis=1 -> axis=0
        You counted the columns that have a gap. `axis=1` gives one answer for each row.
    has_gap.sum() -> (~has_gap).sum()
        That is the number of rows that stay. Count those that are left out.
    .any(axis=1) ->
        That is one count for each column. Mark the rows with `.any(axis=1)`, and count those.
    .sum() ->
        These are the right rows. Now count them, with `.sum()`.
    .isna() -> .eq(np.nan)
        You found no gap at all. A missing value equals nothing, not even `np.nan`, so `==` cannot
        find it. Use `.isna()`.
""")


def _errors() -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    ships = np.array(["Eider", "Tern", "Eider", "Tern", "Tern", "Skua"])
    actual, predicted = np.array([[20.0, 30, 24, 28, 35, 18], [21.0, 27, 23.5, 29, 30, 20]])
    return [(ships[:4], actual[:4], predicted[:4]), (ships, actual, predicted)]


@exercise(
    cases=_errors,
    returns=["the result"],
    hints=[
        "An error is predicted minus actual. Keep its sign.",
        "`errors[ships == name]` picks one ship's errors. Loop over `np.unique(ships)`.",
        "With pandas it is one step: `pd.Series(errors).groupby(ships).mean()`.",
    ],
)
def bias_by_ship(ships: np.ndarray, actual: np.ndarray, predicted: np.ndarray) -> Any:
    import pandas as pd

    errors = pd.Series(predicted - actual)
    return errors.groupby(ships).mean()


bias_by_ship.mistakes_from("""
    predicted - actual -> actual - predicted
        The signs are the wrong way round. An error is predicted minus actual.
    predicted - actual -> abs(predicted - actual)
        You dropped the signs, which gives each ship's MAE. A bias keeps them.
    .mean() -> .sum()
        You summed, so a ship with more rows looks worse. Take the mean.
    .groupby(ships) ->
        That is one mean for the whole fleet, in which the ships cancel. Group by ship first.
    groupby(ships) -> groupby(ships, sort=False)
        The biases are right, but the ships are not in alphabetical order. `np.unique(ships)` sorts
        them.
    .mean() -> .mean().to_dict()
        The biases are right. Return only the numbers, as a list or an array, without the names.
    .mean() -> .mean()[np.sort(ships)]
        That is one number for each row. `np.unique(ships)` names each ship once.
""")


def _year() -> list[Any]:
    """The reports before October, and the rest. The chapter's test ships are in neither."""
    table = coolant.read_table(coolant.NOON_REPORTS).dropna()
    table = table.drop(index=coolant.split(table, ["Speed"], "Fuel", group="Ship").test.index)
    return [table[table["Date"].dt.month < 10], table[table["Date"].dt.month >= 10]]


def _review_fleet(result: tuple, _: Any, later: Any) -> str:
    predicted = require_numbers("predicted", np.asarray(result[0]), (len(later),))
    rmse = coolant.score(_year()[1]["Fuel"], predicted).rmse
    advice = "Which column tells of the hull? Does your split let training meet every ship?"
    require(rmse < 1.25, f"the RMSE is {rmse:.2f} t/day, and the aim is below 1.25.", advice)
    expected = float(require_numbers("expected", result[1]))
    words = f"expected {expected:.2f} t/day, and the RMSE was {rmse:.2f}."
    require(rmse / 2 < expected < 2 * rmse, f"you {words}", "Score your model on held-out rows.")
    return f"You {words}"


@exercise(
    cases=lambda: [(past, later.drop(columns="Fuel")) for past, later in [_year()]],
    review=_review_fleet,
    returns=["predicted", "expected"],
    hints=[
        'These ships are all known, so "Ship" can be an input. The use is later: `time="Date"`.',
        "`coolant.fit(data)` gives a model with `.predict(later)` and `.validation_report().rmse`.",
    ],
)
def own_fleet(past: Any, later: Any) -> tuple[np.ndarray, float]:
    data = coolant.split(past, ["Ship", "Length", "Speed", "Draught", "Wind"], "Fuel", time="Date")
    model = coolant.fit(data, progress=None)
    return model.predict(later), model.validation_report().rmse


own_fleet.mistakes_from("""
    "Ship", ->
        tells of the hull
    time="Date" -> group="Ship"
        meet every ship
    ().rmse -> ().baselines["straight line"].rmse
        on held-out rows
""")
