"""The network and the trainer, against finite differences and scikit-learn."""

import pickle
import subprocess
import sys
import warnings
import weakref
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_info, threadpool_limits

import coolant
from coolant.core.gradient_check import finite_differences
from coolant.core.network import ACTIVATIONS, Network
from coolant.core.random_numbers import Mulberry32
from coolant.core.training import descend
from coolant.runs.run import Training
from coolant.tables.data import Rows


def scikit_learn_twin(start):
    """An MLPRegressor that holds the weights and settings of an untrained run."""
    settings = start.settings
    # Its loss is half of ours. Plain descent makes up for that in η, and Adam in ε.
    twin = MLPRegressor(
        hidden_layer_sizes=settings.layers,
        activation=settings.activation,
        solver=settings.optimizer,
        learning_rate_init=settings.learning_rate * (2 if settings.optimizer == "sgd" else 1),
        batch_size=settings.batch_size or len(start.data.train),
        alpha=settings.weight_decay * (settings.batch_size or len(start.data.train)),
        momentum=0,
        epsilon=1e-12,
        shuffle=False,
    )
    twin.partial_fit(*start.scaled(start.data.train))  # only to create its arrays
    twin.coefs_ = [weights.T.copy() for weights in start.network.weights]
    twin.intercepts_ = [biases.copy() for biases in start.network.biases]
    del twin._optimizer
    return twin


@pytest.mark.parametrize("seed", range(25))
def test_gradients_agree_with_finite_differences(seed):
    rng = np.random.default_rng(seed)
    inputs, rows = rng.integers(1, 7, size=2)
    hidden = rng.integers(1, 6, size=rng.integers(1, 4)).tolist()
    network = Network(inputs, hidden, [*ACTIVATIONS][seed % 3], rng.choice([1, 0.4, 2.5]))
    network.parameters[:] = rng.normal(size=network.parameters.size)
    z, y = rng.normal(size=(rows, inputs)), rng.normal(size=rows)
    loss, gradient = network.loss_and_gradient(z, y)
    assert_allclose(loss, np.mean((network.predict(z) - y) ** 2))
    assert_allclose(gradient, finite_differences(network, z, y), rtol=1e-6, atol=1e-8)


def test_tanh_is_numpys_to_within_rounding_however_large_the_sum():
    network = Network(1, [1])
    network.parameters[:] = [1, 0, 1, 0]
    sizes = np.append(np.logspace(-20, 3, 500), [0, 1e308])
    s = np.append(sizes, -sizes)
    with warnings.catch_warnings(action="error"):
        assert_allclose(network.predict(s[:, None]), np.tanh(s), rtol=0, atol=5e-16)


def test_logistic_slope():
    network = Network(1, [1], "logistic", slope=2.5)
    network.parameters[:] = [1, 0, 1, 0]
    assert_allclose(network.predict([[0.3], [-1e6]]), [1 / (1 + np.exp(-2.5 * 0.3)), 0])


@pytest.mark.parametrize(
    ("settings", "tolerance"),
    [
        ({}, 1e-12),
        ({"hidden": (5, 4), "activation": "logistic", "batch_size": 32, "shuffle_seed": 3}, 1e-12),
        ({"hidden": (4, 3, 2), "batch_size": 1, "scaling": "minmax"}, 1e-12),
        ({"hidden": (5, 4), "activation": "relu", "batch_size": 32}, 1e-12),
        ({"hidden": (5, 4), "weight_decay": 0.05, "batch_size": 36}, 1e-12),
        ({"hidden": (900, 200), "learning_rate": 0.001}, 1e-12),  # in several pieces
        ({"activation": "relu", "weight_decay": 0.05, "optimizer": "adam"}, 1e-5),
        # The two libraries add Adam's ε at different places.
        ({"hidden": (5, 4), "optimizer": "adam", "batch_size": 50, "learning_rate": 0.01}, 1e-5),
    ],
)
def test_training_agrees_with_scikit_learn(settings, tolerance):
    epochs = 5 if settings else 350
    start = coolant.experiment(epochs=0, **settings)
    twin, (z, y) = scikit_learn_twin(start), start.scaled(start.data.train)
    stream = Mulberry32(start.settings.shuffle_seed)
    for _ in range(epochs):
        order = stream.order(len(y))
        twin.partial_fit(z[order], y[order])
    run = coolant.experiment(epochs=epochs, **settings)
    for ours, theirs in zip(run.network.weights, twin.coefs_, strict=True):
        assert_allclose(ours, theirs.T, rtol=0, atol=tolerance)
    assert_allclose(run.train_mse, np.mean((twin.predict(z) - y) ** 2), rtol=0, atol=tolerance)


