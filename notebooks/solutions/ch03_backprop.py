"""Chapter 03: the starting weights, the forward pass, the loss, the gradient and the loop."""

from typing import Any

import numpy as np

from coolant.core.checks import Array
from coolant.core.random_numbers import Mulberry32
from coolant.exercises.declare import Cases, exercise

Parameters = tuple[Array, Array, Array, float]


def _cases(names: str) -> Cases:
    """Arguments by name, from three problems. No two sizes are alike, and no bias is zero."""

    def case(rows: int, hidden: int, eta: float, epochs: int) -> tuple[Any, ...]:
        stream = Mulberry32(rows)
        shapes = {"z": (rows, 3), "y": (rows,), "w": (hidden, 3), "b": (hidden,), "v": (hidden,)}
        known: dict[str, Any] = {"c": 1.5 / rows, "eta": eta, "epochs": epochs}
        for name, shape in shapes.items():
            known[name] = (2 * stream.draw(int(np.prod(shape))) - 1).round(2).reshape(shape)
        s, a, y_hat = forward(*(known[name] for name in "zwbvc"))
        known |= {"s": s, "a": a, "y_hat": y_hat, "d": output_gradients(a, y_hat, known["y"])[0]}
        return tuple(known[name] for name in names.split())

    return lambda: [case(5, 4, 0.1, 2), case(7, 2, 0.3, 4), case(20, 6, 0.03, 25)]


@exercise(
    cases=lambda: [(Mulberry32(42).draw(4 * H).reshape(H, 4),) for H in (2, 1, 6)],
    returns=["w", "b", "v", "c"],
    hints=[
        "`H = len(draws)`. `draws[:, :3]` is for w, and `draws[:, 3]` is for v.",
        "`2 * draws - 1` lies between −1 and 1. Multiply each part by its own limit.",
        "The limits are `np.sqrt(6 / (3 + H))` and `np.sqrt(6 / (H + 1))`. b is `np.zeros(H)`.",
    ],
)
def starting_weights(draws: Array) -> Parameters:
    H = len(draws)
    w = (2 * draws[:, :3] - 1) * np.sqrt(6 / (3 + H))
    v = (2 * draws[:, 3] - 1) * np.sqrt(6 / (H + 1))
    return w, np.zeros(H), v, 0.0


starting_weights.mistakes_from("""
    draws = (draws + 1) / 2
        All your weights are positive. A draw u lies between 0 and 1; 2u − 1 spreads it from −1 to
        1.
    np.sqrt ->
        The square root is missing from the limits.
    (H + 1) -> (3 + H)
        v has a limit of its own. Its layer joins H neurons to 1 output, so divide by H + 1.
    (3 + H) -> 3 + H
    (H + 1) -> H + 1
        Brackets are missing: `6 / 3 + H` is 2 + H. Write `6 / (3 + H)` and `6 / (H + 1)`.
    len(draws) -> 4
        You took H from the 4 columns of `draws`. There is a neuron for each row: `len(draws)`.
    np.zeros(H) -> 0
        Each neuron has a bias of its own, so b is an array of H zeros: `np.zeros(H)`.
    0.0 -> np.zeros(1)
        There is one output, so its bias c is a plain number: `0.0`.
    len(draws) -> 6
        Your limits are those of six neurons. Take H from `len(draws)`.
""")


@exercise(
    cases=_cases("z w b v c"),
    returns=["s", "a", "ŷ"],
    hints=[
        "Follow the shapes. z is (N, 3) and w is (H, 3), and s must be (N, H).",
        "`@` needs the two inner sizes to match: (N, 3) @ (3, H). `w.T` has the shape (3, H).",
        "`s = z @ w.T + b`. Then apply `np.tanh`. Last, (N, H) @ (H,) gives (N,); add c.",
    ],
)
def forward(z: Array, w: Array, b: Array, v: Array, c: float) -> tuple[Array, Array, Array]:
    s = z @ w.T + b
    a = np.tanh(s)
    y_hat = a @ v + c
    return s, a, y_hat


