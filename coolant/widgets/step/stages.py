"""The ten stages of one step of training: what happens in each, and by which formulas."""

from dataclasses import dataclass

from coolant.widgets.step.arithmetic import PARAMETERS


@dataclass(frozen=True)
class Stage:
    title: str
    remark: str
    lit: str
    """The names of the boxes and wires that are at work."""
    formulas: dict[str, str]
    """Each result's formula. A symbol in braces can be replaced by its number."""
    backward: bool = False


STAGES = (
    Stage(
        "Scale",
        "Each μ and σ comes from the training set.",
        "z₁ z₂ z₃ y",
        {
            "z₁": "({Q} − {μ₁}) / {σ₁}",
            "z₂": "({m} − {μ₂}) / {σ₂}",
            "z₃": "({Tᵢ} − {μ₃}) / {σ₃}",
            "y": "({Tₒ} − {μᵧ}) / {σᵧ}",
        },
    ),
    Stage(
        "Weighted sum",
        "Multiply each input by its weight, then add the bias.",
        "w₁ w₂ w₃ b s",
        {"s": "{w₁} × {z₁} + {w₂} × {z₂} + {w₃} × {z₃} + {b}"},
    ),
    Stage("Activation", "tanh maps the sum to between −1 and 1.", "tanh a", {"a": "tanh {s}"}),
    Stage(
        "Prediction",
        "The output has no activation function. T̂ is the prediction in °C.",
        "v c ŷ",
        {"ŷ": "{v} × {a} + {c}", "T̂": "{σᵧ} × {ŷ} + {μᵧ}"},
    ),
    Stage("Loss", "With one row, the MSE is one square.", "error L", {"L": "({ŷ} − {y})²"}),
    Stage(
        "Gradient of the output",
        "The backward pass begins with d = ∂L/∂ŷ. If d is negative, a higher ŷ lowers the loss.",
        "error ŷ v c",
        {"d": "2 × ({ŷ} − {y})", "∂L/∂v": "{d} × {a}", "∂L/∂c": "{d}"},
        backward=True,
    ),
    Stage(
        "Back through the neuron",
        "δ = ∂L/∂s is d, times v, times the derivative of tanh.",
        "v a tanh s",
        {"da/ds": "1 − {a}²", "δ": "{d} × {v} × {da/ds}"},
        backward=True,
    ),
    Stage(
        "Gradient of the neuron",
        "A weight's partial derivative is δ times its input.",
        "w₁ w₂ w₃ b",
        {"∂L/∂w₁": "{δ} × {z₁}", "∂L/∂w₂": "{δ} × {z₂}", "∂L/∂w₃": "{δ} × {z₃}", "∂L/∂b": "{δ}"},
        backward=True,
    ),
    Stage(
        "Update",
        "All six parameters move at once, against the gradient. A ′ marks a new value.",
        "w₁ w₂ w₃ b v c",
        {f"{name}′": "{θ} − {η} × {∂L/∂θ}".replace("θ", name) for name in PARAMETERS},
    ),
    Stage(
        "The new loss",
        "The same row goes forward through the new parameters.",
        "s tanh a ŷ error L",
        {
            "s′": "{w₁′} × {z₁} + {w₂′} × {z₂} + {w₃′} × {z₃} + {b′}",
            "a′": "tanh {s′}",
            "ŷ′": "{v′} × {a′} + {c′}",
            "L′": "({ŷ′} − {y})²",
            "change in L": "{L′} − {L}",
        },
    ),
)
