import numpy as np


def torch_step(model, loss_function, optimizer, z, y):
    """Clears the slopes afterwards, and through the model."""
    loss = loss_function(model(z), y)
    loss.backward()
    optimizer.step()
    model.zero_grad()
    return loss.item()


def cross_entropy(p, label):
    return -(label @ np.log(p) + (1 - label) @ np.log(1 - p)) / len(p)


def logit_slopes(p, label):
    return np.where(label, -1 / p, 1 / (1 - p)) * p * (1 - p) / p.size
