"""What chapter 18 says in words, and its exercises beside scikit-learn and PyTorch."""

import re

import numpy as np
import pytest

from tests.chapters.cells import explorer_in, run_cells


@pytest.fixture(scope="module")
def chapter():
    data = ["imports", "read", "split", "rows-picture", "entropy-figure"]
    training = ["network", "binary", "map", "view", "classifier"]
    return run_cells("18", *data, *training, "confusion", "curve", "threshold-view")


def percentages(view):
    return [float(number) for number in re.findall(r"([\d.]+)%", view.words)]


def test_the_rows_are_those_of_the_files(chapter):
    import pandas as pd

    daily = pd.read_csv(chapter.folder / "temperatures.csv", index_col="date")
    sapporo = (chapter.x_val == [184, 43.06]).all(axis=1)
    assert chapter.celsius_val[sapporo].tolist() == [daily.loc["2021-01-01", "47412"]]
    assert len(chapter.x_val) == 365 * 100


def test_things_to_try_with_the_boundary(chapter):
    explorer = explorer_in("18", "explorer", chapter)
    baseline = round(100 * np.mean(chapter.label_val == 0), 1)
    assert percentages(explorer.press("presses")) == [baseline]
    explorer.set(hidden=2)
    (two,) = percentages(explorer.press("presses"))
    assert percentages(explorer.press("presses")) == [baseline]  # the unlucky start
    explorer.set(hidden=8)
    (eight,) = percentages(explorer.press("presses"))
    assert two > baseline + 2
    assert abs(eight - two) < 0.3


@pytest.mark.parametrize("seed", [1, 2, 4, 5])  # from seed 3 they get stuck
def test_two_neurons_take_the_start_and_the_end_of_winter(chapter, seed):
    start = chapter.random_start(2, seed=seed)
    w, _, v, _ = chapter.descend(start, chapter.z, chapter.binary_gradient(chapter.label))
    assert sorted(np.sign(w[:, 0] * v[:, 0])) == [-1, 1]


def test_things_to_try_with_the_threshold(chapter):
    explorer = explorer_in("18", "threshold", chapter)
    precision, recall, _ = percentages(explorer.set(threshold=0.9))
    assert precision > 90
    assert recall < 25
    scores = [percentages(explorer.set(threshold=value)) for value in reversed(chapter.choices)]
    precision, _, accuracy = next(score for score in scores if score[1] > 90)
    assert precision < 50
    assert accuracy < 100 * np.mean(chapter.label_val == 0)


@pytest.mark.parametrize("seed", range(3))
def test_predicting_the_temperature_is_no_better_at_the_same_recall(chapter, seed):
    start = chapter.random_start(4, seed=seed)
    y = chapter.Scaler.zscore(chapter.celsius).scale(chapter.celsius)[:, None]
    classifier = chapter.descend(start, chapter.z, chapter.binary_gradient(chapter.label))
    regression = chapter.descend(start, chapter.z, lambda y_hat: 2 * (y_hat - y) / len(y), eta=0.15)

    def precision_at(recall, values):
        threshold = np.quantile(values[chapter.label_val == 1], 1 - recall)
        return chapter.precision_recall(values, chapter.label_val, threshold)[0]

    for recall in (0.5, 0.7, 0.9):
        ours = precision_at(recall, chapter.output(classifier, chapter.z_val))
        theirs = precision_at(recall, -chapter.output(regression, chapter.z_val))
        assert ours == pytest.approx(theirs, abs=0.05)


@pytest.mark.libraries
def test_the_solutions_agree_with_scikit_learn(chapter):
    from sklearn.calibration import calibration_curve
    from sklearn.metrics import log_loss, precision_score, recall_score

    p, label = chapter.p_val, chapter.label_val
    assert chapter.cross_entropy(p, label) == pytest.approx(log_loss(label, p))
    theirs = precision_score(label, p > 0.3), recall_score(label, p > 0.3)
    assert chapter.precision_recall(p, label, 0.3) == pytest.approx(theirs)
    promised, happened = chapter.calibration_points(p, label, np.linspace(0, 1, 6))
    assert np.allclose([happened, promised], calibration_curve(label, p, n_bins=5))


@pytest.mark.libraries
def test_one_step_with_softmax_agrees_with_pytorch(chapter):
    import torch

    classes = np.digitize(chapter.celsius, [0, 10])
    start = chapter.random_start(4, outputs=3)
    w, b, v, c = tensors = [torch.tensor(part, requires_grad=True) for part in start]
    logits = torch.tanh(torch.tensor(chapter.z) @ w.T + b) @ v + c
    torch.nn.functional.cross_entropy(logits, torch.tensor(classes)).backward()

    def gradient(logits):
        return chapter.softmax_loss(chapter.softmax(logits), classes)[1]

    stepped = chapter.descend(start, chapter.z, gradient, epochs=1, eta=1)
    for ours, tensor in zip(stepped, tensors, strict=True):
        assert ours == pytest.approx((tensor - tensor.grad).detach().numpy())
