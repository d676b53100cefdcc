"""A layer: the quads of one part of a frame, in drawing order."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from PIL.Image import Image

from sandbox.art.coins import CoinLook
from sandbox.art.palette import WHITE, Colour
from sandbox.art.view import View
from sandbox.model.coin import Point
from sandbox.model.table import Table
from sandbox.window.layout import Rect


class Primitive(IntEnum):
    BOX = 0
    ARC = 1
    PICTURE = 2
    COIN = 3


class Sprite(NamedTuple):
    """How to make an image. It is its own cache key, so the image is made only once."""

    make: Callable[..., Image]
    arguments: tuple[Hashable, ...]


class CoinSprite(NamedTuple):
    look: CoinLook
    pixels: int


Source = Sprite | CoinSprite | None
_BARB = 10  # layout units
QUAD_FLOATS = 16  # four each for the vertex shader's `place`, `form`, `detail` and `colour`

# Coins are drawn from the next size up, so that zooming needs few new pictures.
COIN_SIZES = (32, 48, 64, 96, 128, 192, 256, 384, 512, 768)


def picture_size(pixels: float) -> int:
    return next((size for size in COIN_SIZES if size >= pixels), COIN_SIZES[-1])


class Layer:
    """Takes layout units and keeps pixels. Angles are anticlockwise as seen."""

    def __init__(self, scale: float) -> None:
        self.scale = scale
        self.numbers: list[float] = []
        self.sources: list[Source] = []

    def _add(
        self,
        rect: Rect,
        form: tuple[Primitive, float, float, float],
        detail: tuple[float, float, float, float],
        colour: Colour,
        alpha: float,
        source: Source = None,
    ) -> None:
        x, y, width, height = rect
        half = self.scale / 2
        place = (2 * x + width) * half, (2 * y + height) * half, width * half, height * half
        self.numbers += (*place, *form, *detail, *colour, alpha)
        self.sources.append(source)

    def box(
        self,
        rect: Rect,
        colour: Colour,
        alpha: float = 1.0,
        *,
        radius: float = 0.0,
        stroke: float = 0.0,
        blur: float = 0.0,
        angle: float = 0.0,
    ) -> None:
        """A filled rounded box, or only its outline if `stroke` is given."""
        scale = self.scale
        form = (Primitive.BOX, angle, radius * scale, stroke * scale)
        self._add(rect, form, (blur * scale, 0, 0, 1), colour, alpha)

    def disc(
        self, centre: Point, radius: float, colour: Colour, alpha: float = 1.0, blur: float = 0.0
    ) -> None:
        rect = Rect.around(centre, 2 * radius, 2 * radius)
        self.box(rect, colour, alpha, radius=radius, blur=blur)

    def line(
        self, start: Point, end: Point, width: float, colour: Colour, alpha: float = 1.0
    ) -> None:
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        angle = math.atan2(start[1] - end[1], end[0] - start[0])
        rect = Rect.around(middle, math.dist(start, end) + width, width)
        self.box(rect, colour, alpha, radius=width / 2, angle=angle)

    def arrow(self, start: Point, end: Point, width: float, colour: Colour) -> None:
        self.line(start, end, width, colour)
        back = math.atan2(start[1] - end[1], start[0] - end[0])
        barb = min(_BARB, math.dist(start, end))
        for side in (back - 0.5, back + 0.5):
            tip = end[0] + barb * math.cos(side), end[1] + barb * math.sin(side)
            self.line(end, tip, width, colour)

    def ring(
        self,
        centre: Point,
        radius: float,
        width: float,
        colour: Colour,
        alpha: float = 1.0,
        *,
        start: float = 0.0,
        length: float = math.tau,
        blur: float = 0.0,
        dashes: int = 0,
    ) -> None:
        """A circle's line, or the arc of it from `start` through `length` radians."""
        scale, side = self.scale, 2 * radius + width
        form = (Primitive.ARC, start + length / 2, radius * scale, width * scale)
        detail = (blur * scale, length / 2, dashes, 1)
        self._add(Rect.around(centre, side, side), form, detail, colour, alpha)

    def picture(
        self, rect: Rect, picture: Sprite, tint: Colour = WHITE, alpha: float = 1.0
    ) -> None:
        self._add(rect, (Primitive.PICTURE, 0, 0, 0), (0, 0, 0, 1), tint, alpha, picture)

    def crisp(
        self,
        corner: Point,
        pixels: tuple[int, int],
        picture: Sprite,
        tint: Colour = WHITE,
        alpha: float = 1.0,
    ) -> None:
        """A picture of a known size in pixels, laid exactly on the pixel grid."""
        scale = self.scale
        x, y = round(corner[0] * scale) / scale, round(corner[1] * scale) / scale
        self.picture(Rect(x, y, pixels[0] / scale, pixels[1] / scale), picture, tint, alpha)

    def coin(
        self,
        centre: Point,
        diameter: float,
        look: CoinLook,
        angle: float = 0.0,
        squash: float = 1.0,
        alpha: float = 1.0,
    ) -> None:
        source = CoinSprite(look, picture_size(diameter * self.scale))
        rect = Rect.around(centre, diameter, diameter)
        form = (Primitive.COIN, angle % math.tau, 0, 0)
        self._add(rect, form, (0, 0, 0, squash), WHITE, alpha, source)


@dataclass(frozen=True, slots=True)
class Ground:
    """The table under the coins: the `view` to draw now, and the one it will come to rest at."""

    table: Table
    view: View
    resting: View


class Frame:
    """The ground and `table` fill the left of the window, `panel` the right; `over` covers both."""

    def __init__(self, scale: float) -> None:
        self.ground: Ground | None = None
        self.table, self.panel, self.over = Layer(scale), Layer(scale), Layer(scale)
