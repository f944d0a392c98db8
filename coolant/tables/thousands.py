"""Count the thousands separators that stand where none belongs, as in 1,5 or 0,125.

pandas drops a thousands separator wherever it stands, and so would read 1,5 as 15.
"""

from typing import BinaryIO

import numpy as np

BLOCK_BYTES = 200_000  # few enough to stay in the processor's cache


def count_misplaced(file: BinaryIO, separator: str, *, only_in_quotes: bool = False) -> int:
    """How often the one-byte `separator` does not stand between thousands, from here on."""
    count = 0
    while block := file.read(BLOCK_BYTES):
        text = np.frombuffer(block + file.readline() + b"\n", np.uint8)
        is_separator = text == ord(separator)
        if only_in_quotes:  # which is after an odd number of quotes
            is_separator &= np.logical_xor.accumulate(text == ord('"'))
        is_misplaced = is_separator & ~_is_between_thousands(text, is_separator)
        count += int(np.count_nonzero(is_misplaced))
    return count


def _is_between_thousands(text: np.ndarray, is_separator: np.ndarray) -> np.ndarray:
    """For each byte, whether one to three digits come before it and exactly three after."""
    is_digit = (text >= ord("0")) & (text <= ord("9"))
    # digit[n] says of each byte whether the one n places to its right is a digit.
    digit = {offset: np.roll(is_digit, -offset) for offset in (-4, -3, -2, -1, 1, 2, 3, 4)}
    three_after = digit[1] & digit[2] & digit[3] & ~digit[4]
    few_before = digit[-1] & ~(digit[-2] & digit[-3] & digit[-4])
    # No number with thousands begins with a zero.
    zero = (text == ord("0")) & ~digit[-1] & ~np.roll(is_separator, 1)
    zero_before = np.roll(zero, 1) | np.roll(zero, 2) | (np.roll(zero, 3) & digit[-2])
    return three_after & few_before & ~zero_before
