"""Chapter 01: the heat balance, and rows made from random draws."""

import numpy as np

from coolant.core.checks import Array
from coolant.core.random_numbers import Mulberry32
from coolant.exercises.declare import exercise


@exercise(
    cases=lambda: [
        (418.0, 20.0, 20.0),
        (700.0, 12.0, 28.0),
        (np.array([100.0, 450, 800]), np.array([40.0, 25, 10]), np.array([10.0, 18, 30])),
    ],
    returns=["Tₒ"],
    hints=[
        "Work out the rise in temperature first, then add it to the inlet temperature.",
        "The rise is Q divided by the product of 4.18 and m. That product needs brackets.",
    ],
)
def outlet_temperature(Q: Array, m: Array, Ti: Array) -> Array:
    return Ti + Q / (4.18 * m)


outlet_temperature.mistakes_from("""
    (4.18 * m) -> 4.18 * m
        Brackets are missing. `Q / 4.18 * m` divides by 4.18 and then multiplies by m, so more water
        would get hotter. Write `Q / (4.18 * m)`.
    Ti + ->
        That is the rise alone. The water came in at Tᵢ, so add Tᵢ.
    Ti + -> Ti -
        The sign is flipped. The engine loses heat, but the water gains it and leaves warmer.
    4.18 -> 4180
        4180 is water's specific heat in joules. Q is in kilowatts, so use kilojoules: 4.18.
    4.18 * ->
        The specific heat is missing. Q/m is the heat given to each kilogram, in kJ. It takes 4.18
        kJ to warm that kilogram by 1 °C.
    Ti + Q -> (Ti + Q)
        You divided Tᵢ too. A temperature cannot be added to a heat load: only Q goes on top.
""")


@exercise(
    cases=lambda: [
        (np.array([[0.5, 0.5, 0.5, 0.5], [0.0, 0.2, 0.9, 0.75]]),),
        (Mulberry32(1).draw(960).reshape(240, 4),),
    ],
    returns=["the table of Q, m, Tᵢ and Tₒ"],
    hints=[
        "`draws[:, 0]` is the first draw of every row. Stretch it with low + (high − low)·u.",
        "So `Q = 100 + (800 - 100) * draws[:, 0]`. The noise has low = −0.3 and high = 0.3.",
        "Add the noise to `outlet_temperature(Q, m, Ti)`. `np.column_stack([...])` sets the "
        "four columns side by side.",
    ],
)
def make_rows(draws: Array) -> Array:
    low = np.array([100, 10, 10, -0.3])
    high = np.array([800, 40, 30, 0.3])
    Q, m, Ti, noise = (low + (high - low) * draws).T
    return np.column_stack([Q, m, Ti, outlet_temperature(Q, m, Ti) + noise])


make_rows.mistakes_from("""
    (high - low) -> high
        You multiplied u by the high end, so the values run past it. Multiply by the width of the
        range: low + (high − low)·u.
    draws = draws * [800 / 700, 1, 1, 1]
        Q runs past 800 kW. Multiply u by the width of the range, 800 − 100, not by its high end.
    + noise -> + draws[:, 3]
        You added the fourth draw as it is, from 0 to 1. Stretch it too, onto −0.3 to 0.3.
    + noise -> - 0.3
        Your noise is always −0.3. The width of its range is 0.3 − (−0.3), which is 0.6.
    (low + (high - low) * draws).T -> [a + (b - a) * draws for a, b in zip(low, high)]
        Each quantity has used the whole array. Give it one column: `draws[:, 0]` for Q, and so on.
    + noise ->
        The inputs are right, but the outlet has no noise. Add ε, made from the fourth draw.
    + noise -> + 0.3 * draws[:, 3]
        Your noise runs from 0 to 0.3, so it only ever warms. It should run from −0.3 to 0.3.
    + noise -> - 0.3 + 0.3 * draws[:, 3]
        Your noise runs from −0.3 to 0, so it only ever cools. The range is 0.6 wide, not 0.3.
    outlet_temperature(Q, m, Ti) + ->
        The last column holds the noise ε itself. It should hold Tₒ: the heat balance plus ε.
    draws = draws[:, [0, 0, 0, 0]]
        One draw feeds all four columns, so Q, m and Tᵢ rise and fall together. To be independent,
        each needs its own column of `draws`.
    np.column_stack -> np.array
        The values are right, but the table lies on its side, with a row for each quantity. Use
        `np.column_stack([...])` in place of `np.array([...])`.
""")
