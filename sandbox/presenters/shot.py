"""A flick that was played, and what was measured of it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sandbox.art.palette import PLAYERS
from sandbox.art.poses import Pose
from sandbox.files.language import Language
from sandbox.model.coin import Point
from sandbox.model.gesture import Flick
from sandbox.model.position import Position
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats, Trace
from sandbox.presenters import marks
from sandbox.presenters.marks import Mark

GHOST = PLAYERS[1]
"""The colour of the shot before."""

_GHOST_ALPHA = 0.42
_MOVED = 0.5  # mm
_PLOT_POINTS = 40


@dataclass(frozen=True)
class MeasuredShot:
    before: Position
    flick: Flick
    trace: Trace

    @cached_property
    def _strides(self) -> Floats:
        """How far the coin went in each step, up to the last in which it moved."""
        strides = np.hypot(*np.diff(self.trace.path, axis=0).T)
        return np.asarray(strides[: 1 + np.flatnonzero(strides).max(initial=-1)])

    @property
    def distance(self) -> float:
        return float(self._strides.sum())

    @property
    def seconds(self) -> float:
        return len(self._strides) * STEP

    @cached_property
    def speeds(self) -> list[Point]:
        """(seconds, mm/s) from the launch to the stop."""
        every = 1 + len(self._strides) // _PLOT_POINTS
        steps = range(0, len(self._strides), every)
        between = [((step + 0.5) * STEP, float(self._strides[step]) / STEP) for step in steps]
        return [(0.0, self.flick.speed), *between, (self.seconds, 0.0)]

    def ghost_marks(self, step: int | None = None) -> list[Mark]:
        """The shot, `step` steps after the launch, or at rest."""
        path = self.trace.path[: None if step is None else step + 1]
        if len(path) < len(self.trace.path):
            coin, (x, y) = self.before.coin(self.flick.coin), path[-1].tolist()
            poses = [Pose(coin, x, y, coin.angle, coin.face)]
        else:
            pairs = zip(self.before.coins, self.trace.settled.coins, strict=True)
            moved = (new for old, new in pairs if math.dist(old.centre, new.centre) > _MOVED)
            poses = [Pose.of(coin) for coin in moved if coin.on_table]
        return [
            marks.traced_route(path, GHOST),
            *(marks.ghost(pose, _GHOST_ALPHA) for pose in poses),
            *(marks.outline((pose.x, pose.y), pose.coin.radius, GHOST) for pose in poses),
        ]


def spin_words(say: Language, spin: float) -> str:
    """Anticlockwise is positive."""
    return say("unit.spin", n=say.number(round(spin)).replace("-", "−"))
