"""Aiming a flick by pulling back from a coin."""

import math
from dataclasses import dataclass

from sandbox.art.palette import AMBER, CREAM
from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.gesture import Flick
from sandbox.ui.table.marks import Marker

_SLACK = 8.0  # layout units of pull within which letting go cancels
_SWEET_SPOT = 0.35  # of the radius: a press this near the centre line gives no spin
# Distance goes as speed squared, so the root makes a gentle shot's length follow the pull.
# The square takes over on a long pull, for hard shots.
_ROOT_GAIN, _SQUARE_GAIN = 55.0, 0.008


@dataclass
class Aim:
    """`pressed` and `pulled` are in table mm; `scale` is layout units a mm."""

    coin: Coin
    pressed: Point
    pulled: Point
    scale: float

    @property
    def flick(self) -> Flick | None:
        across, up = self.pressed[0] - self.pulled[0], self.pressed[1] - self.pulled[1]
        pull = math.hypot(across, up) * self.scale - _SLACK
        if pull <= 0:
            return None
        speed = min(limits.MAX_SPEED, _ROOT_GAIN * math.sqrt(pull) + _SQUARE_GAIN * pull**2)
        angle = math.atan2(up, across)
        x, y = self.pressed[0] - self.coin.x, self.pressed[1] - self.coin.y
        right = (x * math.sin(angle) - y * math.cos(angle)) / self.coin.radius
        offset = min(1.0, max(0.0, abs(right) - _SWEET_SPOT) / (1 - _SWEET_SPOT))
        return Flick(self.coin.id, speed, angle, math.copysign(offset, right))

    def draw(self, marker: Marker) -> None:
        flick, coin = self.flick, self.coin
        marker.halo(coin.centre, coin.radius, AMBER)
        if flick is None:
            return
        marker.layer.line(marker.at(self.pressed), marker.at(self.pulled), 1.5, CREAM, 0.7)
        near = coin.radius + 8 / marker.scale
        far = near + 6 / marker.scale + 0.6 * math.dist(self.pressed, self.pulled)
        across, up = math.cos(flick.angle), math.sin(flick.angle)
        start, end = ((coin.x + d * across, coin.y + d * up) for d in (near, far))
        marker.arrow(start, end, AMBER)
        if flick.offset:
            sweep = 2.2 * flick.offset
            marker.layer.ring(
                marker.at(coin.centre),
                coin.radius * marker.scale + 12,
                2.6,
                CREAM,
                start=flick.angle + math.pi + min(0.0, sweep),
                length=abs(sweep),
            )
