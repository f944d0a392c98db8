"""Chapter 01's explorer, and its things to try."""

import re

import numpy as np
import pytest

import coolant
from coolant.widgets import generator_explorer


def shown_rmse(view):
    return float(re.search(r"rows: (\S+) °C", view.words)[1])


@pytest.mark.parametrize(("count", "noise", "seed"), [(240, 0.3, 20261008), (12, 3, 5)])
def test_the_rmse_is_that_of_the_generated_rows(count, noise, seed):
    Q, m, Ti, To = coolant.generate(count, seed, noise).to_numpy().T
    view = generator_explorer().set(count=count, noise=noise, seed=seed)
    expected = np.sqrt(np.mean((To - Ti - Q / 4.18 / m) ** 2))
    assert shown_rmse(view) == pytest.approx(expected, abs=5e-4)


def test_the_highest_load_gives_a_steep_corner_with_few_rows():
    assert "from 19.1 °C to 4.8 °C" in generator_explorer().set(heat_load=800).picture.alt
    rows = coolant.generate()
    assert (rows["outlet_c"] - rows["inlet_c"] > 15).sum() < 5


def test_more_rows_steady_the_rmse_and_do_not_lower_it():
    explorer = generator_explorer()
    assert shown_rmse(explorer.set(count=2400)) == pytest.approx(0.173, abs=0.005)
    many, few = (
        [shown_rmse(explorer.set(count=count, seed=seed)) for seed in range(1, 7)]
        for count in (2400, 12)
    )
    assert np.std(few) > 4 * np.std(many)


def test_no_noise_leaves_no_error():
    assert shown_rmse(generator_explorer().set(noise=0)) == 0
