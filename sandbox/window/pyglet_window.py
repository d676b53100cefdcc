"""The pyglet window. It draws only when something has changed, so an idle one sleeps."""

import string
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyglet
from pyglet.window import key, mouse

from sandbox.art.view import Size
from sandbox.model.coin import Point
from sandbox.window import pyglet_workarounds as workarounds
from sandbox.window.app import App, Events
from sandbox.window.renderer import Renderer
from sandbox.window.viewport import Button

_RESIZE_PAUSE = 0.5  # s: a size is remembered once the dragging has stopped
_LONGEST_FRAME = 0.1  # s: after a stall the table slows down rather than jumps

_KEYS = {
    key.ENTER: "enter",
    key.NUM_ENTER: "enter",
    key.SPACE: "space",
    key.ESCAPE: "escape",
    key.TAB: "tab",
    key.F1: "f1",
    **{getattr(key, letter.upper()): letter for letter in string.ascii_lowercase},
}
# These come as text motions, which repeat while the key is held.
_MOTIONS = {
    key.MOTION_LEFT: "left",
    key.MOTION_RIGHT: "right",
    key.MOTION_UP: "up",
    key.MOTION_DOWN: "down",
    key.MOTION_BACKSPACE: "backspace",
    key.MOTION_DELETE: "delete",
    key.MOTION_BEGINNING_OF_LINE: "home",
    key.MOTION_BEGINNING_OF_FILE: "home",
    key.MOTION_END_OF_LINE: "end",
    key.MOTION_END_OF_FILE: "end",
}

_BUTTONS = {mouse.LEFT: Button.TOUCH, mouse.RIGHT: Button.FLICK, mouse.MIDDLE: Button.PAN}


