"""Playing a whole gesture with no window."""

import math

from sandbox.model import limits
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Drag, Flick, Slide, Stroke
from sandbox.model.position import Position
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Trace
from sandbox.physics.live import LiveSlide


def perform(position: Position, gesture: Slide, *, film: bool = False) -> Trace:
    live = LiveSlide(position, film=film)
    if isinstance(gesture, Flick):
        live.flick(gesture)
    elif isinstance(gesture, Stroke):
        live.press(gesture.samples[0][1:], coin=gesture.coin, careful=gesture.careful, throw=gesture.throw)
        for step, x, y in gesture.samples[1:]:
            live.step(step - live.steps)
            live.move((x, y))
        live.step(gesture.lift - live.steps)
        live.release()
    else:
        if isinstance(gesture, Drag):
            here = position.coin(gesture.coin).centre
            live.press(here, coin=gesture.coin, careful=gesture.careful)
        else:
            here = gesture.path[0]
            live.press(here, coin=None)
        for there in gesture.path:
            count = math.ceil(math.dist(here, there) / gesture.speed / STEP)
            for i in range(1, count + 1):
                live.move(tuple(a + (b - a) * i / count for a, b in zip(here, there, strict=True)))
                live.step()
            here = there
        live.release()
    return _finish(live)


def settle(position: Position, *, film: bool = False) -> Trace:
    return _finish(LiveSlide(position, film=film))


def _finish(live: LiveSlide) -> Trace:
    while not live.settled:
        if live.steps * STEP > limits.MAX_SECONDS:
            raise UnsettledError("the coins never come to rest")
        live.step()
    return live.trace()
