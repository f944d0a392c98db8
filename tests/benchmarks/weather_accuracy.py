"""The scores of `weather.compare` on Japan. Each method is fitted once for both kinds of day."""

from collections.abc import Iterator

import pandas as pd

from coolant import weather
from tests.benchmarks.harness import Row


def measure() -> Iterator[Row]:
    region = weather.load_region()
    splits = [weather.split_region(region, seed) for seed in range(5)]
    fitted = [(split, weather.fit_methods(split)) for split in splits]
    for on in ("validation", "test"):
        tables = [weather.score_methods(split, methods, on) for split, methods in fitted]
        yield from _rows(pd.concat(tables).groupby("method", sort=False).mean(), on)
    # A test fits this split again, to notice when the saved rows are out of date.
    yield from _rows(weather.score_methods(*fitted[0]), "first split")


def _rows(scores: pd.DataFrame, which: str) -> Iterator[Row]:
    for kind in ("known", "unseen"):
        for name, rmse in scores[f"{kind}_rmse"].dropna().items():
            yield Row(f"{name}, {which}, {kind}", round(rmse, 4), "°C")
