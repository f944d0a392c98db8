import numpy as np


def cross_entropy(p, label):
    return -(label @ np.log(p) + (1 - label) @ np.log(1 - p)) / len(p)


def logit_slopes(p, label):
    return np.where(label, -1 / p, 1 / (1 - p)) * p * (1 - p) / p.size


def precision_recall(p, label, threshold):
    return label[p > threshold].mean(), np.mean(p[label == 1] > threshold)


def calibration_points(p, label, edges):
    bins = np.digitize(p, edges)
    means = np.array([[p[bins == it].mean(), label[bins == it].mean()] for it in np.unique(bins)])
    return means[:, 0], means[:, 1]


def softmax(logits):
    return np.exp(logits - np.logaddexp.reduce(logits, axis=1)[:, None])


def softmax_loss(p, classes):
    rows = np.arange(len(p))
    d = p.copy()
    d[rows, classes] -= 1
    return -np.log(p[rows, classes]).sum() / len(p), d / len(p)


HARMLESS = {"softmax_loss": {"right = np.max(p * one_hot, axis=1)": "all other entries are 0"}}
