"""Drives the real window with mouse and key events on a simulated clock, and reads its pixels."""

import ctypes
import math
import os
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import pyglet
from PIL import Image

from sandbox.art.view import Size
from sandbox.model.coin import Point
from sandbox.model.move import Move
from sandbox.presenters.pointer import CLICK_ROOM, DOUBLE_CLICK_SECONDS
from sandbox.rules.paths import find_path
from sandbox.window.launch import open_window

FRAME = 1 / 60
LEFT, MIDDLE, RIGHT = 1, 2, 4


class Driver:
    """Points are in layout units unless a name says "table", which means millimetres."""

    def __init__(self, size: Size = (1080, 720), language: str | None = "en") -> None:
        os.environ["COIN_CLUSTERS_LISTEN"] = "127.0.0.1:0"  # an invitation stays on this computer
        self.game_window = open_window(size, language)
        self.window, self.app = self.game_window.window, self.game_window.app
        self.keys = pyglet.window.key
        self.seconds = 0.0
        self._clicked: tuple[str, Any, Point] = "", None, (math.inf, 0.0)
        self.app.services.now = lambda: self.seconds
        self.game_window.event_time = lambda: self.seconds
        self.settle()

    def __enter__(self) -> "Driver":
        return self

    def __exit__(self, *_: object) -> None:
        self.game_window.on_close()
        self.app.close()
        self.window.close()

    @property
    def screen(self) -> Any:
        return self.app.go.screen

    @property
    def seen(self) -> Any:
        """The view of the game on the screen."""
        return self.screen.game.view(self.app.services.say)

    def wait_for_jobs(self) -> None:
        for worker in self.app.services.workers:
            worker.wait()

    def frames(self, count: int = 1) -> None:
        for _ in range(count):
            self.seconds += FRAME
            self.app.update(FRAME)

    def settle(self, most_frames: int = 20_000) -> None:
        """Let time pass until nothing more happens by itself."""
        for _ in range(most_frames):
            self.wait_for_jobs()
            self.frames()
            if not self.app.working:
                return
        raise AssertionError("the window never came to rest")

    def until(self, done: Callable[[], object], seconds: float = 120) -> None:
        """Let real time pass, as a game that is shared with browsers needs."""
        deadline = time.monotonic() + seconds
        while not done():
            assert time.monotonic() < deadline, "the window waited in vain"
            time.sleep(FRAME)
            self.frames()

    def _pixel(self, point: Point) -> tuple[int, int]:
        scale = self.app.layout.scale
        return math.floor(point[0] * scale), math.floor(self.app.layout.size[1] - point[1] * scale)

    def move(self, point: Point) -> None:
        self.game_window.on_mouse_motion(*self._pixel(point), 0, 0)

    def press(self, point: Point, button: int = LEFT, modifiers: int = 0) -> None:
        self.game_window.on_mouse_press(*self._pixel(point), button, modifiers)

    def release(self, point: Point, button: int = LEFT) -> None:
        self.game_window.on_mouse_release(*self._pixel(point), button, 0)

    def tap(self, point: Point) -> None:
        self.press(point)
        self.frames(2)
        self.release(point)

    def click(self, *names: str, settle: bool = True) -> None:
        for name in names:
            point, (last, screen, at) = self.app.form.controls[name].rect.centre, self._clicked
            if math.dist(point, at) < 2 * CLICK_ROOM and (last, screen) != (name, self.screen):
                self.seconds += 2 * DOUBLE_CLICK_SECONDS  # or it would pass for a slip
            self._clicked = name, self.screen, point
            self.tap(point)
            if settle:
                self.settle()

    def key(self, *names: str, modifiers: int = 0, settle: bool = True) -> None:
        for name in names:
            if motion := getattr(self.keys, f"MOTION_{name.upper()}", None):
                self.game_window.on_text_motion(motion)
            else:
                self.game_window.on_key_press(getattr(self.keys, name.upper()), modifiers)
            if settle:
                self.settle()

    def type(self, text: str) -> None:
        for character in text:
            self.game_window.on_text(character)

    def on_table(self, place: Point) -> Point:
        return self.screen.view.camera.view.to_pixels(place)

    def drag_on_table(
        self,
        path: Sequence[Point],
        button: int = LEFT,
        *,
        modifiers: int = 0,
        speed: float = 200,
        let_go: bool = True,
    ) -> None:
        self.press(self.on_table(path[0]), button, modifiers)
        for (x, y), (to_x, to_y) in pairwise(path):
            count = math.ceil(math.hypot(to_x - x, to_y - y) / (speed * FRAME))
            for step in range(1, count + 1):
                share = step / count
                self.move(self.on_table((x + (to_x - x) * share, y + (to_y - y) * share)))
                self.frames()
        self.frames(15)
        if let_go:
            self.release(self.on_table(path[-1]), button)
            self.settle()

    def play(self, move: Move) -> None:
        """Slide a legal move with the mouse."""
        self.drag_on_table(find_path(self.screen.view.position, move))

    def flick(self, coin_id: str, pull: float, *, aside: float = 0.0, let_go: bool = True) -> None:
        """Pull back `pull` layout units to the left, pressing `aside` mm above the centre."""
        x, y = self.screen.view.position.coin(coin_id).centre
        back = x - pull / self.screen.view.camera.scale
        self.drag_on_table([(x, y + aside), (back, y + aside)], RIGHT, let_go=let_go)

    def resize(self, width: int, height: int) -> None:
        self.window.set_size(width, height)
        self.window.dispatch_events()
        self.game_window.on_resize(width, height)

    def draw(self) -> None:
        self.window.switch_to()
        self.game_window.on_draw()

    def screenshot(self) -> Image.Image:
        """The window once every sharp picture has arrived."""
        self.draw()
        while self.app.services.painter.pending:
            self.app.services.painter.wait()
            self.app.update(0)
            self.draw()
        gl, (width, height) = pyglet.gl, self.app.layout.size
        pixels = (ctypes.c_ubyte * (4 * width * height))()
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
        self.window.flip()
        image = Image.frombytes("RGBA", (width, height), bytes(pixels))
        return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM).convert("RGB")
