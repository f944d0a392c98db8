"""The trainer beside scikit-learn and PyTorch: float64, one thread, the same starting weights.

Coolant and PyTorch measure both losses after every epoch. scikit-learn by itself keeps only a
running training loss, so it is timed twice: as it comes, and doing the same work.
Each time is a whole call, from unscaled rows to a trained network. Needs `pip install torch`.
"""

import warnings
from collections.abc import Iterator
from copy import copy
from dataclasses import asdict
from functools import partial

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler

import coolant
from coolant import Scaler, cooling
from coolant.tables.data import Data, Rows
from tests.benchmarks.harness import Row, medians, peak_megabytes, side_by_side, timed

STUDY = {"hidden": (20, 10), "activation": "logistic", "learning_rate": 0.003}


def ours(start: coolant.Run, epochs: int) -> coolant.Run:
    fresh = copy(start.data)
    vars(fresh).pop("fingerprint", None)  # a user's first call finds nothing cached
    return coolant.experiment(fresh, **asdict(start.settings) | {"epochs": epochs})


def scaled_by_scikit_learn(data: Data) -> list[tuple[np.ndarray, np.ndarray]]:
    """The scaling that `experiment` includes, as a user of either peer would do it."""
    inputs, target = StandardScaler().fit(data.train.x), Scaler.zscore(data.train.y)
    return [(inputs.transform(r.x), target.scale(r.y)) for r in (data.train, data.validation)]


def scikit_learn(start: coolant.Run, epochs: int, both_losses=False) -> MLPRegressor:
    """Train in one `fit` call, which is scikit-learn's fastest way."""
    settings, starting_layers = start.settings, zip(*weights_and_biases(start), strict=True)
    parts, history = scaled_by_scikit_learn(start.data), []

    class FromOurStart(MLPRegressor):
        def _init_coef(self, *_):
            weights, biases = next(starting_layers)
            return weights.T.copy(), biases.copy()

        def _update_no_improvement_count(self, *_):  # called once after each epoch
            for z, y in parts if both_losses else []:
                history.append(np.mean((self._forward_pass_fast(z, False)[:, 0] - y) ** 2))

    return FromOurStart(
        hidden_layer_sizes=settings.layers,
        activation=settings.activation,
        solver=settings.optimizer,
        # Its loss is half of ours, which only plain descent notices.
        learning_rate_init=settings.learning_rate * (2 if settings.optimizer == "sgd" else 1),
        batch_size=settings.batch_size or len(start.data.train),
        shuffle=settings.batch_size is not None,
        alpha=0,
        momentum=0,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs,
    ).fit(*parts[0])


def pytorch(start: coolant.Run, epochs: int) -> float:
    """The usual PyTorch loop. Returns the last training loss."""
    settings, modules = start.settings, []
    for weights, biases in zip(*weights_and_biases(start), strict=True):
        layer = torch.nn.Linear(*weights.T.shape, dtype=torch.float64)
        layer.weight.data, layer.bias.data = torch.tensor(weights), torch.tensor(biases)
        modules += [layer, torch.nn.Tanh() if settings.activation == "tanh" else torch.nn.Sigmoid()]
    model = torch.nn.Sequential(*modules[:-1])
    optimizers = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}
    optimizer = optimizers[settings.optimizer](model.parameters(), lr=settings.learning_rate)
    (z, y), held_out = ([*map(torch.from_numpy, p)] for p in scaled_by_scikit_learn(start.data))

    def mse(inputs, targets):
        return torch.nn.functional.mse_loss(model(inputs)[:, 0], targets)

    def step(loss):
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    loss, history = mse(z, y), []
    for _ in range(epochs):
        if settings.batch_size is None:
            step(loss)
        else:
            for rows in torch.randperm(len(y)).split(settings.batch_size):
                step(mse(z[rows], y[rows]))
        with torch.set_grad_enabled(settings.batch_size is None):
            loss = mse(z, y)
        with torch.no_grad():
            history.append((loss.item(), mse(*held_out).item()))
    return history[-1][0]


def weights_and_biases(run: coolant.Run) -> tuple[list, list]:
    return run.network.weights, run.network.biases


def race(work: str, data: Data, epochs: int, targets: tuple, repeats: int, **settings) -> Iterator:
    """Check that all reach the same loss. Then time them in turns."""
    start = coolant.experiment(data, epochs=0, **settings)
    trainers = {
        "Coolant": partial(ours, start),
        "scikit-learn": partial(scikit_learn, start),
        "scikit-learn, both losses": partial(scikit_learn, start, both_losses=True),
        "PyTorch": partial(pytorch, start),
    }
    z, y = start.scaled(data.train)
    losses = [np.mean((scikit_learn(start, epochs).predict(z) - y) ** 2), pytorch(start, epochs)]
    # With mini-batches each library shuffles in its own order, so the losses are only close.
    np.testing.assert_allclose(losses, ours(start, epochs).train_mse, 0.2 if settings else 1e-9)
    times = medians(*(partial(each, epochs) for each in trainers.values()), repeats=repeats)
    for peer, theirs, target in zip(list(trainers)[1:], times[1:], targets, strict=True):
        yield Row(work, times[0], "s", peer, theirs, target)


def wide_data(rows: int) -> Data:
    """77 inputs and a noisy target, with 1,000 rows in each held-out part."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows + 2000, 77))
    y = np.tanh(x[:, :5].sum(axis=1)) + rng.normal(size=len(x))
    parts = map(Rows, np.split(x, [-2000, -1000]), np.split(y, [-2000, -1000]))
    return Data(tuple(f"x{k}" for k in range(77)), "y", *parts)


def measure() -> Iterator[Row]:
    torch.set_num_threads(1)
    warnings.simplefilter("ignore", ConvergenceWarning)
    yield from race("default experiment", coolant.lesson_data(), 350, (4, 4, 10), 21)
    table = coolant.generate(2400, seed=1)
    larger = coolant.split(table, cooling.INPUTS, cooling.TARGET)
    yield from race("default experiment, 2,400 rows", larger, 350, (None,) * 3, 7)

    data = wide_data(20_000)
    for optimizer in ("sgd", "adam"):
        for size, target in [(32, 5), (256, 2)]:
            work = f"77-20-10-1, 15 epochs of 20,000 rows, batch {size}, {optimizer}"
            settings = STUDY | {"batch_size": size, "optimizer": optimizer}
            yield from race(work, data, 15, (target, target, None), 3, **settings)

    run = coolant.experiment()
    twin = scikit_learn(coolant.experiment(epochs=0), 350)
    for rows in (240, 1_000_000):
        x = coolant.generate(rows).to_numpy()[:, :3]
        yield timed(f"generate, {rows:,} rows", partial(coolant.generate, rows))
        yield side_by_side(
            f"predict, {rows:,} rows",
            partial(run.predict, x),
            "scikit-learn",
            lambda x=x: run.scaler[-1].unscale(twin.predict(run.scaler[:-1].scale(x))),
        )
    yield timed("test_report", run.test_report)
    yield timed("test_report, 2,400 rows", coolant.experiment(larger).test_report)
    for epochs in (10_000, 100_000):
        megabytes = peak_megabytes(partial(coolant.experiment, epochs=epochs))
        history = 16 * epochs / 1e6
        yield Row(f"peak memory, {epochs:,} epochs", megabytes, "MB", "its loss history", history)


def measure_slow() -> Iterator[Row]:
    work = "77-20-10-1, 4 epochs of 200,000 rows, batch 32, sgd"
    yield from race(work, wide_data(200_000), 4, (None,) * 3, 1, **STUDY, batch_size=32)
