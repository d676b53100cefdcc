"""The rules in pictures, for the help and the card that a page prints.

A picture says what happens in it, so that the tests can hold it against the engine. None is worked
out by the engine here, since the help must open while the kernels still compile.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from PIL import Image, ImageDraw

from sandbox.art.marks import pin_image
from sandbox.art.palette import RED, WHITE, Colour
from sandbox.art.picture import paint_coins
from sandbox.art.poses import still_poses
from sandbox.art.tables import backdrop
from sandbox.art.view import View
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.currency import load_currency
from sandbox.model.gesture import Flick
from sandbox.model.position import Position
from sandbox.model.table import Edge, Obstacle, ObstacleKind, Patch, Surface, Table

MOVER = "a"
_H, _T = Face.HEADS, Face.TAILS
_PAPER = Table(surface=Surface.named()["paper"])


@dataclass(frozen=True)
class Illustration:
    """`coins` are yen, as (value, face, x, y), and have the ids "a", "b" and so on.

    `way` is that of the `MOVER`'s centre, by a drag or else by the `flick`. The coins in `turned`
    turn over, after the slide unless they turn `first`. The mover fouls by hitting `shoved`.
    """

    coins: tuple[tuple[int, Face, float, float], ...]
    way: tuple[Point, ...] = ()
    flick: Flick | None = None
    turned: str = ""
    first: bool = False
    pinned: str = ""
    trapped: bool = False
    shoved: str | None = None
    table: Table = _PAPER
    centre: Point = (0, 0)

    @property
    def position(self) -> Position:
        yen = load_currency("yen")
        coins = (
            yen.mint(chr(ord(MOVER) + n), value, face, (x, y))
            for n, (value, face, x, y) in enumerate(self.coins)
        )
        return Position(self.table, tuple(coins))


def _arc(centre: Point, radius: float, start: float, end: float) -> tuple[Point, ...]:
    """From one angle to the other, in degrees."""
    angles = (math.radians(start + (end - start) * step / 24) for step in range(25))
    return tuple(
        (centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles
    )


_JOIN = Illustration(((10, _H, -46, 0), (100, _T, 44, 0)), ((-46, 0), (20.95, 0)))
_ROW = ((500, _H, 0, 4), (10, _T, -24, -3), (100, _T, 23.54, -3))
_FREE_AND_CLUSTER = ((10, _H, -48, 0), (100, _T, 4, 0), (5, _H, 26.3, 0), (50, _T, 47.8, 0))
_RING = ((50, _H, -37, 17), (1, _H, 5, 17), (1, _H, -37, -17), (50, _H, 5, -17))

ILLUSTRATIONS = {
    "join": _JOIN,
    "roll": Illustration(
        ((1, _H, -33.05, -9), (500, _T, -9.8, -9), (10, _T, 26, -9)),
        _arc((-9.8, -9), 23.25, 180, 35.9),
    ),
    "leave_touched": Illustration(
        ((1, _H, -30.25, 0), (10, _T, -52, 0), (500, _T, 50, 0)), ((-30.25, 0), (26.75, 0))
    ),
    "leave_cluster": Illustration(
        ((1, _H, -35.25, 0), (10, _T, -57, 0), (5, _T, 31, 0), (500, _H, 55.25, 0)),
        ((-35.25, 0), (10, 0)),
    ),
    "pinned": Illustration(_ROW, pinned=MOVER),
    "trapped": Illustration(((500, _H, -16, 0), *_RING, (10, _T, 48, 0)), trapped=True),
    "end": Illustration(
        (
            (10, _H, -13.5, -11.35),
            (100, _T, 9.56, -11.35),
            (10, _H, 13.56, 11.36),
            (100, _T, -9.5, 11.36),
        ),
        pinned="abcd",
    ),
    "flip_free": Illustration(_FREE_AND_CLUSTER, turned="a"),
    "flip_cluster": Illustration(_FREE_AND_CLUSTER, turned="bcd"),
    "flip_any": Illustration(_FREE_AND_CLUSTER, turned="b"),
    "flip_pinned": Illustration(_ROW, turned="a"),
    "flip_mover": Illustration(((10, _T, -46, 0), (100, _T, 44, 0)), _JOIN.way, None, "a", True),
    "flick": replace(_JOIN, flick=Flick(MOVER, 560, 0)),
    "real_hand": Illustration(
        ((10, _H, -50, 0), (50, _H, 0, 10), (100, _T, 50, 0)), ((-50, 0), (-12, 0)), shoved="b"
    ),
    "obstacles": Illustration(
        ((1, _H, -56, -8), (100, _T, 58, -12)),
        ((-56, -8), *_arc((0, -28), 47, 135, 45), (42.94, 3.06)),
        table=replace(_PAPER, obstacles=(Obstacle.usual(ObstacleKind.CUP, 0, -28),)),
    ),
    "rim": Illustration(
        ((10, _H, -54, 110), (50, _H, -4, 107), (100, _T, 58, 110)),
        ((-54, 110), (-2, 138.2), (36.7, 120.1)),
        Flick(MOVER, 767, 0.499),
        table=replace(_PAPER, edge=Edge.RIM),
        centre=(0, 126),
    ),
    "slope": Illustration(
        ((10, _H, -54, -8), (100, _T, 52, -12)),
        (
            (-54.0, -8.0),
            (-34.7, -1.8),
            (-15.8, 2.7),
            (-2.1, 4.8),
            (11.0, 5.3),
            (20.6, 4.1),
            (27.4, 1.6),
            (30.7, -2.0),
        ),
        Flick(MOVER, 655, 0.339),
        table=replace(_PAPER, slope=7, slope_direction=-90),
    ),
    "patches": Illustration(
        ((10, _H, -54, 0), (100, _T, 56, 0)),
        ((-54, 0), (9.6, 0)),
        Flick(MOVER, 639, 0),
        table=replace(_PAPER, patches=(Patch(Surface.named()["napkin"], 0, 0, 50, 50),)),
    ),
}

SIZE = (720, 320)  # pixels
_SCALE = 5.0  # pixels a mm
_FINER = 3  # the lines are drawn so many times as large, and reduced to smooth them
_GREEN = (18, 122, 92)  # the window's mint would be lost on paper
_BLUE, _GREY = (30, 96, 200), (120, 120, 120)
_LINE, _EDGE, _BARB = 1.0, 0.45, 4.0  # mm
_DASHES = 20
_PIN = 46  # pixels

_Line = list[complex]


def illustration_image(shown: Illustration, on_white: bool = False) -> Image.Image:
    """`on_white` leaves the table out, to spare a printer's ink."""
    position, view = shown.position, View(shown.centre, _SCALE, SIZE)
    image = Image.new("RGB", SIZE, WHITE) if on_white else backdrop(shown.table, view)
    paint_coins(image, view, still_poses(position))
    for coin in map(position.coin, shown.pinned):
        x, y = view.to_pixels((coin.x - 0.68 * coin.radius, coin.y + 0.68 * coin.radius))
        image.paste(pin := pin_image(_PIN), (round(x - _PIN / 2), round(y - _PIN / 2)), pin)
    fine = View(shown.centre, _SCALE * _FINER, (SIZE[0] * _FINER, SIZE[1] * _FINER))
    marks = Image.new("RGBA", fine.size)
    pen, lines = ImageDraw.Draw(marks), list(_lines(shown, position))
    for edge in (_EDGE, 0):  # a pale edge keeps a line clear on a coin or a cup
        for line, colour in lines:
            pixels = [fine.to_pixels((point.real, point.imag)) for point in line]
            ink, width = WHITE if edge else colour, (_LINE + 2 * edge) * fine.scale
            pen.line(pixels, ink, round(width), "curve")
            for end in (pixels[0], pixels[-1]):
                pen.circle(end, width / 2 - 0.5, ink)
    marks = marks.reduce(_FINER)
    image.paste(marks, mask=marks)
    return image


