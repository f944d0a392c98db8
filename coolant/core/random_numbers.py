"""Seeded random numbers that are the same on every machine and in every language."""

import numpy as np
from numpy.typing import NDArray

from coolant.core.checks import Array, Indices, whole_number

MAX_SEED = 2**32 - 1
INCREMENT = 0x6D2B79F5  # Mulberry32's own constant, as are the shifts below
LOW_BITS = 2**32 - 1  # the lower half of a 64-bit number


class Mulberry32:
    """A stream of draws. Its state is only a counter, so many draws can be made at once."""

    def __init__(self, seed: int) -> None:
        self.state = whole_number("seed", seed, 0, MAX_SEED)

    def integers(self, count: int) -> NDArray[np.uint32]:
        """The next `count` draws, as whole numbers below 2³²."""
        # Arrays of uint32 wrap round by themselves: this is arithmetic modulo 2³².
        s = self.state + INCREMENT * np.arange(1, count + 1, dtype=np.uint32)
        self.state = (self.state + INCREMENT * int(count)) % 2**32
        t = (s ^ (s >> 15)) * (s | 1)
        t ^= t + (t ^ (t >> 7)) * (t | 61)
        return (t ^ (t >> 14)).astype(np.uint32, copy=False)

    def draw(self, count: int) -> Array:
        """The next `count` draws, uniform on [0, 1)."""
        return self.integers(count) / 2.0**32

    def order(self, count: int) -> Indices:
        """0 … count − 1, sorted by one draw each: a shuffle quick enough for every epoch."""
        draws = self.integers(count)
        # Quicker than a stable argsort: each key is a draw, with its row number in the low bits.
        keys = draws.astype(np.uint64) << 32 | np.arange(count, dtype=np.uint64)
        return (np.sort(keys) & LOW_BITS).astype(np.intp)


def fisher_yates(count: int, seed: int) -> Indices:
    """Shuffle 0 … count − 1: from the last place down, swap with a place at or before it.

    The swaps are not made one by one. Each place ends with what lay at its partner, and that
    is traced back through the swaps that came before.
    """
    places = np.arange(count, dtype=np.int64)
    partners = (Mulberry32(seed).draw(count)[::-1] * (places + 1)).astype(np.int64)  # ⌊u·(i + 1)⌋
    swaps = np.sort(partners << 32 | places)  # by partner; for each partner, the last swap first
    partner = swaps >> 32
    place = swaps & np.int64(LOW_BITS)
    is_last = np.diff(partner, prepend=-1) > 0
    last = np.flatnonzero(is_last)
    earlier = np.flatnonzero(~is_last)
    held = places.copy()  # what each place holds when its own turn comes
    held[partner[last]] = place[last]
    further = held[held]
    while not np.array_equal(further, held):  # each round traces twice as many swaps back
        held = further
        further = held[held]
    partner[earlier - 1] = held[place[earlier]]
    places[place] = partner
    return places.astype(np.intp, copy=False)
