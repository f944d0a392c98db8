"""What chapter 17 says in words, and its exercises beside scikit-learn and SciPy."""

import re

import numpy as np
import pytest

from coolant import Scaler, straight_line
from coolant.exercises import catalogue
from coolant.exercises.judge import judge
from tests.chapters.cells import code_cells, explorer_in, run_cells

COUNTS = [1, 2, 3, 5, 8, 12, 20, 30]


@pytest.fixture(scope="module")
def chapter():
    return run_cells("17", "imports", "network", "rivals", "trials", "view", "weather")


def test_things_to_try_with_many_trials(chapter):
    explorer = explorer_in("17", "explorer", chapter)

    def parts(**values):
        return [float(it) for it in re.findall(r"\d+\.\d+", explorer.set(**values).words)]

    bias, variance, _ = parts()
    assert variance > 10 * bias
    bias, variance, _ = parts(count=20)
    assert bias > 5 * variance

    few = {count: parts(count=count) for count in COUNTS}
    many = {count: parts(count=count, rows=240) for count in COUNTS}
    best_of_few = min(COUNTS, key=lambda count: few[count][2])
    best_of_many = min(COUNTS, key=lambda count: many[count][2])
    assert 1 < best_of_few < best_of_many
    assert np.less(many[best_of_many], few[best_of_few]).all()


def test_the_three_parts_add_up_to_the_error_on_new_readings(chapter):
    speeds = chapter.shaft.SPEEDS
    truth = chapter.shaft.vibration(speeds)
    curves = chapter.fitted_curves(8, 30)
    readings = truth + np.random.default_rng(0).uniform(-1.5, 1.5, curves.shape)
    parts = sum(chapter.bias_and_variance(curves, truth)) + chapter.shaft.NOISE_FLOOR**2
    assert np.mean((curves - readings) ** 2) == pytest.approx(parts, rel=0.03)


@pytest.mark.parametrize("seed", range(3))
def test_random_folds_are_optimistic_for_the_model_that_can_copy_a_station(chapter, seed):
    shuffle = np.random.default_rng(seed).permutation
    random_rows = chapter.k_folds(shuffle(1400), 5)
    new_stations = chapter.group_folds(chapter.station, shuffle(100), 5)

    def rise(learn):
        before = chapter.cross_validate(learn, chapter.weather_x, chapter.weather_y, random_rows)
        after = chapter.cross_validate(learn, chapter.weather_x, chapter.weather_y, new_stations)
        return after.mean() - before.mean()

    assert rise(chapter.neighbours) > 0.2
    assert abs(rise(straight_line)) < 0.1


def test_nothing_depends_on_the_forest():
    cells = code_cells("17")
    users = [cell_id for cell_id in cells if re.search("sklearn|forest", cells[cell_id])]
    assert users == ["c17-forest", "c17-forest-scores"]
    assert list(cells)[-3:] == [*users, "c17-quiz"]


@pytest.mark.libraries
def test_the_solutions_agree_with_scikit_learn_and_scipy(chapter):
    from scipy.stats import sem
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    rows = chapter.readings(47, seed=1)
    x, y = rows[:, :3], rows[:, 3]
    ours = chapter.cross_validate(chapter.neighbours, x, y, chapter.k_folds(np.arange(47), 5))
    pipeline = make_pipeline(StandardScaler(), KNeighborsRegressor(3))
    theirs = cross_val_score(pipeline, x, y, cv=KFold(5), scoring="neg_root_mean_squared_error")
    assert ours == pytest.approx(-theirs)
    assert chapter.paired_difference(ours, y[:5])[1] == pytest.approx(sem(ours - y[:5]))


def scaled_before_the_loop(learn, x, y, folds):
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    return np.array([np.sqrt(np.mean((learn(z[a], y[a])(z[b]) - y[b]) ** 2)) for a, b in folds])


def scaled_by_the_first_fold(learn, x, y, folds):
    z = Scaler.zscore(x[folds[0][0]]).scale(x)
    return np.array([np.sqrt(np.mean((learn(z[a], y[a])(z[b]) - y[b]) ** 2)) for a, b in folds])


def targets_scaled_before_the_loop(learn, x, y, folds):
    return y.std() * catalogue.find("cross_validate")(learn, x, y / y.std(), folds)


@pytest.mark.parametrize(
    "answer", [scaled_before_the_loop, scaled_by_the_first_fold, targets_scaled_before_the_loop]
)
def test_a_leak_is_refused_although_its_scores_are_right(answer):
    exercise = catalogue.find("cross_validate")
    for case in exercise.cases():
        assert answer(*case) == pytest.approx(exercise(*case))
    verdict = judge(exercise, answer)
    assert verdict.status == "not right yet"
    assert "changed only a fold's validation rows" in verdict.finding


def test_other_sound_folds_pass_and_are_told_that_their_numbers_will_differ():
    def dealt(order, k):
        return [(np.setdiff1d(order, order[fold::k]), order[fold::k]) for fold in range(k)]

    exercise = catalogue.find("k_folds")
    assert "will differ" in judge(exercise, dealt).finding
    assert "will differ" not in judge(exercise, exercise.solution).finding
