"""Screenshots of every screen, in each language, at the smallest size and at 1920 × 1080.

    python -m benchmarks.screenshots FOLDER [LANGUAGE] [WIDTHxHEIGHT]

It needs Xvfb, and exits 1 if any text did not fit its place.
"""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sandbox.bots.matches import play_match
from sandbox.files.courses import course
from sandbox.files.language import LANGUAGES
from sandbox.files.plugins import load_plugins
from sandbox.files.scenes import load_scene
from sandbox.files.scores import shipped_challenges
from sandbox.files.settings import Setup
from sandbox.model.options import FlipStyle, Rules
from sandbox.model.plugins import offering
from sandbox.model.record import LEVELS
from sandbox.rules.paths import find_path
from sandbox.server import messages
from support.display import virtual_display
from support.driver import RIGHT, Driver
from support.mistakes import thrown_away
from support.photos import row_of_three
from support.serving import Guest

SIZES = ((900, 600), (1920, 1080))


def _menus(driver: Driver) -> Iterator[str]:
    yield "start"
    driver.click("settings")
    yield "settings"
    driver.click("sheet.close", "help")
    yield "help-rules"
    driver.click("sheet.page.keys")
    yield "help-keys"
    driver.click("sheet.close", "puzzles")
    yield "puzzles"
    for level in LEVELS:
        driver.app.services.remember_result(level, won=level != LEVELS[-1])
    driver.click("sheet.close", "computer")
    yield "new-game"
    driver.click("sheet.players.6", "sheet.clock.previous", "sheet.name.0")
    driver.type("Marie-Hélène")
    yield "new-game-six"
    driver.click("sheet.page.table")
    yield "new-game-table"
    driver.click("sheet.page.rules", "sheet.leave.cluster", "sheet.referee.flick")
    yield "new-game-rules"
    driver.click("sheet.page.flips", "sheet.flip", "sheet.tokens.previous", "sheet.auto_coin")
    yield "new-game-flips"
    driver.click("sheet.close", "workshop", "option.landed-on.join.roll.leave", "workshop.keep")
    yield "workshop"
    driver.click("blank.when", "option.any.stuck.1", "workshop.keep")
    yield "workshop-when"
    driver.click("workshop.mine")
    yield "workshop-kept"


