def fit_pipeline(model, x, y):
    from sklearn import impute, pipeline, preprocessing

    fill = impute.SimpleImputer(strategy="median")
    steps = pipeline.Pipeline([("a", fill), ("b", preprocessing.StandardScaler()), ("c", model)])
    steps.fit(x, y)
    return steps


def torch_step(model, loss_function, optimizer, z, y):
    """Clears the gradients afterwards, and through the model."""
    model.train()
    loss = loss_function(model(z), y)
    loss.backward()
    optimizer.step()
    model.zero_grad(set_to_none=True)
    return loss.detach()


def torch_loop(model, loss_function, optimizer, loader, validation, epochs):
    """As PyTorch's own tutorial would write it."""
    import torch

    device = torch.device("cpu")
    model.to(device)
    history = torch.zeros(epochs, dtype=torch.float64)
    for epoch in range(epochs):
        model.train(True)
        for inputs, targets in loader:
            optimizer.zero_grad()
            loss_function(model(inputs.to(device)), targets.to(device)).backward()
            optimizer.step()
        model.train(False)
        with torch.inference_mode():
            history[epoch] = loss_function(model(validation[0]), validation[1]).cpu()
    return history.tolist()