forward.mistakes_from("""
    + b ->
        The bias b is missing from s. Without it, every neuron's curve must pass through zero.
    w.T -> w
        w is the wrong way round. It has a row for each neuron, so the product is `z @ w.T`. With
        three neurons `z @ w` runs without an error, but gives each neuron the wrong weights.
    z @ w.T -> np.dot(z, w)
        `np.dot(z, w)` needs w transposed: w has a row for each neuron, so use `w.T`.
    z @ w.T -> w @ z
        `w @ z` follows the order of the formula, but not the shapes. s needs a row for each row of
        z, so z comes first: `z @ w.T`.
    z @ w.T -> w @ z.T
        s is transposed: `w @ z.T` has a row for each neuron. Turn it round: `z @ w.T`.
    z @ w.T -> z * w.T
        `*` multiplies place by place and adds nothing up. The matrix product is `@`.
    z @ w.T -> w * z
        `w * z` multiplies place by place. The sum over the inputs needs a matrix product, `@`.
    np.tanh(s) -> s
        tanh is missing, so a is only a copy of s. The whole network is then linear.
    np.tanh -> np.tan
        `np.tan` is the tangent of an angle. You want `np.tanh`, with an h.
    + c ->
        The output bias c is missing from ŷ.
    + c -> + len(v) * c
        c is inside your sum, so it is added once for each neuron. Add it once, after the sum.
    a @ v + c -> np.tanh(a @ v + c)
        You applied tanh to the output too. Then ŷ could never leave −1 to 1, but y does.
    a @ v -> s @ v
        ŷ is built from s. The output weights act on the activations a.
    a @ v -> a * v
        `a * v` weights each neuron but does not add them up. `a @ v` does both.
    a @ v -> v @ a
        `v @ a` sums over the rows. The sum must run over the neurons: `a @ v`.
    a @ v -> np.sum(a * v)
        You added up all the rows too. Each row needs its own ŷ: use `a @ v`, or sum with `axis=1`.
    a @ v -> a @ v[:, None]
        ŷ is a column, of shape (N, 1). Later, (N, 1) − (N,) would silently broadcast into an N × N
        table of errors. Leave v flat, and `a @ v` has the shape (N,).
""")


@exercise(
    cases=_cases("a y_hat y"),
    returns=["d", "∂L/∂v", "∂L/∂c"],
    hints=[
        "N is `len(y)`. d has one value for each row, ∂L/∂v one for each neuron.",
        "A sum over the rows is a matrix product: (H, N) @ (N,) gives (H,).",
        "`d = 2 * (y_hat - y) / len(y)`. The gradients are `a.T @ d` and `d.sum()`.",
    ],
)
def output_gradients(a: Array, y_hat: Array, y: Array) -> tuple[Array, Array, float]:
    d = 2 * (y_hat - y) / len(y)
    grad_v = a.T @ d
    grad_c = d.sum()
    return d, grad_v, grad_c


output_gradients.mistakes_from("""
    2 * ->
        The 2 is missing. The derivative of a square, x², is 2x.
    / len(y) ->
        The 1/N is missing. L is a mean, so each row counts for only 1/N of it.
    2 * (y_hat - y) / len(y) -> y_hat - y
        Both the 2 and the 1/N are missing. d is not the error, but the derivative of the loss.
    y_hat - y -> y - y_hat
        The sign is flipped. In the loss, y − ŷ and ŷ − y give the same square, but here the order
        matters: a prediction that is too high must get a positive d.
    a.T @ d -> a.T @ d / len(y)
    d.sum() -> d.mean()
        You divided by N twice. d already holds the 1/N, so sum over the rows; do not average.
    d.sum() -> d.mean()
        ∂L/∂c is a sum, not a mean: d already holds the 1/N.
    d.sum() -> d
        The sum is missing from ∂L/∂c. One c serves all the rows, so add up d: `d.sum()`.
    a.T @ d -> d * a
        `d * a` multiplies place by place and adds nothing up. It also lines d up with the neurons,
        but d belongs to the rows. `a.T @ d` sums over the rows.
    a.T @ d -> np.sum(a.T @ d)
        You summed over the neurons too. Each has its own v, so stop at `a.T @ d`.
    a.T @ d -> a @ d
        `a @ d` sums over the neurons. The sum must run over the rows: `a.T @ d`.
    y_hat = y_hat[:, None]
        A column met a flat array: (N, 1) − (N,) broadcasts into an N × N table. Subtract
        `y_hat - y` as they are, both of shape (N,).
    len(y) -> 144
        You divided by 144, which suits our training rows only. N is `len(y)`.
    len(y) -> a.shape[1]
        You divided by the number of neurons. N is the number of rows: `len(y)`.
""")


