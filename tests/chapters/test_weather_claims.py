"""The experiments behind what chapters 08, 09 and 11 say about causes, over several seeds."""

from dataclasses import replace

import numpy as np
import pytest
from coolant.solutions.ch11_beating import network_with_height

import coolant
from coolant import weather
from tests.benchmarks.harness import measured

pytestmark = pytest.mark.deployment


@pytest.fixture(scope="module")
def splits():
    region = weather.load_region()
    return [weather.split_region(region, seed) for seed in range(5)]


def unseen(data, **changes):
    return coolant.experiment(data, **weather.NETWORK_77 | changes).validation_report().rmse


@pytest.mark.parametrize("seed", [1, 2])
def test_the_studys_recipe_does_better_with_z_scores(splits, seed):
    data = weather.example_data(splits[0])
    recipe = {"optimizer": "sgd", "slope": 1, "learning_rate": 0.1, "batch_size": 32, "epochs": 20}
    zscore = unseen(data, **recipe, seed=seed)
    assert zscore + 0.15 < unseen(data, **recipe, seed=seed, scaling="minmax")


@pytest.mark.parametrize("seed", [1, 2])
def test_min_max_learns_slowly_mainly_because_it_is_off_centre(splits, seed):
    data = weather.example_data(splits[0])
    usual, wide, centred = (
        unseen(data, epochs=10, seed=seed, scaling="minmax", minmax_range=ends)
        for ends in [(0, 1), (0, 5), (-1, 1)]
    )
    assert centred + 0.1 < min(usual, wide)


@pytest.mark.parametrize("seed", [1, 2])
def test_longer_training_favours_the_larger_network(splits, seed):
    data = weather.example_data(splits[0], every=3)
    small, large = (
        unseen(data, hidden=size, epochs=100, seed=seed) for size in [(20, 10), (60, 20)]
    )
    kriging = splits[0].rmse(weather.baselines.kriging(splits[0]), "unseen")
    assert kriging + 0.3 < large < small - 0.05


def test_the_three_suspects_of_chapter_11(splits):
    elevations = splits[0].region.stations["elevation_m"]

    def height(part):
        return elevations[part.index.get_level_values("station")].to_numpy()

    results = []
    for seed, split in enumerate(splits):
        short = weather.NETWORK_77 | {"epochs": 50, "learning_rate": 0.005, "seed": seed}
        data = weather.example_data(split, every=3)
        few = weather.example_data(replace(split, train=split.train[::3]))
        results.append(
            [
                unseen(data, **short),
                network_with_height(data, height, short)[1],
                network_with_height(data, lambda part: np.zeros(len(part)), short)[1],
                unseen(few, **short),
            ]
        )
    as_given, with_height, no_constants, few_places = np.transpose(results)
    assert (with_height < np.minimum(as_given, no_constants)).all()
    assert np.mean(few_places - as_given) > 0.1 and (few_places < as_given).any()
    assert np.ptp(as_given) > 0.2  # chapter 09: the stations move a score more than the seeds do


def test_the_stored_sweep_is_what_the_search_gives(splits, tmp_path):
    """Chapter 09 trains six more of its runs again."""
    data = weather.example_data(splits[0], every=3)
    settings = weather.NETWORK_77 | {"epochs": 30}
    del settings["hidden"]
    stored = tmp_path / "stored.csv"
    stored.write_bytes(weather.SWEEP_FILE.read_bytes())
    ours, fresh = (
        coolant.search(data, file, [(100, 10), (40, 40)], repeats=1, **settings).runs
        for file in (stored, None)
    )
    assert stored.read_bytes() == weather.SWEEP_FILE.read_bytes()
    np.testing.assert_allclose(ours["validation_rmse"], fresh["validation_rmse"], atol=0.001)


def test_the_saved_scores_of_the_docs_are_those_of_todays_code():
    for name, scores in weather.compare(splits=1).iterrows():
        for kind, rmse in scores.dropna().items():
            work = f"{name}, first split, {kind.removesuffix('_rmse')}"
            assert rmse == pytest.approx(measured("weather_accuracy", work).value, abs=0.003)
