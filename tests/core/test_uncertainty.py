import numpy as np
import pytest
from scipy import stats

from coolant.core.random_numbers import Mulberry32
from coolant.core.uncertainty import bootstrap_rmse, conformal_margin, coverage


def root_mean_square(values, axis=0):
    return np.sqrt(np.mean(np.square(values), axis=axis))


def test_bootstrap_equals_gluing_the_drawn_blocks_together():
    generator = np.random.default_rng(1)
    errors, blocks = generator.normal(size=(60, 2)), generator.choice(list("abcde"), 60)
    draws = (Mulberry32(7).draw(20 * 5) * 5).astype(int).reshape(20, 5)
    glued = [np.vstack([errors[blocks == "abcde"[k]] for k in draw]) for draw in draws]
    expected = [root_mean_square(rows) for rows in glued]
    np.testing.assert_allclose(bootstrap_rmse(errors, blocks, 20, seed=7), expected)


def test_single_row_blocks_agree_with_scipy():
    errors = np.random.default_rng(2).normal(size=300)
    theirs = stats.bootstrap(
        (errors,), root_mean_square, n_resamples=3000, method="percentile", random_state=0
    )
    ours = np.quantile(bootstrap_rmse(errors, np.arange(300), 3000), [0.025, 0.975])
    np.testing.assert_allclose(ours, theirs.confidence_interval, atol=0.02)


def test_only_whole_blocks_cover_the_truth_when_neighbours_are_alike():
    generator, days = np.random.default_rng(3), np.repeat(np.arange(40), 10)
    hits = np.zeros(2)
    for seed in range(60):
        errors = generator.normal(size=40)[days]  # the true RMSE is 1
        for k, blocks in enumerate([days, np.arange(400)]):
            low, high = np.quantile(bootstrap_rmse(errors, blocks, 100, seed), [0.05, 0.95])
            hits[k] += low <= 1 <= high
    assert hits[0] / 60 > 0.75
    assert hits[1] / 60 < 0.55


@pytest.mark.parametrize(
    ("count", "level", "rank"), [(9, 0.9, 9), (19, 0.9, 18), (20, 0.9, 19), (99, 0.55, 55)]
)
def test_margin_is_the_error_of_the_conformal_rank(count, level, rank):
    errors = np.random.default_rng(4).permutation(np.arange(1, count + 1))
    assert conformal_margin(errors * (-1) ** errors, level) == rank


@pytest.mark.parametrize("level", [0.5, 0.8, 0.9])
def test_each_error_left_out_in_turn_is_covered_as_often_as_promised(level):
    errors = np.random.default_rng(5).standard_cauchy(40)
    covered = [
        coverage([errors[k]], conformal_margin(np.delete(errors, k), level)) for k in range(40)
    ]
    assert np.mean(covered) == pytest.approx(level)


def test_coverage_counts_both_signs_and_the_edge():
    assert coverage([-3, -2, 0, 2, 2.5], 2) == 0.6
    assert coverage([0, 1], 0) == 0.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bootstrap_rmse([1, 2, 3], [1, 2]), "one label for each row"),
        (lambda: bootstrap_rmse([1, 2], [1, 1]), "at least 2 blocks"),
        (lambda: bootstrap_rmse([1, 2, 3], [1, 2, np.nan]), "missing"),
        (lambda: bootstrap_rmse([1, np.nan], [1, 2]), "finite"),
        (lambda: bootstrap_rmse([1, 2], [1, 2], repeats=10**9), "repeats"),
        (lambda: conformal_margin(np.ones(8), 0.9), "too few"),
        (lambda: conformal_margin(np.ones(50), 90), "such as 0.9"),
        (lambda: conformal_margin([]), "one column"),
        (lambda: coverage([1], -1), "margin"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()
