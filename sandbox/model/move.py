"""A legal move, the places where it may land, and the referee's verdict on a turn."""

import math
from dataclasses import dataclass

from sandbox.model.coin import Point
from sandbox.model.gesture import HandBack
from sandbox.model.position import Position
from sandbox.model.schema import Checked, Word


class Kind(Word):
    JOIN = "join"
    ROLL = "roll"
    LEAVE = "leave"
    FLIP = "flip"


@dataclass(frozen=True, slots=True)
class Arc:
    """Places for the mover's centre, anticlockwise from `start` through `length` radians.

    A notch is a single place: its `centre`, with a radius and length of 0.
    """

    centre: Point
    radius: float = 0.0
    start: float = 0.0
    length: float = 0.0

    def point(self, share: float = 0.5) -> Point:
        """The place `share` of the way along, from 0 to 1."""
        angle = self.start + share * self.length
        x, y = self.centre
        return x + self.radius * math.cos(angle), y + self.radius * math.sin(angle)

    def nearest(self, point: Point) -> Point:
        """The place on the arc that is nearest to `point`."""
        return self.point(self.nearest_share(point))

    def nearest_share(self, point: Point) -> float:
        """How far along, from 0 to 1, the place nearest to `point` is."""
        if not self.length:
            return 0.5
        bearing = math.atan2(point[1] - self.centre[1], point[0] - self.centre[0])
        from_middle = math.remainder(bearing - self.start - self.length / 2, math.tau)
        return min(1.0, max(0.0, 0.5 + from_middle / self.length))


@dataclass(frozen=True, slots=True)
class Move(Checked):
    """A move class (coin, kind, sorted ids touched at the end) and one landing place, `at`.

    `arcs` holds all of the class's landing places. `flip` says that the coin is turned over
    before it slides. A flip that is a whole turn has the kind FLIP, and no `at` or `arcs`.
    """

    coin: str
    kind: Kind
    touches: tuple[str, ...] = ()
    at: Point | None = None
    arcs: tuple[Arc, ...] = ()
    flip: bool = False

    @property
    def spends_token(self) -> bool:
        """Whether it is a flip, or begins with one."""
        return self.flip or self.kind is Kind.FLIP


Decision = Move | HandBack
"""What a bot or a hint settles on for a turn."""


def same_class(one: Move, other: Move) -> bool:
    """Whether they differ at most in where the coin lands."""
    alike = (one.coin, one.kind, one.flip) == (other.coin, other.kind, other.flip)
    return alike and set(one.touches) == set(other.touches)


class Foul(Word):
    """In the order in which the referee looks for them."""

    PINNED = "pinned"
    OFF_TABLE = "off-table"
    DISTURBED = "disturbed"
    NO_CONTACT = "no-contact"
    SAME_FACE = "same-face"
    SAME_NEIGHBOUR = "same-neighbour"
    BROKE_CONTACT = "broke-contact"
    LOW_VALUE = "low-value"
    NO_FLIP = "no-flip"
    REPETITION = "repetition"
    HOUSE_RULE = "house-rule"
    DRAGGED = "dragged"


@dataclass(frozen=True, slots=True)
class Verdict(Checked):
    """A legal move has a `kind` and a foul has a `foul`; a coin let go where it was has neither.

    `position` is the table to play on from: tidied after a legal move, else as it was before.
    `touches` holds the sorted ids that the mover ended on, and `blamed` the other coins that a
    foul concerns (the old neighbour first, where it is about that). `flip` says that the turn
    flipped a coin, or tried to.
    """

    position: Position
    coin: str | None = None
    kind: Kind | None = None
    touches: tuple[str, ...] = ()
    foul: Foul | None = None
    blamed: tuple[str, ...] = ()
    flip: bool = False

    @property
    def legal(self) -> bool:
        return self.kind is not None


def played_move(verdict: Verdict) -> Move | None:
    """A legal turn as a move, at the very place where it landed."""
    if verdict.coin is None or verdict.kind is None:
        return None
    if verdict.kind is Kind.FLIP:
        return Move(verdict.coin, Kind.FLIP)
    at = verdict.position.coin(verdict.coin).centre
    return Move(verdict.coin, verdict.kind, verdict.touches, at, flip=verdict.flip)
