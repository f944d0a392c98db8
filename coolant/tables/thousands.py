"""Count the thousands separators that stand where none belongs, as in 1,5 or 0,125.

pandas drops a thousands separator wherever it stands, and so would read 1,5 as 15.
"""

from typing import BinaryIO

import numpy as np

BLOCK_BYTES = 100_000  # few enough to stay in the processor's cache


def count_misplaced(file: BinaryIO, separator: str, *, only_in_quotes: bool = False) -> int:
    """How often the one-byte `separator` does not stand between thousands, from here on."""
    count = 0
    while block := file.read(BLOCK_BYTES):
        text = np.frombuffer(block + file.readline(), np.uint8)
        is_separator = text == ord(separator)
        if only_in_quotes:  # which is after an odd number of quotes
            is_separator &= np.logical_xor.accumulate(text == ord('"'))
        is_misplaced = is_separator & ~_is_between_thousands(text, is_separator)
        count += int(np.count_nonzero(is_misplaced))
    return count


def _is_between_thousands(text: np.ndarray, is_separator: np.ndarray) -> np.ndarray:
    """For each byte, whether one to three digits come before it and exactly three after."""
    is_digit = (text >= ord("0")) & (text <= ord("9"))
    digit = _shifted(is_digit)
    three_after = digit[1] & digit[2] & digit[3] & ~digit[4]
    few_before = digit[-1] & ~(digit[-2] & digit[-3] & digit[-4])
    # No number with thousands begins with a zero.
    zero = _shifted((text == ord("0")) & ~digit[-1] & ~_shifted(is_separator)[-1])
    zero_before = zero[-1] | zero[-2] | (zero[-3] & digit[-2])
    return three_after & few_before & ~zero_before


def _shifted(mask: np.ndarray) -> dict[int, np.ndarray]:
    """For n from -4 to 4: at each byte, what `mask` says of the byte n places to its right."""
    padded = np.concatenate([[False] * 4, mask, [False] * 4])
    return {n: padded[4 + n :][: len(mask)] for n in range(-4, 5)}
