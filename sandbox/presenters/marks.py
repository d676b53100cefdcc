"""Marks on the table as plain data, and the functions that make each kind with its style.

Places are in table mm. A front end has one function that draws a list of them, as
docs/protocol.md describes.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from sandbox.art.coins import CoinLook
from sandbox.art.palette import AMBER, CREAM, MINT, PLAYERS, RED, Colour, lightened
from sandbox.art.poses import Pose
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.gesture import Flick
from sandbox.model.move import Arc
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.table import ObstacleKind
from sandbox.model.tolerances import TOUCH
from sandbox.model.trace import Floats
from sandbox.presenters.aiming import Aim
from sandbox.presenters.views import Tagged
from sandbox.rules.geometry import pinned

_HINT_ARROW = 26.0  # pixels
_HINT_APPROACH = 3.5  # mm: a hint's arrow points as the last stretch of this length does
_SIGHT_LINE, _PULL_RING = 130.0, 3.5  # pixels
_AROUND = 1.6  # mm between a coin and a ring that shows round it
_MOST_TRACED = 400  # points
_SPIN_SWEEP = 2.2  # radians, for a flick at the coin's very edge


class RingMark(Tagged, frozen=True):
    style: Literal["halo", "blame", "outline", "pin", "movable"]
    at: Point
    radius: float
    colour: Colour
    alpha: float = 1.0


class LandingMark(Tagged, frozen=True):
    """An arc along the rim of the coin at `at`. With a `radius` of 0 it is a spot."""

    at: Point
    radius: float
    start: float
    length: float


class SpinMark(Tagged, frozen=True):
    """An arc behind a coin that is being aimed, on the side where it will be struck."""

    at: Point
    radius: float
    start: float
    length: float


class ShotMapMark(Tagged, frozen=True):
    """Pieces of rings round `at`, each as (inner radius, outer radius, start, length)."""

    at: Point
    arcs: list[tuple[float, float, float, float]]


class PathMark(Tagged, frozen=True):
    """A route has evenly spaced dots, and a trail has one at each point of its `path`.

    With a `tip`, an arrow is that many pixels long, and a route leaves room for such an arrow.
    """

    style: Literal["route", "arrow", "line", "edge", "trail", "ruler"]
    path: list[Point]
    colour: Colour
    tip: float = 0.0


class TouchMark(Tagged, frozen=True):
    at: Point


class GhostMark(Tagged, frozen=True):
    """A faint coin with no shadow."""

    coin: str
    face: Face
    at: Point
    look: CoinLook
    diameter: float
    angle: float
    alpha: float


class ObstacleMark(Tagged, frozen=True):
    """An obstacle with no shadow, by default faint."""

    kind: ObstacleKind
    at: Point
    diameter: float
    alpha: float = 0.55


class ZoneMark(Tagged, frozen=True):
    """A chalked circle, washed with the opacity `alpha`."""

    at: Point
    radius: float
    colour: Colour
    alpha: float
    bullseye: bool


class BandMark(Tagged, frozen=True):
    """A chalked band, `depth` wide, inside the edge of the rectangle of `size` round `at`."""

    at: Point
    size: Point
    depth: float
    colour: Colour
    alpha: float


Mark = (
    RingMark
    | LandingMark
    | SpinMark
    | ShotMapMark
    | PathMark
    | TouchMark
    | GhostMark
    | ObstacleMark
    | ZoneMark
    | BandMark
)


class Label(Struct, frozen=True):
    """Words at the top of the circle of `radius` round `at`, moved right and down by `shift`
    pixels. Unlike a mark, it is in one language. A `badge` is one character on a disc."""

    at: Point
    radius: float
    text: str
    colour: Colour
    shift: Point = (0, -32)
    size: float = 13
    badge: bool = False


def halo(centre: Point, radius: float, colour: Colour = AMBER) -> RingMark:
    return RingMark("halo", centre, radius, colour)


def blame(coin: Coin) -> RingMark:
    return RingMark("blame", coin.centre, coin.radius, RED)


def movable(coin: Coin) -> RingMark:
    return RingMark("movable", coin.centre, coin.radius, MINT)


def pin(coin: Coin) -> RingMark:
    return RingMark("pin", coin.centre, coin.radius, RED)


def outline(centre: Point, radius: float, colour: Colour, alpha: float = 1.0) -> RingMark:
    """Where a coin was, or would be."""
    return RingMark("outline", centre, radius, lightened(colour), alpha)


def ghost(pose: Pose, alpha: float = 0.55) -> GhostMark:
    coin = pose.coin
    place = pose.x, pose.y
    return GhostMark(coin.id, pose.face, place, pose.look, coin.diameter, pose.angle, alpha)


def landing(mover: Coin, arc: Arc) -> LandingMark:
    """`arc` holds the places where the mover's centre may land."""
    return LandingMark(arc.centre, max(0.0, arc.radius - mover.radius), arc.start, arc.length)


