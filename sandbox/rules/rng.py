"""Random numbers for kernels, and the keys that name patterns.

Both rest on the SplitMix64 mixer, so they are the same in every thread, process and machine.
"""

import numpy as np

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Struct
from sandbox.model.limits import MAX_REFEREED_COINS

_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_FACTOR = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_FACTOR = np.uint64(0x94D049BB133111EB)


@kernel
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_FACTOR
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_FACTOR
    return bits ^ (bits >> np.uint64(31))


class Rng(Struct):
    state: np.uint64


def new_rng(seed: int) -> Rng:
    rng = Rng.new()
    rng.state = _mix(np.uint64(int(seed) % (1 << 63)))
    return rng


@kernel
def random_share(rng: Rng) -> float:
    """A number from 0 up to, but short of, 1."""
    rng.state += _STRIDE
    return float(np.int64(_mix(rng.state) >> np.uint64(11))) * 2.0**-53


@kernel
def random_below(rng: Rng, count: int) -> int:
    return int(random_share(rng) * count)


@kernel
def pair_key(first: int, second: int) -> int:
    """What a touch adds to a pattern's key, by xor. A coin paired with itself means tails."""
    number = 1 + min(first, second) * MAX_REFEREED_COINS + max(first, second)
    return np.int64(_mix(np.uint64(number) * _STRIDE))  # type: ignore[return-value]
