"""The page as a person meets it: in the system's Chromium, with real input events."""

import math
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from playwright.sync_api import Browser, Locator, sync_playwright

from sandbox.files.language import Language
from sandbox.game.game import Game
from sandbox.model.coin import Point
from sandbox.model.move import Move
from sandbox.rules.paths import find_path
from sandbox.server.messages import TableCreated
from support.serving import game_at, new_table
from support.swiping import Swipe

PORTRAIT, LANDSCAPE, DESKTOP = (390, 664), (750, 342), (1280, 760)  # less the browser's own bars
NARROW = (320, 520)
PATIENCE = 240  # s: the machine may be loaded, and a cold cache is compiled first
# The headless shell has no toolbar, whose pages cost half a second for each new device.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_STRIDE = 25.0  # mm between touch events
_LEAST_DRAG = 12.0  # mm
_SLIP_SECONDS, _SLIP_ROOM = 0.55, 60  # a little more than the page allows, in s and pixels


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium_path(),
            args=["--disable-gpu", "--no-proxy-server"],
            timeout=PATIENCE * 1000,
        )
        yield browser
        browser.close()


def in_strides(path: Sequence[Point]) -> list[Point]:
    """The places along a path at which a finger is reported."""
    places = [path[0]]
    for (x, y), (to_x, to_y) in pairwise(path):
        count = math.ceil(math.hypot(to_x - x, to_y - y) / _STRIDE)
        shares = (step / count for step in range(1, count + 1))
        places += [(x + (to_x - x) * share, y + (to_y - y) * share) for share in shares]
    return places


