"""The exact way to flick: how a pull back from a coin sets the speed, direction and spin."""

import cmath
import math
from bisect import bisect
from dataclasses import dataclass

from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.gesture import Flick

_SLACK = 8.0  # pixels of pull within which letting go cancels
_SWEET_SPOT = 0.35  # of the radius: a strike this near the centre line gives no spin
# Distance goes as speed squared, so the root makes a gentle shot's length follow the pull.
# The square takes over on a long pull, for hard shots.
_ROOT_GAIN, _SQUARE_GAIN = 55.0, 0.008
_PULL_STEP, _LONGEST_PULL = 1 / 1024, 2048  # pixels
_PHONE_SCALE = 2.0  # pixels a mm. Zoomed out further, a phone has too few for a hard shot
_FINGERTIP = 10.0  # pixels from the centre line within which a real finger gives no spin
_KEY_TURN, _KEY_SPEED = math.radians(1), 10.0  # for one press of an arrow


def _speed_for(pull: float) -> float:
    return _ROOT_GAIN * math.sqrt(pull) + _SQUARE_GAIN * pull**2


def _pull_for(speed: float) -> float:
    steps = range(round(_LONGEST_PULL / _PULL_STEP))
    return _PULL_STEP * bisect(steps, speed, key=lambda step: _speed_for(step * _PULL_STEP))


def offset_of(coin: Coin, place: Point, angle: float, room: float = 0.0) -> float:
    """The `offset` of a flick along `angle` that strikes at `place`. `room` is in mm."""
    x, y = place[0] - coin.x, place[1] - coin.y
    right = (x * math.sin(angle) - y * math.cos(angle)) / coin.radius
    beyond = max(0.0, abs(right) - max(_SWEET_SPOT, room / coin.radius))
    return math.copysign(min(1.0, beyond / (1 - _SWEET_SPOT)), right)


def struck_at(coin: Coin, flick: Flick) -> Point:
    """A place to press that gives the flick its offset."""
    right = math.copysign(_SWEET_SPOT + abs(flick.offset) * (1 - _SWEET_SPOT), flick.offset)
    way = cmath.rect(right * coin.radius if flick.offset else 0.0, flick.angle - math.pi / 2)
    return coin.x + way.real, coin.y + way.imag


@dataclass
class Aim:
    """`pressed` and `pulled` are in table mm; `scale` is pixels a mm.

    A pointer that is not `steady` may be in a swipe, and aims nothing. A real `fingertip` is too
    blunt to choose a spin on a coin that looks small.
    """

    coin: Coin
    pressed: Point
    pulled: Point
    scale: float
    fingertip: bool = False
    steady: bool = True

    @property
    def _gain(self) -> float:
        """Pixels of pull a mm."""
        return max(self.scale, _PHONE_SCALE) if self.fingertip else self.scale

    @property
    def flick(self) -> Flick | None:
        way = complex(*self.pressed) - complex(*self.pulled)
        pull = (abs(way) - _SLACK / self.scale) * self._gain
        if pull <= 0 or not self.steady:
            return None
        coin, angle = self.coin, cmath.phase(way)
        room = _FINGERTIP / self.scale if self.fingertip else 0.0
        beside = self.fingertip and math.dist(self.pressed, coin.centre) > coin.radius
        offset = 0.0 if beside else offset_of(coin, self.pressed, angle, room)
        return Flick(coin.id, min(limits.MAX_SPEED, _speed_for(pull)), angle, offset)

    def place_for(self, speed: float, angle: float) -> Point:
        """Where to pull to, for that shot."""
        place = complex(*self.pressed) - cmath.rect(self._length_for(speed), angle)
        return place.real, place.imag

    def _length_for(self, speed: float) -> float:
        return _pull_for(speed) / self._gain + _SLACK / self.scale

    def arrow_reach(self, speed: float) -> float:
        """The mm from the coin's centre to the tip of the arrow, at that speed."""
        return self.coin.radius + 14 / self.scale + 0.6 * self._length_for(speed)

    def nudge(self, arrow: str) -> None:
        """Left and right turn the shot, and up and down set its speed."""
        if flick := self.flick:
            turn = {"left": _KEY_TURN, "right": -_KEY_TURN}.get(arrow, 0.0)
            more = {"up": _KEY_SPEED, "down": -_KEY_SPEED}.get(arrow, 0.0)
            speed = max(_KEY_SPEED, round(flick.speed) + more)
            self.pulled = self.place_for(speed, flick.angle + turn)

    def arrow(self) -> tuple[Point, Point] | None:
        """The ends of an arrow that shows the flick's way and, by its length, the pull."""
        if (flick := self.flick) is None:
            return None
        near, far = self.coin.radius + 8 / self.scale, self.arrow_reach(flick.speed)
        (x, y), across, up = self.coin.centre, math.cos(flick.angle), math.sin(flick.angle)
        return (x + near * across, y + near * up), (x + far * across, y + far * up)
