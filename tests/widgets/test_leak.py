"""Chapter 02's explorer."""

import re

import coolant
from coolant.widgets.leak import READINGS, leak_explorer


def test_only_the_leaky_scaler_follows_the_spoiled_row():
    explorer = leak_explorer()
    loads = coolant.generate()["heat_load_kw"]
    for reading in READINGS:
        loads[coolant.lesson_data().validation.index[0]] = reading
        words = explorer.set(reading=reading).words
        honest, leaky = re.findall(r"mean (\S+) kW, standard deviation (\S+) kW", words)
        assert honest == ("460.6", "195.1")
        assert leaky == (f"{loads.mean():.1f}", f"{loads.std(ddof=0):.1f}") != honest


def test_the_largest_reading_squeezes_the_training_rows_together():
    alt = leak_explorer().set(reading=20000).picture.alt
    honest, leaky = (
        float(high) - float(low) for low, high in re.findall(r"= (\S+) to (\S+)\.", alt)
    )
    assert leaky < honest / 5
