"""Make the manual's pictures: screenshots of the real window, and a bot game as a GIF."""

import math
import os
import tempfile
from pathlib import Path

from sandbox.art.animation import gif_bytes
from sandbox.bots.levels import bot_named
from sandbox.bots.matches import play_match
from sandbox.files.scenes import load_scene
from sandbox.files.settings import Setup
from sandbox.model.coin import Point
from sandbox.model.move import Kind
from sandbox.model.scene import Scene
from sandbox.model.tolerances import GRAVITY
from sandbox.presenters.aiming import Aim
from sandbox.rules.paths import find_path
from support.coins import heads
from support.display import virtual_display
from support.driver import Driver

DOCS = Path(__file__).parents[1] / "docs"
_SEED, _OWN_MOVES = 12, 4
_FLICK_SEED, _SHOT = 54, ("12", "6")


def _slide_under_way(driver: Driver) -> None:
    driver.app.go.play(load_scene(), ("human", "medium"), _SEED)
    driver.settle()
    game = driver.screen.source.game
    for _ in range(_OWN_MOVES):
        driver.play(bot_named("random").choose(game.state, _SEED))
    driver.type("0")
    driver.settle()
    loose = (move for move in game.moves if move.kind is Kind.JOIN)
    path = find_path(game.position, next(loose))
    (x, y), (to_x, to_y) = path[:2]
    driver.drag_on_table([(x, y), ((x + to_x) / 2, (y + to_y) / 2)], let_go=False)


def _second_try_at_a_flick(driver: Driver) -> None:
    """A shot falls short, is handed back, and is aimed again."""
    driver.app.go.play(load_scene("flick-game"), ("human", "human"), _FLICK_SEED)
    driver.settle()
    position = driver.screen.view.position
    coin, target = map(position.coin, _SHOT)
    aim = Aim(coin, coin.centre, coin.centre, driver.screen.view.camera.scale)

    def pull(share: float) -> list[Point]:
        speed = math.sqrt(2 * position.table.surface.friction * GRAVITY * share * coin.gap(target))
        return [coin.centre, aim.place_for(speed, math.atan2(target.y - coin.y, target.x - coin.x))]

    driver.drag_on_table(pull(0.75))
    driver.key("b")
    driver.drag_on_table(pull(1.03), let_go=False)


def _one_shot_on_four_surfaces(driver: Driver) -> None:
    driver.app.go.free_play(Scene((heads("a", 100, -150, 0),)))
    driver.settle()
    driver.click("adopt")
    driver.flick("a", 160)
    driver.click("tab.table")
    for surface in ("cloth", "marble", "glass"):
        driver.click(f"surface.{surface}", "again")
    driver.click("experiment.shots")
    driver.type("++++")
    driver.settle()


def _rule_with_its_verdict(driver: Driver) -> None:
    driver.click("workshop", "option.landed-on.join.roll.leave")


_SCREENS = {
    "window": _slide_under_way,
    "flick": _second_try_at_a_flick,
    "bench": _one_shot_on_four_surfaces,
    "workshop": _rule_with_its_verdict,
}


def main() -> None:
    with tempfile.TemporaryDirectory() as home, virtual_display():
        os.environ["COIN_CLUSTERS_HOME"] = home
        for name, arrange in _SCREENS.items():
            with Driver((1280, 800)) as driver:
                arrange(driver)
                driver.screenshot().save(DOCS / f"{name}.png", optimize=True)
    record = play_match(
        Setup(coins=8, currency="euro", surface="cloth").scene(), ("easy", "easy"), 4
    )
    (DOCS / "game.gif").write_bytes(gif_bytes(record, (480, 320)))


if __name__ == "__main__":
    main()
