"""The widgets of chapters 01, 02 and 06."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest

import coolant
from coolant.widgets.beyond_range import beyond_range_explorer
from coolant.widgets.generator import generator_explorer
from coolant.widgets.leak import leak_explorer


def test_the_generator_opens_on_the_lessons_rows_and_the_worked_case():
    explorer = generator_explorer()
    assert np.array_equal(explorer.rows, coolant.generate())
    assert "20 + 418 / (4.18 × 20) = 25.00 °C, a rise of 5.00 °C" in explorer.summary()


@pytest.mark.parametrize("seed", range(8))
def test_the_generator_at_random_settings(seed):
    explorer, random = generator_explorer(), np.random.default_rng(seed)
    at_first = explorer.summary()
    for name in ("heat_load", "flow", "inlet", "count", "noise", "seed"):
        control = getattr(explorer, name)
        control.index = int(random.integers(len(control.options)))
    Q, m, Ti, To = explorer.rows.T
    errors = To - Ti - Q / 4.18 / m
    assert len(errors) == explorer.count.value
    assert np.abs(errors).max() <= explorer.noise.value + 1e-12
    assert f"rows: {np.sqrt(np.mean(errors**2)):.3f} °C" in explorer.numbers.value
    assert ElementTree.fromstring(explorer.screen.value).get("aria-label")
    assert not explorer.problem.value
    explorer.reset()
    assert explorer.summary() == at_first


def test_only_the_leaky_scaler_follows_the_spoiled_row():
    explorer, loads = leak_explorer(), coolant.generate()["heat_load_kw"]
    for _, reading in explorer.reading.options:
        explorer.reading.value = reading
        loads[coolant.lesson_data().validation.index[0]] = reading
        honest, leaky = re.findall(r"μ = (\S+) kW, σ = (\S+) kW", explorer.summary())
        assert honest == ("460.6", "195.1")
        assert leaky == (f"{loads.mean():.1f}", f"{loads.std(ddof=0):.1f}")


def test_what_lies_beyond_the_ranges_shows_only_once_the_point_is_there():
    explorer = beyond_range_explorer({"line": lambda rows: rows[:, 2]})
    assert "from -19 to -1 °C" in explorer.still().alt  # 800 kW at 10 kg/s, 100 kW at 40 kg/s
    explorer.inputs[1].value = 4
    assert "from -128 to 0 °C" in explorer.still().alt  # 1,600 kW at 3 kg/s, and no load
