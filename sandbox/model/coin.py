"""A coin: what it is, where it lies and how it moves."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum

Point = tuple[float, float]


class Face(StrEnum):
    """Heads is the picture side, tails the number side."""

    HEADS = "heads"
    TAILS = "tails"

    @property
    def opposite(self) -> "Face":
        return Face.TAILS if self is Face.HEADS else Face.HEADS


@dataclass(frozen=True, slots=True)
class Coin:
    """Lengths in mm, mass in g, `angle` in radians (never wrapped), `spin` in rad/s."""

    id: str
    value: int
    face: Face
    x: float
    y: float
    diameter: float
    mass: float
    hole: float = 0.0
    currency: str = "yen"
    angle: float = 0.0
    vx: float = 0.0
    vy: float = 0.0
    spin: float = 0.0
    on_table: bool = True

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

    def flipped(self) -> "Coin":
        return replace(self, face=self.face.opposite)
