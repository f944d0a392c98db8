"""Say in plain words what the Python errors that beginners meet most often usually mean."""

import re

# A pattern in the error's text, and its advice, in which \1 stands for the bracketed part.
ADVICE = {
    r"name '(tanh|sqrt|mean|exp|floor|zeros)' is not": r"That function is NumPy's: write `np.\1`.",
    r"name '([NH])' is not": r"`\1` is only a letter in the formulas. Count it with `len(...)`.",
    r"name '(\w+)' is not defined": (
        r"Python knows no `\1` here. Compare the spelling with the names in the `def` line. If it "
        "is not among them, work it out first: names from another chapter are not known here. "
        "After a restart, run the cells above again."
    ),
    r"NoneType|'ellipsis'": (
        "Something here has no value. A function that you call may have no `return`, or still "
        "hold `...`. Get the earlier exercises to pass first."
    ),
    r"bitwise_xor|for \^": "In Python `^` is not a power. Write x² as `x**2`.",
    r"(float\d*|int\d*|ndarray)' object is not callable": (
        "Round brackets after a value try to call it. To multiply, write `2 * (x)`, not `2(x)`. "
        "To pick from an array, use square brackets."
    ),
    r"for /: 'float' and 'tuple'": "Is there a decimal comma? Python needs a point: `0.5`.",
    r"no attribute 'ln'": "NumPy calls the natural logarithm `np.log`.",
    r"'Logged' and '|' and 'Logged'": "A `Logged` is no plain number. Its `.value` holds one.",
    r"indices must be integers or slices, not (list|str)": (
        "You used an item as an index. `for x in items` gives the items themselves. For their "
        "indices, loop over `range(len(items))`."
    ),
    r"indices must be integers|only integers, slices|interpreted as an integer": (
        "An index or a count must be a whole number, and even `6.0` is not one. Use `int(...)`."
    ),
    r"out of bounds|index out of range": (
        "There is no such index. Python counts from 0, so the last of n items is n − 1. In a "
        "table, `x[0]` is the first row, and `x[:, 0]` is the first column."
    ),
    r"too many indices|invalid index to scalar|float64' object does not support item": (
        "You pick from a value that has fewer dimensions than you expect. Print its `.shape`. "
        "A sum or a mean with no `axis` gives one number for a whole table."
    ),
    r"'range' object does not support": "A `range` cannot be changed. Use `list(range(...))`.",
    r"truth value of an array": (
        "`if` can ask about one value, but not about a whole array. "
        "`np.where(condition, this, that)` chooses element by element."
    ),
    r"converted to Python scalars": (
        "That function takes one number, not an array. Use NumPy's: `np.tanh`, not `math.tanh`."
    ),
    r"matmul|not aligned": (
        "The shapes do not fit. In `A @ B`, the last size of A must equal the first size of B. "
        "Print the `.shape` of both."
    ),
    r"could not be broadcast": (
        "The shapes do not fit. `+`, `-`, `*` and `/` work element by element, and line the "
        "shapes up from the right. Print the `.shape` of both sides."
    ),
    r"values to unpack": (
        "The number of names before the `=` is not the number of values after it. Look at what "
        "the function that you call returns."
    ),
    r"inhomogeneous": (
        "Several results are being used as one array. Pick the one that you need, with `[0]`, "
        "`[1]` and so on, or give each a name: `first, second = ...`."
    ),
}


def advice(error: BaseException) -> str:
    """The usual cause of `error`, or nothing if we do not know one."""
    for pattern, words in ADVICE.items():
        if match := re.search(pattern, str(error)):
            return match.expand(words)
    return ""