@exercise(
    cases=_cases("z s d v"),
    returns=["δ", "∂L/∂w", "∂L/∂b"],
    hints=[
        "Begin with `a = np.tanh(s)`. δ has the same shape as a: (N, H).",
        "`d[:, None] * v` is the (N, H) table of every dₙ times every vⱼ. One factor remains.",
        "∂L/∂w has the shape of w: (H, N) @ (N, 3) is `delta.T @ z`. For b, sum with `axis=0`.",
    ],
)
def hidden_gradients(z: Array, s: Array, d: Array, v: Array) -> tuple[Array, Array, Array]:
    a = np.tanh(s)
    delta = d[:, None] * v * (1 - a**2)
    grad_w = delta.T @ z
    grad_b = delta.sum(axis=0)
    return delta, grad_w, grad_b


hidden_gradients.mistakes_from("""
    * (1 - a**2) ->
        The derivative of tanh is missing. The chain rule goes through v and then through tanh,
        whose derivative is 1 − a².
    a**2 -> s**2
        You used 1 − s² for 1 − a². The derivative of tanh is written with its output, a = tanh s.
    np.tanh(s) -> np.tanh(np.tanh(s))
        tanh was applied twice. a is already tanh s, so the derivative is simply 1 − a².
    (1 - a**2) -> (1 - a) ** 2
        The square is in the wrong place. The derivative is 1 − a², not (1 − a)².
    a**2 -> a
        The square is missing from 1 − a².
    (1 - a**2) -> 1 - a**2
        Brackets are missing round 1 − a², so a² is subtracted from the whole product.
    (1 - a**2) -> a * (1 - a)
        a(1 − a) is the derivative of the logistic function. The derivative of tanh is 1 − a².
    * v ->
        v is missing from δ. A neuron affects ŷ only through its output weight.
    d[:, None] -> d
        `d * v` pairs row 1 with neuron 1, row 2 with neuron 2, and so on. You need every row with
        every neuron. Make d a column first: `d[:, None] * v`.
    delta.T @ z -> z.T @ delta
        ∂L/∂w is transposed. Like w, it needs a row for each neuron: `delta.T @ z`.
    delta.T -> delta
        δ must be transposed, so that the product sums over the rows: `delta.T @ z`.
    delta.T @ z -> delta * z
        `delta * z` multiplies place by place. The sum over the rows needs `delta.T @ z`.
    @ z -> @ z / len(z)
    delta.sum -> delta.mean
        You divided by N again. It came in with d, so both parts are plain sums.
    axis=0 ->
        You added up all of δ. Each neuron has its own bias: sum over the rows only, with `axis=0`.
    axis=0 -> axis=1
        `axis=1` sums over the neurons. For ∂L/∂b, sum over the rows: `axis=0`.
""")


@exercise(
    cases=_cases("z y w b v c eta"),
    returns=["w", "b", "v", "c"],
    hints=[
        "Call `forward`, then `output_gradients`, then `hidden_gradients`.",
        "Change nothing until you hold all four parts of the gradient.",
        "Return `w - eta * grad_w`, and the same for b, v and c.",
    ],
)
def train_step(
    z: Array, y: Array, w: Array, b: Array, v: Array, c: float, eta: float
) -> Parameters:
    s, a, y_hat = forward(z, w, b, v, c)
    d, grad_v, grad_c = output_gradients(a, y_hat, y)
    _, grad_w, grad_b = hidden_gradients(z, s, d, v)
    return w - eta * grad_w, b - eta * grad_b, v - eta * grad_v, c - eta * grad_c


