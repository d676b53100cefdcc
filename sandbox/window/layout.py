"""Rectangles, and where the table and the panel lie in the window.

Lengths are in layout units, right and down from the window's top left.
"""

from dataclasses import dataclass
from typing import NamedTuple

from sandbox.art.view import Size
from sandbox.model.coin import Point


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Rect":
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: Point) -> bool:
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, across: float, down: float | None = None) -> "Rect":
        down = across if down is None else down
        return Rect(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def split(self, width: float, gap: float = 0) -> tuple["Rect", "Rect"]:
        """A left part `width` wide and the rest. A negative width is that of the right part."""
        left = width if width >= 0 else self.width + width - gap
        rest = Rect(self.x + left + gap, self.y, self.width - left - gap, self.height)
        return self._replace(width=left), rest

    def columns(self, count: int, gap: float = 8) -> list["Rect"]:
        return self.grid(count, 1, gap)

    def grid(self, columns: int, rows: int, gap: float = 8) -> list["Rect"]:
        """Equal cells, row by row."""
        width = (self.width - gap * (columns - 1)) / columns
        height = (self.height - gap * (rows - 1)) / rows
        return [
            Rect(self.x + column * (width + gap), self.y + row * (height + gap), width, height)
            for row in range(rows)
            for column in range(columns)
        ]


class Stack:
    """Hands out rows from the top or the bottom of a rectangle; `rest` is what remains."""

    def __init__(self, rect: Rect) -> None:
        self.rest = rect

    def top(self, height: float, gap: float = 8) -> Rect:
        x, y, width, left = self.rest
        self.rest = Rect(x, y + height + gap, width, left - height - gap)
        return Rect(x, y, width, height)

    def bottom(self, height: float, gap: float = 8) -> Rect:
        x, y, width, left = self.rest
        self.rest = Rect(x, y, width, left - height - gap)
        return Rect(x, y + left - height, width, height)


# The layout is made for this size and scales with the window, so it fits at any size or DPI.
LAYOUT_SIZE = (1080, 720)
PANEL_WIDTH = 300


@dataclass
class Layout:
    """`size` is in pixels, and the areas are in layout units."""

    size: Size

    @property
    def scale(self) -> float:
        """Pixels to a layout unit."""
        return min(self.size[0] / LAYOUT_SIZE[0], self.size[1] / LAYOUT_SIZE[1])

    @property
    def area(self) -> Rect:
        return Rect(0, 0, self.size[0] / self.scale, self.size[1] / self.scale)

    @property
    def table(self) -> Rect:
        pixels = max(1, self.size[0] - round(PANEL_WIDTH * self.scale))
        return self.area._replace(width=pixels / self.scale)

    @property
    def panel(self) -> Rect:
        return self.area.split(self.table.width)[1]