def route(path: Iterable[Point], colour: Colour, *, to_arrow: bool = False) -> PathMark:
    """`to_arrow` leaves room at the end for the arrow of `destination`."""
    return PathMark("route", list(path), lightened(colour), _HINT_ARROW if to_arrow else 0.0)


def traced_route(path: Floats, colour: Colour) -> PathMark:
    """The route of a trace, which has far more points than the dots need."""
    every = max(4, len(path) // _MOST_TRACED)
    return route(((x, y) for x, y in (*path[::every].tolist(), path[-1].tolist())), colour)


def trail(points: Iterable[Point], colour: Colour = CREAM) -> PathMark:
    return PathMark("trail", list(points), colour)


def arrow(start: Point, end: Point, colour: Colour) -> PathMark:
    return PathMark("arrow", [start, end], colour)


def ruler(start: Point, end: Point) -> PathMark:
    return PathMark("ruler", [start, end], CREAM)


def destination(path: Sequence[Point], radius: float, colour: Colour = AMBER) -> list[Mark]:
    """Where a coin should land, and an arrow into that place. These go over the coins."""
    end = path[-1]
    marks: list[Mark] = [outline(end, radius, colour)]
    behind = next((p for p in reversed(path) if math.dist(p, end) > _HINT_APPROACH), path[0])
    if distance := math.dist(behind, end):
        share = 2 * _HINT_APPROACH / distance
        x, y = (a + (b - a) * share for a, b in zip(end, behind, strict=True))
        marks.append(PathMark("arrow", [(x, y), end], lightened(colour), _HINT_ARROW))
    return marks


def turn_marks(turn: Turn) -> list[Mark]:
    """Where a turn's coin came from, and the way that it went. These go under the coins."""
    verdict, path = turn.verdict, [(x, y) for _, x, y in turn.trail]
    if not path:
        return []
    colour = RED if verdict.foul else PLAYERS[turn.player]
    marks: list[Mark] = []
    if verdict.coin and verdict.legal:  # the coin hides all the dots of a short move
        marks.append(outline(path[0], verdict.position.coin(verdict.coin).radius, colour))
    return [*marks, route(path, colour)]


def turned_marks(turn: Turn) -> list[Mark]:
    """A ring round each coin that turned over by itself after the move."""
    colour = PLAYERS[turn.player]
    return [outline(each.centre, each.radius + _AROUND, colour) for each in turn.auto_flipped]


def aim_marks(aim: Aim) -> list[Mark]:
    coin, flick, ends = aim.coin, aim.flick, aim.arrow()
    marks: list[Mark] = [halo(coin.centre, coin.radius)]
    if aim.pulled != aim.pressed:
        marks.append(PathMark("line", [aim.pressed, aim.pulled], CREAM))
    if flick is None or ends is None:
        return marks
    marks.append(arrow(*ends, AMBER))
    if sweep := _SPIN_SWEEP * flick.offset:
        start = flick.angle + math.pi + min(0.0, sweep)
        marks.append(SpinMark(coin.centre, coin.radius, start, abs(sweep)))
    return marks


def sight_line(aim: Aim) -> list[Mark]:
    """It shows the direction, and never the distance. It goes under the coins."""
    if (flick := aim.flick) is None:
        return []
    (x, y), reach = aim.coin.centre, aim.coin.radius + _SIGHT_LINE / aim.scale
    end = x + reach * math.cos(flick.angle), y + reach * math.sin(flick.angle)
    return [route([(x, y), end], CREAM)]


def pull_mark(aim: Aim, flick: Flick, colour: Colour) -> RingMark:
    """Where to pull to, for that flick."""
    return halo(aim.place_for(flick.speed, flick.angle), _PULL_RING / aim.scale, colour)


class ContactMarks:
    """Marks which coins touch and which are pinned: a hair's gap is too small to judge by eye.

    It keeps the contacts of the last position, since most frames show the same one.
    """

    def __init__(self) -> None:
        self._coins: tuple[Coin, ...] = ()
        self._touches: list[tuple[str, str]] = []
        self._pinned: list[str] = []

    def of(self, position: Position, lying: Mapping[str, Coin] | None = None) -> list[Mark]:
        """The contacts of `position`, on its coins where they are `lying` on screen."""
        if position.coins != self._coins:
            self._coins = position.coins
            self._touches = [(first.id, second.id) for first, second in position.touches()]
            self._pinned = sorted(pinned(position))
        lying = {coin.id: coin for coin in position.coins} if lying is None else lying
        marks: list[Mark] = []
        for ids in self._touches:
            first, second = (lying.get(coin_id) for coin_id in ids)
            if first and second and first.gap(second) < 2 * TOUCH:
                share = first.radius / (first.radius + second.radius)
                x = first.x + share * (second.x - first.x)
                y = first.y + share * (second.y - first.y)
                marks.append(TouchMark((x, y)))
        return marks + [pin(lying[coin_id]) for coin_id in self._pinned if coin_id in lying]