train_step.mistakes_from("""
    (z, s, d, v) -> (z, s, d, v - eta * grad_v)
        You updated v before you computed δ, so δ used the new v. The whole gradient must come from
        the same weights. Find them all first, then update.
    (z, s, d, v) -> (z, a, d, v)
        You passed a to `hidden_gradients`. It takes s, and applies tanh itself.
    eta = 0.03
        Your η is always 0.03. Use the `eta` that is passed in.
    - eta -> + eta
        The sign is flipped, so you are climbing. The gradient points uphill: subtract it. If you
        do, check that `y_hat` comes before `y` in your call of `output_gradients`.
    eta * ->
        η is missing. Multiply the gradient by `eta` before you subtract it.
    eta = eta / len(y)
        You divided the step by N. The gradient already holds that 1/N.
    - eta * grad_b ->
    - eta * grad_c ->
        The biases did not move. b and c are parameters too, with the same update.
    - eta * grad_b ->
        The hidden biases b did not move. They need their update too.
    - eta * grad_c ->
        The output bias c did not move. It needs its update too.
    return w, b, v, c
        You returned the old parameters. Return the updated ones.
""")


@exercise(
    cases=_cases("z y w b v c eta epochs"),
    returns=["the list of losses", "w", "b", "v", "c"],
    hints=[
        "`forward(z, w, b, v, c)[2]` is ŷ. Start the list with the untrained network's `mse_loss`.",
        "In each epoch, keep what `train_step` returns: `w, b, v, c = train_step(...)`.",
        "After each step, run the forward pass again and append the new loss.",
    ],
)
def train_loop(
    z: Array, y: Array, w: Array, b: Array, v: Array, c: float, eta: float, epochs: int
) -> tuple[list[float], Array, Array, Array, float]:
    y_hat = forward(z, w, b, v, c)[2]
    losses = [np.mean((y_hat - y) ** 2)]
    for _ in range(epochs):
        w, b, v, c = train_step(z, y, w, b, v, c, eta)
        y_hat = forward(z, w, b, v, c)[2]
        losses.append(np.mean((y_hat - y) ** 2))
    return losses, w, b, v, c


train_loop.mistakes_from("""
    return losses -> return losses[1:]
        The loss at epoch 0 is missing. Record it once, before the loop.
    return losses -> return losses[:-1]
        You record the loss before each step, so the loss after the last step is missing. That is
        the one that we report.
    return losses -> return [losses[0], losses[-1]]
        Only the first and the last loss are there. Indent `append`, so that it is inside the loop.
    return losses -> return losses[:1] * len(losses)
        The weights move, but your loss does not. Run `forward` after each step, for a new ŷ.
    w, b, v, c = train_step -> train_step
        Every epoch starts from the first weights again. `train_step` changes nothing in place, so
        keep its result: `w, b, v, c = train_step(...)`.
    range(epochs) -> range(1)
        Your loop ends after one epoch. Is `return` indented inside it?
    range(epochs) -> range(epochs - 1)
        You take one step too few. `range(epochs)` runs exactly `epochs` times.
    range(epochs) -> range(epochs + 1)
        You take one step too many. The extra loss is the one from before the loop.
    return losses, w, b, v, c -> return losses, *train_step(z, y, w, b, v, c, eta)
        The losses are right, but you take one more step after the last of them. There are
        `epochs + 1` losses and only `epochs` steps.
""")


@exercise(
    cases=_cases("z y eta epochs"),
    returns=["the list of losses"],
    hints=[
        "A loss of 1 is that of a model which always predicts the mean.",
        "Print `errors.shape` inside the loop. There should be one error for each row.",
        "`z @ w` is a column, of shape (N, 1), and `y` is flat. Make `w` flat too.",
    ],
    bug=["z.shape[1] -> (z.shape[1], 1)"],
)
def linear_descent(z: Array, y: Array, eta: float, epochs: int) -> list[float]:
    w = np.full(z.shape[1], -0.5)
    losses = []
    for _ in range(epochs):
        errors = z @ w - y
        losses.append(np.mean(errors**2))
        w = w - eta * 2 * z.T @ errors / len(y)
    return losses


linear_descent.mistakes_from("""
    z.shape[1] -> (z.shape[1], 1)
    z @ w - y -> (z @ w)[:, 0] - y
    w = w - -> w = w[:, :1] -
        The errors are flat now, but `w` is still a column. So the update broadcasts instead, and
        `w` becomes a table. Give `w` and its gradient the same shape.
    z.shape[1] -> (z.shape[1], 1)
    w - eta -> w + eta
        The sign was right: a step goes against the gradient. Look at the shapes.
""")