class Device:
    """A browser profile of its own. `faults` gathers exceptions and breaches of the policy."""

    def __init__(
        self,
        browser: Browser,
        size: tuple[int, int] = PORTRAIT,
        language: str = "en",
        **options: Any,
    ) -> None:
        self.touch = size != DESKTOP
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            has_touch=self.touch,
            is_mobile=self.touch,
            locale=language,
            **{"reduced_motion": "reduce"} | options,
        )
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = self.context.new_page()
        self.say = Language(language)
        self.faults: list[str] = []
        self._tapped: tuple[Point, float] | None = None
        self.page.on("pageerror", lambda error: self.faults.append(str(error.stack)))
        self.page.on(
            "console",
            lambda line: "Content Security" in line.text and self.faults.append(line.text),
        )
        self.devtools = self.context.new_cdp_session(self.page)

    def until(self, condition: Callable[[], Any]) -> Any:
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert not self.faults, self.faults
            assert time.monotonic() < deadline, self.page.inner_text("body")
            self.page.wait_for_timeout(80)
        return result

    def press(self, target: Locator) -> None:
        """The page would take a quick press at the same place for a slip, so it waits that out."""
        box = target.bounding_box()
        pixel = box and (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self._wait_out_tap(pixel)
        (target.tap if self.touch else target.click)()
        self._tapped = pixel and (pixel, time.monotonic())

    def _wait_out_tap(self, pixel: Point | None) -> None:
        if self._tapped and (pixel is None or math.dist(pixel, self._tapped[0]) < _SLIP_ROOM):
            time.sleep(max(0.0, self._tapped[1] + _SLIP_SECONDS - time.monotonic()))

    def double_tap(self, target: Locator) -> None:
        """The page has time to change between the taps, which are stamped 0.3 s apart."""
        self.until(target.is_enabled)
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        pixel = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self._wait_out_tap(pixel)
        now = time.time()
        for start in (now, now + 0.3):
            self.touches("Start", pixel, timestamp=start)
            self.touches("End", timestamp=start + 0.04)
            self.page.wait_for_timeout(300)
        self._tapped = pixel, time.monotonic()

    def control(self, key: str, **values: object) -> Locator:
        """The button, link, option or switch that bears this phrase, in the open sheet if any."""
        text = self.say(key, **values)
        scope = self.page.locator("dialog[open], body:not(:has(dialog[open]))")
        controls = scope.locator("button, a, label").filter(
            has=self.page.get_by_text(text, exact=True)
        )
        return controls.or_(scope.get_by_title(text, exact=True)).first

    def choose(self, *keys: str) -> None:
        for key in keys:
            self.press(self.control(key))

    def select(self, key: str, label: str, **values: object) -> None:
        name = self.say(key, **values)
        self.page.get_by_role("combobox", name=name, exact=True).select_option(label=label)

    def sees(self, key: str, **values: object) -> None:
        shown = self.page.locator("main, dialog, .toast").get_by_text(self.say(key, **values))
        shown.filter(visible=True).first.wait_for()

    def sit(self, link: str, name: str, seat: int = 2) -> None:
        self.page.goto(link)
        self.page.get_by_label(self.say("new.name")).fill(name)
        self.press(self.control("page.sit_at", n=seat))

    def table(self, expression: str) -> Any:
        """A JavaScript expression, in which `table` is the table on the screen, if any."""
        ask = f"table => table?.frame ? ({expression}) : null"
        return self.page.evaluate(f"({ask})(document.querySelector('table-view'))")

    def settle(self) -> None:
        self.until(lambda: self.table("table.still"))

    @property
    def game(self) -> Game:
        """The game as the server has it on disk."""
        url, _, table = self.page.url.partition("#table=")
        return game_at(url, table.partition("&")[0])

    @property
    def turns_listed(self) -> int:
        return self.page.locator(".moves button").count()

    @property
    def announced(self) -> list[str]:
        return self.page.locator("[aria-live] p").all_text_contents()

    def await_turn(self) -> None:
        """The seats are asked too, since the page may not yet have heard of the last move."""
        active = (
            "[...document.querySelectorAll('.seats li')].findIndex(it => it.matches('.active'))"
        )
        self.until(lambda: self.table("table.mayMove && table.still"))
        self.until(
            lambda: self.table(f"table.mayMove && table.still && {active} === {self.game.to_move}")
        )

    def pixels(self, places: Sequence[Point]) -> list[Point]:
        left, top, pixels = self.table(
            "[table.getBoundingClientRect().x, table.getBoundingClientRect().y,"
            f"{[[float(x), float(y)] for x, y in places]}.map(at => table.camera.toPixels(at))]"
        )
        return [(left + x, top + y) for x, y in pixels]

    def colours_round(self, place: Point, reach: int) -> set[tuple[int, ...]]:
        """The colours that the table's canvas has within `reach` pixels of a place."""
        numbers = self.table(
            f"(([x, y]) => [...table.canvas.getContext('2d').getImageData(x - {reach}, y - {reach},"
            f"{2 * reach + 1}, {2 * reach + 1}).data])(table.camera.toPixels({list(place)}))"
        )
        return {tuple(numbers[n : n + 3]) for n in range(0, len(numbers), 4)}

    def touches(self, event: str, *pixels: Point, **options: float) -> None:
        points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(pixels)]
        self.devtools.send(
            "Input.dispatchTouchEvent", {"type": f"touch{event}", "touchPoints": points, **options}
        )

    def tap(self, place: Point, times: int = 1) -> None:
        """Repeated taps are stamped as quick ones, however slow the machine is."""
        (pixel,) = self.pixels([place])
        self._wait_out_tap(pixel)
        now = time.time()
        self._tapped = pixel, time.monotonic() + 0.1 * times
        if not self.touch:
            self.page.mouse.click(*pixel, click_count=times)
            return
        for count in range(times):
            self.touches("Start", pixel, timestamp=now + 0.1 * count)
            self.touches("End", timestamp=now + 0.1 * count + 0.05)

    def drag(self, path: Sequence[Point], *, let_go: bool = True) -> None:
        first, *rest = self.pixels(in_strides(path))
        self._wait_out_tap(first)
        if self.touch:
            self.touches("Start", first)
            for pixel in rest:
                self.touches("Move", pixel)
        else:
            self.page.mouse.move(*first)
            self.page.mouse.down()
            for pixel in rest:
                self.page.mouse.move(*pixel)
        if let_go:
            self.let_go()

    def swipe(self, made: Swipe) -> None:
        """By touch. Each event bears the time of its sample, however slow the machine is."""
        times, places = zip(*made.samples, strict=True)
        ahead = time.time() - times[0]
        for number, pixel in enumerate(self.pixels(places)):
            self.touches("Move" if number else "Start", pixel, timestamp=ahead + times[number])
        self.touches("End", timestamp=ahead + made.lifted)

    def let_go(self) -> None:
        """After a rest, so that it is no swipe."""
        self.page.wait_for_timeout(250)
        self.touches("End") if self.touch else self.page.mouse.up()

    def play(self, pick: Callable[[Game], Move], *, by_taps: bool = False) -> Move:
        """Make the move that `pick` chooses, and wait until the page lists it."""
        self.await_turn()
        game = self.game
        path = find_path(game.position, move := pick(game))
        if by_taps:
            self.tap(path[0])
            self.sees("page_touch.selected" if self.touch else "hand.selected")
            self.settle()
            self.tap(path[-1])
        else:
            self.drag(path)
        self.until(lambda: self.turns_listed > len(game.turns))
        return move


def remember_table(device: Device, made: TableCreated, **more: Any) -> None:
    """As if the device had started it. The page must be open."""
    device.page.evaluate(
        "([id, kept]) => import('./web/storage.js').then(it => it.rememberTable(id, kept))",
        [made.table, {"token": made.token, **more}],
    )


def open_table(device: Device, url: str, *players: str, **setup: Any) -> None:
    """Start a table without the new-game screen, and wait there for the device's turn."""
    made = new_table(url, *players, **setup)
    join_table(device, url, made.table, made.token)


def join_table(device: Device, url: str, table: str, token: str) -> None:
    device.page.goto(url)
    remember_table(device, TableCreated(table, token))
    device.page.goto(f"{url}#table={table}")
    device.await_turn()


def easiest_move(game: Game) -> Move:
    """The slide with the shortest straight way, among those that are long enough to be no tap."""

    def length(move: Move) -> tuple[bool, int, float]:
        path = find_path(game.position, move)
        straight = math.dist(path[0], path[-1])
        return straight < _LEAST_DRAG, len(path), straight

    return min((move for move in game.moves if move.touches and not move.flip), key=length)
