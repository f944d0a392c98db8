from sklearn.linear_model import LinearRegression


def loss_in_degrees(mse, sigma_y):
    return (mse * sigma_y * sigma_y) ** 0.5


def line_predictions(x_train, y_train, x_new):
    return LinearRegression().fit(x_train, y_train).predict(x_new)
