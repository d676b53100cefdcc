"""The program as a person meets it: its own process, with real X events sent by xdotool."""

import math
import random
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

from PIL import Image, ImageGrab

from sandbox.art.palette import AMBER
from sandbox.files.records import load_record
from sandbox.game.game import Game
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.presenters.pointer import CLICK_ROOM
from sandbox.window.layout import LAYOUT_SIZE, PANEL_WIDTH, Rect
from sandbox.window.viewport import TableCamera
from support.drops import draw_drop, on_a_mark

_TABLE = Rect(0, 0, LAYOUT_SIZE[0] - PANEL_WIDTH, LAYOUT_SIZE[1])
_HINT_BUTTON = (810, 630)  # lit whenever a person may move
_MOUSE_INTERVAL = 0.004  # s
_STRIDE = 5.0  # mm between mouse events


def xdotool(*words: object) -> str:
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout


def wait_until(condition: Callable[[], object], seconds: float = 120, every: float = 0.05) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the window did not get there")
        time.sleep(every)


def camera_on(position: Position) -> TableCamera:
    """The window's camera while it frames `position`."""
    return TableCamera(_TABLE, position)


class Desktop:
    """The window is put at the top left, at the size where a pixel is a layout unit."""

    def __init__(self, *arguments: object) -> None:
        command = [sys.executable, "-m", "sandbox", *map(str, arguments)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)

    def __enter__(self) -> "Desktop":
        try:
            wait_until(self._find)
        except BaseException:
            self.close()
            raise
        window = self._find()
        xdotool("windowmove", window, 0, 0, "windowsize", window, *LAYOUT_SIZE)
        xdotool("windowfocus", window)
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _find(self) -> str:
        assert self.process.poll() is None, self.process.communicate()[1]
        return xdotool("search", "--onlyvisible", "--name", "Coin Clusters").strip()

    def close(self) -> None:
        """Kill it, as a crash would, and keep what it wrote on standard error."""
        self.process.kill()
        self.complaints = self.process.communicate()[1]

    def screenshot(self) -> Image.Image:
        return ImageGrab.grab((0, 0, *LAYOUT_SIZE))

    def wait_for_turn(self) -> None:
        """It looks seldom, since screenshots would starve the window of a busy machine."""
        wait_until(lambda: self.screenshot().getpixel(_HINT_BUTTON) == AMBER, every=0.5)

    def drag(self, position: Position, path: Sequence[Point]) -> None:
        """The view must be framing `position`."""
        camera = camera_on(position)
        places = [path[0]]
        for (x, y), (to_x, to_y) in pairwise(path):
            count = math.ceil(math.hypot(to_x - x, to_y - y) / _STRIDE)
            shares = (step / count for step in range(1, count + 1))
            places += [(x + (to_x - x) * share, y + (to_y - y) * share) for share in shares]
        words: list[object] = []
        for number, place in enumerate(places):
            words += ["mousemove", *map(math.floor, camera.view.to_pixels(place)), "sleep", 0.02]
            words += [] if number else ["mousedown", 1]
        xdotool(*words, "sleep", 0.15, "mouseup", 1)

    def sweep(self, camera: TableCamera, places: Sequence[Point]) -> bool:
        """Drag through a place for each 1/60 s. False, and no drag, if one is out of sight."""
        pixels = [camera.view.to_pixels(place) for place in places]
        if not all(map(_TABLE.inset(50).holds, pixels)):
            return False
        words: list[object] = []
        for number, pixel in enumerate(pixels):
            words += ["sleep", 1 / 60, "mousemove", *map(math.floor, pixel)]
            words += [] if number else ["mousedown", 1]
        xdotool(*words, "mouseup", 1)
        return True

    def swipe(self, camera: TableCamera, start: Point, velocity: Point, seconds: float) -> None:
        """Press at `start`, move at `velocity` for so many seconds, and let go on the move.

        Each place is worked out from the clock, since a busy machine's pauses run long.
        """
        with subprocess.Popen(["xdotool", "-"], stdin=subprocess.PIPE, bufsize=0) as mouse:

            def go(since: float) -> None:
                place = start[0] + velocity[0] * since, start[1] + velocity[1] * since
                x, y = map(math.floor, camera.view.to_pixels(place))
                mouse.stdin.write(f"mousemove {x} {y}\n".encode())

            go(0)
            mouse.stdin.write(b"mousedown 1\n")
            time.sleep(0.3)
            began = time.monotonic()
            while (since := time.monotonic() - began) < seconds:
                go(since)
                time.sleep(_MOUSE_INTERVAL)
            mouse.stdin.write(b"mouseup 1\n")

    def play_out(self, game: Game, record: Path, seen: Callable[[str], object]) -> Game:
        """Play to the end by straight drags to random green marks, following the game's record.

        `seen` is told the outcome of each drop.
        """
        rng = random.Random(game.seed)
        while not game.over:
            self.wait_for_turn()
            xdotool("key", "0", "sleep", 0.6)
            game = Game.from_record(load_record(record)) if record.exists() else game
            if not game.over:
                scale = camera_on(game.position).scale
                drop = draw_drop(on_a_mark, game.position, game.moves, scale, CLICK_ROOM, rng)
                self.drag(game.position, [drop.start, drop.end])
                played = len(game.turns)
                wait_until(lambda n=played: record.exists() and len(load_record(record).turns) > n)
                game = Game.from_record(load_record(record))
                seen(drop.outcome(game.turns[played].verdict))
        return game
