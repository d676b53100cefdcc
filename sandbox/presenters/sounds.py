"""The sounds of a table, as cues for a front end to play."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace

from msgspec import Struct

from sandbox.art import sound
from sandbox.art.sound import Samples
from sandbox.model.coin import Coin
from sandbox.model.position import Position
from sandbox.model.trace import Impact

_LOUDEST_IMPACTS = 2
_QUIETEST = 0.01


class SoundCue(Struct, frozen=True):
    """The sound that `make(*arguments)` synthesizes, to be played once."""

    make: Callable[..., Samples]
    arguments: tuple[Hashable, ...]
    gain: float


class Sounds(Struct, frozen=True):
    """The `cues` that are new, and the hiss of a coin at `speed` mm/s on a surface's `look`."""

    cues: tuple[SoundCue, ...] = ()
    look: str = ""
    speed: float = 0.0


class SoundCues:
    """It keeps a table's sounds until a front end takes them."""

    def __init__(self) -> None:
        self._cues: list[SoundCue] = []
        self._look, self._speed = "", 0.0

    def play(self, make: Callable[..., Samples], *arguments: Hashable, gain: float = 1.0) -> None:
        if gain >= _QUIETEST:
            self._cues.append(SoundCue(make, arguments, gain))

    def slide(self, look: str, speed: float) -> None:
        self._look, self._speed = look, speed

    def clink(self, first: Coin, second: Coin, speed: float) -> None:
        self.play(sound.clink, _as_minted(first), _as_minted(second), gain=sound.clink_gain(speed))

    def hits(self, impacts: Iterable[Impact], position: Position) -> None:
        """Sound the loudest of one frame's impacts among the coins of `position`."""
        for impact in sorted(impacts, key=lambda each: -each.speed)[:_LOUDEST_IMPACTS]:
            if impact.other:
                self.clink(position.coin(impact.coin), position.coin(impact.other), impact.speed)
            else:
                self.play(sound.strike, impact.hit, gain=sound.clink_gain(impact.speed))

    def take(self) -> Sounds:
        cues, self._cues = self._cues, []
        return Sounds(tuple(cues), self._look, self._speed)


def _as_minted(coin: Coin) -> Coin:
    """Only what a coin is decides its ring, so that like coins share one sound."""
    return replace(coin, id="", x=0, y=0, angle=0, vx=0, vy=0, spin=0)
