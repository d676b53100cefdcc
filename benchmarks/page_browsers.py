"""A whole game, its review, a lesson and a challenge, in Chromium, Firefox and WebKit.

    python -m benchmarks.page_browsers [--pictures FOLDER] [ENGINE...]

Every step is a real press on what is drawn. It needs Debian's chromium, firefox-esr,
webkit2gtk-driver and xvfb.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sandbox.files.language import Language
from sandbox.files.scenes import load_scene
from sandbox.game.game import Game
from sandbox.model.coin import Point
from sandbox.rules.paths import find_path
from support.browser import PATIENCE, easiest_move, in_strides
from support.engines import ENGINES, Engine
from support.legibility import DRAWN, UNREADABLE
from support.serving import game_at, running_server

SAY = Language("en")
_GLANCE = 0.6  # s between presses: the page ignores a second tap that comes sooner
_KEEP_ERRORS = """() => {
  window.errors = [];
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => errors.push(event.violatedDirective));
}"""
_FIND = """() => {
  const scope = document.querySelector("dialog[open]") ?? document;
  const bears = (element) => element.textContent === TEXT || element.title === TEXT;
  const control = [...scope.querySelectorAll("button:enabled, a, label")].find(
    (each) => each.checkVisibility() && [each, ...each.querySelectorAll("*")].some(bears),
  );
  control?.scrollIntoView({ block: "center" });
  const box = control?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""


class Player:
    """`faults` gathers what could not be read on each screen that it looks at."""

    def __init__(self, engine: Engine, url: str, picture: Callable[[str, bytes], object]) -> None:
        self.engine, self.url, self._picture = engine, url, picture
        self.faults: list[str] = []

    def until(self, function: str) -> Any:
        deadline = time.monotonic() + PATIENCE
        while not (result := self.engine.run(function)):
            if time.monotonic() > deadline:
                self._picture("stuck", self.engine.screenshot())
                raise TimeoutError(f"{function}\n{self.engine.run('() => window.errors')}")
            time.sleep(0.15)
        return result

    def table(self, expression: str) -> Any:
        """Wait until it is true of the `table` on the screen."""
        found = "document.querySelector('table-view')"
        return self.until(f"() => ((table) => table?.frame && ({expression}))({found})")

    def sees(self, text: str) -> None:
        self.until(f"() => document.querySelector('main').innerText.includes({json.dumps(text)})")

    def choose(self, *keys: str) -> None:
        for key in keys:
            self.until(find := _FIND.replace("TEXT", json.dumps(SAY(key))))
            time.sleep(_GLANCE)
            self.engine.stroke([self.until(find)])

    def drag(self, path: Sequence[Point]) -> None:
        time.sleep(_GLANCE)
        places = json.dumps(in_strides(path))
        pixels = self.table(
            f"table.still && {places}.map((at) => table.camera.toPixels(at)).map(([x, y]) =>"
            "[x + table.getBoundingClientRect().x, y + table.getBoundingClientRect().y])"
        )
        self.engine.stroke(pixels, rest=0.3)

    def look(self, name: str) -> None:
        self.until(DRAWN)
        self.faults += [f"{name}: {fault}" for fault in self.engine.run(UNREADABLE)]
        self._picture(name, self.engine.screenshot())


def play_game(player: Player) -> Game:
    player.choose("start.computer")
    player.look("new-game")
    player.choose("new.start")
    table = player.until("() => new URLSearchParams(location.hash.slice(1)).get('table')")
    ended = "document.querySelector('.banner h2')"
    while player.table(f"table.still && (table.mayMove || {ended}) && true"):
        if (game := game_at(player.url, table)).over:
            break
        if game.to_move == 0:
            player.drag(find_path(game.position, easiest_move(game)))
            player.until(
                f"() => document.querySelectorAll('.moves button').length > {len(game.turns)}"
            )
    player.until(f"() => Boolean({ended})")
    player.look("over")
    return game


def visit(player: Player) -> Game:
    player.engine.open(player.url)
    player.sees(SAY("start.motto"))
    player.engine.run(_KEEP_ERRORS)
    player.look("start")
    game = play_game(player)
    player.choose("ending.review", "solo.next")
    player.sees("1 / ")
    player.until("() => !document.querySelector('.finding progress')")
    player.look("review")
    player.choose("page.home", "start.learn")
    player.sees(SAY("solo.kept"))
    player.look("lessons")
    player.choose("solo.begin")
    player.table("table.mayMove")
    lesson = Game(load_scene("lessons/join"), first=0)
    player.drag(find_path(lesson.position, easiest_move(lesson)))
    player.sees(SAY("ending.met"))
    player.look("lesson")
    player.choose("help.title")
    player.look("help")
    player.choose("page.close", "page.home", "start.challenges", "solo.begin")
    x, y = player.table("table.mayMove && [table.frame.poses[0].x, table.frame.poses[0].y]")
    player.drag([(x, y), (x - 40, y)])
    player.table(f"table.still && table.frame.poses[0].x > {x + 10}")
    player.look("challenge")
    player.faults += player.engine.run("() => window.errors")
    return game


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("engines", nargs="*", metavar="ENGINE", help=", ".join(ENGINES))
    parser.add_argument("--pictures", type=Path, help="a folder for a picture of each screen")
    options = parser.parse_args()
    if unknown := set(options.engines) - ENGINES.keys():
        parser.error(f"{min(unknown)} is not one of {', '.join(ENGINES)}")
    failed = False
    with tempfile.TemporaryDirectory() as folder, running_server(Path(folder, "tables")) as server:
        (pictures := options.pictures or Path(folder)).mkdir(parents=True, exist_ok=True)
        for name in options.engines or ENGINES:
            with ENGINES[name]() as engine:

                def keep(screen: str, png: bytes, name: str = name) -> None:
                    (pictures / f"{name}-{screen}.png").write_bytes(png)

                game = visit(player := Player(engine, server.url, keep))
            fouls = sum(bool(turn.verdict.foul) for turn in game.turns)
            print(
                f"{name} {engine.version}, by {engine.pointer}: {len(game.turns)} turns, "
                f"{fouls} fouls, {len(player.faults)} faults",
                *player.faults,
                sep="\n  ",
            )
            failed |= bool(player.faults)
    return failed


if __name__ == "__main__":
    sys.exit(main())
