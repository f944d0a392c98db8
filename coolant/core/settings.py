"""Everything that decides how a run turns out, checked once."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from coolant.core.checks import finite_array, one_of, positive_number, whole_number, yes_or_no
from coolant.core.network import ACTIVATIONS
from coolant.core.random_numbers import MAX_SEED

MAX_NEURONS = 1024  # in one layer
MAX_LAYERS = 8
MAX_EPOCHS = 1_000_000
MAX_ROWS = 2_000_000
MAX_INPUTS = 2_000
MAX_SIGNALS = 100_000_000  # rows × (inputs + hidden neurons), which bounds memory and time
MAIN = ("hidden", "learning_rate", "epochs", "seed")  # the hyperparameters of Part I

# What a file means if it lacks a setting: how training worked before that setting existed.
# Every new setting needs an entry, and an entry never changes, even if the default does.
BEFORE_IT_EXISTED = {"weight_decay": 0.0, "early_stopping": False}


@dataclass(frozen=True)
class Settings:
    """The hyperparameters of one run. The defaults are the default experiment of Part I."""

    hidden: int | tuple[int, ...] = 6
    """H: the number of hidden neurons, or one number for each hidden layer."""
    learning_rate: float = 0.03
    """η: the learning rate, which sets the step size."""
    epochs: int = 350
    """Passes through the training set."""
    seed: int = 42
    """Decides the starting weights, and nothing else."""
    activation: str = "tanh"
    """`"tanh"`, `"logistic"` or `"relu"`."""
    slope: float = 1.0
    """α: a hidden neuron applies its activation to α times its weighted sum."""
    scaling: str = "zscore"
    """`"zscore"` or `"minmax"`."""
    minmax_range: tuple[float, float] = (0.0, 1.0)
    """[d₁, d₂] for min–max scaling."""
    optimizer: str = "sgd"
    """`"sgd"` for plain gradient descent, or `"adam"`."""
    batch_size: int | None = None
    """Rows in each update. `None` takes all training rows at once."""
    shuffle_seed: int = 0
    """Decides the order of the mini-batches."""
    weight_decay: float = 0.0
    """λ: adds λ × Σ weight² to the loss that is descended. Biases and `history` leave it out."""
    early_stopping: bool = False
    """Keep the weights, and the losses, of the epoch with the lowest validation loss."""

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {
            "hidden": _hidden(self.hidden),
            "learning_rate": positive_number("learning_rate", self.learning_rate),
            "epochs": whole_number("epochs", self.epochs, 0, MAX_EPOCHS),
            "seed": whole_number("seed", self.seed, 0, MAX_SEED),
            "activation": one_of("activation", self.activation, ACTIVATIONS),
            "slope": positive_number("slope", self.slope),
            "scaling": one_of("scaling", self.scaling, ("zscore", "minmax")),
            "minmax_range": _interval(self.minmax_range),
            "optimizer": one_of("optimizer", self.optimizer, ("sgd", "adam")),
            "shuffle_seed": whole_number("shuffle_seed", self.shuffle_seed, 0, MAX_SEED),
            "weight_decay": positive_number("weight_decay", self.weight_decay, or_zero=True),
            "early_stopping": yes_or_no("early_stopping", self.early_stopping),
        }
        if self.batch_size is not None:
            checked["batch_size"] = whole_number("batch_size", self.batch_size, 1, MAX_ROWS)
        for name, value in checked.items():
            object.__setattr__(self, name, value)  # the way into a frozen dataclass

    @classmethod
    def named(cls, **settings: Any) -> Self:
        """Like `Settings(...)`, but a misspelt name gets an error that lists the right ones."""
        known = [field.name for field in fields(cls)]
        unknown = sorted(settings.keys() - known)
        if unknown:
            raise ValueError(f"There is no setting {unknown[0]!r}. Choose from {', '.join(known)}.")
        return cls(**settings)

    @property
    def layers(self) -> tuple[int, ...]:
        """The size of each hidden layer."""
        return self.hidden if isinstance(self.hidden, tuple) else (self.hidden,)

    def as_arguments(self) -> str:
        """As typed into `experiment`: the four main settings, and any other that was changed."""
        return ", ".join(
            f"{field.name}={getattr(self, field.name)!r}"
            for field in fields(self)
            if field.name in MAIN or getattr(self, field.name) != field.default
        )


def check_size(rows: int, inputs: int, layers: tuple[int, ...] = ()) -> None:
    """Refuse a job past the stated limits before any memory is spent on it."""
    if rows > MAX_ROWS:
        raise ValueError(f"{rows:,} rows are past the limit of {MAX_ROWS:,}. Use fewer rows.")
    if inputs > MAX_INPUTS:
        raise ValueError(f"{inputs:,} inputs are past the limit of {MAX_INPUTS:,}. Choose fewer.")
    if rows * (inputs + sum(layers)) > MAX_SIGNALS:
        raise ValueError(
            f"{rows:,} rows x ({inputs:,} inputs + {sum(layers):,} hidden neurons) is past the "
            f"limit of {MAX_SIGNALS:,}. Use fewer rows, fewer inputs or a smaller hidden."
        )


def _hidden(hidden: Any) -> int | tuple[int, ...]:
    sizes = hidden if isinstance(hidden, tuple | list) else [hidden]
    if not 1 <= len(sizes) <= MAX_LAYERS:
        raise ValueError(f"hidden must list 1 to {MAX_LAYERS} layers, not {len(sizes)}.")
    layers = tuple(whole_number("hidden", size, 1, MAX_NEURONS) for size in sizes)
    return layers if len(layers) > 1 else layers[0]


def _interval(ends: Any) -> tuple[float, float]:
    pair = finite_array("minmax_range", ends)
    if np.shape(pair) != (2,) or pair[0] >= pair[1]:
        raise ValueError(f"minmax_range must be (d1, d2) with d1 below d2, not {ends!r}.")
    return float(pair[0]), float(pair[1])
