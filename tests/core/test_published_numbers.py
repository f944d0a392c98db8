"""The lesson's numbers, against an independent JavaScript implementation and the printed table."""

import json

import pytest
from numpy.testing import assert_allclose

import coolant
from coolant.core.network import Network
from coolant.core.random_numbers import Mulberry32, fisher_yates
from tests import FIXTURES

REFERENCE = json.loads((FIXTURES / "reference.json").read_bytes())


def agree(actual, expected):
    assert_allclose(actual, expected, rtol=0, atol=1e-9)


def test_default_experiment():
    run = coolant.experiment()
    assert (f"{run.train_mse:.6f}", f"{run.validation_mse:.6f}") == ("0.024146", "0.031164")
    assert run.history.index.tolist() == list(range(351))
    assert run.network.parameters.size == 5 * 6 + 1


@pytest.mark.parametrize("seed", REFERENCE["first_draws"])
def test_first_draws(seed):
    assert Mulberry32(int(seed)).draw(4).tolist() == REFERENCE["first_draws"][seed]


def test_rows_split_and_scaler():
    rows = coolant.generate()
    assert list(rows) == ["heat_load_kw", "flow_kg_s", "inlet_c", "outlet_c"]
    agree(rows.iloc[:3], REFERENCE["first_rows"])
    agree(rows.iloc[239], REFERENCE["last_row"])
    data = coolant.lesson_data()
    assert fisher_yates(240, 1701)[:10].tolist() == REFERENCE["shuffled_order_start"]
    assert data.train.index[:10].tolist() == REFERENCE["shuffled_order_start"]
    assert (len(data.train), len(data.validation), len(data.test)) == (144, 48, 48)
    scaler = coolant.experiment(epochs=0).scaler
    agree(scaler.centre, REFERENCE["training_mean"])
    agree(scaler.spread, REFERENCE["training_std"])


def test_starting_weights():
    network, initial = coolant.experiment(epochs=0).network, REFERENCE["runs"][0]["initial"]
    agree(network.weights[0], initial["w"])
    agree(network.weights[1][0], initial["v"])
    assert not any(biases.any() for biases in network.biases)


@pytest.mark.parametrize("expected", REFERENCE["runs"], ids=lambda run: f"H={run['hidden']}")
def test_reference_runs(expected):
    names = ["hidden", "learning_rate", "epochs", "seed"]
    run = coolant.experiment(**{name: expected[name] for name in names})
    for loss in ("train_mse", "validation_mse"):
        agree(run.history[loss][0], expected[f"{loss}_at_start"])
        agree(getattr(run, loss), expected[loss])
    agree(run.predict([[418, 20, 20]]), [expected["prediction_418_20_20"]])
    report = run.test_report()
    for metric in ("rmse", "mae", "r2"):
        agree(getattr(report, metric), expected["test"][metric])
        of_mean = getattr(report.baselines["training mean"], metric)
        agree(of_mean, expected["test_of_training_mean"][metric])


def test_baselines_and_the_longer_run():
    report = coolant.experiment(learning_rate=0.1, epochs=20_000).test_report()
    assert report.table["rmse"].round(3).tolist() == [0.262, 7.309, 1.334, 0.175]


def test_one_neuron_table():
    network = Network(3, [1])
    network.parameters[:] = [0.2, -0.1, 0.3, 0.0, 0.5, 0.1]  # w, b, v, c
    z = [[1, 0, -1]]
    prediction = network.predict(z)[0]
    loss, gradient = network.loss_and_gradient(z, [0.2])
    *for_w, delta, for_v, d = gradient
    w1, _, _, _, v, c = network.parameters - 0.1 * gradient
    computed = [network.weights[0][0] @ z[0], for_v / d, prediction, loss, d, for_v, delta]
    assert [round(value, 9) for value in [*computed, *for_w, w1, v, c]] == [
        *(-0.1, -0.099667995, 0.050166003, 0.022450227, -0.299667995, 0.029867308, -0.148345590),
        *(-0.148345590, 0, 0.148345590, 0.214834559, 0.497013269, 0.129966799),
    ]
