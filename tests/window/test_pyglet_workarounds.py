"""What Linux can show of each workaround. Those for other systems run against stand-ins."""

import ctypes
import random
import signal
import subprocess
import sys
from types import SimpleNamespace

import pyglet
import pytest

from sandbox.window import pyglet_workarounds as workarounds
from sandbox.window.launch import window_sizes
from support.desktop import wait_until, xdotool
from support.display import virtual_display

# A bare window that prints what it hears. F11 makes it anew, as full screen does.
LISTENER = """
import pyglet
from sandbox.window import pyglet_workarounds as workarounds

workarounds.prepare()
workarounds.default_screen()
window = workarounds.window_class()(300, 200, "Listener")

def show():
    print("ready", window.dpi, flush=True)

@window.event
def on_text(text):
    print(text, flush=True)

@window.event
def on_key_press(symbol, modifiers):
    if symbol == pyglet.window.key.TAB:
        print("tab", flush=True)
    if symbol == pyglet.window.key.F11:
        workarounds.set_fullscreen(window, True, (300, 200))
        show()

pyglet.clock.schedule_once(lambda _: show(), 0)
try:
    workarounds.run_loop()
finally:
    print("saved", flush=True)
"""


class Listener:
    def __init__(self, folder):
        self._log = folder / "heard.txt"
        with self._log.open("wb") as log:
            command = [sys.executable, "-X", "utf8", "-c", LISTENER]
            self.process = subprocess.Popen(command, stdout=log)

    def heard(self, count):
        def lines():
            return self._log.read_text(encoding="utf-8").splitlines()

        wait_until(lambda: len(lines()) >= count or self.process.poll() is not None, 60)
        return lines()

    def focus(self):
        """With the mouse over it, as it is in play."""
        window = xdotool("search", "--sync", "--onlyvisible", "--name", "Listener").strip()
        xdotool("windowfocus", "--sync", window, "mousemove", "--window", window, 50, 50)


@pytest.fixture
def listen(display, tmp_path, monkeypatch):
    listeners = []

    def start(*setting):
        subprocess.run(setting or ["true"], check=True)
        listeners.append(Listener(tmp_path))
        listeners[0].heard(1)
        listeners[0].focus()
        return listeners[0]

    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    with virtual_display((640, 480)):
        xdotool("key", "shift")  # the test keyboard's first key would reset the layout
        yield start
        listeners[0].process.kill()
        listeners[0].process.wait()


def test_a_dead_key_composes_in_a_window_and_in_full_screen(listen):
    window = listen("setxkbmap", "fr")
    xdotool("key", "dead_circumflex", "e", "F11")
    window.heard(3)
    window.focus()
    xdotool("key", "dead_circumflex", "o")
    assert window.heard(4)[1::2] == ["ê", "ô"]


def test_a_dead_key_may_give_two_characters(listen):
    window = listen("setxkbmap", "us", "-variant", "intl")
    xdotool("key", "dead_acute", "j")
    assert window.heard(2)[1:] == ["j\u0301"]


def test_shift_tab_works_again_when_shift_comes_up_first(listen):
    window = listen()
    shift, tab = 50, 23  # key codes, so that xdotool adds no modifier of its own
    xdotool(*["keydown", shift, "keydown", tab, "keyup", shift, "keyup", tab] * 2, "key", "a")
    assert window.heard(4)[1:] == ["tab", "tab", "a"]


def test_a_fractional_dpi_is_read_and_a_signal_lets_the_work_be_saved(listen):
    name = "RESOURCE_MANAGER"
    window = listen("xprop", "-root", "-f", name, "8s", "-set", name, "Xft.dpi:\t144.0\n")
    window.process.send_signal(signal.SIGTERM)
    assert window.process.wait(60) == 143
    assert window.heard(2) == ["ready 144", "saved"]


def test_every_draw_has_attribute_0_enabled(window, monkeypatch):
    gl, enabled = pyglet.gl, []

    def draw(*_):
        answer = gl.GLint()
        gl.glGetVertexAttribiv(0, gl.GL_VERTEX_ATTRIB_ARRAY_ENABLED, ctypes.byref(answer))
        enabled.append(answer.value)

    monkeypatch.setattr("pyglet.gl.glDrawArrays", draw)
    window.app.layout.size = (1000, 700)  # so that the table's picture has to be stretched
    window.screen.resized()
    window.game_window.on_draw()
    assert set(enabled) == {1}


