"""Seeded random events sent to the real window: no exception, and the position stays legal.

Clicks on controls and anywhere else, drags in and out of the window, legal moves left half
done, keys, text, the wheel, resizes, dropped files and lost focus, in every screen and sheet.
Time passes in random bursts, and bots and painting run in their threads as usual. After every
event the table is checked; one event in 25 is also drawn. It needs Xvfb.
"""

import argparse
import logging
import os
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sandbox.files.language import LANGUAGES, Language
from sandbox.files.records import load_record
from sandbox.files.saves import saved_games, saved_scenes
from sandbox.files.scenes import find_scene, load_scene, shipped_scenes
from sandbox.model.coin import Point
from sandbox.model.options import FlipStyle
from sandbox.model.position import Position
from sandbox.rules.paths import find_path
from sandbox.window.screens.free_table import FreeTableScreen
from sandbox.window.screens.game import GameScreen
from sandbox.window.screens.screen import Screen
from sandbox.window.services import Notice
from support.display import virtual_display
from support.driver import LEFT, MIDDLE, RIGHT, Driver

_KEYS = [
    *["enter", "left", "right", "up", "down"] * 5,
    *["tab", "space", "u", "r", "f", "z"] * 2,
    *["escape", "f1", "backspace", "h", "n", "a", "m", "s", "o", "y", "end_of_line"],
]
_TEXTS = [*"+-0.123456", "17", "é", "表", "=1+1", "{x}", "/", "\\", "nan", "\r", "🙂"]
_SIZES = [(900, 600), (1080, 720), (1400, 600), (900, 900), (333, 222)]
_DRAWN = 25
_NOT_A_SCENE, _NO_FILE = Path(__file__), Path("no such scene")
_NO_GUEST = (Language(code)("invite.no_guest") for code in LANGUAGES)  # bots were given the seats
_FAIR_COMPLAINTS = (_NOT_A_SCENE.name, _NO_FILE.name, *_NO_GUEST)


