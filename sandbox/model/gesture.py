"""What a player can do. Points are in mm, speeds in mm/s, angles in radians."""

from dataclasses import dataclass

from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase
from sandbox.model.schema import Checked


def _check_path(path: tuple[Point, ...], speed: float) -> None:
    limits.require_within("speed", speed, limits.MIN_FINGER_SPEED, limits.MAX_SPEED, "mm/s")
    if not 1 <= len(path) <= limits.MAX_PATH_POINTS:
        raise InputError(
            Phrase("record_error.path_length", limit=limits.MAX_PATH_POINTS, count=len(path))
        )
    far = limits.MAX_TABLE_SIDE
    for number, point in enumerate(path, 1):
        for coordinate in point:
            limits.require_within(
                Phrase("error_place.point", number=number), coordinate, -far, far, "mm"
            )


@dataclass(frozen=True, slots=True)
class Drag(Checked):
    """A fingertip on the coin's centre goes through `path`, waits for the coin and lets go."""

    coin: str
    path: tuple[Point, ...]
    speed: float = 150.0
    careful: bool = True

    def _check(self) -> None:
        _check_path(self.path, self.speed)


@dataclass(frozen=True, slots=True)
class Push(Checked):
    """A fingertip on the table goes along `path`. The first coin that it meets is the mover."""

    path: tuple[Point, ...]
    speed: float = 100.0
    careful: bool = True

    def _check(self) -> None:
        _check_path(self.path, self.speed)


@dataclass(frozen=True, slots=True)
class Flick(Checked):
    """The coin leaves at `speed`. An `offset` from -1 to 1 strikes off centre and gives spin."""

    coin: str
    speed: float
    angle: float
    offset: float = 0.0

    def _check(self) -> None:
        limits.require_within("speed", self.speed, 0, limits.MAX_SPEED, "mm/s")
        limits.require_within("offset", self.offset, -1, 1)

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
    """

    coin: str | None
    samples: tuple[tuple[int, float, float], ...]
    lift: int
    careful: bool = True
    throw: bool = False
    shove_scale: float = 1.0


@dataclass(frozen=True, slots=True)
class Flip(Checked):
    """Turn a coin over."""

    coin: str


@dataclass(frozen=True, slots=True)
class HandBack:
    """Decline the turn that a foul has passed on, so that the player who fouled plays again."""


Slide = Drag | Push | Flick | Stroke
Gesture = Slide | Flip | HandBack
