"""Chapter 16: a scikit-learn pipeline and PyTorch's loop, each checked with the real library."""

from collections.abc import Callable
from typing import Any

import numpy as np

from coolant.cooling import readings
from coolant.core.checks import Array
from coolant.exercises.declare import exercise, require

ETA = 0.1


def _rows_with_gaps(rows: int, seed: int) -> tuple[Array, Array]:
    table = readings(rows, seed)
    table[::4, 1] = np.nan
    return table[:, :3], table[:, 3]


def _predictions(answer: Callable[..., Any], x: Array, y: Array, new_x: Array) -> Array:
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import Pipeline

    # Ridge regression penalises its weights, so its predictions show how the inputs were scaled.
    pipeline = answer(Ridge(alpha=5), x, y)
    require(pipeline is not None, "your function returns nothing. Return the fitted pipeline.")
    require(
        isinstance(pipeline, Pipeline),
        f"you return a `{type(pipeline).__name__}`, not a pipeline.",
        "Whoever uses your model must be able to give it raw rows. Join the steps with "
        "`make_pipeline`, and return that.",
    )
    require(
        hasattr(pipeline[-1], "coef_"),
        "the last step of your pipeline is not the given `model`, fitted.",
        "End the pipeline with `model`, and call `fit(x, y)` on the pipeline.",
    )
    return pipeline.predict(new_x)


@exercise(
    needs="sklearn",
    cases=lambda: [
        (readings(9, 1)[:, :3], readings(9, 1)[:, 3], readings(2, 2)[:, :3]),
        (*_rows_with_gaps(14, 3), _rows_with_gaps(5, 4)[0]),
    ],
    use=_predictions,
    returns=["the prediction for new rows"],
    hints=[
        "`make_pipeline(first, second, last)` takes estimators that are made, but not yet fitted.",
        'The steps are `SimpleImputer(strategy="median")`, `StandardScaler()` and `model`.',
        "`pipeline.fit(x, y)` takes the raw rows, and returns the pipeline.",
    ],
)
def fit_pipeline(model: Any, x: Array, y: Array) -> Any:
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), model)
    return pipeline.fit(x, y)


fit_pipeline.mistakes_from("""
    strategy="median" ->
        `SimpleImputer` fills with the mean, unless you pass `strategy="median"`.
    StandardScaler(), ->
        The model gets unscaled inputs. Put `StandardScaler()` before it.
    SimpleImputer(strategy="median"), ->
        Nothing fills the gaps, and the model refuses NaN. Start with a `SimpleImputer`.
    SimpleImputer(strategy="median"), ->
    StandardScaler(), -> StandardScaler(), SimpleImputer(strategy="median"),
        You scale first and fill afterwards. That can be sound, but here we ask for the other order.
    pipeline.fit(x, y) -> pipeline
        End the pipeline with `model`, and call `fit(x, y)` on the pipeline.
    pipeline.fit(x, y) -> model.fit(pipeline[:-1].fit_transform(x), y)
        Whoever uses your model must be able to give it raw rows. Join the steps with
        `make_pipeline`, and return that.
    pipeline.fit(x, y) -> pipeline.fit(StandardScaler().fit_transform(x), y)
        You scale the rows yourself, so the pipeline learns to expect scaled rows. Give it raw ones.
""")


def _one_neuron(weight: float) -> Any:
    import torch

    layer = torch.nn.utils.skip_init(torch.nn.Linear, 1, 1, dtype=torch.float64)
    torch.nn.init.constant_(layer.weight, weight)
    torch.nn.init.zeros_(layer.bias)
    return layer


def _column(values: Array) -> Any:
    import torch

    return torch.tensor(values[:, None])


def _lopsided_loss(prediction: Any, target: Any) -> Any:
    """Unlike the MSE, and like the cross-entropy, it notices if its arguments are swapped."""
    return ((prediction - target) ** 2 * (1 + target**2)).mean()


def _plain(loss: Any) -> Any:
    """A detached tensor is as good as its number. One that still records is not."""
    require(
        not getattr(loss, "requires_grad", False),
        "you return a tensor that still holds its computational graph.",
        "`loss.item()` takes the plain number out of it.",
    )
    return loss.item() if hasattr(loss, "item") else loss


def _three_steps(step: Callable[..., Any], w: float, z: Array, y: Array) -> tuple[float, list[Any]]:
    import torch

    model = _one_neuron(w)
    optimizer = torch.optim.SGD(model.parameters(), lr=ETA)
    losses = [step(model, _lopsided_loss, optimizer, _column(z), _column(y)) for _ in range(3)]
    return model.weight.item(), [_plain(loss) for loss in losses]


@exercise(
    needs="torch",
    cases=lambda: [
        (0.3, np.array([1.1, -0.7]), np.array([0.9, -0.8])),
        (-1.27, np.array([0.43, 1.9, -1.2]), np.array([0.2, 1.45, -0.6])),
    ],
    use=_three_steps,
    returns=["the weight after three steps", "the list of the three returned losses"],
    hints=[
        "The order is: clear, predict, measure the loss, backpropagate, update.",
        "`loss = loss_function(model(z), y)` comes before `loss.backward()`.",
        "End with `optimizer.step()`, and then `return loss.item()`.",
    ],
)
def torch_step(model: Any, loss_function: Any, optimizer: Any, z: Any, y: Any) -> float:
    optimizer.zero_grad()
    loss = loss_function(model(z), y)
    loss.backward()
    optimizer.step()
    return loss.item()


