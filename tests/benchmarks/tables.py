"""Reading, splitting and writing tables, the model card and the workbench."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from coolant import experiment, read_table, split
from coolant.files import free_path
from coolant.fleet import NOON_REPORTS
from coolant.runs.predictions import export_predictions
from coolant.views.card import model_card
from coolant.widgets.workbench import workbench

from .harness import Row, side_by_side, timed

WITHIN_TWICE = 1 / 2
INPUTS = ["Length", "Speed", "Draught", "Wind"]


def measure() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield from _small_and_wide_files(Path(folder))
        yield from _large_files(Path(folder))
        for copies in (1, 10, 120):
            yield from _whole_path(Path(folder), copies)


def _small_and_wide_files(folder: Path) -> Iterator[Row]:
    path = folder / "numbers.csv"
    for rows, columns in [(240, 4), (1_000, 1_000)]:
        values = np.random.default_rng(0).normal(50, 9, (rows, columns)).round(3)
        pd.DataFrame(values).add_prefix("x").to_csv(path, index=False)
        work = f"`read_table`, {rows:,} × {columns:,}"
        yield side_by_side(
            work, partial(read_table, path), "pandas.read_csv", partial(pd.read_csv, path)
        )


def _large_files(folder: Path) -> Iterator[Row]:
    random, path = np.random.default_rng(0), folder / "large.csv"
    numbers = pd.DataFrame(random.normal(0, 50, (100_000, 10)).round(3)).add_prefix("x")
    times = pd.date_range("2020", periods=len(numbers), freq="min")
    log = numbers.assign(x0=times, x1=random.choice(["Eider", "Tern"], len(numbers)))
    for work, table, options in [
        ("numbers", numbers, {}),
        ("decimal commas", numbers, {"sep": ";", "decimal": ","}),
        ("with times and names", log, {}),
    ]:
        header, rows = table.to_csv(index=False, lineterminator="\n", **options).split("\n", 1)
        path.write_text(f"{header}\n{rows * 10}", encoding="utf-8")
        ours, bare = partial(read_table, path), partial(pd.read_csv, path, **options)
        work = f"`read_table`, 1,000,000 × 10, {work}"
        yield side_by_side(work, ours, "pandas.read_csv", bare, WITHIN_TWICE)

    grouped = (numbers[:10_000] * 1000).map("{:,.2f}".format).to_csv(index=False).split("\n", 1)
    path.write_text(f"{grouped[0]}\n{grouped[1] * 100}", encoding="utf-8")
    ours, bare = partial(read_table, path), partial(pd.read_csv, path, thousands=",")
    work = "`read_table`, 1,000,000 × 10, thousands separators"
    yield side_by_side(work, ours, "pandas.read_csv", bare, WITHIN_TWICE)

    def refused() -> None:
        with suppress(ValueError):
            read_table(path)

    path.write_text(f"{header}\n{rows * 21}", encoding="utf-8")
    yield timed("`read_table` refuses 2,100,000 rows", refused)
    numbers[:5_000].to_excel(book := folder / "large.xlsx", index=False)
    ours, bare = partial(read_table, book), partial(pd.read_excel, book)
    yield side_by_side("`read_table`, workbook, 5,000 × 10", ours, "pandas", bare, repeats=3)


def _whole_path(folder: Path, copies: int) -> Iterator[Row]:
    lines = NOON_REPORTS.read_text(encoding="utf-8").splitlines(keepends=True)
    path = folder / "reports.csv"
    path.write_text("".join(lines[:3] + lines[3:] * copies), encoding="utf-8")
    table = read_table(path)
    size = f"{len(table):,} rows"
    yield timed(f"`read_table`, noon reports, {size}", lambda: read_table(path))
    deal = partial(split, table, INPUTS, "Fuel", keep=["copies", "codes"], warn=False)
    peer = partial(train_test_split, table.dropna()[[*INPUTS, "Fuel"]])
    yield side_by_side(f"`split` at random, {size}", deal, "scikit-learn, two parts", peer)
    yield timed(f"`split` by time, {size}", partial(deal, time="Date"))
    yield timed(f"`split` by group, {size}", partial(deal, group="Ship"))
    run = experiment(deal(), epochs=10)
    if copies == 1:
        yield timed("`predict`, one row of a DataFrame", partial(run.predict, table[:1]))
    yield timed(f"`model_card`, {size}", lambda: model_card(run).page)
    yield side_by_side(
        f"`export_predictions`, {size}",
        lambda: export_predictions(run, table, free_path(folder / "predictions.csv")),
        "bare to_csv",
        lambda: table.to_csv(folder / "bare.csv"),
        repeats=3,
    )
    yield timed(f"`workbench`, first view, {size}", lambda: workbench(path), repeats=3)
