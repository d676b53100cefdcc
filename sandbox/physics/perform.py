"""Playing a whole gesture with no window. A scripted cursor slows at corners, to be followed."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sandbox.jit.kernels import kernel
from sandbox.model import limits
from sandbox.model.coin import Point
from sandbox.model.errors import InputError, UnsettledError
from sandbox.model.gesture import Drag, Flick, Push, Slide, Stroke
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.table import Table
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats, Trace
from sandbox.physics.finger import ACCELERATION
from sandbox.physics.layout import length
from sandbox.physics.live import MAX_STEPS, LiveSlide

STEPS_BETWEEN_CHECKS = 240
_GRACE_PERIOD = 3.0  # s for a sliding coin to knock off one that would never stop by itself

_PATH_ACCELERATION = ACCELERATION / 4  # leaves the finger force in hand
_CORNER_VELOCITY_STEP = 20.0  # mm/s changed at a corner, which cuts it by 0.01 mm at most
_SAME_POINT = 1e-9  # mm


def perform(
    position: Position, gesture: Slide, *, motion: bool = False, rate: float | None = None
) -> Trace:
    """Play a gesture until all is at rest. With `motion`, the trace shows every coin at each step,
    and with `rate`, that many times a second.

    Raises InputError for a gesture longer than the limit, and UnsettledError if the coins go on
    moving for longer than that after it.
    """
    live = LiveSlide(position, motion=motion, rate=rate)
    match gesture:
        case Flick():
            live.flick(gesture)
        case Drag():
            centre = position.coin(gesture.coin).centre
            places = _pace((centre, *gesture.path), gesture.speed)
            live.press(centre, coin=gesture.coin, careful=gesture.careful)
            live.follow(places)
        case Push():
            places = _pace(gesture.path, gesture.speed)
            live.press(gesture.path[0], coin=None, careful=gesture.careful)
            live.follow(places)
        case Stroke():
            _replay(live, gesture)
    live.release(gesture.launch if isinstance(gesture, Stroke) else None)
    return _come_to_rest(live)


def settle(position: Position, *, motion: bool = False, rate: float | None = None) -> Trace:
    """Let the coins' own velocities play out."""
    return _come_to_rest(LiveSlide(position, motion=motion, rate=rate))


def _replay(live: LiveSlide, stroke: Stroke) -> None:
    steps = [*(step for step, _, _ in stroke.samples), stroke.lift]
    if not stroke.samples or any(later < earlier for earlier, later in pairwise(steps)):
        raise InputError(Phrase("physics_error.bad_stroke"))
    if steps[-1] - steps[0] > MAX_STEPS:
        raise _too_long(min(steps[-1] - steps[0], 10**12) * STEP)
    live.press(
        stroke.samples[0][1:],
        coin=stroke.coin,
        careful=stroke.careful,
        throw=stroke.throw,
        shove_scale=stroke.shove_scale,
    )
    for (before, _, _), (step, x, y) in pairwise(stroke.samples):
        live.step(step - before)
        live.move((x, y))
    live.step(stroke.lift - stroke.samples[-1][0])


def _come_to_rest(live: LiveSlide) -> Trace:
    steps = 0
    while not live.settled:
        live.step(STEPS_BETWEEN_CHECKS)
        steps += STEPS_BETWEEN_CHECKS
        if not live.settled:
            require_settling(live, steps)
    return live.trace()


def require_settling(live: LiveSlide, steps: int) -> None:
    """Raise UnsettledError if coins that have moved for `steps` will outlast the limit."""
    if steps >= MAX_STEPS or _cannot_settle(live, steps * STEP):
        raise unsettled(live.table)


def unsettled(table: Table) -> UnsettledError:
    seconds = limits.MAX_SECONDS
    return UnsettledError(
        Phrase("slope_error.would_not_settle", seconds=seconds, slope=table.slope)
        if table.slope
        else Phrase(
            "physics_error.would_not_settle", seconds=seconds, friction=table.surface.friction
        )
    )


def _cannot_settle(live: LiveSlide, waited: float) -> bool:
    """Whether some coin, left alone, would still be on the table and moving at the limit."""
    if live.fingertip is not None or live.table.slope:
        return False
    on_table, table = live.on_table(), live.table
    x, y, _, vx, vy, spin = live.states()[on_table].T
    if waited < _GRACE_PERIOD and (vx.any() or vy.any()):
        return False
    radii = np.array([coin.radius for coin in live.start.coins])[on_table]
    left = limits.MAX_SECONDS - waited
    surfaces = table.surface, *(patch.surface for patch in table.patches)
    most_lost = max(surface.braking for surface in surfaces) * left
    # No surface brakes a rim more than twice as hard as it brakes a slide.
    outlasts = np.maximum(np.hypot(vx, vy), np.abs(spin) * radii / 2) > most_lost
    stays = (np.abs(x + vx * left) <= table.width / 2) & (np.abs(y + vy * left) <= table.height / 2)
    stays |= table.has_rim & (most_lost == 0)
    return bool((outlasts & stays).any())


def _too_long(seconds: float) -> InputError:
    return InputError(
        Phrase("physics_error.long_gesture", seconds=seconds, limit=limits.MAX_SECONDS)
    )


def _pace(path: Sequence[Point], speed: float) -> Floats:
    """The cursor's (x, y) at each step, from just after the first point of `path` to its last."""
    points = np.array(path, dtype=np.float64)
    legs = np.diff(points, axis=0)
    lengths = np.hypot(legs[:, 0], legs[:, 1])
    if lengths.sum() / speed > limits.MAX_SECONDS:
        raise _too_long(lengths.sum() / speed)
    real = lengths > _SAME_POINT
    if not real.any():
        return points[:0]
    points = np.concatenate([points[:1], points[1:][real]])
    corners = _corner_speeds(legs[real], lengths[real], speed)
    places = np.empty((MAX_STEPS + 1, 2))
    count = _walk(points, corners, float(speed), places)
    if count > MAX_STEPS:
        raise _too_long(limits.MAX_SECONDS)
    return places[:count]


def _corner_speeds(legs: Floats, lengths: Floats, speed: float) -> Floats:
    """The most speed at the end of each leg, such that every later corner can be made too."""
    swerves = np.diff(legs / lengths[:, None], axis=0)
    turns = np.maximum(np.hypot(swerves[:, 0], swerves[:, 1]), 1e-12)
    # Many slight corners close together make a curve, which has a limit of its own.
    curving = _PATH_ACCELERATION * np.minimum(lengths[:-1], lengths[1:]) / turns
    squares = np.append(
        np.minimum(np.minimum((_CORNER_VELOCITY_STEP / turns) ** 2, curving), speed**2), 0
    )
    gained = 2 * _PATH_ACCELERATION * np.cumsum(lengths)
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
        braking = math.sqrt(corners[leg] ** 2 + 2 * _PATH_ACCELERATION * left)
        speed = min(cruise, speed + _PATH_ACCELERATION * STEP, braking)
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
