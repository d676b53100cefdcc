"""Which directions and speeds of a flick would be a legal move."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from sandbox.game.fan import top_speed
from sandbox.game.planner import shooter_of
from sandbox.model.errors import UnsettledError
from sandbox.model.state import GameState
from sandbox.rules.screening import MISS

DIRECTIONS, SPEEDS = 180, 60


class Sector(NamedTuple):
    """Flicks between two speeds, anticlockwise from `start` through `length` radians."""

    slowest: float
    fastest: float
    start: float
    length: float


def legal_sectors(
    state: GameState, coin: str, rings: range, *, offset: float = 0.0, flipped: bool = False
) -> list[Sector]:
    """The flicks that are a join or a leave, in those of the `SPEEDS` rings. Each cell of the grid
    is judged by the flick at its middle."""
    shooter = shooter_of(state, coin, flipped=flipped)
    faster, turn = top_speed(state.position.table) / SPEEDS, math.tau / DIRECTIONS
    if shooter is None:
        return []
    speeds, angles = (np.array(rings) + 0.5) * faster, (np.arange(DIRECTIONS) + 0.5) * turn
    flicks = np.stack(np.broadcast_arrays(speeds[:, None], angles, offset), axis=-1)
    with suppress(UnsettledError):
        legal = shooter.calls(flicks).move != MISS
        rows, edges = np.nonzero(np.diff(legal, prepend=False, append=False))
        runs = zip(rows[::2].tolist(), edges[::2].tolist(), edges[1::2].tolist(), strict=True)
        return [
            Sector(
                rings[row] * faster, (rings[row] + 1) * faster, first * turn, (end - first) * turn
            )
            for row, first, end in runs
        ]
    return []