def _game(driver: Driver) -> Iterator[str]:
    driver.app.go.play(load_scene(), ("human", "human"), seed=3)
    driver.frames(80)
    yield "toss"
    driver.settle()
    game = driver.screen.source.game
    for _ in range(6):
        driver.play(game.moves[len(game.moves) // 2])
    move = game.moves[0]
    path = find_path(game.position, move)
    short = tuple(end + (start - end) * 0.3 for start, end in zip(*path[-2:], strict=True))
    driver.drag_on_table([*path[:-1], short], let_go=False)
    yield "drag"
    driver.key("escape", settle=False)
    driver.release(driver.app.pointer)
    driver.settle()
    driver.drag_on_table([path[0], game.position.coin(move.touches[0]).centre], speed=900)
    driver.settle()
    yield "foul"
    driver.click("turn.5")
    yield "looking-back"
    driver.click("past.back")
    driver.click("hint")
    yield "hint"
    driver.key("enter", "enter")
    yield "keyboard"
    driver.key("enter")
    driver.click("tab.table")
    yield "tuning"
    driver.click("tab.game")
    while not game.over:
        driver.key("enter", "enter", "enter")
    yield "game-over"
    driver.click("ending.review", "last", "previous", "previous")
    yield "replay"
    driver.click("tab.moves")
    yield "replay-moves"
    driver.app.go.replay(thrown_away())
    driver.settle()
    driver.click("mistake")
    yield "mistake"
    driver.click("review.show")
    yield "better-line"
    crowd = Setup(("human", *["easy"] * 5), 20, "euro", "cloth", flip=FlipStyle.MOVER, tokens=0)
    driver.app.go.play(crowd.scene(), crowd.players, seed=1)
    driver.settle()
    yield "six-players"
    driver.key("f1")
    yield "help-in-a-game"
    driver.click("sheet.in_force")
    yield "rules-in-force"
    driver.app.go.replay(driver.screen.source.match.record())
    driver.settle()
    yield "six-players-replay"


def _flick_game(driver: Driver) -> Iterator[str]:
    scene = Setup(coins=6, moves_by="flick", rim=True).scene()
    driver.app.go.play(scene, ("human", "easy"), seed=4)
    driver.settle()
    driver.key("h")
    yield "flick-hint"
    driver.flick(driver.screen.source.hints.move.coin, 60, let_go=False)
    driver.draw()
    driver.settle()
    yield "shot-map"
    driver.release(driver.app.pointer, RIGHT)
    driver.app.go.replay(play_match(scene, ["random", "easy"], 3))
    driver.settle()
    driver.click("mistake")
    yield "flick-review"


def _timed_game(driver: Driver) -> Iterator[str]:
    go, services, now = driver.app.go, driver.app.services, [0.0]
    services.now = lambda: now[0]
    setup = Setup(coins=6, names=("Marie-Hélène", "健太"), clock=180, hints=False, undo=False)
    go.start(setup, first=0)
    driver.key("enter", "enter", "enter")
    driver.click("resign")
    yield "resign"
    driver.click("sheet.confirm")
    yield "resigned"
    driver.click("ending.again")
    driver.key("enter", "enter", "enter")
    now[0] += 172.5
    driver.settle()
    yield "rematch"
    now[0] += 10
    driver.settle()
    yield "out-of-time"
    driver.click("ending.review")
    drawn = threading.Event()
    services.export(lambda tell: (tell(0.4), drawn.wait(), Path("game.gif"))[-1])
    try:
        yield "exporting"
    finally:
        drawn.set()
    go.start(replace(setup, players=("human",) * 5 + ("easy",), flip=FlipStyle.FREE), first=0)
    driver.key("enter", "enter", "enter")
    services.dismiss()
    yield "six-clocks"
    driver.click("home", "games")
    yield "saved-games"


def _house_rules(driver: Driver) -> Iterator[str]:
    go, examples = driver.app.go, Path(__file__).parents[1] / "examples"
    with offering(each for path in sorted(examples.glob("*.py")) for each in load_plugins(path)):
        driver.app.services.remember(setup=Setup())
        go.offer_game(("human", "miser"))
        driver.click("sheet.first.next")
        yield "new-game-own-bot"
        driver.click("sheet.page.table", "sheet.cafe_table", "sheet.rim", "sheet.heads.previous")
        yield "new-game-cafe-table"
        driver.click("sheet.heads.next", "sheet.page.rules", "sheet.leave.cluster")
        driver.click("sheet.win.misere", "sheet.page.flips", *["sheet.flip.next"] * 3, "sheet.toss")
        yield "new-game-misere"
        driver.click("sheet.page.house", "sheet.house.flip-landing")
        yield "new-game-house"
        driver.click("sheet.start")
        play = driver.screen.source
        play.flip(play.game.position.coin(next(m.coin for m in play.game.moves if m.flip)))
        driver.frames(30)
        yield "tossed-flip"
        driver.settle()
        driver.key("f1")
        driver.click("sheet.in_force")
        yield "house-rules-in-force"
    go.play(replace(load_scene("join"), rules=Rules(win="misere")))
    driver.settle()
    while not driver.screen.source.ended:
        driver.key("enter", "enter", "enter")
    yield "misere-over"
    driver.app.services.remember(setup=Setup())


def _sandbox(driver: Driver) -> Iterator[str]:
    driver.app.go.free_play()
    driver.flick("a", 200, let_go=False)
    driver.settle()
    yield "aim"
    driver.release(driver.app.pointer, RIGHT)
    driver.frames(10)
    driver.key("space")
    yield "paused"
    driver.key("space")
    driver.click("tool.ruler")
    driver.drag_on_table([(-110, -40), (20, -60)])
    yield "shot"
    driver.click("tab.table", "surface.marble", "again")
    yield "same-shot"
    for surface in ("cloth", "paper", "laminate", "ice"):
        driver.click(f"surface.{surface}", "again")
    driver.click("experiment.shots", "more")
    yield "graph"
    driver.click("more", "surface.marble", "experiment.sweep")
    yield "sweep"
    driver.click("undo", "experiment.tilt")
    yield "tilt"
    driver.click("experiment.tilt", "measure")
    driver.type("30 cm")
    yield "match"
    driver.click("sheet.page.tilt", "sheet.degrees")
    driver.type("17")
    driver.click("sheet.page.ruler", "sheet.striker")
    driver.type("9")
    driver.click("sheet.target")
    driver.type("2")
    yield "measure"
    driver.app.go.open_file(Path("absent.mp4"))
    yield "film"
    driver.type("10 cents")
    driver.key("enter")
    yield "film-refused"
    driver.click("sheet.close", "save_surface")
    driver.type("Café")
    yield "name"
    driver.click("sheet.close", "tab.coins", "currency.gbp")
    yield "coins"
    driver.click("tab.play", "open")
    yield "scenes"


def _building(driver: Driver) -> Iterator[str]:
    driver.app.go.free_play(load_scene("sandbox"))
    driver.flick("a", 400, aside=9)
    yield "fallen"
    driver.click("put_back", "tab.build")
    yield "build"
    driver.click("edge.rim", "obstacle.saucer")
    driver.drag_on_table([(-60, 80)])
    yield "build-saucer"
    driver.click("patch.napkin")
    driver.drag_on_table([(90, -70)])
    yield "build-patch"
    driver.click("deselect", "slope.figure")
    driver.type("3")
    driver.key("enter")
    yield "build-slope"
    driver.click("challenge", "pick.target")
    yield "goal"
    for goal in ("edge", "gate", "knock-out"):
        driver.click("objective", "pick.coin")
        yield f"goal-{goal}"
    coin = driver.screen.source.scene().challenge.coin
    driver.click("banks", "spin", "clean", "surfaces", "try")
    driver.flick(coin, 60)
    yield "trial"


def _challenges(driver: Driver) -> Iterator[str]:
    for name, scene in shipped_challenges().items():
        driver.app.go.flicking(scene)
        driver.settle()
        yield name.replace("s/", "-")
    driver.click("solution")
    yield "challenge-shown"
    driver.app.go.flicking(load_scene("challenges/01-circle"))
    driver.flick("a", 135)
    yield "challenge-done"
    driver.click("list")
    yield "challenges"


def _courses(driver: Driver) -> Iterator[str]:
    for name in course("lessons"):
        driver.app.go.lesson_or_puzzle(name)
        driver.settle()
        yield name.replace("s/", "-")
    driver.app.go.lesson_or_puzzle("lessons/join")
    driver.play(driver.screen.source.game.moves[0])
    yield "lesson-done"
    driver.click("list")
    yield "lessons"
    driver.app.go.lesson_or_puzzle(course("puzzles")[-1])
    driver.settle()
    yield "puzzle"
    driver.app.go.lesson_or_puzzle("puzzles/08")
    driver.settle()
    while not driver.screen.source.ended:
        driver.play(driver.screen.source.game.moves[-1])
    yield "puzzle-failed"


def _photo(driver: Driver) -> Iterator[str]:
    driver.app.go.home()
    driver.click("photo")
    yield "photo-none"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.jpg"
        path.write_bytes(row_of_three().jpeg())
        driver.app.go.open_file(path)
        driver.settle()
        yield "photo"
        driver.click("choose")
        yield "photo-choose"
    driver.click("sheet.close", "heads.2", "value.5")
    yield "photo-coin"


def _invitation(driver: Driver) -> Iterator[str]:
    driver.app.go.home()
    driver.click("invite")
    yield "invite"
    driver.click("sheet.confirm", "sheet.start")
    table = driver.screen.game
    driver.until(lambda: driver.app.go.sheet)
    yield "invite-link"
    with Guest(table.invitation.server.url, table.invitation.table_id) as guest:
        guest.ask(messages.Sit, seat=1, name="Marie-Hélène")
        driver.until(lambda: not driver.app.go.sheet)
        yield "shared-game"
        guest.ask(messages.Resign, seat=1)
        guest.ask(messages.Propose, question="rematch")
        driver.until(lambda: driver.seen.offer)
        yield "shared-offer"
    driver.app.go.home()


def tour(driver: Driver) -> Iterator[str]:
    """Visit every screen, and yield its name while it shows."""
    for part in (
        _menus,
        _game,
        _flick_game,
        _timed_game,
        _house_rules,
        _sandbox,
        _building,
        _photo,
        _courses,
        _challenges,
        _invitation,
    ):
        yield from part(driver)


def main(folder: str, language: str | None = None, size: str | None = None) -> bool:
    Path(folder).mkdir(parents=True, exist_ok=True)
    clipped = set()
    for width, height in [tuple(map(int, size.split("x")))] if size else SIZES:
        for code in [language] if language else LANGUAGES:
            with tempfile.TemporaryDirectory() as home:
                os.environ["COIN_CLUSTERS_HOME"] = home
                with Driver((width, height), code) as driver:
                    for name in tour(driver):
                        path = Path(folder) / f"{code}-{width}-{name}.png"
                        driver.screenshot().save(path, compress_level=1)
                        clipped.update(f"{path.name}: {text}" for text in driver.app.form.clipped)
    print(*sorted(clipped), f"Texts that do not fit: {len(clipped)} (target 0)", sep="\n")
    return bool(clipped)


if __name__ == "__main__":
    with virtual_display((3840, 2160)):
        sys.exit(main(*sys.argv[1:]))
