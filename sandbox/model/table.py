"""The table: its surface, its slope, its edge and the things that lie or stand on it."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import InputError
from sandbox.model.folders import ASSETS, read_asset
from sandbox.model.phrase import Phrase
from sandbox.model.schema import (
    Checked,
    Degrees,
    Length,
    Limits,
    OneOf,
    Share,
    Word,
    checked,
    fields_of,
)
from sandbox.model.tolerances import GRAVITY

Friction = Annotated[float, Limits(0, limits.MAX_FRICTION)]
Side = Annotated[Length, Limits(limits.MIN_TABLE_SIDE, limits.MAX_TABLE_SIDE)]
PatchSide = Annotated[Length, Limits(limits.MIN_PATCH_SIDE, limits.MAX_PATCH_SIDE)]
Slope = Annotated[Degrees, Limits(0, limits.MAX_SLOPE)]
Direction = Annotated[Degrees, Limits(-360, 360)]
LookName = Annotated[str, OneOf(lambda: sorted(Surface.named()))]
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
    look: LookName = "wood"
    standing: Standing = "estimate"
    source: str = ""

    @staticmethod
    def named() -> dict[str, "Surface"]:
        """Every shipped surface."""
        return preset_surfaces() | patch_surfaces()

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
        """mm/s². How fast a coin slows when it slides on the level with no spin."""
        return self.friction * GRAVITY

    @property
    def holding(self) -> float:
        """mm/s². The most force on each gram that a coin at rest on the level withstands."""
        return self.static_friction * GRAVITY

    @property
    def slip_angle(self) -> float:
        """Degrees. The steepest slope on which a coin stays at rest."""
        return math.degrees(math.atan(self.static_friction))

    def with_friction(self, friction: float) -> "Surface":
        """Another sliding friction, with static friction in the same ratio to it."""
        ratio = self.static_friction / self.friction if self.friction else 1.0
        static = max(friction, min(friction * ratio, limits.MAX_FRICTION))
        return replace(self, friction=friction, static_friction=static)


FIGURES = tuple(
    name for name in fields_of(Surface) if name not in ("name", "look", "standing", "source")
)
"""The fields of a `Surface` that the physics reads. The others only describe it."""

COIN_FIGURES = ("contact", "restitution", "coin_friction")
"""Those of the `FIGURES` that describe the coins more than what they lie on."""


@cache
def preset_surfaces() -> dict[str, Surface]:
    """The shipped table tops by name, the slipperiest first."""
    return _surfaces_in(ASSETS / "surfaces")


@cache
def patch_surfaces() -> dict[str, Surface]:
    """The shipped things that lie on a table, such as a napkin, the slipperiest first."""
    return _surfaces_in(ASSETS / "surfaces" / "patches")


def _surfaces_in(folder: Path) -> dict[str, Surface]:
    files = [read_asset(path) for path in sorted(folder.glob("*.toml"))]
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


_USUAL_PATCH = {"width": 120.0, "height": 80.0}
_USUAL_PATCHES: dict[str, dict[str, Any]] = {
    "napkin": {"width": 120.0, "height": 120.0},
    "beer-mat": {"diameter": 107.0},
    "wet-ring": {"diameter": 78.0, "inner_diameter": 54.0},
    "sugar": {"diameter": 90.0},
}


@dataclass(frozen=True, slots=True)
class Patch(Checked):
    """Another surface, laid flat on part of the table. Lengths are in mm.

    It is a rectangle of `width` and `height`, turned anticlockwise by `angle` degrees, or else a
    disc of `diameter`, which an `inner_diameter` makes a ring.

    `surface` gives its two frictions and its look. The coins are the same on it as beside it, so
    `contact`, `restitution` and `coin_friction` are the table's unless they are given here.
    """

    surface: Surface
    x: Length
    y: Length
    width: PatchSide | None = None
    height: PatchSide | None = None
    angle: Direction = 0.0
    diameter: PatchSide | None = None
    inner_diameter: Annotated[Length, Limits(0, limits.MAX_PATCH_SIDE)] = 0.0
    contact: Contact | None = None
    restitution: Share | None = None
    coin_friction: Friction | None = None

    @staticmethod
    @checked
    def usual(surface: Surface, x: float, y: float) -> "Patch":
        """A patch of the usual shape and size for that surface, which may be given by its name."""
        return Patch(surface, x, y, **_USUAL_PATCHES.get(surface.look, _USUAL_PATCH))

    def _check(self) -> None:
        sides = [side for side in (self.width, self.height) if side is not None]
        if self.diameter is None:
            if len(sides) < 2:
                raise InputError(Phrase("patch_error.no_shape"))
            if self.inner_diameter:
                raise InputError(Phrase("patch_error.not_round"))
        elif sides:
            raise InputError(Phrase("patch_error.two_shapes"))
        elif self.inner_diameter >= self.diameter:
            raise InputError(
                Phrase("patch_error.inner", inner=self.inner_diameter, outer=self.diameter)
            )

    @property
    def centre(self) -> Point:
        return self.x, self.y

    @property
    def is_round(self) -> bool:
        return self.diameter is not None

    @property
    def size(self) -> tuple[float, float]:
        """The width and the height before it is turned. A round patch has its diameter for both."""
        return self.diameter or self.width or 0.0, self.diameter or self.height or 0.0

    def place_of(self, along: float, across: float) -> Point:
        """The place on the table that is so far from the centre, along its width and its height."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return self.x + along * cos - across * sin, self.y + along * sin + across * cos

    def covers(self, place: Point) -> bool:
        dx, dy = place[0] - self.x, place[1] - self.y
        if self.diameter is not None:
            return self.inner_diameter <= 2 * math.hypot(dx, dy) <= self.diameter
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        width, height = self.size
        return 2 * abs(dx * cos + dy * sin) <= width and 2 * abs(dy * cos - dx * sin) <= height

    def surface_on(self, table_surface: Surface) -> Surface:
        """All the figures that hold on this patch, when it lies on that surface."""
        own = {name: getattr(self, name) for name in COIN_FIGURES}
        figures = {
            k: getattr(table_surface, k) if each is None else each for k, each in own.items()
        }
        return replace(self.surface, **figures)


