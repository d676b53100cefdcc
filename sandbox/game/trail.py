"""Thinning the mover's path to the few points that a replay needs."""

import numpy as np

from sandbox.model.tolerances import STEP
from sandbox.model.trace import Trace

_STRIDE = 16  # steps between points: 30 a second
_MOST_POINTS = 120  # keeps a long, hesitant drag from swelling the record


def trail_of(trace: Trace) -> tuple[tuple[float, float, float], ...]:
    """(seconds, x, y) at even times from the start of the slide to its end."""
    steps = len(trace.path)
    count = min(steps, _MOST_POINTS, 2 + steps // _STRIDE)
    rows = np.linspace(0, steps - 1, count).round().astype(int)
    points = np.column_stack([rows * STEP, trace.path[rows]]).round(3)
    return tuple((seconds, x, y) for seconds, x, y in points.tolist())
