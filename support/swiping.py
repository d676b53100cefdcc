"""Simulated swipes: a pointer's time-stamped samples, and a front end that gets them late."""

import cmath
import math
import random
from dataclasses import dataclass

from sandbox.presenters.pointer import Touch

_RUN_UP = 0.04  # s in which a hand gets up to speed


@dataclass(frozen=True)
class Swipe:
    """`samples` are (time, place), from the press on. It is let go at `lifted`."""

    samples: list
    lifted: float
    scale: float


def swipe(start, angle, speed, *, seconds=0.14, rate=125, scale=2.3, rng=None, rest=0.0):
    """A hand's swipe as a device reports it: on whole pixels and whole milliseconds.

    With a `rest`, the hand stops dead and waits so many seconds before it lets go.
    """
    rng = rng or random.Random(0)
    began = 100 + rng.random()
    phase, set_off = rng.random(), began + rng.uniform(0.03, 0.2)
    samples = [(round(began, 3), start)]
    for tick in range(math.floor(seconds * rate - phase) + 1):
        since = (tick + phase) / rate
        gone = speed * (since**2 / (2 * _RUN_UP) if since < _RUN_UP else since - _RUN_UP / 2)
        way = cmath.rect(gone * scale, angle)
        place = start[0] + round(way.real) / scale, start[1] + round(way.imag) / scale
        samples.append((round(set_off + since, 3), place))
    return Swipe(samples, round(set_off + seconds + rest, 3), scale)


def deliver(table, made, *, fps=60, delay=0.0, jitter=0.0, stalls=0.0, rng=None, **touch):
    """Hand the events to a presenter between its frames, and return once the last has come.

    Each is late by `delay`, give or take `jitter`, and the share `stalls` of the frames take a
    quarter of a second more. Returns the last flick or stroke that set a coin off.
    """
    rng = rng or random.Random(0)
    (began, start), *moves = made.samples
    events = [(began, lambda: table.press(Touch(start, made.scale, began, **touch)))]
    events += [(at, lambda place=place, at=at: table.move(place, at)) for at, place in moves]
    events.append((made.lifted, lambda: table.release(made.lifted)))
    now, gesture = began + rng.random() / fps, None
    for time, event in events:
        due = time + delay + rng.uniform(-jitter, jitter)
        while now < due:
            frame = 1 / fps + 0.25 * (rng.random() < stalls)
            now += frame
            table.update(min(frame, 0.1))
        event()
        gesture = table.finger.run.slide.gesture() if table.finger.run else gesture
    return gesture
