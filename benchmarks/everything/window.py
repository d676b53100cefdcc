"""The rows for the real window, at 1280 × 800. A frame ends when OpenGL has finished it."""

import math
import shutil
from dataclasses import replace

import pyglet

import sandbox
from benchmarks.everything import floors, inputs
from benchmarks.everything.rows import Rows, Trial
from sandbox.files.saves import games_folder
from sandbox.model.options import REFEREES
from support.driver import RIGHT

ROWS = row = Rows("window")
EMPTY = "an empty frame"
_FRAMES = 20


def _finish(window):
    window.flip()
    pyglet.gl.glFinish()


def _empty_frames(rig, count=1):
    window, sprite = rig.sprite

    def draw():
        window.switch_to()
        for _ in range(count):
            window.clear()
            sprite.draw()
            _finish(window)

    return draw


def _frame(driver):
    driver.frames()
    driver.draw()
    _finish(driver.window)


def _paint(driver):
    """Draw until every sharp picture has arrived."""
    _frame(driver)
    while driver.app.services.painter.pending:
        driver.app.services.painter.wait()
        _frame(driver)


def _frames(rig, driver, act=lambda share: None):
    """`act` is given the share of the frames that are done, before each."""

    def work():
        for n in range(_FRAMES):
            act(n / _FRAMES)
            _frame(driver)
        driver.app.services.painter.wait()

    floor = _empty_frames(rig, _FRAMES)
    _paint(driver)
    return Trial(work, floor, _FRAMES)


def _opening(rig, driver, act, least=lambda: None):
    empty = _empty_frames(rig)
    return Trial(lambda: (act(), _paint(driver)), lambda: (least(), empty()))


def _circling(driver, place, radius):
    x, y = place

    def move(share):
        turn = math.tau * share
        driver.move(driver.on_table((x + radius * math.cos(turn), y + radius * math.sin(turn))))

    return move


def _game(rig, coins, seed, **rules):
    driver = rig.driver()
    driver.app.go.play(inputs.set_out(coins, seed, **rules), seed=seed)
    driver.settle()
    game = driver.screen.source.game
    return driver, game.position.coin(game.moves[0].coin)


@row("a frame of a drag", 12, "coins", EMPTY)
def _(rig, coins, seed):
    driver, coin = _game(rig, coins, seed)
    driver.drag_on_table([coin.centre, (coin.x + 1, coin.y)], let_go=False)
    return _frames(rig, driver, _circling(driver, coin.centre, 2))


@row("a frame of aiming a flick", 12, "coins", EMPTY)
def _(rig, coins, seed):
    driver, coin = _game(rig, coins, seed, moves_by="flick")
    driver.drag_on_table([coin.centre, (coin.x + 30, coin.y)], RIGHT, let_go=False)
    driver.draw()
    driver.settle()
    return _frames(rig, driver, _circling(driver, coin.centre, 30))


@row("a frame of free play", 200, "coins", EMPTY)
def _(rig, coins, seed):
    driver = rig.driver()
    driver.app.go.free_play(inputs.melee(coins, seed))
    _paint(driver)
    driver.key("space", settle=False)
    return _frames(rig, driver)


def _bench(rig, coins, seed):
    """With six shots in the graph."""
    driver, scene = rig.driver(), inputs.set_out(coins, seed, referee=REFEREES["off"])
    driver.app.go.free_play(scene)
    bench = driver.screen.source.bench
    for flick in inputs.flicks(scene.position(), 6, seed):
        bench.launcher.numbers |= {"speed": flick.speed, "direction": math.degrees(flick.angle)}
        driver.app.act(bench.shoot)
        driver.settle()
    driver.click("experiment.shots")
    return driver, bench


@row("a frame of scrubbing six shots", 12, "coins", EMPTY)
def _(rig, coins, seed):
    driver, bench = _bench(rig, coins, seed)
    length = bench.shot.length
    return _frames(rig, driver, lambda share: driver.app.act(lambda: bench.go_to(share * length)))


