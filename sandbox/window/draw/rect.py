"""Rectangles for layout, in layout units: right and down from the window's top left."""

from typing import NamedTuple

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
