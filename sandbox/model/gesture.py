"""What a player can do. Points are in mm, speeds in mm/s, angles in radians."""

import math
from dataclasses import dataclass
from typing import Annotated

from sandbox.model import limits
from sandbox.model.coin import Coin
from sandbox.model.schema import Checked, Length, Limits, Speed

Coordinate = Annotated[Length, Limits(-limits.MAX_REACH, limits.MAX_REACH)]
"""Of a recorded cursor or coin, which may be far off the table."""
_OnPath = Annotated[Length, Limits(-limits.MAX_TABLE_SIDE, limits.MAX_TABLE_SIDE)]
_Path = Annotated[tuple[tuple[_OnPath, _OnPath], ...], Limits(1, limits.MAX_PATH_POINTS)]
_Velocity = Annotated[Speed, Limits(-limits.MAX_SPEED, limits.MAX_SPEED)]
_FingerSpeed = Annotated[Speed, Limits(limits.MIN_FINGER_SPEED, limits.MAX_SPEED)]


@dataclass(frozen=True, slots=True)
class Drag(Checked):
    """A fingertip on the coin's centre goes through `path`, waits for the coin and lets go."""

    coin: str
    path: _Path
    speed: _FingerSpeed = 150.0
    careful: bool = True


@dataclass(frozen=True, slots=True)
class Push(Checked):
    """A fingertip on the table goes along `path`. The first coin that it meets is the mover."""

    path: _Path
    speed: _FingerSpeed = 100.0
    careful: bool = True


@dataclass(frozen=True, slots=True)
class Flick(Checked):
    """The coin leaves at `speed`. An `offset` from -1 to 1 strikes off centre and gives spin."""

    coin: str
    speed: Annotated[Speed, Limits(0, limits.MAX_SPEED)]
    angle: float
    offset: Annotated[float, Limits(-1, 1)] = 0.0

    @property
    def velocity(self) -> tuple[float, float]:
        return self.speed * math.cos(self.angle), self.speed * math.sin(self.angle)

    def spin_of(self, coin: Coin) -> float:
        """The spin that it gives the coin, in rad/s anticlockwise."""
        return coin.mass * self.speed * self.offset * coin.radius / coin.moment


@dataclass(frozen=True, slots=True)
class Stroke:
    """A live finger as it was recorded, so that it plays again to the same result.

    Each sample is (physics step, x, y): where the cursor was told to be from that step on. The
    first is the press, which drags `coin`, or pushes if that is None. `lift` is the step of the
    release. With `throw`, letting go while moving throws the coin. `shove_scale` widens what the
    careful hand takes for an overshoot and not a shove, for a view that was zoomed out.
    A dragged coin with a `launch` flies on at that velocity, once the finger has brought it home.
    """

    coin: str | None
    samples: Annotated[tuple[tuple[int, Coordinate, Coordinate], ...], Limits(least=1)]
    lift: int
    careful: bool = True
    throw: bool = False
    shove_scale: Annotated[float, Limits(0, limits.MAX_REACH)] = 1.0
    launch: tuple[_Velocity, _Velocity] | None = None


@dataclass(frozen=True, slots=True)
class Flip(Checked):
    """Turn a coin over."""

    coin: str


@dataclass(frozen=True, slots=True)
class HandBack:
    """Decline the turn that a foul has passed on, so that the player who fouled plays again."""


Slide = Drag | Push | Flick | Stroke
Gesture = Slide | Flip | HandBack
