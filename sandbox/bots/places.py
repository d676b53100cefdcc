"""The landing places that the bots choose among, and that every proof ranges over.

An arc has endless places, so it is cut into the fewest equal pieces of at most 60°, and the middle
of each piece stands for it: six places on a whole circle. Every notch is a place too.
"""

import math

from sandbox.compiled import kernel

MOST_PLACES = 6
_PIECE = math.tau / MOST_PLACES
_ROUNDING = 1e-9  # a whole circle is six pieces, not seven


@kernel
def place_count(length: float) -> int:
    """How many places an arc of `length` radians has."""
    return max(1, math.ceil(length / _PIECE - _ROUNDING))


@kernel
def place_share(place: int, count: int) -> float:
    """How far along its arc a place lies, from 0 to 1."""
    return (place + 0.5) / count


def place_shares(length: float) -> list[float]:
    count = place_count(length)
    return [place_share(place, count) for place in range(count)]
