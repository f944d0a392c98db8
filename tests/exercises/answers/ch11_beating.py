import numpy as np

import coolant


def steady_and_changing(errors):
    changing = errors.var(axis=0).mean()
    return ((errors**2).mean() - changing) ** 0.5, changing**0.5


def by_way_of_sea_level(readings, heights, weights, height, lapse):
    return np.average(readings + lapse * (height - heights), weights=weights)


def how_far_to_trust(corrections, residuals):
    slope = np.linalg.lstsq(corrections[:, None], residuals)[0].item()
    return min(max(slope, 0), 1)


def network_with_height(data, height, settings):
    parts = data.train, data.validation, data.test
    rows = [coolant.Rows(np.c_[height(p), p.x[:, 4::3], p.x[:, :2]], p.y) for p in parts]
    run = coolant.experiment(coolant.Data([f"x{k}" for k in range(28)], "T", *rows), **settings)
    return run, run.validation_report().rmse
