"""Chapter 18: a classifier's losses and their gradients, and the ways to judge it."""

from itertools import pairwise

import numpy as np

from coolant.core.checks import Array, Indices
from coolant.exercises.declare import exercise


@exercise(
    cases=lambda: [
        (np.array([0.9, 0.35]), np.array([1.0, 0.0])),
        (np.array([0.1317, 0.62, 0.97, 0.41, 0.05]), np.array([1.0, 1.0, 0.0, 0.0, 0.0])),
    ],
    returns=["the loss"],
    hints=[
        "`np.where(label == 1, p, 1 - p)` is the probability given to the true class.",
        "Take `np.log` of that, then the mean, and change the sign.",
    ],
)
def cross_entropy(p: Array, label: Array) -> np.floating:
    right = np.where(label == 1, p, 1 - p)
    return -np.mean(np.log(right))


cross_entropy.mistakes_from("""
    -np.mean -> np.mean
        The sign is missing. The logarithm of a probability is negative, and a loss is not.
    np.mean -> np.sum
        That is the sum over the rows. Take the mean.
    np.log -> np.log10
        Use the natural logarithm, `np.log`.
    p, 1 - p -> 1 - p, p
        You score the wrong class. Where the label is 1, the true class was given p.
    p, 1 - p -> p, 1
        The rows with the label 0 are not counted. For them, the true class was given 1 − p.
    p, 1 - p -> p, p
        You use p in every row. Where the label is 0, the true class was given 1 − p.
    np.mean(np.log(right)) -> np.log(np.mean(right))
        Take each row's logarithm first, and the mean afterwards.
""")


@exercise(
    cases=lambda: cross_entropy.cases(),
    returns=["d"],
    hints=[
        "For the label 1, multiply −1/p by p(1 − p). For the label 0, multiply 1/(1 − p) by it.",
        "That gives p − 1 and p − 0. The loss is a mean, so divide by the number of rows.",
    ],
)
def logit_slopes(p: Array, label: Array) -> Array:
    return (p - label) / len(label)


logit_slopes.mistakes_from("""
    / len(label) ->
        The loss is a mean over the rows, so each row's derivative is divided by N.
    p - label -> label - p
        The sign is flipped. Where p is too high, raising the logit raises the loss.
    (p - label) -> 2 * (p - label)
        The 2 came from the square in the MSE. There is no square here.
    (p - label) -> (p - label) * p * (1 - p)
        The factor p(1 − p) should cancel against the derivative of the logarithm.
    (p - label) -> (p - label) / (p * (1 - p))
        That is the derivative with respect to p. To reach the logit, multiply it by p(1 − p).
""")


def _forecasts() -> tuple[Array, Array]:
    """Probabilities and labels. Some probabilities lie exactly on a threshold or an edge."""
    p = np.array([0.9, 0.62, 0.5, 0.7137, 0.55, 0.31, 0.2, 0.07, 0.85, 0.44, 0.1, 0.26, 0.0, 0.97])
    label = np.array([1.0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 1])
    return p, label


@exercise(
    cases=lambda: [(*_forecasts(), 0.5), (*_forecasts(), 0.2), (*_forecasts(), 0.1)],
    returns=["the precision", "the recall"],
    hints=[
        "`warned = p > threshold`. The true positives are `np.sum(warned & (label == 1))`.",
        "Divide them by the number of warnings for the precision, and by the number of rows with "
        "the label 1 for the recall.",
    ],
)
def precision_recall(p: Array, label: Array, threshold: float) -> tuple[float, float]:
    warned = p > threshold
    true_positives = np.sum(warned & (label == 1))
    precision = true_positives / np.sum(warned)
    recall = true_positives / np.sum(label)
    return precision, recall


precision_recall.mistakes_from("""
    precision, recall -> recall, precision
        The two are swapped. Precision is a share of the warnings, and recall of the freezing days.
    p > threshold -> p >= threshold
        Warn only when p is above the threshold, not when it is equal.
    p > threshold -> p < threshold
        You warn when p is low. Warn when it is above the threshold.
    p > threshold -> p > 0.5
        The threshold is stuck at 0.5. Use the argument.
    true_positives / np.sum(warned) -> np.mean(warned == label)
        That is the accuracy. The precision looks only at the rows with a warning.
    / np.sum(label) -> / len(label)
        The recall is a share of the rows with the label 1, not of all the rows.
    np.sum(warned & (label == 1)) -> np.sum(warned == label)
        You count the true negatives too. A true positive has a warning and the label 1.
""")


