"""The table: its surface, its edge and the things that stand on it."""

import math
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated, Literal

from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import InputError
from sandbox.model.folders import ASSETS, read_asset
from sandbox.model.phrase import Phrase
from sandbox.model.schema import Checked, Length, Limits, OneOf, Share, Word, fields_of
from sandbox.model.tolerances import GRAVITY

Friction = Annotated[float, Limits(0, limits.MAX_FRICTION)]
Side = Annotated[Length, Limits(limits.MIN_TABLE_SIDE, limits.MAX_TABLE_SIDE)]
Standing = Literal["source", "estimate", "measured"]
PresetName = Annotated[str, OneOf(lambda: sorted(preset_surfaces()))]


class Contact(Word):
    """What a coin rests on."""

    RIM = "rim"
    DISC = "disc"


@dataclass(frozen=True, slots=True)
class Surface(Checked):
    """How coins slide on a table and meet each other there.

    `look` names the preset whose picture and sound it borrows. `standing` says how far the
    figures can be trusted, and `source` says in words where they come from.
    """

    name: str = "wood"
    friction: Friction = 0.25
    static_friction: Friction = 0.30
    contact: Contact = Contact.RIM
    restitution: Share = 0.8
    coin_friction: Friction = 0.2
    look: PresetName = "wood"
    standing: Standing = "estimate"
    source: str = ""

    @staticmethod
    def named() -> dict[str, "Surface"]:
        return preset_surfaces()

    def _check(self) -> None:
        if self.static_friction < self.friction:
            raise InputError(
                Phrase(
                    "table_error.static_friction",
                    static=self.static_friction,
                    sliding=self.friction,
                )
            )

    @property
    def braking(self) -> float:
        """mm/s². How fast a coin slows when it slides with no spin."""
        return self.friction * GRAVITY

    @property
    def holding(self) -> float:
        """mm/s². The most force on each gram that a coin at rest withstands."""
        return self.static_friction * GRAVITY

    def with_friction(self, friction: float) -> "Surface":
        """Another sliding friction, with static friction in the same ratio to it."""
        ratio = self.static_friction / self.friction if self.friction else 1.0
        static = max(friction, min(friction * ratio, limits.MAX_FRICTION))
        return replace(self, friction=friction, static_friction=static)


FIGURES = tuple(
    name for name in fields_of(Surface) if name not in ("name", "look", "standing", "source")
)
"""The fields of a `Surface` that the physics reads. The others only describe it."""


@cache
def preset_surfaces() -> dict[str, Surface]:
    """The shipped surfaces by name, the slipperiest first."""
    files = [read_asset(path) for path in sorted((ASSETS / "surfaces").glob("*.toml"))]
    surfaces = [Surface(**{k: each for k, each in keys.items() if k != "format"}) for keys in files]
    return {each.name: each for each in sorted(surfaces, key=lambda each: each.friction)}


class Edge(Word):
    """Coins fall over an open edge, and bounce off a rim."""

    OPEN = "open"
    RIM = "rim"


class ObstacleKind(Word):
    """What an obstacle looks and sounds like."""

    CUP = "cup"
    SAUCER = "saucer"
    PEG = "peg"


# Diameter in mm and restitution. All are estimates.
_USUAL_OBSTACLES = {
    ObstacleKind.CUP: (70.0, 0.7),
    ObstacleKind.SAUCER: (120.0, 0.6),
    ObstacleKind.PEG: (10.0, 0.8),
}


@dataclass(frozen=True, slots=True)
class Obstacle(Checked):
    """A fixed round thing on the table, in mm. `Obstacle.usual` knows each kind's figures."""

    kind: ObstacleKind
    x: Length
    y: Length
    diameter: Annotated[Length, Limits(limits.MIN_OBSTACLE_DIAMETER, limits.MAX_OBSTACLE_DIAMETER)]
    restitution: Share

    @staticmethod
    def usual(kind: ObstacleKind | str, x: float, y: float) -> "Obstacle":
        """A cup, a saucer or a peg of the usual size and bounce."""
        known = ObstacleKind(kind)
        return Obstacle(known, x, y, *_USUAL_OBSTACLES[known])

    @property
    def centre(self) -> Point:
        return self.x, self.y

    @property
    def radius(self) -> float:
        return self.diameter / 2

    def gap(self, coin: Coin) -> float:
        """The distance to the coin's rim; negative where they overlap."""
        return math.hypot(self.x - coin.x, self.y - coin.y) - self.radius - coin.radius


def require_obstacle_count(count: int) -> None:
    if count > limits.MAX_OBSTACLES:
        raise InputError(
            Phrase("table_error.too_many_obstacles", count=count, limit=limits.MAX_OBSTACLES)
        )


@dataclass(frozen=True, slots=True)
class Table(Checked):
    """A rectangle in mm, centred on the origin. A rim stands just outside it.

    Obstacles may overlap each other, as a cup on its saucer does, and may overhang the edge.
    """

    width: Side = 400.0
    height: Side = 300.0
    surface: Surface = field(default_factory=Surface)
    edge: Edge = Edge.OPEN
    edge_restitution: Share = 0.7
    obstacles: tuple[Obstacle, ...] = ()

    def _check(self) -> None:
        require_obstacle_count(len(self.obstacles))
        for index, obstacle in enumerate(self.obstacles):
            if abs(obstacle.x) > self.width / 2 or abs(obstacle.y) > self.height / 2:
                raise InputError(
                    Phrase(
                        "table_error.obstacle_off_table",
                        obstacle=self.obstacle_name(index),
                        x=obstacle.x,
                        y=obstacle.y,
                        most_x=self.width / 2,
                        most_y=self.height / 2,
                    )
                )

    @property
    def has_rim(self) -> bool:
        return self.edge is Edge.RIM

    def surface_at(self, place: Point) -> Surface:
        """What a coin slides on there. A table has one surface all over."""
        return self.surface

    def bare(self) -> "Table":
        """The same table, with an open edge and nothing on it."""
        usual = fields_of(Table)["edge_restitution"].default
        return replace(self, edge=Edge.OPEN, edge_restitution=usual, obstacles=())

    def obstacle_name(self, index: int) -> Phrase:
        """Such as "obstacle 2 (cup)", counting from 1 as a person does."""
        return Phrase(
            "error_place.obstacle_of_kind", number=index + 1, kind=self.obstacles[index].kind
        )

    def overhang(self, coin: Coin) -> float:
        """How far the coin's rim reaches past the nearest edge; negative when it is all on."""
        return coin.radius + max(abs(coin.x) - self.width / 2, abs(coin.y) - self.height / 2)