@pytest.mark.parametrize("part", ["validation", "test"])
@pytest.mark.parametrize("settings", [{}, {"scaling": "minmax", "batch_size": 16, "epochs": 9}])
def test_held_out_rows_touch_neither_scaler_nor_weights(part, settings):
    data = coolant.lesson_data()
    rows = getattr(data, part)
    changed = replace(data, **{part: Rows(rows.x[:20] * 1e6, -rows.y[:20])})
    before, after = coolant.experiment(data, **settings), coolant.experiment(changed, **settings)
    assert_array_equal(before.scaler.centre, after.scaler.centre)
    assert_array_equal(before.scaler.spread, after.scaler.spread)
    assert_array_equal(before.network.parameters, after.network.parameters)
    assert (before.validation_mse == after.validation_mse) == (part == "test")


def test_measuring_the_training_loss_on_few_rows_changes_nothing_else():
    start = coolant.experiment(epochs=0, batch_size=32)
    network, progress = start.network, start.progress
    (z, y), validation = start.scaled(start.data.train), start.scaled(start.data.validation)
    for epoch in descend(network, progress, (z, y), validation, start.settings, lambda _: 0.03, 7):
        if epoch == 5:
            break
    usual = coolant.experiment(epochs=5, batch_size=32)
    assert_array_equal(network.parameters, usual.network.parameters)
    assert_array_equal(start.losses[:, 1], usual.losses[:, 1])
    assert_allclose(start.train_mse, np.mean((network.predict(z[:7]) - y[:7]) ** 2))


def test_the_weight_seed_changes_only_the_weights():
    first, second = coolant.experiment(seed=1, epochs=0), coolant.experiment(seed=2, epochs=0)
    assert first.fingerprint == second.fingerprint
    assert first.train_mse != second.train_mse


def test_training_can_pause_after_every_epoch_and_ends_the_same():
    training, epochs = Training(None, coolant.Settings(epochs=9, batch_size=50)), []
    while not training.finished:
        training.advance(lambda: True)
        epochs.append(training.epoch)
    assert epochs == list(range(1, 10))
    assert training.snapshot().history.equals(coolant.experiment(epochs=9, batch_size=50).history)


def test_training_uses_one_thread_and_restores_the_callers_limit():
    def threads():
        numpy_blas = [pool for pool in threadpool_info() if "scipy.libs" not in pool["filepath"]]
        return {pool["num_threads"] for pool in numpy_blas if pool["user_api"] == "blas"}

    seen = set()
    with threadpool_limits(2):
        before = threads()
        Training(None, coolant.Settings(epochs=1)).advance(lambda: seen.update(threads()))
        assert seen <= {1}
        assert threads() == before


def test_overflow_is_one_error_with_the_history_so_far():
    with warnings.catch_warnings(), pytest.raises(coolant.DivergedError) as caught:
        warnings.simplefilter("error")
        coolant.experiment(learning_rate=1.0)
    error = pickle.loads(pickle.dumps(caught.value))  # as it would leave a worker process
    assert len(error.history) == error.epoch < 350
    assert np.isfinite(error.history["train_mse"]).all()
    assert f"epoch {error.epoch}" in str(error)


def test_an_explosion_is_an_error_even_without_an_overflow():
    with pytest.raises(coolant.DivergedError, match="exploded at epoch") as caught:
        coolant.experiment(learning_rate=1.0, epochs=100)
    error, train = caught.value, caught.value.history["train_mse"]
    assert not error.overflowed and len(train) == 101
    assert train[error.epoch - 1] <= 10 * train[0] < train[error.epoch :].min()


def test_a_run_that_recovers_has_not_diverged():
    training = Training(None, coolant.Settings(hidden=60, optimizer="adam", learning_rate=0.5))
    training.advance(lambda: training.diverged_at)
    assert training.diverged_at == training.epoch < 20
    run = training.finish()
    assert training.diverged_at is None and run.train_mse < 0.1


