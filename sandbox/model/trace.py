"""What the physics saw during one slide."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sandbox.model.position import Position

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Impact:
    """Two coins, by their places in the position, met at `speed` mm/s along their normal."""

    first: int
    second: int
    speed: float


@dataclass(frozen=True, slots=True, eq=False)
class Film:
    """Every coin through time. `states[frame, coin]` is (x, y, angle, vx, vy, spin)."""

    times: Floats
    states: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    """`mover` is None when the finger met no coin.

    `path` has a row (x, y) for the mover's centre at the start and after every physics step.
    `strays` is the furthest that each coin ever was from where it began, in mm. `seconds` is
    the simulated time until the last coin stopped.
    """

    mover: str | None
    path: Floats
    strays: Floats
    settled: Position
    seconds: float
    film: Film | None = None
