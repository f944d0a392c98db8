"""Chapter 14's rows, and what it says in words where no cell prints a number."""

import numpy as np

import coolant
from coolant import shaft


def run(seed, rows=20, **changes):
    usual = {"hidden": 30, "learning_rate": 0.03, "epochs": 1500, "optimizer": "adam"}
    return coolant.experiment(shaft.trial(seed, rows), seed=seed, **usual | changes)


def miss(model):
    return coolant.score(shaft.vibration(shaft.SPEEDS), model.predict(shaft.SPEEDS)).rmse


def test_held_out_rows_lie_between_training_rows_and_do_not_change_with_their_number():
    few, many = shaft.trial(3), shaft.trial(3, rows=80)
    for part in ("validation", "test"):
        rows = getattr(few, part)
        assert np.array_equal(rows.y, getattr(many, part).y)
        assert few.train.x.min() <= rows.x.min() < rows.x.max() <= few.train.x.max()


def test_the_wiggle_and_its_remedies_hold_on_seeds_that_the_chapter_does_not_use():
    def mean_miss(**changes):
        return np.mean([miss(run(seed, **changes)) for seed in range(10, 16)])

    unregularised = mean_miss()
    for remedy in ({"rows": 80}, {"weight_decay": 0.003}, {"early_stopping": True}, {"hidden": 3}):
        assert mean_miss(**remedy) < unregularised, remedy
