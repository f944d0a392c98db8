"""Random numbers, splits, scaling, metrics and baselines."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, metrics, preprocessing

from coolant.core import baselines, splits
from coolant.core.metrics import score
from coolant.core.random_numbers import Mulberry32, fisher_yates
from coolant.core.scaling import Scaler, extremes


@pytest.fixture(params=range(8))
def rng(request):
    return np.random.default_rng(request.param)


def test_drawing_in_pieces_gives_the_same_stream(rng):
    seed = rng.integers(2**32)
    stream, counts = Mulberry32(seed), rng.integers(0, 50, size=5)
    pieces = np.concatenate([stream.draw(count) for count in counts])
    assert_array_equal(pieces, Mulberry32(seed).draw(counts.sum()))


def test_order_sorts_the_rows_by_their_draws(rng):
    seed = rng.integers(2**32)
    expected = np.argsort(Mulberry32(seed).draw(500), kind="stable")
    assert_array_equal(Mulberry32(seed).order(500), expected)


@pytest.mark.parametrize("count", [0, 1, 2, 7, 1000])
def test_the_shuffle_equals_its_swaps_made_one_by_one(rng, count):
    seed, expected = rng.integers(2**32), list(range(count))
    for i, u in zip(range(count - 1, 0, -1), Mulberry32(seed).draw(count), strict=False):
        j = int(u * (i + 1))
        expected[i], expected[j] = expected[j], expected[i]
    assert fisher_yates(count, seed).tolist() == expected


def test_splits_use_each_row_once_and_keep_times_and_groups_apart(rng):
    labels = np.append(rng.geometric(0.3, size=rng.integers(0, 200)), [1, 2, 3])
    by_time, by_group = splits.by_time(labels), splits.by_group(labels, seed=5)
    for parts in (splits.at_random(len(labels)), by_time, by_group):
        assert all(len(part) for part in parts)
        assert sorted(np.concatenate(parts)) == list(range(len(labels)))
    train, validation, test = (labels[part] for part in by_time)
    assert train.max() < validation.min() <= validation.max() < test.min()
    assert sum(len(set(labels[part])) for part in by_group) == len(set(labels))


def test_too_few_groups():
    with pytest.raises(ValueError, match="Too few groups"):
        splits.by_group(["a", "b", "a", "b"])


def test_scalers_agree_with_scikit_learn_and_invert(rng):
    train, new = rng.normal(50, 9, size=(30, 4)), rng.normal(50, 20, size=(5, 4))
    for ours, theirs in [
        (Scaler.zscore(train), preprocessing.StandardScaler()),
        (Scaler.minmax(train, onto=(-1, 3)), preprocessing.MinMaxScaler((-1, 3))),
    ]:
        assert_allclose(ours.scale(new), theirs.fit(train).transform(new))
        assert_allclose(ours.unscale(ours.scale(new)), new)


@pytest.mark.parametrize("fit", [Scaler.zscore, Scaler.minmax])
def test_grouped_columns_are_fitted_as_one(rng, fit):
    rows = rng.normal([0, 5, 30], size=(20, 3))
    grouped, pooled = fit(rows, ["a", "b", "a"]), fit(rows[:, [0, 2]].reshape(-1, 1))
    assert_allclose(grouped.scale(rows)[:, [0, 2]], pooled.scale(rows[:, [0, 2]]))
    assert_allclose(grouped.scale(rows)[:, 1], fit(rows).scale(rows)[:, 1])


@pytest.mark.parametrize("constant", [0.0, 0.1, 1e9 / 3])
def test_a_constant_column_gets_a_spread_of_one(constant):
    rows = np.full((144, 1), constant)
    for scaler in (Scaler.zscore(rows), Scaler.minmax(rows)):
        assert scaler.spread == 1
        assert not scaler.scale(rows).any()


@pytest.mark.parametrize("shape", [(1500,), (1088, 3), (1100, 70)])
def test_the_extremes_of_many_rows(rng, shape):
    rows = rng.normal(size=shape)
    rows[-1] *= 9
    assert_array_equal(extremes(rows), [rows.min(axis=0), rows.max(axis=0)])


def test_metrics_agree_with_scikit_learn(rng):
    actual, predicted = rng.normal(size=(2, 40))
    scores = score(actual, predicted)
    assert_allclose(scores.rmse, metrics.root_mean_squared_error(actual, predicted))
    assert_allclose(scores.mae, metrics.mean_absolute_error(actual, predicted))
    assert_allclose(scores.r2, metrics.r2_score(actual, predicted))


def test_r2_of_constant_targets_is_undefined():
    scores = score([0.1] * 7, np.arange(7))
    assert scores.r2 is None
    assert "undefined" in str(scores)


def test_metrics_refuse_to_broadcast():
    with pytest.raises(ValueError, match="same shape"):
        score(np.zeros(3), np.zeros((3, 1)))


def test_straight_line_agrees_with_scikit_learn(rng):
    x, y, new = rng.normal(size=(30, 3)) * [1, 100, 0], rng.normal(size=30), rng.normal(size=(4, 3))
    expected = linear_model.LinearRegression().fit(x, y).predict(new)
    assert_allclose(baselines.straight_line(x, y)(new), expected)
