"""Make the README's pictures: a screenshot of the real window, and a bot game as a GIF."""

import os
import tempfile
from pathlib import Path

from sandbox.art.animation import gif_bytes
from sandbox.bots.levels import bot_named
from sandbox.bots.matches import play_match
from sandbox.files.scenes import load_scene
from sandbox.files.settings import Setup
from sandbox.model.move import Kind
from sandbox.rules.paths import find_path
from support.display import virtual_display
from support.driver import Driver

DOCS = Path(__file__).parents[1] / "docs"
_SEED, _OWN_MOVES = 12, 4


def main() -> None:
    with tempfile.TemporaryDirectory() as home, virtual_display():
        os.environ["COIN_CLUSTERS_HOME"] = home
        with Driver((1280, 800)) as driver:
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
            driver.screenshot().save(DOCS / "window.png", optimize=True)
    record = play_match(
        Setup(coins=8, currency="euro", surface="cloth").scene(), ("easy", "easy"), 4
    )
    (DOCS / "game.gif").write_bytes(gif_bytes(record, (480, 320)))


if __name__ == "__main__":
    main()
