import numpy as np

import coolant


def steady_and_changing(errors):
    changing = errors.var(axis=0).mean()
    return ((errors**2).mean() - changing) ** 0.5, changing**0.5


def by_way_of_sea_level(readings, heights, weights, height, lapse):
    return np.average(readings + lapse * (height - heights), weights=weights)


def corrected_kriging(split, days):
    kriging = coolant.weather.baselines.kriging(split)
    errors = split.errors(kriging, split.train, split.train_days)
    past, today = (coolant.weather.day_features(split, each) for each in (split.train_days, days))
    weights, intercepts = coolant.weather.ridge(past, errors)
    return kriging(split.train, days) - intercepts - today @ weights


def network_with_height(data, height, settings):
    parts = data.train, data.validation, data.test
    rows = [coolant.Rows(np.c_[height(p) / 1000, p.x[:, 4::3], p.x[:, :2]], p.y) for p in parts]
    run = coolant.experiment(coolant.Data([f"x{k}" for k in range(28)], "T", *rows), **settings)
    return run, run.validation_report().rmse
