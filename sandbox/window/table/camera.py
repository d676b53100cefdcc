"""What part of the table the window shows."""

import math

from sandbox.art.view import Box, View
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.model.table import Table
from sandbox.window.layer import Ground
from sandbox.window.layout import Rect

_NOTCH = 1.18  # zoom for one notch of the wheel
_CLOSEST = 14.0  # layout units a mm
_FURTHEST = 0.8  # of the scale that shows the whole table
_ROOM = 1.5  # diameters round the coins: enough to see every landing place
_LEAST_ROOM = 1.0
_EASE_SECONDS = 0.09


class TableCamera:
    """It frames the coins by itself until the player zooms or pans. Views are in layout units."""

    def __init__(self, area: Rect, position: Position) -> None:
        self._area = area
        self.table = position.table
        self.automatic = True
        self.view = self._target = View.framing(position, self._size, room=_ROOM)

    @property
    def _size(self) -> tuple[int, int]:
        return max(1, round(self._area.width)), max(1, round(self._area.height))

    @property
    def moving(self) -> bool:
        return self.view != self._target

    @property
    def scale(self) -> float:
        return self.view.scale

    def to_table(self, point: Point) -> Point:
        return self.view.to_table(point)

    def ground(self, table: Table, scale: float) -> Ground:
        pixels = round(self._area.width * scale), round(self._area.height * scale)
        now, resting = (View(v.centre, v.scale * scale, pixels) for v in (self.view, self._target))
        return Ground(table, now, resting)

    def resize(self, area: Rect) -> None:
        self._area = area
        self.view = self._target = View(self._target.centre, self._target.scale, self._size)

    def frame(self, position: Position, *others: Position) -> None:
        self.automatic = True
        self._target = View.framing(position, self._size, *others, room=_ROOM)

    def show(self, box: Box) -> None:
        self.automatic = True
        self._target = View.fitting(box, self._size)

    def show_table(self) -> None:
        self.automatic = True
        self._target = View.whole(self.table, self._size)

    def keep_in_sight(self, position: Position) -> None:
        """Frame the coins again if any has come close to the edge of the view."""
        needed = View.framing(position, self._size, room=0)
        sight = Rect(0, 0, *self._size)
        hidden = (
            not sight.inset((_LEAST_ROOM + 0.5) * coin.diameter * self._target.scale).holds(
                self._target.to_pixels(coin.centre)
            )
            for coin in position.coins
            if coin.on_table
        )
        if self.automatic and (needed.scale < self._target.scale or any(hidden)):
            self.frame(position)

    def zoom(self, notches: float, about: Point | None = None) -> None:
        old = self._target
        least = _FURTHEST * View.whole(self.table, self._size).scale
        wanted = old.scale * _NOTCH ** max(-10.0, min(10.0, notches))
        scale = max(least, min(max(_CLOSEST, 2 * least), wanted))
        x, y = old.to_table(about) if about else old.centre
        share = old.scale / scale
        self._aim((x + (old.centre[0] - x) * share, y + (old.centre[1] - y) * share), scale)

    def pan(self, across: float, down: float) -> None:
        """Carry the table along with the pointer."""
        (x, y), scale = self._target.centre, self._target.scale
        self._aim((x - across / scale, y + down / scale), scale)
        self.arrive()

    def _aim(self, centre: Point, scale: float) -> None:
        across, up = self.table.width / 2, self.table.height / 2
        centre = max(-across, min(across, centre[0])), max(-up, min(up, centre[1]))
        self.automatic, self._target = False, View(centre, scale, self._size)

    def hold(self) -> None:
        """Stop where it is, so that the table does not drift under a finger."""
        self._target = self.view

    def arrive(self) -> None:
        self.view = self._target

    def update(self, seconds: float) -> None:
        share = 1 - math.exp(-seconds / _EASE_SECONDS)
        (x, y), (to_x, to_y) = self.view.centre, self._target.centre
        # The width in sight eases with the centre, so the point zoomed about stays still.
        scale = 1 / (1 / self.scale + share * (1 / self._target.scale - 1 / self.scale))
        self.view = View((x + share * (to_x - x), y + share * (to_y - y)), scale, self._size)
        near = math.dist(self.view.centre, self._target.centre) * scale < 0.4
        if near and abs(scale / self._target.scale - 1) < 1e-3:
            self.arrive()