class Monkey:
    def __init__(self, driver: Driver, seed: int) -> None:
        self.driver, self.rng = driver, random.Random(seed)
        self.files = [find_scene(name) for name in shipped_scenes()] + [_NOT_A_SCENE, _NO_FILE]

    def somewhere(self) -> Point:
        rng, driver = self.rng, self.driver
        coins = driver.screen.view.position.coins
        if coins and rng.random() < 0.7:
            coin = rng.choice(coins)
            return driver.on_table((rng.gauss(coin.x, 7), rng.gauss(coin.y, 7)))
        area = driver.app.layout.area
        return rng.uniform(-0.3, 1.3) * area.width, rng.uniform(-0.3, 1.3) * area.height

    def events(self) -> Iterator[object]:
        """Yields after each event, for ever."""
        moods = {
            self.control: 22,
            self.mouse: 30,
            self.drag: 8,
            self.legal_move: 6,
            self.keyboard: 30,
            self.mishap: 3,
        }
        while True:
            yield from self.rng.choices(list(moods), list(moods.values()))[0]()
            self.driver.frames(self.rng.choice((0, 0, 1, 2, 5, 30)))
            if self.rng.random() < 0.1:
                self.driver.app.services.thinker.wait()

    def control(self) -> Iterator[object]:
        controls = self.driver.app.form.controls
        # Exports and leaving are made rare, so that the time goes on the screens themselves.
        odds = [0.03 if name == "gif" else 0.3 if name == "home" else 1 for name in controls]
        rect = self.rng.choices(list(controls.values()), odds)[0].rect
        point = rect.x + self.rng.uniform(0.05, 0.95) * rect.width, rect.centre[1]
        yield self.driver.press(point)
        yield self.driver.release(point)

    def mouse(self) -> Iterator[object]:
        driver, point = self.driver, self.somewhere()
        button = self.rng.choice((LEFT, LEFT, LEFT, RIGHT, MIDDLE))
        action = self.rng.randrange(7)
        if action == 0:
            yield driver.press(point, button, self.rng.choice((0, 0, driver.keys.MOD_SHIFT)))
        elif action < 3:
            yield driver.release(point, button)
        elif action == 3:
            yield driver.game_window.on_mouse_scroll(*point, 0, self.rng.gauss(0, 2))
        elif action == 4:
            for _ in range(2):
                yield driver.press(point)
                yield driver.release(point)
        else:
            yield driver.move(point)

    def drag(
        self, points: list[Point] | None = None, button: int | None = None
    ) -> Iterator[object]:
        driver = self.driver
        points = points or [self.somewhere() for _ in range(self.rng.randint(2, 4))]
        button = button or self.rng.choice((LEFT, LEFT, RIGHT))
        yield driver.press(points[0], button)
        for point in points[1:]:
            yield driver.move(point)
            driver.frames(self.rng.randint(1, 8))
            if self.rng.random() < 0.03:
                yield from self.rng.choice((self.keyboard, self.mishap, self.undo))()
        yield driver.release(points[-1], button)

    def undo(self) -> Iterator[object]:
        yield self.driver.key("u", settle=False)

    def legal_move(self) -> Iterator[object]:
        screen = self.driver.screen
        if (
            isinstance(screen, GameScreen)
            and screen.source.may_touch
            and not self.driver.app.go.sheet
        ):
            slides = [move for move in screen.source.game.moves if move.at and not move.flip]
            if slides and not screen.source.game.turned_over:
                path = find_path(screen.view.position, self.rng.choice(slides))
                way = [*path[: -1 : 1 + len(path) // 8], path[-1]]
                yield from self.drag([self.driver.on_table(place) for place in way], LEFT)
                self.driver.frames(30)

    def keyboard(self) -> Iterator[object]:
        keys = self.driver.keys
        if self.rng.random() < 0.2:
            yield self.driver.game_window.on_text(self.rng.choice(_TEXTS))
        else:
            held = self.rng.choices((0, keys.MOD_SHIFT, keys.MOD_ACCEL), (10, 1, 1))[0]
            yield self.driver.key(self.rng.choice(_KEYS), modifiers=held, settle=False)

    def mishap(self) -> Iterator[object]:
        window, chance = self.driver.game_window, self.rng.random()
        if chance < 0.4:
            yield window.on_deactivate()
        elif chance < 0.6:
            yield window.on_mouse_leave(0, 0)
        elif chance < 0.8:
            yield self.driver.resize(*self.rng.choice(_SIZES))
        else:
            files = self.files + saved_games()[:5] + saved_scenes()[:3]
            yield window.on_file_drop(0, 0, [str(self.rng.choice(files))])


def _like_faces_touching(position: Position) -> set[tuple[str, str]]:
    return {(a.id, b.id) for a, b in position.touches() if a.face is b.face}


def check_table(screen: Screen) -> None:
    if isinstance(screen, GameScreen):
        states = screen.source.game.states
        states[-1].position.check(refereed=True)
        assert not states[-1].position.moving
        rules = states[-1].rules
        if not rules.auto_flip and rules.flip.style not in (FlipStyle.PINNED, FlipStyle.ANY):
            first, last = (_like_faces_touching(states[at].position) for at in (0, -1))
            assert last <= first, rules  # only those rules turn a coin where it touches others
    elif isinstance(screen, FreeTableScreen) and not screen.source.finger.run:
        screen.view.position.check(refereed=False)


def check_notice(notice: Notice | None) -> None:
    """An error that the window shows in place of raising it must be one that was asked for."""
    if notice and notice.trouble:
        assert any(cause in notice.text for cause in _FAIR_COMPLAINTS), notice.text


def run(driver: Driver, count: int, seed: int) -> Counter[str]:
    """Send `count` events. Returns how many went to each kind of screen and sheet."""
    seen = Counter()
    for number, _ in zip(range(count), Monkey(driver, seed).events(), strict=False):
        seen[type(driver.app.go.sheet or driver.screen).__name__] += 1
        check_table(driver.screen)
        if (driver.app.focused or "").endswith(".figure"):  # a refused figure keeps the focus
            driver.app.services.dismiss()
        check_notice(driver.app.services.notice)
        if number % _DRAWN == 0:
            driver.draw()
    driver.wait_for_jobs()
    driver.frames()
    for path in saved_games():
        load_record(path)
    for path in saved_scenes():
        load_scene(path)
    return seen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.getLogger("sandbox").setLevel(logging.ERROR)
    seen = Counter()
    for part in range(1 if options.quick else 20):
        with tempfile.TemporaryDirectory() as home:
            os.environ["COIN_CLUSTERS_HOME"] = home
            with Driver(_SIZES[0], ("en", "fr", "ja")[part % 3]) as driver:
                seen += run(driver, 5_000, options.seed + part)
        print(f"  seed {options.seed + part} has passed", file=sys.stderr)
    for name, count in seen.most_common():
        print(f"  {name:18}{count:8,}")
    print(f"{seen.total():,} events: no exception, and every position legal (target 100,000)")


if __name__ == "__main__":
    with virtual_display():
        main()
