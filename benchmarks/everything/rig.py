"""What the rows run on: a folder, a window, a server and a browser, each started at first need."""

import os
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import pyglet
from PIL import Image

from benchmarks.everything.echo import echo_server
from sandbox.art import obstacles, picture
from sandbox.server import media
from support.browser import chromium
from support.display import virtual_display
from support.driver import Driver
from support.serving import running_server

WINDOW = 1280, 800
_MANY = 1_000_000


def forget_pictures():
    """Empty the caches of all that has been painted, so that no trial gains from an earlier one."""
    for kept in (media.file_of, picture._kept_sprite, picture._shadow_sprite, obstacles._sprites):
        kept.cache_clear()


class Rig(ExitStack):
    def __init__(self):
        super().__init__()
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.enter_context(patch.dict(os.environ, COIN_CLUSTERS_HOME=str(self.folder)))
        self._driver = None

    def driver(self, *, afresh=False):
        """The window. `afresh` opens another, which has painted and saved nothing yet."""
        if self._driver is None:
            self.enter_context(virtual_display())
            self._windows = self.enter_context(ExitStack())
        if afresh or self._driver is None:
            self._windows.close()
            forget_pictures()
            os.environ["COIN_CLUSTERS_HOME"] = tempfile.mkdtemp(dir=self.folder)
            self._driver = self._windows.enter_context(Driver(WINDOW))
            self._driver.window.set_vsync(False)
            self._driver.screenshot()
        self._driver.app.go.open(None)
        return self._driver

    @cached_property
    def sprite(self):
        """A bare pyglet window, and one sprite that fills it."""
        window = pyglet.window.Window(*WINDOW, vsync=False)
        self.callback(window.close)
        pixels = Image.effect_noise(WINDOW, 50).convert("RGBA").tobytes()
        sprite = pyglet.sprite.Sprite(pyglet.image.ImageData(*WINDOW, "RGBA", pixels))
        sprite.draw()
        return window, sprite

    @cached_property
    def server(self):
        limits = dict.fromkeys(("tables_a_minute", "messages_a_second"), _MANY)
        return self.enter_context(running_server(self.folder / "tables", **limits))

    @cached_property
    def echo(self):
        return self.enter_context(echo_server())

    @cached_property
    def browser(self):
        return self.enter_context(chromium())
