"""Every place where pyglet needs help, each with its reason. They were found in pyglet 2.1.19.

pyglet chooses its platform's code as each of its packages is first imported, so this file imports
them late. Those for Windows and macOS come from reading pyglet's source, and have run only against
stand-ins.
"""

import ctypes
import re
import signal
import sys
import threading
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import SimpleNamespace
from typing import Any

import pyglet

from sandbox.art.view import Size

# The clock counts an interval from the moment that it last fired. The loop for M1 Macs looks every
# `POLL_SECONDS`, so it would often just miss a full 1/60 s and wait for the next look.
FRAME_INTERVAL, POLL_SECONDS = 0.9 / 60, 1 / 120
_SIGNAL_SECONDS = 0.25
_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_USUAL_DPI = 96
_TITLE_BAR, _TASKBAR = 32, 48  # points, on Windows 11
_X11_LEFT_TAB = 23  # the key's code: pyglet has no name for the symbol of Shift+Tab


# Starting


def prepare() -> None:
    """Call before anything else of pyglet's is touched."""
    pyglet.options.dpi_scaling = "scaled"
    pyglet.options.debug_gl = False
    pyglet.options.shadow_window = False  # it would fail at import, before we can say why
    # On macOS, importing `pyglet.app` binds both signals to `terminate:`, which ends the process.
    with _signals_kept():
        pyglet.app.event_loop  # noqa: B018


def window_class() -> Any:
    return _x11_window_class() if sys.platform == "linux" else pyglet.window.Window


def default_screen() -> Any:
    if sys.platform == "linux":
        from pyglet.display.xlib import XlibScreen

        XlibScreen.get_dpi = _x11_dpi  # type: ignore[method-assign,assignment]
    return pyglet.display.get_display().get_default_screen()


def _x11_dpi(screen: Any) -> int:
    """pyglet reads `Xft.dpi` with `int`, and some desktops write it as 144.0."""
    from pyglet.libs.x11 import xlib

    resources = xlib.XResourceManagerString(screen.display._display) or b""
    found = re.search(rb"^Xft\.dpi:\s*(\d+(?:\.\d+)?)", resources, re.MULTILINE)
    return (round(float(found[1])) if found else 0) or _USUAL_DPI


# Sizes and places


def system_units(scale: float) -> float:
    """To a point: macOS gives screen and minimum sizes in points, the others in pixels."""
    return 1.0 if sys.platform == "darwin" else scale


def work_area(screen: Any) -> Size:
    """The points that a window's inside can have. pyglet knows only the whole screen."""
    unit = system_units(screen.get_scale())
    return int(screen.width / unit), int(screen.height / unit) - _TITLE_BAR - _TASKBAR


