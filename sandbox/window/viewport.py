"""The part of the window that shows the table: its camera, its zoom buttons and its mouse."""

import math
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import Protocol

from sandbox.art.palette import CREAM, NIGHT
from sandbox.art.view import Box, View
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.model.table import Table
from sandbox.presenters.pointer import CLICK_ROOM, Touch
from sandbox.presenters.table import TableSource
from sandbox.window.layer import Ground
from sandbox.window.layout import Layout, Rect
from sandbox.window.widgets import ARROWS, Action, Form, button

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

    def show_table(self, covered: float = 0.0) -> None:
        """All of it, above the `covered` units at the bottom of the view."""
        self.automatic = True
        width, height = self._size
        scale = View.whole(self.table, (width, round(height - covered))).scale
        self._target = View((0.0, -covered / 2 / scale), scale, self._size)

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
        least = min(old.scale, _FURTHEST * View.whole(self.table, self._size).scale)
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


_PAN_STRIDE = 40  # layout units for one press of a key
_SCALE_BARS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)  # mm


class Button(Enum):
    """What a mouse button asks for."""

    TOUCH = auto()
    FLICK = auto()
    PAN = auto()


class MouseHandler(Protocol):
    """What takes the mouse on the table. Points are in layout units."""

    def press(self, point: Point, button: Button) -> None: ...
    def drag(self, point: Point) -> None: ...
    def release(self, point: Point) -> None: ...
    def let_go(self) -> None:
        """Drop whatever the pointer holds, with no effect on the game."""


class Viewport:
    """It knows no rules. As a `MouseHandler`, it pans.

    `framing` aims the camera, which otherwise frames the coins.
    """

    def __init__(
        self,
        layout: Layout,
        position: Callable[[], Position],
        framing: Callable[[TableCamera], object] | None = None,
    ) -> None:
        self.layout, self._position = layout, position
        self._framing = framing or (lambda camera: camera.frame(position()))
        self.camera = TableCamera(layout.table, position())
        self.pointer: Point | None = None  # None while a control or a sheet is in the way
        self.pointer_time = 0.0  # s: when the system felt the last mouse event
        self.pressed_at: Point | None = None  # until the pointer has left the spot
        self.covered = 0.0  # layout units at the bottom that a screen's own controls take
        self._panning_from: Point | None = None
        self.resized()

    @property
    def position(self) -> Position:
        return self._position()

    @property
    def pointed_at(self) -> Point | None:
        on_table = self.pointer and self.layout.table.holds(self.pointer)
        return self.camera.to_table(self.pointer) if self.pointer and on_table else None

    def frame(self) -> None:
        self._framing(self.camera)

    def resized(self) -> None:
        self.camera.resize(self.layout.table)
        if self.camera.automatic:
            self.frame()
            self.camera.arrive()

    def press(self, point: Point, button: Button) -> None:
        self._panning_from = self.pressed_at = point

    def drag(self, point: Point) -> None:
        if self.pressed_at and math.dist(point, self.pressed_at) <= CLICK_ROOM:
            return
        self.pressed_at = None
        if start := self._panning_from:
            self.camera.pan(point[0] - start[0], point[1] - start[1])
            self._panning_from = point

    def release(self, point: Point) -> None:
        self.let_go()

    def let_go(self) -> None:
        self._panning_from = None

    def _zoom(self, notches: float) -> None:
        """About the middle of what is in sight."""
        x, y = self.layout.table.centre
        self.camera.zoom(notches, (x, y - self.covered / 2))

    def key(self, key: str) -> bool:
        """Whether the key meant something here."""
        if key in ("+", "=", "-"):
            self._zoom(-1 if key == "-" else 1)
        elif key == "0":
            self.frame()
        elif key.startswith("shift+") and (way := ARROWS.get(key.removeprefix("shift+"))):
            self.camera.pan(-way[0] * _PAN_STRIDE, -way[1] * _PAN_STRIDE)
        else:
            return False
        return True

    def draw_zoom(self, form: Form) -> Rect:
        """The zoom buttons. It returns their strip."""
        say, area = form.say, self.layout.table
        strip = Rect(area.right - 124, area.bottom - self.covered - 46, 110, 32)
        form.layer.box(strip, NIGHT, 0.8, radius=10)
        actions: dict[str, Action] = {
            "minus": partial(self._zoom, -2),
            "frame": self.frame,
            "plus": partial(self._zoom, 2),
        }
        for (icon, action), cell in zip(actions.items(), strip.columns(3, 0), strict=True):
            tip = say(f"view.{icon}")
            button(form, f"view.{icon}", cell, "", action, icon=icon, tone="quiet", tip=tip)
        return strip

    def draw_controls(self, form: Form) -> None:
        """The zoom buttons and the scale."""
        say, camera, area = form.say, self.camera, self.layout.table
        strip = self.draw_zoom(form)
        length = next((mm for mm in _SCALE_BARS if mm * camera.scale > 30), _SCALE_BARS[-1])
        label = say("unit.length", n=length)
        bar, words = length * camera.scale, form.width_of(label, 12)
        plate = Rect(area.x + 14, strip.y + 3, bar + words + 32, 26)
        form.layer.box(plate, NIGHT, 0.8, radius=10)
        form.layer.box(Rect(plate.x + 12, plate.centre[1] - 1, bar, 2), CREAM)
        form.text(plate.inset(11, 0), label, 12, align="right")


class TableMouse:
    """A `MouseHandler` that hands the mouse to a presenter in millimetres, or else pans."""

    def __init__(self, view: Viewport, table: TableSource) -> None:
        self._view, self._table = view, table

    def press(self, point: Point, button: Button) -> None:
        view, camera = self._view, self._view.camera
        view.pressed_at = point
        flick, shrink = button is Button.FLICK, min(1.0, view.layout.scale)
        touch = Touch(camera.to_table(point), camera.scale, view.pointer_time, flick, shrink=shrink)
        pans = button is Button.PAN or (flick and not self._is_on_coin(touch.place))
        if not pans and self._table.press(touch):
            camera.hold()
        else:
            view.press(point, button)

    def _is_on_coin(self, place: Point) -> bool:
        poses = self._table.frame().poses
        return any(math.dist(place, (pose.x, pose.y)) <= pose.coin.radius for pose in poses)

    def drag(self, point: Point) -> None:
        self._view.drag(point)
        self._table.move(self._view.camera.to_table(point), self._view.pointer_time)

    def release(self, point: Point) -> None:
        self._view.let_go()
        self._table.release(self._view.pointer_time)

    def let_go(self) -> None:
        self._view.let_go()
        self._table.cancel()
