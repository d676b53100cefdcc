"""Opening the window, or saying clearly why it cannot open."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import pyglet

from sandbox.files.settings import load_settings, settings_path
from sandbox.model.errors import CoinClustersError, InputError
from sandbox.window import pyglet_workarounds as workarounds

if TYPE_CHECKING:
    from sandbox.art.view import Size
    from sandbox.window.navigation import Navigator
    from sandbox.window.pyglet_window import GameWindow

_SMALLEST, _FIRST_SIZE = (900, 600), (1280, 800)
_SCREEN_SHARE = 0.9  # of the room between the title bar and the taskbar
_OPENGL = (3, 3)
# Every OpenGL call gives up the interpreter; this is how long a busy thread may then keep it.
_SWITCH_SECONDS = 0.0002
_WITHOUT_WINDOW = "The commands match, render, simulate, replay --gif and lab need no window."


class NoDisplayError(CoinClustersError):
    """There is no screen to open a window on."""


def open_window(size: "Size | None" = None, language: str | None = None) -> "GameWindow":
    workarounds.prepare()
    sys.setswitchinterval(_SWITCH_SECONDS)
    window = _bare_window(size)

    from sandbox.window.app import App
    from sandbox.window.pyglet_window import GameWindow

    _set_icon_and_least_size(window)
    app = App(window.get_framebuffer_size(), language)
    return GameWindow(window, app, partial(_set_icon_and_least_size, window))


def run(begin: Callable[["Navigator"], object], language: str | None = None) -> None:
    """Open the window, let `begin` choose the first screen, and return when it closes."""
    window = open_window(language=language)
    try:
        workarounds.finish_before_quitting(window.app.close)
        begin(window.app.go)
        workarounds.run_loop()
    finally:
        window.app.close()


def window_sizes(room: "Size", left: "Size | None") -> "tuple[Size, Size]":
    """The size to open at, which is as it was last `left` if there is `room`, and the least."""
    most = [int(_SCREEN_SHARE * side) for side in room]
    least_width, least_height = map(min, _SMALLEST, most)
    width, height = map(min, left, room) if left else map(min, _FIRST_SIZE, most)
    return (max(width, least_width), max(height, least_height)), (least_width, least_height)


def _size_last_left() -> "Size | None":
    with suppress(InputError):  # the window will say what is wrong with the file
        return load_settings(settings_path()).window
    return None


def _bare_window(size: "Size | None") -> "pyglet.window.BaseWindow":
    # pyglet fails in many ways here, from ImportError to AttributeError, by what is missing.
    try:
        screen = workarounds.default_screen()
    except Exception as error:
        raise NoDisplayError(
            f"There is no display to open a window on ({error}). Run it on a desktop, or set "
            f"DISPLAY. {_WITHOUT_WINDOW}"
        ) from None
    try:
        width, height = size or window_sizes(workarounds.work_area(screen), _size_last_left())[0]
        window: pyglet.window.BaseWindow = workarounds.window_class()(
            width, height, "Coin Clusters", resizable=True, file_drops=True
        )
        version = window.context.get_info().get_version()
        if version < _OPENGL:
            raise RuntimeError(f"it has only version {version[0]}.{version[1]}")
    except Exception as error:
        raise CoinClustersError(
            f"The window needs OpenGL 3.3, which this machine did not give ({error}). Update "
            "the graphics driver; on Debian or Ubuntu, install libgl1, libegl1 and "
            f"libgl1-mesa-dri. {_WITHOUT_WINDOW}"
        ) from None
    workarounds.centre(window)
    return window


def _set_icon_and_least_size(window: "pyglet.window.BaseWindow") -> None:
    from sandbox.art.coins import CoinLook, coin_image
    from sandbox.model.coin import Face

    _, least = window_sizes(workarounds.work_area(window.screen), None)
    width, height = (round(side * workarounds.system_units(window.scale)) for side in least)
    window.set_minimum_size(width, height)
    image = coin_image(CoinLook("yen", 500, Face.HEADS), 64)
    window.set_icon(pyglet.image.ImageData(*image.size, "RGBA", image.tobytes(), -4 * image.width))
