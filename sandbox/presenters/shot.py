"""A flick that was played, and what was measured of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sandbox.model.coin import Point
from sandbox.model.gesture import Flick
from sandbox.model.position import Position
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats, Trace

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
