"""What the pointer's own samples say: a swipe and its velocity, a pull, or a coin struck.

Only the times at which the device made the samples are used. So the answers do not depend on the
frame rate, on a busy machine, or on when a message arrives.
"""

import cmath
import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.gesture import Flick
from sandbox.presenters.aiming import offset_of

SETTLING = 0.2
"""s. A pointer that has been slow for so long is no longer in a swipe that has stopped."""

_SWIPE_PACE = 150.0  # pixels a second
_PACE_SECONDS = 0.05  # over which that pace is taken
_DRIFT_SECONDS = 0.15  # a pointer that stays within a click's room for so long is still
_JERK = 1.5  # of a click's room: a finger rolls this far as it lifts
_FIT_SECONDS = 0.08  # of a swipe's end, to which its velocity is fitted
_FIT_POINTS = 17
_LEAST_FIT = 0.008  # s: clocks count in whole milliseconds
_LIFTING = 0.08  # s from the last move within which a release is still on the move
_RESTED = 0.1  # s. A pointer at rest says nothing, so a longer silence is a rest
_KEPT_SECONDS, _MOST_KEPT = 0.3, 2_000


class PointerTrack:
    """The last samples of one press. `scale` is pixels a mm, and `room` is a click's, in mm."""

    def __init__(self, place: Point, time: float, scale: float, room: float) -> None:
        self._scale, self._room = scale, room
        self._samples = deque([(time, complex(*place))], maxlen=_MOST_KEPT)
        self._set_off: float | None = None  # the first sample since the last rest
        self._swiped = -math.inf  # the last sample that was part of a swipe
        self.swiping = False
        """Whether the last sample was."""

    def add(self, place: Point, time: float | None) -> None:
        """A sample with no time is one of a pointer that is at rest there."""
        samples, here = self._samples, complex(*place)
        last, there = samples[-1]
        if time is None:
            samples.clear()
            samples.append((last, here))
            self._set_off, self._swiped, self.swiping = None, -math.inf, False
            return
        if here == there:
            return
        time = max(time, last)
        if time - last > _RESTED:
            samples.append((time - _RESTED, there))
            self._set_off = None
        if self._set_off is None:
            self._set_off = time
        samples.append((time, here))
        while samples[1][0] < time - _KEPT_SECONDS:
            samples.popleft()
        quick = self._gone(time, _PACE_SECONDS) * self._scale >= _SWIPE_PACE * _PACE_SECONDS
        self.swiping = quick and self._gone(time, _DRIFT_SECONDS) >= _JERK * self._room
        if self.swiping:
            self._swiped = time

    def _place_at(self, time: float) -> complex:
        later, to = self._samples[-1]
        if time >= later:
            return to
        for earlier, place in reversed(self._samples):
            if earlier <= time:
                return place + (to - place) * (time - earlier) / (later - earlier)
            later, to = earlier, place
        return to

    def _gone(self, time: float, seconds: float) -> float:
        return abs(self._place_at(time) - self._place_at(time - seconds))

    def velocity(self, time: float | None = None) -> complex:
        """In mm/s, up to `time` or else the last sample: the slope of a line fitted to the way."""
        end = self._samples[-1][0] if time is None else time
        span = _FIT_SECONDS
        # When a resting pointer set off is not known, so a short swipe counts from its first move.
        if self._set_off is not None and end - self._set_off >= _LEAST_FIT:
            span = min(span, end - self._set_off)
        else:
            span = min(span, max(_LEAST_FIT, end - self._samples[0][0]))
        times = np.linspace(-span / 2, span / 2, _FIT_POINTS)
        places = [self._place_at(end - span / 2 + each) for each in times.tolist()]
        velocity = complex(times @ places / (times @ times))
        return velocity * min(1.0, limits.MAX_SPEED / (abs(velocity) or 1.0))

    def swipe(self, time: float | None) -> complex | None:
        """The velocity of a pointer that is let go at `time`, if that is on the move."""
        lately = time is not None and time - self._samples[-1][0] <= _LIFTING
        return self.velocity() if self.swiping and lately else None

    def is_still(self, time: float | None) -> bool:
        """Whether a pointer that is let go at `time` had clearly come to rest."""
        if time is None:
            return True
        return time - self._swiped >= SETTLING and self._gone(time, _DRIFT_SECONDS) <= self._room

    def crossing(self, coins: Iterable[Coin], *, lifted: bool = False) -> "Crossing | None":
        """The first coin on the last stretch whose middle the pointer has drawn level with.

        Once it is `lifted`, a coin that it has only entered counts too.
        """
        if len(self._samples) < 2:
            return None
        (earlier, start), (later, end) = self._samples[-2], self._samples[-1]
        found = []
        for coin in (coin for coin in coins if coin.on_table):
            centre = complex(*coin.centre)
            level = ((centre - start) / (end - start)).real
            share = min(1.0, max(0.0, level))
            place = start + share * (end - start)
            if abs(place - centre) <= coin.radius and (level <= 1 or lifted):
                found.append((level, coin, place, earlier + share * (later - earlier)))
        if not found:
            return None
        _, coin, place, time = min(found, key=lambda each: each[0])
        return Crossing(coin, (place.real, place.imag), self.velocity(time))


@dataclass(frozen=True, slots=True)
class Crossing:
    """The pointer passed through `coin` at `place`."""

    coin: Coin
    place: Point
    velocity: complex

    @property
    def flick(self) -> Flick:
        offset = offset_of(self.coin, self.place, cmath.phase(self.velocity))
        return flick_of(self.coin.id, self.velocity, offset)


def flick_of(coin_id: str, velocity: complex, offset: float = 0.0) -> Flick:
    return Flick(coin_id, min(abs(velocity), limits.MAX_SPEED), cmath.phase(velocity), offset)
