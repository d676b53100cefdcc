"""Where the table and the panel lie in the window."""

from dataclasses import dataclass

from sandbox.art.view import Size
from sandbox.window.draw.rect import Rect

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