class GameWindow:
    """Runs `app` in a pyglet window that is already open.

    Going to or from full screen makes a new system window, and then `on_recreated` is called.
    """

    def __init__(
        self, window: pyglet.window.BaseWindow, app: App, on_recreated: Callable[[], object]
    ) -> None:
        self.window, self.app, self._on_recreated = window, app, on_recreated
        self._events = Events(app)
        self.event_time: Callable[[], float] = partial(workarounds.event_time, window)
        self._renderer = Renderer(app.services.painter)
        self._last_tick = time.perf_counter()
        self._awake = False
        self._cursor_shown = True
        self._size = self._points()
        window.push_handlers(self)
        self._wake()

    def tick(self, _: float = 0.0) -> None:
        now = time.perf_counter()
        seconds, self._last_tick = min(now - self._last_tick, _LONGEST_FRAME), now
        self._fill_screen(self.app.services.settings.full_screen)
        self.app.update(seconds)
        if self.app.changed:
            self.window.draw(seconds)
        if not self.app.working:
            self._sleep()

    def _wake(self, _: float = 0.0) -> None:
        if not self._awake:
            self._awake, self._last_tick = True, time.perf_counter()
            pyglet.clock.schedule_interval(self.tick, workarounds.FRAME_INTERVAL)

    def _sleep(self) -> None:
        self._awake = False
        pyglet.clock.unschedule(self.tick)
        pyglet.clock.unschedule(self._wake)
        if notice := self.app.services.notice:
            pyglet.clock.schedule_once(self._wake, notice.until - time.monotonic())
        for seconds in (self.app.go.screen.wakes_in, self.app.services.tester.wakes_in):
            if seconds is not None:
                pyglet.clock.schedule_once(self._wake, seconds)

    def _fill_screen(self, full: bool) -> None:
        if full != self.window.fullscreen:
            self._remember_size()
            workarounds.set_fullscreen(self.window, full, self._size)
            self._on_recreated()
            self.on_resize(*self.window.get_size())

    def _points(self) -> Size:
        """The size in the units that a window is opened with, whatever the screen's density."""
        width, height = self.window.get_framebuffer_size()
        return round(width / self.window.scale), round(height / self.window.scale)

    def _remember_size(self, _: float = 0.0) -> None:
        size = self._points()
        if not self.window.fullscreen and size != self._size and min(size) > 1:
            self._size = size
            self.app.services.remember(window=size)

    def _send(self, handler: Callable[..., object], *arguments: object) -> bool:
        self.app.act(partial(handler, *arguments))
        self._wake()
        return True  # handled: pyglet must not close the window on Escape

    def _send_mouse(self, handler: Callable[..., object], x: int, y: int, *more: object) -> None:
        self.app.pointer_time = self.event_time()
        self._send(handler, self._point(x, y), *more)

    def _point(self, x: float, y: float) -> Point:
        # With dpi_scaling = "scaled", every platform gives events in framebuffer pixels.
        layout = self.app.layout
        return (x + 0.5) / layout.scale, (layout.size[1] - y - 0.5) / layout.scale

    def on_draw(self) -> None:
        app = self.app
        app.changed = False
        self._renderer.draw(app.frame(), app.layout.size)
        if self._cursor_shown == (not app.halted and app.go.screen.hides_mouse):
            self._cursor_shown = not self._cursor_shown
            self.window.set_mouse_visible(self._cursor_shown)

    def on_resize(self, width: int, height: int) -> None:
        size = self.window.get_framebuffer_size()
        if min(size) > 1 and size != self.app.layout.size:  # a minimised window reports no size
            self.app.layout.size = size
            self._send(self.app.go.screen.resized)
            pyglet.clock.unschedule(self._remember_size)
            pyglet.clock.schedule_once(self._remember_size, _RESIZE_PAUSE)

    def on_scale(self, scale: float, dpi: int) -> None:
        self.on_resize(*self.window.get_size())

    def on_expose(self) -> None:
        self._send(self.app.invalidate)

    def on_activate(self) -> None:
        self.app.services.catch_up()
        self._wake()

    def on_deactivate(self) -> None:
        self._send(self._events.blur)

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._send_mouse(self._events.point, x, y)

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        self.on_mouse_motion(x, y, dx, dy)

    def on_mouse_leave(self, x: int, y: int) -> None:
        self._send(self._events.point, None)

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            press = partial(self._events.press, shift=bool(modifiers & key.MOD_SHIFT))
            self._send_mouse(press, x, y, _BUTTONS[button])

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        if button in _BUTTONS:
            self._send_mouse(self._events.release, x, y, _BUTTONS[button])

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        self._send(self._events.scroll, self._point(x, y), scroll_y)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        # A Mac keeps F11 for itself, and has Control-Command-F for this.
        on_mac = symbol == key.F and modifiers & key.MOD_CTRL and modifiers & key.MOD_COMMAND
        if symbol == key.F11 or on_mac:
            return self._send(self.app.services.toggle, "full_screen")
        # In full screen, the Quit of a Mac's menu is off.
        if symbol == key.Q and modifiers & key.MOD_COMMAND:
            self.window.dispatch_event("on_close")
            return True
        if symbol not in _KEYS:
            return False
        control = "ctrl+" if modifiers & key.MOD_ACCEL else ""
        shift = "shift+" if modifiers & key.MOD_SHIFT else ""
        return self._send(self._events.key, control + shift + _KEYS[symbol])

    def on_text(self, text: str) -> None:
        self._send(self._events.text, text)

    def on_text_motion(self, motion: int) -> None:
        if motion in _MOTIONS:
            self._send(self._events.key, _MOTIONS[motion])

    def on_text_motion_select(self, motion: int) -> None:
        if motion in _MOTIONS:
            self._send(self._events.key, f"shift+{_MOTIONS[motion]}")

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        if paths:
            self._send(self.app.go.open_file, Path(paths[0]))

    def on_close(self) -> None:
        self._remember_size()
        pyglet.clock.unschedule(self._remember_size)
        pyglet.clock.unschedule(self.tick)
        pyglet.clock.unschedule(self._wake)
        self.window.remove_handlers(self)
