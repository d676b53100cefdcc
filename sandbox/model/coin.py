"""A coin: what it is, where it lies and how it moves."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

from sandbox.model import limits
from sandbox.model.schema import Checked, Length, Limits, Mass, Speed, Spin, Word
from sandbox.model.unchecked import unchecked_replace

Point = tuple[float, float]


class Face(Word):
    """Heads is the picture side, tails the number side."""

    HEADS = "heads"
    TAILS = "tails"

    @property
    def opposite(self) -> "Face":
        return Face.TAILS if self is Face.HEADS else Face.HEADS


@dataclass(frozen=True, slots=True)
class Coin(Checked):
    """Lengths in mm, mass in g, `angle` in radians (never wrapped), `spin` in rad/s."""

    id: str
    value: Annotated[int, Limits(1, limits.MAX_VALUE)]
    face: Face
    x: Length
    y: Length
    diameter: Annotated[Length, Limits(limits.MIN_DIAMETER, limits.MAX_DIAMETER)]
    mass: Annotated[Mass, Limits(limits.MIN_MASS, limits.MAX_MASS)]
    hole: Length = 0.0
    currency: str = "yen"
    angle: float = 0.0
    vx: Speed = 0.0
    vy: Speed = 0.0
    spin: Spin = 0.0
    on_table: bool = True

    def _check(self) -> None:
        if not 0 <= self.hole <= limits.MAX_DIAMETER:
            self.check_hole()

    def check_hole(self) -> None:
        """In full only before play, so that a diameter and a hole can be changed one by one."""
        limits.require_within("hole", self.hole, 0, 0.8 * self.diameter, "mm")

    @property
    def centre(self) -> Point:
        return self.x, self.y

    @property
    def radius(self) -> float:
        return self.diameter / 2

    @property
    def moment(self) -> float:
        """The moment of inertia in g mm², of a disc with its hole."""
        return self.mass * (self.diameter**2 + self.hole**2) / 8

    @property
    def speed(self) -> float:
        return math.hypot(self.vx, self.vy)

    @property
    def moving(self) -> bool:
        return self.on_table and bool(self.vx or self.vy or self.spin)

    def gap(self, other: "Coin") -> float:
        """The distance between the two rims; negative where they overlap."""
        return math.hypot(self.x - other.x, self.y - other.y) - self.radius - other.radius

    def moved_to(self, centre: Point) -> "Coin":
        return replace(self, x=centre[0], y=centre[1])

    def at_rest(self) -> "Coin":
        return unchecked_replace(self, vx=0.0, vy=0.0, spin=0.0)

    def flipped(self) -> "Coin":
        return unchecked_replace(self, face=self.face.opposite)