def _lines(shown: Illustration, position: Position) -> Iterator[tuple[_Line, Colour]]:
    mover, way = position.coin(MOVER), [complex(*point) for point in shown.way]
    if shown.table.slope:
        yield from ((line, _GREY) for line in _downhill_arrows(shown))
    if way:
        colour = RED if shown.shoved else _GREEN
        yield from ((line, colour) for line in _arrow(_beyond(way, mover.radius + 3.5)))
    if way and not shown.shoved:
        for start in range(0, 360, 360 // _DASHES):
            yield _round(shown.way[-1], mover.radius, start, start + 130 / _DASHES), _GREEN
    if shown.flick:
        yield from ((line, _GREEN) for line in _streaks(mover, shown.flick.angle))
    if ringed := shown.shoved or (shown.trapped and MOVER):
        coin = position.coin(ringed)
        yield _round(coin.centre, coin.radius + 1.5, 0, 360), RED
    for coin in map(position.coin, shown.turned):
        at = shown.way[-1] if coin is mover and way and not shown.first else coin.centre
        for start in (140, 320):
            turn = _round(at, coin.radius + 4, start, start - 100)
            yield from ((line, _BLUE) for line in _arrow(turn))


def _round(centre: Point, radius: float, start: float, end: float) -> _Line:
    return [complex(*point) for point in _arc(centre, radius, start, end)]


def _beyond(way: _Line, distance: float) -> _Line:
    """What is left of a way after that distance along it."""
    for index, (start, end) in enumerate(pairwise(way)):
        if distance < (length := abs(end - start)):
            return [start + (end - start) * distance / length, *way[index + 1 :]]
        distance -= length
    return way


def _arrow(line: _Line) -> tuple[_Line, _Line]:
    tip = line[-1]
    back = cmath.phase(next(p for p in reversed(line) if abs(p - tip) > _BARB / 2) - tip)
    left, right = (tip + cmath.rect(_BARB, back + turn) for turn in (-0.5, 0.5))
    return line, [left, tip, right]


def _streaks(coin: Coin, angle: float) -> Iterator[_Line]:
    """Behind a coin that is flicked."""
    centre, ahead = complex(*coin.centre), cmath.rect(1, angle)
    for across in (-6, 0, 6):
        behind = math.sqrt(coin.radius**2 - across**2) + 2.5
        yield [centre + ahead * complex(-back, across) for back in (behind, behind + 6)]


def _downhill_arrows(shown: Illustration) -> Iterator[_Line]:
    down = cmath.rect(6, math.radians(shown.table.slope_direction))
    for x in (-18, 0, 18):
        middle = complex(*shown.centre) + complex(x, -21)
        yield from _arrow([middle - down, middle + down])
