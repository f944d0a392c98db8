"""The one way in which Coolant writes a number for people to read."""

LARGEST_IN_FULL = 1e7  # from here on, a number is written with an exponent


def number(
    value: float, digits: int = 3, *, decimals: int | None = None, zeros: bool = False
) -> str:
    """Short ASCII text for a number: 20,000 or 0.0312 or -1.5e-7.

    It has `digits` significant digits, but a whole part is never rounded. `zeros` keeps the
    zeros at the end, as in 1.50. `decimals` asks for that many decimal places instead.
    """
    if abs(value) < LARGEST_IN_FULL:
        if decimals is not None:
            return f"{value:z,.{decimals}f}"
        if round(abs(value)) >= 10**digits:
            return f"{value:,.0f}"
    written = f"{value:z#,.{digits}g}" if zeros else f"{value:z,.{digits}g}"
    mantissa, _, exponent = written.partition("e")
    mantissa = mantissa.removesuffix(".")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa
