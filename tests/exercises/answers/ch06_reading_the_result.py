from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error


def error_scores(y_hat, actual, mu_y, sigma_y):
    predicted = mu_y + y_hat * sigma_y
    return root_mean_squared_error(actual, predicted), mean_absolute_error(actual, predicted)


def r_squared(y_hat, actual, mu_y, sigma_y):
    return r2_score((actual - mu_y) / sigma_y, y_hat)