def centre(window: Any) -> None:
    """On Windows, pyglet lets each new window open lower than the last, even under the taskbar."""
    if sys.platform == "win32":
        screen, (width, height) = window.screen, window.get_framebuffer_size()
        spare = screen.height - height - (_TITLE_BAR + _TASKBAR) * window.scale
        top = _TITLE_BAR * window.scale + max(0, spare) / 2
        window.set_location(screen.x + max(0, screen.width - width) // 2, screen.y + round(top))


def set_fullscreen(window: Any, full: bool, points: Size) -> None:
    """pyglet comes back from full screen at the size that the window first had."""
    window.set_fullscreen(full)
    if not full:
        unit = window.scale if sys.platform == "linux" else 1  # X11 counts pixels
        window.set_size(*(round(side * unit) for side in points))


# The mouse


def event_time(window: Any) -> float:
    """When the mouse event that is being handled was made, in seconds.

    pyglet drops the system's time stamp, and on a busy machine events are handled in bunches.
    """
    if sys.platform == "darwin":
        return float(pyglet.app.platform_event_loop.NSApp.currentEvent().timestamp())
    if sys.platform == "win32":
        # The stamp moves in ticks of 16 ms, so it only says how long the message has waited.
        waited = ctypes.windll.kernel32.GetTickCount() - ctypes.windll.user32.GetMessageTime()
        return time.perf_counter() - waited % 2**32 / 1000
    return float(window.mouse_time)


# The keyboard, the mouse's time and dropped files on X11


@cache
def _x11_window_class() -> Any:
    from pyglet.libs.x11 import xlib
    from pyglet.window import key
    from pyglet.window import xlib as windows

    # A dead key can give two characters at once, and pyglet asks for the category of both.
    windows.unicodedata = SimpleNamespace(category=lambda text: unicodedata.category(text[0]))  # type: ignore[attr-defined,assignment]
    base: Any = windows.XlibWindow

    class X11Window(base):  # type: ignore[misc]
        _x_ic: Any
        mouse_time = 0.0

        def dispatch_platform_event(self, event: Any) -> None:
            self._note_time(event)
            super().dispatch_platform_event(event)

        def dispatch_platform_event_view(self, event: Any) -> None:
            self._note_time(event)
            super().dispatch_platform_event_view(event)

        def _note_time(self, event: Any) -> None:
            # These three begin alike. A time of 0 is X's word for "now".
            if event.type in (xlib.MotionNotify, xlib.ButtonPress, xlib.ButtonRelease):
                self.mouse_time = event.xbutton.time / 1000 or time.monotonic()

        def _create(self) -> None:
            # Full screen makes a new X window. The input method would stay bound to the old one,
            # and the release of the key that asked for it is lost.
            if self._x_ic and not self._window:
                xlib.XDestroyIC(self._x_ic)
                self._x_ic = None
            self._forget_keys()
            super()._create()
            # Keys would go to the view under the mouse, where the input method does not see them,
            # so that ^ and then e would type a plain e.
            keys = xlib.KeyPressMask | xlib.KeyReleaseMask
            xlib.XSelectInput(self._x_display, self._view, self._default_event_mask & ~keys)

        def _event_text_symbol(self, event: Any) -> tuple[str | None, int]:
            # pyglet takes a press for a repeat until the same symbol is released. If Shift comes up
            # first, the release of Shift+Tab has another symbol, and Shift+Tab never works again.
            text, symbol = super()._event_text_symbol(event)
            if symbol == key.user_key(_X11_LEFT_TAB):
                symbol = key.TAB
            return text, symbol

        def _event_drag_enter(self, event: Any) -> None:
            # A drag that offers three types or fewer lists them in its message, and pyglet raises
            # TypeError as it reads them. Merely dragging such a thing across would end the program.
            source, flags, *types = event.xclient.data.l
            if flags & 1:  # there are more, in a property
                super()._event_drag_enter(event)
                return
            files = self._xdnd_atoms["text/uri-list"]
            self._xdnd_source, self._xdnd_version = source, flags >> 24
            self._xdnd_format = files if files in types else None

        def _event_drag_drop(self, event: Any) -> None:
            if self._xdnd_format:  # pyglet raises TypeError as it declines anything but files
                super()._event_drag_drop(event)

        def on_deactivate(self) -> None:
            self._forget_keys()  # their releases will go to another window

        def _forget_keys(self) -> None:
            getattr(self, "pressed_keys", set()).clear()

    return X11Window


# Running and quitting


def run_loop() -> None:
    """pyglet's event loop, without its redrawing. Ctrl-C raises KeyboardInterrupt from here."""
    # With no interval, the loop for M1 Macs would poll ten thousand times a second.
    redraw = pyglet.app.event_loop._redraw_windows
    pyglet.clock.schedule_once(lambda _: pyglet.clock.unschedule(redraw), 0)
    with _signals_end_the_loop():
        pyglet.app.run(POLL_SECONDS)


@contextmanager
def _signals_kept() -> Iterator[dict[signal.Signals, Any]]:
    on_main = threading.current_thread() is threading.main_thread()
    handlers = {number: signal.getsignal(number) for number in _SIGNALS if on_main}
    try:
        yield handlers
    finally:
        for number, handler in handlers.items():
            if handler is not None:
                signal.signal(number, handler)


@contextmanager
def _signals_end_the_loop() -> Iterator[None]:
    """On Windows and macOS, events come in callbacks from C, which drop any exception."""
    heard: list[int] = []

    def end(number: int, _frame: object) -> None:
        heard.append(number)
        signal.signal(number, signal.SIG_DFL)  # a second one ends a window that is stuck
        pyglet.app.exit()

    def let_python_look(_seconds: float) -> None:
        """Only on Linux does a signal wake an idle loop."""

    if sys.platform != "linux":
        pyglet.clock.schedule_interval(let_python_look, _SIGNAL_SECONDS)
    with _signals_kept() as handlers:
        for number, handler in handlers.items():
            if handler not in (signal.SIG_IGN, None):
                signal.signal(number, end)
        yield
    pyglet.clock.unschedule(let_python_look)
    if heard:
        raise KeyboardInterrupt if heard[0] == signal.SIGINT else SystemExit(128 + heard[0])


def finish_before_quitting(finish: Callable[[], None]) -> None:
    """On macOS, Quit sends `terminate:`, which ends the process without running any `finally`."""
    if sys.platform == "darwin":
        from pyglet.libs.darwin import cocoapy

        loop = pyglet.app.platform_event_loop
        _quit_by_closing(loop.NSApp.mainMenu(), cocoapy.get_selector)
        _finish_on_termination(loop, finish)


def _quit_by_closing(menu_bar: Any, selector: Callable[[str], object]) -> None:
    menu = menu_bar.itemAtIndex_(0).submenu()
    quit_item = menu.itemAtIndex_(menu.numberOfItems() - 1)
    quit_item.setAction_(selector("performClose:"))


def _finish_on_termination(loop: Any, finish: Callable[[], None]) -> None:
    """The Dock's Quit and logging out still terminate. All that pyglet does then is to set
    `has_exit` on its platform's loop."""
    has_exit = property(fset=lambda _loop, _value: finish())
    loop.__class__ = type("FinishingLoop", (type(loop),), {"has_exit": has_exit})


# OpenGL


def vertex_array_without_data() -> Any:
    """For a shader that makes its four corners from `gl_VertexID`.

    With no shadow window, pyglet gets a compatibility context on Windows. There, a strict driver
    draws nothing unless attribute 0 is enabled.
    """
    gl = pyglet.gl
    array, buffer, unread = gl.GLuint(), gl.GLuint(), (gl.GLfloat * 4)()
    gl.glGenVertexArrays(1, ctypes.byref(array))
    gl.glGenBuffers(1, ctypes.byref(buffer))
    gl.glBindVertexArray(array)
    gl.glBindBuffer(gl.GL_ARRAY_BUFFER, buffer)
    gl.glBufferData(gl.GL_ARRAY_BUFFER, ctypes.sizeof(unread), unread, gl.GL_STATIC_DRAW)
    gl.glVertexAttribPointer(0, 1, gl.GL_FLOAT, False, 0, 0)
    gl.glEnableVertexAttribArray(0)
    return array


# Sound


def audio() -> Any:
    """pyglet's media package if it has a device, else None. It may be called from any thread."""
    if sys.platform == "win32":
        ctypes.windll.ole32.CoInitializeEx(None, 0)  # pyglet starts COM on the main thread only
    try:
        from pyglet import media

        # With no device it falls back on a driver that only pretends, and does not say so.
        silent = "silent" in type(media.get_audio_driver()).__module__  # type: ignore[no-untyped-call]
    except Exception:  # each platform's driver fails in its own way
        return None
    return None if silent else media


def silence(voice: Any) -> None:
    voice.pause()  # or an end-of-sound event that is already on its way would start a loop again
    voice.delete()
