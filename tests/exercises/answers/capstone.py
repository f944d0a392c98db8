import numpy as np


def learn(x, y, new_x):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    terms = make_pipeline(StandardScaler(), PolynomialFeatures(3)).fit(x)
    return terms.transform(new_x) @ np.linalg.lstsq(terms.transform(x), y)[0]


def honest_error(method, x, y):
    squares = []
    for fold in range(5):
        held = np.arange(len(y)) % 5 == fold
        squares.extend((method(x[~held], y[~held], x[held]) - y[held]) ** 2)
    return float(np.mean(squares)) ** 0.5
