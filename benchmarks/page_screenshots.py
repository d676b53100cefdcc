"""Every screen of the page at 320, 390 and 844 pixels wide and on a desktop, and the printed card.

    python -m benchmarks.page_screenshots FOLDER [LANGUAGE...] [--only TOUR]

It lists each text that is cut off, squeezed or overlapped, there and with text half as large again.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path

from playwright.sync_api import FilePayload

from sandbox.bots.matches import play_match, resume_match
from sandbox.files.language import LANGUAGES
from sandbox.files.scenes import load_scene
from sandbox.game.game import Game
from sandbox.model.record import Record
from sandbox.presenters.galleries import GALLERIES
from sandbox.rules.paths import find_path
from sandbox.server.hosting import GameServer
from sandbox.server.store import new_id
from support.browser import (
    DESKTOP,
    NARROW,
    PORTRAIT,
    Device,
    chromium,
    easiest_move,
    open_table,
)
from support.films import render
from support.legibility import DRAWN, UNREADABLE
from support.photos import game_position, photograph
from support.serving import new_table, running_server, stored_table
from support.shoots import Shoot
from support.swiping import swipe

SIZES = {"320": NARROW, "390": PORTRAIT, "844": (844, 342), "desktop": DESKTOP, "large": PORTRAIT}
_ARROW = "table.frame.over.some(mark => mark.style === 'arrow')"
_LOADING = "!table.still && !table.frame.moving"
_LARGE_TEXT = "150%"
_IN_MID_TOUCH = ("held", "free", "aiming")  # turning the phone would end the touch
_LONG = ("start-again", "workshop-rule", "film")  # these scroll, and are shown whole

Stops = Iterator[tuple[str, Device]]
"""Each screen of a tour, with the device that shows it."""


def playing(host: Device, guest: Device, server: GameServer) -> Stops:
    url = server.url
    page, say = host.page, host.say
    page.goto(url)
    host.sees("start.motto")
    yield "start", host
    host.choose("start.friend")
    page.locator("input[type=text]").fill("Anne-Sophie")
    host.select("new.clock", say("new.minutes", n=10))
    host.press(host.control("seat.player", n=1))
    yield "new-game", host
    host.choose("new.page_table", "new.cafe_table")
    yield "new-table", host
    host.choose("new.page_rules")
    yield "new-rules", host
    host.choose("new.page_flips")
    host.select("new.flip", say("flip.free"))
    yield "new-flips", host
    host.choose("new.start")
    host.sees("invite.copy")
    yield "invite", host
    guest.page.goto(page.url)
    guest.sees("page.watch")
    yield "sit", guest
    guest.page.get_by_label(say("new.name")).fill("健太")
    guest.press(guest.control("page.sit_at", n=2))
    host.await_turn()
    yield "game", host
    game = host.game
    host.drag(find_path(game.position, easiest_move(game)), let_go=False)
    yield "held", host
    yield "held-seen", guest
    host.let_go()
    guest.play(easiest_move, by_taps=True)
    host.await_turn()
    host.choose("play.hint")
    host.until(lambda: host.table(_ARROW))
    yield "hint", host
    host.choose("replay.moves")
    host.press(page.locator(".moves button").first)
    host.sees("past.back")
    yield "past", host
    host.choose("replay.moves", "page.take_back")
    guest.sees("invite.agree")
    yield "offer", guest
    guest.choose("invite.decline")
    host.choose("help.title")
    yield "help", host
    host.choose("page.close", "page.more")
    yield "menu", host
    host.choose("play.resign", "play.resign")
    host.sees("ending.again")
    yield "over", host
    open_table(
        host,
        url,
        "here",
        "here",
        "here",
        "easy",
        "medium",
        "master",
        clock=600,
        coins=20,
        surface="cloth",
        currency="euro",
    )
    yield "six", host
    page.goto(url)
    page.get_by_text("健太").first.wait_for()
    yield "start-again", host


def measuring(host: Device, _guest: Device, server: GameServer) -> Stops:
    page, say, url = host.page, host.say, server.url
    page.goto(f"{url}#rules")
    yield "rules", host
    page.goto(f"{url}#photo")
    page.set_input_files("input[type=file]", _photo())
    host.sees("page.photo_how")
    yield "photo", host
    host.press(page.locator(".found").nth(1))
    yield "photo-coin", host
    page.goto(f"{url}#film")
    page.get_by_label(say("film_sheet.coin")).fill("1 euro")
    page.set_input_files("input[type=file]", _film())
    host.sees("page.play_on_it")
    yield "film", host
    page.goto(f"{url}#table=gone")
    host.sees("server_refusal.no_table")
    yield "no-table", host


def flicking(host: Device, _guest: Device, server: GameServer) -> Stops:
    page, url = host.page, server.url
    page.goto(f"{url}#free")
    host.settle()
    x, y = host.table("[table.frame.poses[0].x, table.frame.poses[0].y]")
    host.drag([(x, y), (x - 50, y - 20)], let_go=False)
    host.until(lambda: host.table("table.frame.pressed"))
    yield "free", host
    host.let_go()
    host.settle()
    host.choose("bench.shoot")
    host.until(lambda: "mm/s" in page.inner_text(".card"))
    host.settle()
    yield "free-shot", host
    host.choose("tab.table", "surface.cloth")
    yield "free-surface", host
    host.choose("tab.build")
    page.locator("input[data-key=slope]").fill("5")
    page.keyboard.press("Enter")
    host.until(lambda: host.table("table.stage.level"))
    yield "free-slope", host
    host.choose("surface.napkin")
    host.sees("patch.tap")
    host.tap((100, -60))
    host.sees("patch.drag")
    yield "free-patch", host
    host.choose("experiment.shots", "tuning.again")
    host.until(lambda: page.locator(".chart polyline").count() > 1)
    host.settle()
    yield "free-graph", host
    page.goto(f"{url}#challenges=15-hillside")
    page.locator(".goal").wait_for()
    yield "level", host
    page.goto(f"{url}#lessons=flick_game")
    host.sees("lesson.flick_game_task")
    host.settle()
    yield "flick-lesson", host
    page.goto(f"{url}#new=computer&flick")
    host.sees("new.start")
    yield "flick-new", host
    open_table(host, url, "here", "here", moves_by="flick")
    yield "flick-game", host
    host.swipe(swipe(max(host.game.position.coins, key=lambda coin: coin.y).centre, 1.57, 400))
    host.until(lambda: host.turns_listed)
    host.await_turn()
    yield "flick-miss", host
    host.choose("help.title")
    yield "flick-help", host


def composing(host: Device, _guest: Device, server: GameServer) -> Stops:
    page, rested = host.page, host.page.locator('.example[aria-busy="false"]')
    page.goto(f"{server.url}#workshop")
    rested.wait_for()
    yield "workshop", host
    host.choose("sentence_coin.landed-on")
    host.until(lambda: "landed-on" in page.url)
    rested.wait_for()
    yield "workshop-rule", host
    host.choose("workshop.share")
    yield "workshop-share", host


def learning(host: Device, guest: Device, server: GameServer) -> Stops:
    page, url = host.page, server.url
    made = new_table(url, "here", "invited", "invited", rim=True, win="misere", flip="mover")
    guest.page.goto(f"{url}#table={made.table}")
    guest.sees("solo.never_played")
    yield "newcomer", guest
    guest.press(guest.control("page.sit_at", n=2))
    guest.sees("page.invite")
    yield "newcomer-seated", guest
    guest.choose("help.title")
    yield "help-of-this-game", guest
    guest.choose("page.close", "solo.never_played")
    guest.sees("solo.seat_kept")
    guest.settle()
    yield "lesson-while-waiting", guest
    page.goto(f"{url}#lessons=join")
    host.settle()
    lesson = Game(load_scene("lessons/join"), first=0)
    host.drag(find_path(lesson.position, easiest_move(lesson)))
    host.sees("ending.met")
    yield "lesson-done", host
    for address in ("lessons=guard", "puzzles=20", "challenges=04-brink", "challenges=09-spin"):
        page.goto(f"{url}#{address}")
        page.locator(".goal").wait_for()
        host.settle()
        yield address.replace("=", "-"), host
    x, y = host.table("[table.frame.poses[0].x, table.frame.poses[0].y]")
    host.drag([(x, y), (x - 60, y + 30)], let_go=False)
    host.until(lambda: host.table("table.frame.labels.length"))
    yield "aiming", host
    host.let_go()
    host.choose("flicking.show")
    host.sees("flicking.your_turn")
    yield "challenge-shown", host
    for gallery in GALLERIES:
        page.goto(f"{url}#{gallery}")
        host.sees("solo.kept")
        yield gallery, host
    server.lobby.store.save(
        table := new_id(), stored_table(resume_match(_finished_game()), "t" * 24)
    )
    page.goto(f"{url}#review={table}")
    host.control("solo.next_mistake").wait_for()
    yield "review", host
    host.choose("solo.next_mistake")
    host.sees("review.show")
    host.settle()
    yield "review-mistake", host
    host.choose("review.show")
    host.until(lambda: host.table(_ARROW))
    yield "review-better", host
    host.choose("replay.moves")
    yield "review-moves", host
    host.choose("review.retry")
    host.sees("solo.undo")
    host.settle()
    yield "retry", host
    open_table(host, url, "here", "easy", "master", clock=600, flip="free", on_foul="pass")
    host.play(easiest_move)
    host.await_turn()
    yield "three-seats", host
    host.choose("replay.moves", "play.hint")
    host.until(lambda: host.table(_ARROW))
    yield "hint-and-moves", host


TOURS = {tour.__name__: tour for tour in (playing, learning, flicking, composing, measuring)}


@cache
def _finished_game() -> Record:
    return play_match(load_scene("default"), ["easy", "easy"], seed=2)


@cache
def _photo() -> FilePayload:
    return {
        "name": "photo.jpg",
        "mimeType": "image/jpeg",
        "buffer": photograph(game_position(1)).jpeg(),
    }


@cache
def _film() -> FilePayload:
    with tempfile.TemporaryDirectory() as folder:
        render(
            Shoot(friction=0.32, size=(800, 448), rate=60, tail=0.15),
            film := Path(folder, "film.mp4"),
        )
        return {"name": film.name, "mimeType": "video/mp4", "buffer": film.read_bytes()}


def _show_as(device: Device, shape: str) -> None:
    width, height = SIZES[shape]
    device.page.set_viewport_size({"width": width, "height": height})
    text = _LARGE_TEXT if shape == "large" else ""
    device.page.evaluate(f"document.documentElement.style.fontSize = '{text}'")
    device.until(lambda: device.page.evaluate(DRAWN))


def photograph_screen(device: Device, name: str, folder: Path) -> Iterator[str]:
    """Save it in each shape, and give what cannot be read."""
    for shape in ["390"] if name in _IN_MID_TOUCH else SIZES:
        _show_as(device, shape)
        if name not in _IN_MID_TOUCH:
            device.until(lambda: not device.table(_LOADING))
        path = folder / f"{device.say.code}-{shape}-{name}.png"
        device.page.screenshot(path=path, full_page=name in _LONG)
        yield from (f"{path.name}: {fault}" for fault in device.page.evaluate(UNREADABLE))
    _show_as(device, "390")
    if name == "rules":
        device.page.pdf(path=folder / f"{device.say.code}-card.pdf", format="A4")


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("languages", nargs="*", metavar="language")
    parser.add_argument("--only", choices=TOURS, help="one part of the page")
    options, faults = parser.parse_args(), 0
    options.folder.mkdir(parents=True, exist_ok=True)
    tours = [TOURS[options.only]] if options.only else TOURS.values()
    with (
        tempfile.TemporaryDirectory() as tables,
        running_server(Path(tables)) as server,
        chromium() as browser,
    ):
        for code, tour in product(options.languages or LANGUAGES, tours):
            host, guest = (Device(browser, PORTRAIT, code) for _ in range(2))
            for name, device in tour(host, guest, server):
                for fault in photograph_screen(device, name, options.folder):
                    print(fault, flush=True)
                    faults += 1
            host.context.close()
            guest.context.close()
    print(f"Texts that cannot be read in full: {faults}")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
