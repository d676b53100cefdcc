"""Where a scripted cursor is at each step: on its path, and slow enough at corners to follow."""

import math
from collections.abc import Sequence

import numpy as np

from sandbox.compiled import kernel
from sandbox.model import limits
from sandbox.model.coin import Point
from sandbox.model.errors import InputError
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats
from sandbox.physics.layout import length
from sandbox.physics.steering import ACCELERATION

MAX_STEPS = round(limits.MAX_SECONDS / STEP)

_ACCELERATION = ACCELERATION / 4  # leaves the finger force in hand
_CORNER_JOLT = 20.0  # mm/s of velocity changed at a corner, which cuts it by 0.01 mm at most
_SAME_POINT = 1e-9  # mm


def refuse_long_gesture(seconds: float) -> InputError:
    return InputError(
        f"this gesture would take {seconds:,.0f} s or more, and the limit is "
        f"{limits.MAX_SECONDS:g} s. Make it shorter or faster"
    )


def pace(path: Sequence[Point], speed: float) -> Floats:
    """A row (x, y) for each step, from just after the first point of `path` to its last."""
    points = np.array(path, dtype=np.float64)
    legs = np.diff(points, axis=0)
    lengths = np.hypot(legs[:, 0], legs[:, 1])
    if lengths.sum() / speed > limits.MAX_SECONDS:
        raise refuse_long_gesture(lengths.sum() / speed)
    real = lengths > _SAME_POINT
    if not real.any():
        return points[:0]
    points = np.concatenate([points[:1], points[1:][real]])
    corners = _corner_speeds(legs[real], lengths[real], speed)
    places = np.empty((MAX_STEPS + 1, 2))
    count = _walk(points, corners, float(speed), places)
    if count > MAX_STEPS:
        raise refuse_long_gesture(limits.MAX_SECONDS)
    return places[:count]


def _corner_speeds(legs: Floats, lengths: Floats, speed: float) -> Floats:
    """The most speed at the end of each leg, such that every later corner can be made too."""
    swerves = np.diff(legs / lengths[:, None], axis=0)
    turns = np.maximum(np.hypot(swerves[:, 0], swerves[:, 1]), 1e-12)
    # Many slight corners close together make a curve, which has a limit of its own.
    curving = _ACCELERATION * np.minimum(lengths[:-1], lengths[1:]) / turns
    squares = np.append(np.minimum(np.minimum((_CORNER_JOLT / turns) ** 2, curving), speed**2), 0)
    gained = 2 * _ACCELERATION * np.cumsum(lengths)
    reachable = np.minimum.accumulate((squares + gained)[::-1])[::-1] - gained
    speeds: Floats = np.sqrt(np.maximum(reachable, 0))
    return speeds


@kernel
def _walk(points: Floats, corners: Floats, cruise: float, places: Floats) -> int:
    """Fill `places` and count them."""
    x, y = points[0, 0], points[0, 1]
    leg, count, speed = 0, 0, 0.0
    while leg < len(corners) and count < len(places):
        left = length(points[leg + 1, 0] - x, points[leg + 1, 1] - y)
        braking = math.sqrt(corners[leg] ** 2 + 2 * _ACCELERATION * left)
        speed = min(cruise, speed + _ACCELERATION * STEP, braking)
        stride = speed * STEP
        while stride > 0 and leg < len(corners):
            dx, dy = points[leg + 1, 0] - x, points[leg + 1, 1] - y
            left = length(dx, dy)
            if stride < left:
                x, y = x + dx * stride / left, y + dy * stride / left
                break
            x, y = points[leg + 1, 0], points[leg + 1, 1]
            passing = min(speed, corners[leg])
            stride, speed = (stride - left) * passing / speed, passing
            leg += 1
        places[count, 0], places[count, 1] = x, y
        count += 1
    return count