@exercise(
    cases=lambda: [
        (*_forecasts(), np.array([0, 0.5, 1])),
        (*_forecasts(), np.array([0, 0.2, 0.33, 0.4, 0.8, 1])),
    ],
    returns=["the array of mean p", "the array of shares"],
    hints=[
        "Loop over `pairwise(edges)`. A bin's rows are `inside = (low <= p) & (p < high)`.",
        "If `inside.any()`, append `p[inside].mean()` to one list, and `label[inside].mean()` to "
        "the other. Return both as arrays.",
    ],
)
def calibration_points(p: Array, label: Array, edges: Array) -> tuple[Array, Array]:
    promised = []
    happened = []
    for low, high in pairwise(edges):
        inside = (low <= p) & (p < high)
        if inside.any():
            promised.append(p[inside].mean())
            happened.append(label[inside].mean())
    return np.array(promised), np.array(happened)


calibration_points.mistakes_from("""
    p[inside].mean() -> (low + high) / 2
        That is the middle of the bin. Its rows may crowd at one end, so take the mean of their p.
    label[inside].mean() -> label[inside].sum()
        That is the number of freezing days in the bin. Return their share.
    label[inside].mean() -> np.mean((p[inside] > 0.5) == label[inside])
        That is the accuracy in the bin. Calibration needs no threshold: take the mean label.
    if inside.any(): -> if True:
        An empty bin has no mean. Leave it out.
    (low <= p) & (p < high) -> (low < p) & (p <= high)
        A row on an edge belongs to the bin above it: low <= p < high.
    (low <= p) & (p < high) -> p < high
        Each bin also holds the rows of the bins below it. Test both edges.
""")


@exercise(
    cases=lambda: [
        (np.array([[2.0, 0.5, -1.0], [0.13, 0.13, 1.7]]),),
        (np.array([[801.3, 799.0], [-902.0, -900.4], [0.6, -1.1], [950.0, -950.0]]),),
    ],
    returns=["p"],
    hints=[
        "`logits.max(axis=1, keepdims=True)` has the shape (N, 1), so it subtracts row by row.",
        "Take `np.exp` of the difference. Divide by its `.sum(axis=1, keepdims=True)`.",
    ],
)
def softmax(logits: Array) -> Array:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


softmax.mistakes_from("""
    - logits.max(axis=1, keepdims=True) ->
        The formula is right, but `np.exp(800)` overflows. Subtract each row's largest logit first.
    logits.max(axis=1, keepdims=True) -> logits.max()
        You subtract the largest logit of the whole array. A row far below it becomes 0/0. Subtract
        each row's own largest.
    axis=1 -> axis=0
        Your columns add up to 1. Each row should: use `axis=1`.
    powers.sum(axis=1, keepdims=True) -> powers.sum()
        The whole array adds up to 1. Each row should: sum with `axis=1, keepdims=True`.
    , keepdims=True ->
        Without `keepdims=True` the result has the shape (N,), and NumPy lays it along a row.
    powers / powers.sum(axis=1, keepdims=True) -> 1 / (1 + np.exp(-logits))
        That is the logistic function of each logit on its own. Such a row does not add up to 1.
""")


@exercise(
    cases=lambda: [
        (np.array([[0.7, 0.2, 0.1], [0.2537, 0.35, 0.3963]]), np.array([0, 1])),
        (np.array([[0.91, 0.09], [0.38, 0.62], [0.1743, 0.8257]]), np.array([0, 0, 0])),
    ],
    returns=["the loss", "d"],
    hints=[
        "`np.eye(K)[classes]` has a 1 at each row's true class, and 0 elsewhere. K is "
        "`p.shape[1]`.",
        "`np.sum(p * one_hot, axis=1)` is the probability given to the true class. From there, "
        "both results are as they were for two classes.",
    ],
)
def softmax_loss(p: Array, classes: Indices) -> tuple[np.floating, Array]:
    one_hot = np.eye(p.shape[1])[classes]
    right = np.sum(p * one_hot, axis=1)
    d = (p - one_hot) / len(p)
    return -np.mean(np.log(right)), d


softmax_loss.mistakes_from("""
    -np.mean(np.log(right)) -> -np.mean(one_hot * np.log(p))
        The mean runs over all N × K entries. Sum over the classes, and take the mean over the rows.
    -np.mean(np.log(right)) -> -np.sum(np.log(right))
        That is the sum over the rows. Take the mean.
    -np.mean -> np.mean
        The sign is missing. The logarithm of a probability is negative, and a loss is not.
    np.sum(p * one_hot, axis=1) -> p.max(axis=1)
        You score the most probable class. Score the true one.
    np.sum(p * one_hot, axis=1) -> p[:, classes]
        `p[:, classes]` takes whole columns. For one entry of each row, write
        `p[np.arange(len(p)), classes]`.
    / len(p) ->
        The loss is a mean over the rows, so d is divided by N.
    (p - one_hot) -> (one_hot - p)
        The sign of d is flipped. Raising the true class's logit lowers the loss.
    (p - one_hot) -> (p - classes[:, None])
        A class's number is only its name. Subtract the one-hot rows.
""")
