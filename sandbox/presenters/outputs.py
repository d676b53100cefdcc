"""What a front end offers to be drawn on and to be heard through. Places are in table mm."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from sandbox.art import sound
from sandbox.art.palette import Colour
from sandbox.art.poses import Pose
from sandbox.art.sound import Samples
from sandbox.model.coin import Coin, Point
from sandbox.model.move import Arc
from sandbox.model.position import Position
from sandbox.model.trace import Impact

_LOUDEST_IMPACTS = 2


class SoundOutput(Protocol):
    def play(
        self, make: Callable[..., Samples], *arguments: Hashable, gain: float = 1.0
    ) -> None: ...
    def slide(self, look: str, speed: float) -> None: ...

    def clink(self, first: Coin, second: Coin, speed: float) -> None:
        self.play(sound.clink, _as_minted(first), _as_minted(second), gain=sound.clink_gain(speed))

    def hits(self, impacts: Iterable[Impact], position: Position) -> None:
        """Sound the loudest of one frame's impacts among the coins of `position`."""
        for impact in sorted(impacts, key=lambda each: -each.speed)[:_LOUDEST_IMPACTS]:
            if impact.other:
                self.clink(position.coin(impact.coin), position.coin(impact.other), impact.speed)
            else:
                self.play(sound.strike, impact.hit, gain=sound.clink_gain(impact.speed))


def _as_minted(coin: Coin) -> Coin:
    """Only what a coin is decides its ring, so that like coins share one sound."""
    return replace(coin, id="", x=0, y=0, angle=0, vx=0, vy=0, spin=0)


class MarkOutput(Protocol):
    def coins(self, poses: Sequence[Pose], alpha: float = 1.0) -> None: ...
    def halo(self, centre: Point, radius: float, colour: Colour, alpha: float = 1.0) -> None: ...
    def movable(self, centre: Point, radius: float) -> None: ...
    def blame(self, centre: Point, radius: float) -> None: ...
    def outline(self, centre: Point, radius: float, colour: Colour, alpha: float = 1.0) -> None: ...
    def landings(self, mover: Coin, arcs: Iterable[Arc]) -> None: ...
    def touch(self, place: Point) -> None: ...
    def pins(self, coins: Iterable[Coin]) -> None: ...
    def route(self, path: Sequence[Point], colour: Colour, *, to_arrow: bool = False) -> None: ...
    def hint(self, path: Sequence[Point], radius: float) -> None: ...
