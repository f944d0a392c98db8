"""The experiments behind what chapters 08, 09 and 11 say about causes, over several seeds."""

from dataclasses import replace

import numpy as np
import pytest
from coolant.solutions.ch11_beating import network_with_height

import coolant
from coolant import weather

pytestmark = pytest.mark.deployment

FULL = weather.NETWORK_77
CHEAP = FULL | {"epochs": 30}


@pytest.fixture(scope="module")
def splits():
    region = weather.load_region()
    return [weather.split_region(region, seed) for seed in range(5)]


def unseen(data, **settings):
    return coolant.experiment(data, **settings).validation_report().rmse


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_min_max_learns_slowly_because_it_is_off_centre(splits, seed):
    data = weather.example_data(splits[0], every=3)
    usual, wide, centred = (
        unseen(data, **CHEAP, seed=seed, scaling="minmax", minmax_range=ends)
        for ends in [(0, 1), (0, 5), (-1, 1)]
    )
    assert centred + 0.1 < usual < wide + 0.02


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_mini_batches_gain_by_their_number_of_steps(splits, seed):
    data = weather.example_data(splits[0])
    plain = FULL | {"optimizer": "sgd", "learning_rate": 0.05, "seed": seed}
    one_epoch = coolant.experiment(data, **plain | {"epochs": 1})
    as_many_steps = coolant.experiment(data, **plain | {"epochs": 270, "batch_size": None})
    assert as_many_steps.train_mse**0.5 < 1.12 * one_epoch.train_mse**0.5


def test_a_larger_network_gains_surely_only_at_known_stations(splits):
    unseen_wins = []
    for split in (splits[0], splits[2]):
        data = weather.example_data(split)
        methods = {"kriging": weather.baselines.kriging(split)}
        for seed in (42, 1, 2):
            for name, hidden in {"small": (20, 10), "large": (60, 20)}.items():
                run = coolant.experiment(data, **FULL | {"hidden": hidden}, seed=seed)
                methods[name] = weather.network_estimator(split, run)
            known, new = weather.score_methods(split, methods).T.to_numpy()
            assert known[2] < known[1] and new[0] + 0.2 < min(new[1:])
            unseen_wins.append(new[2] < new[1])
    assert all(unseen_wins[:3]) and set(unseen_wins[3:]) == {True, False}


def test_the_three_suspects_of_chapter_11(splits):
    elevations = splits[0].region.stations["elevation_m"]

    def height(part):
        return elevations[part.index.get_level_values("station")].to_numpy()

    results = []
    for seed, split in enumerate(splits):
        data, full = weather.example_data(split), FULL | {"seed": seed}
        few = weather.example_data(replace(split, train=split.train[::3]))
        results.append(
            [
                unseen(data, **full),
                network_with_height(data, height, full)[1],
                network_with_height(data, lambda part: np.zeros(len(part)), full)[1],
                unseen(few, **CHEAP, seed=seed),
                unseen(weather.example_data(split, every=3), **CHEAP, seed=seed),
            ]
        )
    study, with_height, no_constants, few_places, many_places = np.transpose(results)
    assert (with_height < study - 0.2).sum() == 3 and (with_height < study + 0.1).all()
    assert 0 < (no_constants < study).sum() < 5 and abs(np.mean(no_constants - study)) < 0.07
    assert (many_places < few_places).sum() >= 4


def test_the_stored_sweep_is_what_the_search_gives(splits, tmp_path):
    data, stored = weather.example_data(splits[0], every=3), tmp_path / "stored.csv"
    stored.write_bytes(weather.SWEEP_FILE.read_bytes())
    settings = {name: value for name, value in CHEAP.items() if name != "hidden"}
    ours, fresh = (coolant.search(data, file, **settings).runs for file in (stored, None))
    np.testing.assert_allclose(ours["validation_rmse"], fresh["validation_rmse"], atol=0.001)
