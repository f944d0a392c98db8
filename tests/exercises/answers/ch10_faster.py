import coolant


def fast_product(a, b):
    return (a[:, :, None] * b[None]).sum(axis=1)


def overall_gain(share, gain):
    return gain / (gain - share * (gain - 1))


def train_to_goal(data, file, goal):
    if file.exists():
        run = coolant.load(file)
    else:
        run = coolant.experiment(data, learning_rate=0.1, epochs=100)
    while not run.validation_report(data).rmse < goal:
        run = run.resume(100, data)
        run.save(str(file))
    return run