@pytest.mark.parametrize("left", [None, (1280, 720), (500, 300)])
def test_the_window_fits_above_the_taskbar_of_a_laptop_at_150_percent(monkeypatch, left):
    monkeypatch.setattr(workarounds, "sys", SimpleNamespace(platform="win32"))
    screen = SimpleNamespace(x=0, y=0, width=1920, height=1080, get_scale=lambda: 1.5)
    size, least = window_sizes(workarounds.work_area(screen), left)
    width, height = (round(1.5 * side) for side in size)
    places = []
    window = SimpleNamespace(screen=screen, scale=1.5, get_framebuffer_size=lambda: (width, height))
    window.set_location = lambda *place: places.append(place)
    workarounds.centre(window)
    ((x, y),) = places
    assert least[0] <= size[0] and least[1] <= size[1]
    assert x == 1920 - width - x
    assert y >= 1.5 * 31 and y + height <= 1080 - 1.5 * 48


def frames_in_ten_seconds(interval):
    """pyglet's own clock, as the loop for M1 Macs polls it: on a timer that is a little late."""
    now, frames, rng = 0.0, [], random.Random(0)
    clock = pyglet.clock.Clock(lambda: now)
    clock.schedule_interval(frames.append, interval)
    for poll in range(1200):
        now = poll * workarounds.POLL_SECONDS + rng.uniform(0, 0.001)
        clock.tick()
    return len(frames)


def test_a_polled_clock_keeps_to_sixty_frames_a_second():
    assert frames_in_ten_seconds(1 / 60) < 540
    assert 595 <= frames_in_ten_seconds(workarounds.FRAME_INTERVAL) <= 605


def test_quitting_on_a_mac_closes_the_window_or_finishes_the_work(monkeypatch):
    actions, finished = {}, []
    item = lambda index: SimpleNamespace(setAction_=lambda name: actions.update({index: name}))  # noqa: E731
    menu = SimpleNamespace(numberOfItems=lambda: 3, itemAtIndex_=item)
    bar = SimpleNamespace(itemAtIndex_=lambda _: SimpleNamespace(submenu=lambda: menu))
    loop = type("Loop", (), {"NSApp": SimpleNamespace(mainMenu=lambda: bar)})()
    darwin = SimpleNamespace(cocoapy=SimpleNamespace(get_selector=str))
    monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", darwin)
    monkeypatch.setattr(workarounds, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(workarounds, "pyglet", SimpleNamespace(app=SimpleNamespace()))
    workarounds.pyglet.app.platform_event_loop = loop
    workarounds.finish_before_quitting(lambda: finished.append(True))
    assert (actions, finished) == ({2: "performClose:"}, [])
    loop.has_exit = True  # as pyglet's `applicationWillTerminate:` does
    assert finished == [True]


def test_pyglets_import_on_a_mac_does_not_take_the_signals(monkeypatch):
    class MacPyglet:
        options = SimpleNamespace()

        @property
        def app(self):
            signal.signal(signal.SIGINT, lambda *_: None)
            return SimpleNamespace(event_loop=None)

    before = signal.getsignal(signal.SIGINT)
    monkeypatch.setattr(workarounds, "pyglet", MacPyglet())
    workarounds.prepare()
    assert signal.getsignal(signal.SIGINT) is before


@pytest.mark.skipif(sys.platform != "linux", reason="X11")
@pytest.mark.parametrize("is_file", [True, False])
def test_a_drag_that_offers_few_types_is_taken_only_if_it_is_a_file(window, is_file):
    from pyglet.libs.x11 import xlib

    native, event = window.window, xlib.XEvent()
    files = native._xdnd_atoms["text/uri-list"]
    event.xclient.display = native._x_display
    event.xclient.message_type = native._xdnd_atoms["XdndEnter"]
    event.xclient.data.l[:] = [7, 5 << 24, 31, files if is_file else 0, 0]
    native._event_clientmessage(event)
    assert (native._xdnd_source, native._xdnd_format) == (7, files if is_file else None)
    if not is_file:
        event.xclient.message_type = native._xdnd_atoms["XdndDrop"]
        native._event_clientmessage(event)
