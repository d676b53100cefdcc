"""What every screen has: a table seen through a camera, and a panel beside it."""

import math
from abc import ABC, abstractmethod
from enum import Enum, auto
from functools import partial
from typing import TYPE_CHECKING

from sandbox.art.palette import CREAM, NIGHT, PANEL_LINE
from sandbox.art.poses import Pose, still_poses
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.ui.draw.layer import Frame
from sandbox.ui.draw.rect import Rect, Stack
from sandbox.ui.sheets.help import HelpSheet
from sandbox.ui.table.camera import Camera
from sandbox.ui.table.marks import Marker
from sandbox.ui.table.motion import Motion, advance
from sandbox.ui.widgets.buttons import button
from sandbox.ui.widgets.focus import ARROWS
from sandbox.ui.widgets.form import Action, Control, Form

if TYPE_CHECKING:
    from sandbox.ui.app import App

CLICK_ROOM = 4.0  # layout units that a click may wander before it is a drag
_PAN_STRIDE = 40  # layout units for one press of a key
_SCALE_BARS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)  # mm


class Button(Enum):
    """What a mouse button asks for."""

    TOUCH = auto()
    FLICK = auto()
    PAN = auto()


class Screen(ABC):
    def __init__(self, app: "App") -> None:
        self.app = app
        self.camera = Camera(app.table_area, self.position)
        self.motion: Motion | None = None
        self.pressed_at: Point | None = None  # until the pointer has left the spot
        self._panning_from: Point | None = None

    @property
    @abstractmethod
    def position(self) -> Position:
        """The table as it lies when nothing moves."""

    @abstractmethod
    def draw_panel(self, form: Form, rows: Stack) -> None: ...

    @property
    def busy(self) -> bool:
        return self.motion is not None or self.camera.moving

    @property
    def shows_finger(self) -> bool:
        """Whether the screen draws a finger in place of the mouse pointer."""
        return False

    def update(self, seconds: float) -> None:
        if self.camera.moving:
            self.camera.update(seconds)
        if self.motion:
            advance(self.motion, seconds, self.app.speaker)
            if self.motion.age >= self.motion.duration:
                self.finish_motion()

    def finish_motion(self) -> None:
        motion, self.motion = self.motion, None
        if motion:
            self.app.speaker.slide("", 0)
            motion.then()

    def close(self) -> None:
        """Another screen is about to show, or the window to close."""
        self.motion = None

    def resized(self) -> None:
        self.let_go()
        self.camera.resize(self.app.table_area)
        if self.camera.automatic:
            self.frame_view()
            self.camera.arrive()

    def frame_view(self) -> None:
        self.camera.frame(self.position)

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
        self._panning_from = None

    def let_go(self) -> None:
        """Drop whatever the pointer holds, with no effect on the game."""
        self._panning_from = None

    def key(self, key: str) -> bool:
        """Whether the key meant something here."""
        if key in ("+", "=", "-"):
            self.camera.zoom(-1 if key == "-" else 1)
        elif key == "0":
            self.frame_view()
        elif key.startswith("shift+") and (way := ARROWS.get(key.removeprefix("shift+"))):
            self.camera.pan(-way[0] * _PAN_STRIDE, -way[1] * _PAN_STRIDE)
        elif key == "escape":
            self.app.go.home()
        else:
            return False
        return True

    def poses(self) -> list[Pose]:
        return self.motion.poses if self.motion else still_poses(self.position)

    def draw(self, frame: Frame, form: Form) -> None:
        panel = self.app.panel_area
        form.add("panel", Control(panel))
        frame.panel.box(panel._replace(width=1), PANEL_LINE)
        self.draw_panel(form, Stack(panel.inset(20, 16)))
        frame.ground = self.camera.ground(self.position.table, self.app.scale)
        form.layer = frame.table
        self.draw_table(Marker(frame.table, self.camera.view), form)
        form.layer = frame.over
        self.draw_over(form, self.app.table_area)

    def draw_table(self, marker: Marker, form: Form) -> None:
        marker.coins(self.poses())
        if self.motion and (finger := self.motion.finger):
            marker.finger(finger, True)

    def draw_over(self, form: Form, area: Rect) -> None:
        """The zoom buttons and the scale."""
        say, camera = self.app.say, self.camera
        strip = Rect(area.right - 124, area.bottom - 46, 110, 32)
        form.layer.box(strip, NIGHT, 0.8, radius=10)
        actions: dict[str, Action] = {
            "minus": partial(camera.zoom, -2),
            "frame": self.frame_view,
            "plus": partial(camera.zoom, 2),
        }
        for (icon, action), cell in zip(actions.items(), strip.columns(3, 0), strict=True):
            tip = say(f"view.{icon}")
            button(form, f"view.{icon}", cell, "", action, icon=icon, tone="quiet", tip=tip)
        length = next((mm for mm in _SCALE_BARS if mm * camera.scale > 30), _SCALE_BARS[-1])
        label = say("unit.length", n=length)
        bar, words = length * camera.scale, form.width_of(label, 12)
        plate = Rect(area.x + 14, strip.y + 3, bar + words + 32, 26)
        form.layer.box(plate, NIGHT, 0.8, radius=10)
        form.layer.box(Rect(plate.x + 12, plate.centre[1] - 1, bar, 2), CREAM)
        form.text(plate.inset(11, 0), label, 12, align="right")

    def draw_header(self, form: Form, rows: Stack, title: str) -> None:
        app = self.app
        name, tools = rows.top(36, 12).split(-96)
        form.text(name, title, 23, style="title")
        actions: dict[str, Action] = {
            "muted" if app.settings.muted else "sound": app.toggle_mute,
            "help": lambda: app.open(HelpSheet(app)),
            "home": app.go.home,
        }
        cells = tools.inset(0, 2).columns(3, 0)
        for number, ((icon, action), cell) in enumerate(zip(actions.items(), cells, strict=True)):
            name_of, tip = icon if number else "sound", app.say(f"header.{icon}")
            button(form, name_of, cell, "", action, icon=icon, tone="quiet", tip=tip)