def test_early_stopping_returns_the_run_that_ended_at_the_best_epoch():
    data = coolant.split(coolant.generate(30, noise=5), ["inlet_c", "flow_kg_s"], "outlet_c")
    settings = {"hidden": 30, "optimizer": "adam", "batch_size": 6, "epochs": 200}
    stopped = coolant.experiment(data, early_stopping=True, **settings)
    unstopped = coolant.experiment(data, **settings)
    best = unstopped.history["validation_mse"].idxmin()
    assert 0 < stopped.kept_epoch == best < 200
    short = coolant.experiment(data, **settings | {"epochs": best})
    assert_array_equal(stopped.network.parameters, short.network.parameters)
    assert (stopped.train_mse, stopped.validation_mse) == (short.train_mse, short.validation_mse)
    assert stopped.history.equals(unstopped.history)


@pytest.mark.parametrize("batch_size", [None, 4, 130])
def test_a_long_epoch_can_pause_and_be_resumed_from_the_last_whole_one(batch_size):
    settings = {"hidden": (900, 200), "learning_rate": 1e-4, "optimizer": "adam", "epochs": 2}
    training = Training(None, coolant.Settings(batch_size=batch_size, **settings))
    training.advance(lambda: training.epoch == 1)
    training.advance(lambda: True)
    assert training.epoch == 1
    unbroken = coolant.experiment(batch_size=batch_size, **settings)
    for run in (training.snapshot().resume(1), training.finish()):
        assert_array_equal(run.network.parameters, unbroken.network.parameters)


def test_an_interrupted_training_can_go_on():
    def interrupt():
        if training.epoch == 3:
            raise KeyboardInterrupt

    training = Training(None, coolant.Settings(epochs=9, batch_size=50))
    with pytest.raises(KeyboardInterrupt):
        training.advance(interrupt)
    assert training.finish().history.equals(coolant.experiment(epochs=9, batch_size=50).history)


def test_a_stopped_experiment_says_so_in_one_line(monkeypatch):
    steps = iter(range(1, 9))

    def stop_at_the_third(*_):
        if next(steps) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr("coolant.core.optimizer.Optimizer.step", stop_at_the_third)
    with pytest.raises(KeyboardInterrupt, match="stopped at epoch 2 of 350") as caught:
        coolant.experiment()
    assert len(caught.value._render_traceback_()) == 1


def test_the_lesson_needs_only_numpy(tmp_path):
    script = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "matplotlib", "PIL", "threadpoolctl"]))
import coolant
coolant.experiment().save("run.npz")
run = coolant.load("run.npz").resume(0)
print(run, run.predict([[418, 20, 20]]), ascii(run.test_report()))
try:
    coolant.experiment(learning_rate=1)
except coolant.DivergedError as error:
    print(error, error.losses.shape)
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "0.024146" in said and "heat balance" in said and "diverged" in said


BAD_SETTINGS = {
    "hidden": [0, 2.5, True, "6", (), (4, 0), 10**9, (2,) * 9, None],
    "learning_rate": [-0.1, 0, float("nan"), float("inf"), "0,03"],
    "epochs": [-1, 1.5, 10**9, float("nan")],
    "seed": [-1, 2**32, 0.5],
    "shuffle_seed": [-1],
    "activation": ["swish"],
    "weight_decay": [-0.1, float("nan"), "0.1", True],
    "early_stopping": [1, "yes", None],
    "slope": [0],
    "scaling": ["robust"],
    "minmax_range": [(1, 1), (0, 1, 2), "wide"],
    "optimizer": ["lbfgs"],
    "batch_size": [0, 1.5],
    "data": [coolant.generate()],
    "neurons": [6],
}


@pytest.mark.parametrize("name", BAD_SETTINGS)
def test_a_bad_setting_is_named(name):
    for value in BAD_SETTINGS[name]:
        with pytest.raises(ValueError, match=name):
            coolant.experiment(**{name: value})


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(ValueError, match="rows"):
        coolant.generate(10**9)
    data = coolant.split(coolant.generate(20_000), ["heat_load_kw"], "outlet_c")
    with pytest.raises(ValueError, match=r"limit.*hidden"):
        coolant.experiment(data, hidden=(1024,) * 8)


@pytest.mark.parametrize(
    "inputs", [[418, 20, 20], [[418, 20]], [[418, np.nan, 20]], [[1, 2, 3], [1]], [["a", 1, 2]]]
)
def test_bad_inputs_are_named(inputs):
    with pytest.raises(ValueError, match="inputs"):
        coolant.experiment(epochs=0).predict(inputs)


def test_a_dropped_training_frees_its_buffers_at_once():
    training = Training(None, coolant.Settings(optimizer="adam"))
    buffers = weakref.ref(training._steps)
    del training  # a reference cycle would keep them until the next garbage collection
    assert buffers() is None