def require_patch_count(count: int) -> None:
    if count > limits.MAX_PATCHES:
        raise InputError(Phrase("patch_error.too_many", count=count, limit=limits.MAX_PATCHES))


_SEARCH_STEPS = 16  # each way from the middle of a surface, in looking for a place where it shows


@dataclass(frozen=True, slots=True)
class Table(Checked):
    """A rectangle in mm, centred on the origin. A rim stands just outside it.

    Obstacles may overlap each other, as a cup on its saucer does, and may overhang the edge.
    So may patches, and a later patch lies on top of an earlier one. `slope` is in degrees, and
    `slope_direction` is the way downhill, in degrees anticlockwise from +x.
    """

    width: Side = 400.0
    height: Side = 300.0
    surface: Surface = field(default_factory=Surface)
    edge: Edge = Edge.OPEN
    edge_restitution: Share = 0.7
    obstacles: tuple[Obstacle, ...] = ()
    patches: tuple[Patch, ...] = ()
    slope: Slope = 0.0
    slope_direction: Direction = 0.0

    def _check(self) -> None:
        require_obstacle_count(len(self.obstacles))
        require_patch_count(len(self.patches))
        for index, obstacle in enumerate(self.obstacles):
            if not self.covers(obstacle.centre):
                name = self.obstacle_name(index)
                raise self._off_table("table_error.obstacle_off_table", obstacle, obstacle=name)
        for index, patch in enumerate(self.patches):
            if not self.covers(patch.centre):
                raise self._off_table("patch_error.off_table", patch, patch=self.patch_name(index))

    def _off_table(self, key: str, thing: Obstacle | Patch, **name: Phrase) -> InputError:
        most_x, most_y = self.width / 2, self.height / 2
        return InputError(Phrase(key, x=thing.x, y=thing.y, most_x=most_x, most_y=most_y, **name))

    @property
    def has_rim(self) -> bool:
        return self.edge is Edge.RIM

    @property
    def is_plain(self) -> bool:
        """Whether it is level and has one surface all over."""
        return not (self.slope or self.patches)

    @property
    def downhill_gravity(self) -> Point:
        """mm/s². The part of gravity that lies along the table."""
        pull, way = GRAVITY * math.sin(math.radians(self.slope)), math.radians(self.slope_direction)
        return pull * math.cos(way), pull * math.sin(way)

    @property
    def normal_gravity(self) -> float:
        """mm/s². The part of gravity that presses a coin on the table."""
        return GRAVITY * math.cos(math.radians(self.slope))

    def covers(self, place: Point) -> bool:
        return abs(place[0]) <= self.width / 2 and abs(place[1]) <= self.height / 2

    def patch_at(self, place: Point) -> int | None:
        """The index of the patch that is on top there, or None on the bare table."""
        topmost_first = reversed(range(len(self.patches)))
        return next((index for index in topmost_first if self.patches[index].covers(place)), None)

    def surface_at(self, place: Point) -> Surface:
        """The surface that is on top there."""
        index = self.patch_at(place)
        return self.surface if index is None else self.patches[index].surface_on(self.surface)

    def require_rest(self) -> None:
        """Raise InputError, saying where, if some surface that shows cannot hold a coin still."""
        surfaces = {None: self.surface} | {n: each.surface for n, each in enumerate(self.patches)}
        for index, surface in sorted(surfaces.items(), key=lambda each: each[1].static_friction):
            if self.slope <= surface.slip_angle:
                return
            for x, y in self._places_showing(index):
                bare = Phrase("slope_error.bare", surface=surface.name)
                raise InputError(
                    Phrase(
                        "slope_error.no_rest",
                        slope=self.slope,
                        where=bare if index is None else self.patch_name(index),
                        x=x + 0.0,
                        y=y + 0.0,
                        static=surface.static_friction,
                        most=math.floor(surface.slip_angle * 100) / 100,
                    )
                )

    def _places_showing(self, index: int | None) -> Iterator[Point]:
        """Places where that patch, or the bare table, is on top: those near its middle first."""
        whole = Patch(self.surface, 0, 0, self.width, self.height)
        patch = whole if index is None else self.patches[index]
        width, height = patch.size
        shares = sorted(range(-_SEARCH_STEPS, _SEARCH_STEPS + 1), key=abs)
        span = 2 * _SEARCH_STEPS + 1
        for across, along in itertools.product(shares, shares):
            if patch.inner_diameter:  # a grid could miss a thin ring
                radius = (width + patch.inner_diameter) / 4
                radius += (width - patch.inner_diameter) / 2 * across / span
                turn = math.tau * along / span
                place = patch.place_of(radius * math.cos(turn), radius * math.sin(turn))
            else:
                place = patch.place_of(width * along / span, height * across / span)
            if self.covers(place) and self.patch_at(place) == index:
                yield place

    def bare(self) -> "Table":
        """The same table, with an open edge and nothing on it."""
        usual = fields_of(Table)["edge_restitution"].default
        return replace(self, edge=Edge.OPEN, edge_restitution=usual, obstacles=(), patches=())

    def obstacle_name(self, index: int) -> Phrase:
        """Such as "obstacle 2 (cup)", counting from 1 as a person does."""
        return Phrase(
            "error_place.obstacle_of_kind", number=index + 1, kind=self.obstacles[index].kind
        )

    def patch_name(self, index: int) -> Phrase:
        """Such as "patch 2 (ice)"."""
        surface = self.patches[index].surface.name
        return Phrase("patch_error.name", number=index + 1, surface=surface)

    def overhang(self, coin: Coin) -> float:
        """How far the coin's rim reaches past the nearest edge; negative when it is all on."""
        return coin.radius + max(abs(coin.x) - self.width / 2, abs(coin.y) - self.height / 2)