torch_step.mistakes_from("""
    optimizer.zero_grad() -> pass
        The gradients of earlier steps are still there, and each `backward` adds to them. Call
        `optimizer.zero_grad()` first, with its brackets.
    optimizer.step() -> pass
        The weight never moves. Call `loss.backward()` and then `optimizer.step()`, both with their
        brackets, and do not clear the gradients between them.
    model(z), y -> y, model(z)
        The prediction comes first, and the target second. PyTorch's MSE forgives a swap, but its
        cross-entropy does not.
    loss.item() -> loss
        `loss.item()` takes the plain number out of it.
    loss.item() -> None
        The step is right, but it returns nothing. End with `return loss.item()`.
    loss.item() -> loss_function(model(z), y).item()
        You measure the loss again after the step. Return the one from before it.
""")


def _three_epochs(
    loop: Callable[..., Any], w: float, z: Array, y: Array, watch: Callable[..., None] | None = None
) -> tuple[float, Any]:
    """Train on all rows but the last two, in batches of two. `watch` sees each forward pass."""
    import torch
    from torch.utils.data import DataLoader, TensorDataset

    model = _one_neuron(w).eval()  # as an earlier loop would have left it
    if watch:
        model.register_forward_hook(watch)
    optimizer = torch.optim.SGD(model.parameters(), lr=ETA)
    rows = TensorDataset(_column(z[:-2]), _column(y[:-2]))
    loader = DataLoader(rows, batch_size=2, generator=torch.Generator())
    validation = _column(z[-2:]), _column(y[-2:])
    losses = loop(model, _lopsided_loss, optimizer, loader, validation, 3)
    require(losses is not None, "your function returns nothing. Return the validation losses.")
    if isinstance(losses, list | tuple):
        losses = [_plain(loss) for loss in losses]
    return model.weight.item(), losses


def _loop_cases() -> list[tuple[float, Array, Array]]:
    return [
        (0.3, np.array([1.1, -0.7, 0.4, 0.9, -1.3]), np.array([0.9, -0.8, 0.5, 0.6, -1.0])),
        (-1.27, np.array([0.43, 1.2, -0.9, 0.1, 0.7, -0.5]), np.linspace(-0.6, 1.1, 6)),
    ]


def _probe_modes(loop: Callable[..., Any]) -> None:
    w, z, y = _loop_cases()[0]
    training_modes, validation_modes, recorded = [], [], []

    def watch(model: Any, inputs: Any, output: Any) -> None:
        if inputs[0][0].item() in z[-2:]:
            validation_modes.append(model.training)
            recorded.append(output.requires_grad)
        elif output.requires_grad:
            training_modes.append(model.training)

    _three_epochs(loop, w, z, y, watch)
    require(
        all(training_modes),
        "the model was in evaluation mode during a training step.",
        "Call `model.train()` at the start of every epoch.",
    )
    require(
        not any(validation_modes),
        "the model was in training mode on the validation set.",
        "Call `model.eval()` before you measure it.",
    )
    require(
        not any(recorded),
        "PyTorch recorded a computational graph for the validation set.",
        "Measure it inside `with torch.no_grad():`.",
    )


@exercise(
    needs="torch",
    cases=_loop_cases,
    use=_three_epochs,
    probe=_probe_modes,
    returns=["the weight after three epochs", "the list of validation losses"],
    hints=[
        "There are two loops: `for _ in range(epochs):`, and inside it `for z, y in loader:`.",
        "Call `model.train()` before the inner loop, and `model.eval()` after it.",
        "Then, inside `with torch.no_grad():`, append `loss_function(model(z_val), y_val).item()`.",
    ],
)
def torch_loop(
    model: Any, loss_function: Any, optimizer: Any, loader: Any, validation: Any, epochs: int
) -> list[float]:
    import torch

    z_val, y_val = validation
    losses = []
    for _ in range(epochs):
        model.train()
        for z, y in loader:
            torch_step(model, loss_function, optimizer, z, y)
        model.eval()
        with torch.no_grad():
            losses.append(loss_function(model(z_val), y_val).item())
    return losses


torch_loop.mistakes_from("""
    model.train() -> pass
        Call `model.train()` at the start of every epoch.
    model.eval() -> pass
        Call `model.eval()` before you measure it.
    torch.no_grad() -> torch.enable_grad()
        Measure it inside `with torch.no_grad():`.
    torch.no_grad() -> torch.enable_grad()
    loss_function(model(z_val), y_val) -> torch_step(model, loss_function, optimizer, *validation)
    .item() ->
        You take a step on the validation set, so the model learns from it. Only measure it.
    model(z_val), y_val -> model(z), y
        That is the loss of the last training batch. Measure the validation set.
    in loader: -> in list(loader)[:1]:
        Each epoch uses only the first batch. Take a step for every batch of the loader.
""")