@row("a frame of a review", 12, "coins", EMPTY)
def _(rig, coins, seed):
    driver = rig.driver()
    driver.app.go.replay(inputs.record(coins, seed))
    review = driver.screen.source
    review.close()  # its analysis has a row of its own
    driver.wait_for_jobs()
    review.go_to(coins // 2)
    review.play_or_pause()
    return _frames(rig, driver)


@row("a frame of the workshop", 1, "rule", EMPTY, grows=False)
def _(rig, size, seed):
    driver = rig.driver()
    driver.app.go.workshop()
    driver.screen.workshop.choose(inputs.rule_key(seed))
    driver.wait_for_jobs()
    return _frames(rig, driver)


@row("a frame of a film's replay", 1, "slides", EMPTY)
def _(rig, slides, seed):
    driver = rig.driver()
    driver.app.go.open_file(inputs.film_file(rig.folder, slides))
    film = driver.app.go.sheet._film
    film.measure_as(inputs.COIN, 1)
    driver.wait_for_jobs()
    driver.frames()
    count = film.reading.frame_count(0)
    return _frames(rig, driver, lambda share: film.seek(int(share * count)))


@row("opening a saved game", 12, "coins", f"json and {EMPTY}")
def _(rig, coins, seed):
    driver, path = rig.driver(), rig.folder / f"unfinished-{coins}-{seed}.json"
    record = replace(inputs.record(coins, seed), players=inputs.PLAYERS)
    sandbox.save_record(sandbox.Game.from_record(record, coins).record(), path)
    return _opening(
        rig, driver, lambda: driver.app.go.resume(path), lambda: floors.parse_json(path)
    )


@row("opening a sloping table", 4, "patches", EMPTY)
def _(rig, patches, seed):
    driver, scene = rig.driver(), inputs.set_out(12, seed, referee=REFEREES["off"])
    scene = scene.showing(inputs.with_terrain(scene.position(), patches, seed))
    return _opening(rig, driver, lambda: driver.app.go.free_play(scene))


@row("opening the saved games", 10, "games", f"json and {EMPTY}")
def _(rig, games, seed):
    driver = rig.driver(afresh=True)
    files = [inputs.record_file(rig.folder, 12, seed + n) for n in range(min(8, games))]
    games_folder().mkdir(parents=True, exist_ok=True)
    for n in range(games):
        shutil.copy(files[n % len(files)], games_folder() / f"{n}.json")
    driver.app.act(driver.app.go.home)
    _paint(driver)
    return _opening(
        rig,
        driver,
        lambda: driver.click("games", settle=False),
        lambda: list(map(floors.parse_json, files)),
    )


@row("opening a lesson", 1, "table", EMPTY, grows=False)
def _(rig, size, seed):
    driver = rig.driver(afresh=True)
    return _opening(rig, driver, lambda: driver.app.go.lesson_or_puzzle(inputs.lesson(seed)))


@row("opening the workshop", 1, "rule", EMPTY, grows=False)
def _(rig, size, seed):
    driver = rig.driver(afresh=True)
    return _opening(rig, driver, lambda: (driver.app.go.workshop(), driver.wait_for_jobs()))


@row("opening the puzzles", 1, "list", EMPTY, grows=False)
def _(rig, size, seed):
    driver = rig.driver(afresh=True)
    return _opening(rig, driver, lambda: driver.click("puzzles", settle=False))


@row("opening the challenges", 1, "list", EMPTY, grows=False)
def _(rig, size, seed):
    driver = rig.driver(afresh=True)
    return _opening(rig, driver, lambda: driver.click("challenges", settle=False))


@row("opening a photo", 2, "megapixels", f"decoding it and {EMPTY}")
def _(rig, megapixels, seed):
    driver, path = rig.driver(), inputs.photo_file(rig.folder, megapixels, seed)

    def act():
        driver.app.go.open_file(path)
        driver.settle()

    return _opening(rig, driver, act, lambda: floors.decode_photo(path))
