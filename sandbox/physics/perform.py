"""Playing a whole gesture with no window."""

from itertools import pairwise

import numpy as np

from sandbox.model import limits
from sandbox.model.errors import InputError, UnsettledError
from sandbox.model.gesture import Drag, Flick, Push, Slide, Stroke
from sandbox.model.position import Position
from sandbox.model.tolerances import GRAVITY, STEP
from sandbox.model.trace import Trace
from sandbox.physics.live import LiveSlide
from sandbox.physics.pacing import MAX_STEPS, pace, refuse_long_gesture

_STEPS_BETWEEN_CHECKS = 240
_GRACE = 3.0  # s for a sliding coin to come and knock off one that would never stop by itself


def perform(position: Position, gesture: Slide, *, film: bool = False) -> Trace:
    """Play a gesture until all is at rest. With `film`, the trace shows every coin through time.

    Raises InputError for a gesture longer than the limit, and UnsettledError if the coins go on
    moving for longer than that after it.
    """
    live = LiveSlide(position, film=film)
    match gesture:
        case Flick():
            live.flick(gesture)
        case Drag():
            centre = position.coin(gesture.coin).centre
            places = pace((centre, *gesture.path), gesture.speed)
            live.press(centre, coin=gesture.coin, careful=gesture.careful)
            live.follow(places)
        case Push():
            places = pace(gesture.path, gesture.speed)
            live.press(gesture.path[0], coin=None, careful=gesture.careful)
            live.follow(places)
        case Stroke():
            _replay(live, gesture)
    live.release()
    return _come_to_rest(live)


def settle(position: Position, *, film: bool = False) -> Trace:
    """Let the coins' own velocities play out."""
    return _come_to_rest(LiveSlide(position, film=film))


def _replay(live: LiveSlide, stroke: Stroke) -> None:
    steps = [*(step for step, _, _ in stroke.samples), stroke.lift]
    if not stroke.samples or any(later < earlier for earlier, later in pairwise(steps)):
        raise InputError("a stroke needs one sample or more, in order of step, and then its lift")
    if steps[-1] - steps[0] > MAX_STEPS:
        raise refuse_long_gesture(min(steps[-1] - steps[0], 10**12) * STEP)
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
        live.step(_STEPS_BETWEEN_CHECKS)
        steps += _STEPS_BETWEEN_CHECKS
        if not live.settled and (steps >= MAX_STEPS or _hopeless(live, steps * STEP)):
            raise UnsettledError(
                f"the coins would still be moving after {limits.MAX_SECONDS:g} s, on a table whose "
                f"friction is {live.start.table.surface.friction:g}. Raise the friction, or "
                "lower the speed or spin"
            )
    return live.trace()


def _hopeless(live: LiveSlide, waited: float) -> bool:
    """Whether some coin, left alone, would still be on the table and moving at the limit."""
    if live.fingertip is not None:
        return False
    on_table, table = live.on_table(), live.start.table
    x, y, _, vx, vy, spin = live.states()[on_table].T
    if waited < _GRACE and (vx.any() or vy.any()):
        return False
    radii = np.array([coin.radius for coin in live.start.coins])[on_table]
    left = limits.MAX_SECONDS - waited
    most_lost = table.surface.friction * GRAVITY * left
    # No patch brakes a rim more than twice as hard as it brakes a slide.
    outlasts = np.maximum(np.hypot(vx, vy), np.abs(spin) * radii / 2) > most_lost
    stays = (np.abs(x + vx * left) <= table.width / 2) & (np.abs(y + vy * left) <= table.height / 2)
    return bool((outlasts & stays).any())
