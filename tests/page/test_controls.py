"""Each way to move a coin, and the screens besides a game."""

import math
import re
import time

import pytest

from sandbox.files.language import LANGUAGES
from sandbox.rules.paths import find_path
from support.browser import DESKTOP, PORTRAIT, easiest_move, open_table
from support.films import render
from support.photos import game_position, photograph
from support.serving import new_table
from support.shoots import Shoot


def test_a_pinch_zooms_and_drops_the_slide_that_it_interrupts(device, url):
    phone = device()
    open_table(phone, url, "here", "here")
    path = find_path(phone.game.position, easiest_move(phone.game))
    scale = phone.table("table.camera.view.scale")
    phone.drag(path, let_go=False)
    ((x, y),) = phone.pixels(path[-1:])
    towards = 1 if x < 195 else -1
    phone.touches("Start", (x, y), (x + 60 * towards, y))
    phone.touches("Move", (x, y), (x + 120 * towards, y))
    phone.touches("End")
    phone.settle()
    assert phone.table("table.camera.view.scale") == pytest.approx(2 * scale, rel=0.02)
    assert phone.pixels(path[-1:]) == [pytest.approx((x, y), abs=2)]
    phone.choose("view.frame")
    move = phone.play(easiest_move)
    assert [turn.verdict.coin for turn in phone.game.turns] == [move.coin]


def test_a_slide_outlasts_a_change_in_the_tables_height(device, url):
    phone = device()
    open_table(phone, url, "here", "here")
    path = find_path(phone.game.position, move := easiest_move(phone.game))
    phone.drag(path, let_go=False)
    pixels, height = phone.pixels(path), phone.table("table.camera.height")
    phone.page.set_viewport_size({"width": PORTRAIT[0], "height": PORTRAIT[1] + 50})
    phone.until(lambda: phone.table("table.camera.height") == height + 50)
    assert phone.pixels(path) == [pytest.approx(each) for each in pixels]
    phone.let_go()
    phone.until(lambda: phone.turns_listed)
    assert phone.game.turns[0].verdict.touches == move.touches


def test_a_drag_out_of_turn_says_so_and_leaves_the_view(device, url):
    ann, bo = device(), device()
    made = new_table(url, "invited", "invited")
    ann.sit(f"{url}#table={made.table}", "Ann", 1)
    bo.sit(ann.page.url, "Bo")
    bo.until(lambda: bo.table("table.awaitsTurn && table.still"))
    x, y = bo.game.position.coins[0].centre
    bo.drag([(x, y), (x + 30, y)])
    bo.sees("server_refusal.not_your_turn")
    assert bo.table("table.camera.framing")


def test_a_narrow_phone_has_room_to_flick_the_free_tables_coin_into_the_others(device, url):
    phone = device((340, 600), "fr")
    phone.page.goto(f"{url}#free")
    phone.settle()
    places = "Object.fromEntries(table.frame.poses.map(p => [p.coin, [p.x, p.y]]))"
    before = phone.table(places)
    start, back = phone.pixels([before["a"], (-phone.table("table.stage.width") / 2, 0)])
    phone.touches("Start", start)
    phone.until(lambda: phone.table("table.frame.labels[0]?.text") == phone.say("swipe.held"))
    phone.page.wait_for_timeout(100)
    phone.touches("Move", back)
    phone.let_go()
    phone.until(lambda: all(math.dist(phone.table(places)[n], before[n]) > 10 for n in "eg"))


def test_the_first_tap_after_a_quick_swipe_counts(device, url):
    phone = device()
    phone.page.goto(f"{url}#free")
    phone.settle()
    now = time.time()
    for step, event in enumerate(["Start", *["Move"] * 5]):
        phone.touches(event, (100 + 30 * step, 100), timestamp=now + 0.016 * step)
    phone.touches("End", timestamp=now + 0.085)
    phone.choose("page.home")
    phone.sees("start.motto")


def test_flips_a_push_and_a_flick_by_touch(device, url):
    phone = device()
    open_table(phone, url, "here", "here", flip="free", tokens=2)
    coin, other = phone.game.position.coins[:2]

    def verdict(number):
        phone.until(lambda: phone.turns_listed == number)
        phone.await_turn()
        return phone.game.turns[-1].verdict

    phone.choose("tool.flip")
    phone.tap(coin.centre)
    assert verdict(1).position.coin(coin.id).face != coin.face
    phone.choose("tool.flip")
    phone.tap(other.centre)
    assert verdict(2).position.coin(other.id).face != other.face
    top = max(phone.game.position.coins, key=lambda each: each.y)
    phone.drag([(top.x, top.y + top.radius + 12), (top.x, top.y + top.radius - 4)])
    assert verdict(3).coin == top.id
    top = max(phone.game.position.coins, key=lambda each: each.y)
    phone.choose("page.flick")
    phone.drag([top.centre, (top.x, top.y - 12)])
    assert verdict(4).coin == top.id
    assert phone.game.turns[-1].trail[-1][2] > top.y + 5


def test_the_keys_alone_play_take_back_and_resign(device, url):
    desk = device(DESKTOP)
    open_table(desk, url, "here", "here", clock=600)
    keys = desk.page.keyboard

    def tab_to(selector):
        desk.until(lambda: keys.press("Tab") or desk.page.locator(f"{selector}:focus").count())

    tab_to("canvas")
    for key in ("ArrowRight", "Enter", "Enter"):
        keys.press(key)
    desk.until(lambda: desk.turns_listed == 1)
    desk.await_turn()
    keys.press("l")
    desk.sees("page.choose_move")
    tab_to(".menu button")
    keys.press("Enter")
    desk.until(lambda: desk.turns_listed == 2)
    spoken = [row.get_attribute("aria-label") for row in desk.page.locator(".moves button").all()]
    assert set(spoken) <= set(desk.announced)
    assert all(turn.verdict.legal for turn in desk.game.turns)
    desk.until(lambda: desk.page.get_by_role("timer").first.inner_text().startswith("9:"))

    for label, left in (("page.take_back", 1), ("page.more", 1), ("play.resign", 1)):
        tab_to(f'button[data-key="{desk.say(label)}"]')
        keys.press("Enter")
        desk.until(lambda left=left: desk.turns_listed == left)
    tab_to(".danger")
    keys.press("Enter")
    desk.sees("ending.again")
    assert desk.game.winner == 0


def slide_length(device):
    """Of a flick from the free table's first coin, which is made with the keys."""
    card, before = device.page.get_by_role("status"), device.page.get_by_role("status").inner_text()
    device.page.locator("canvas").focus()
    for key in ("Enter", *["ArrowLeft"] * 2, *["ArrowDown"] * 4, "Enter"):
        device.page.keyboard.press(key)
    shot = r"(\d+) mm/s.*?([\d.]+) mm"
    found = device.until(lambda: card.inner_text() != before and re.match(shot, card.inner_text()))
    return float(found[1]), float(found[2])


def test_a_filmed_friction_and_the_slider_set_how_far_a_flick_goes(device, url, tmp_path):
    phone = device()
    film = render(Shoot(friction=0.32, size=(800, 448), rate=60, tail=0.15), tmp_path / "a.mp4")
    phone.page.goto(f"{url}#film")
    phone.choose("film_sheet.choose")
    phone.sees("page.name_the_coin")
    phone.page.get_by_label(phone.say("film_sheet.coin")).fill("1 euro")
    phone.page.set_input_files("input[type=file]", film)
    phone.choose("page.flick_on_it")
    phone.until(lambda: phone.table("Math.abs(table.stage.friction - 0.32) < 0.02"))
    phone.page.get_by_role("slider").first.fill("0.2")
    phone.until(lambda: phone.table("table.stage.friction === 0.2"))
    speed, length = slide_length(phone)
    assert length == pytest.approx(speed**2 / (2 * 0.2 * 9810), rel=0.03)


def test_a_photo_is_corrected_and_gives_a_hint(device, url, tmp_path):
    phone, coins = device(), game_position(1, count=6)
    (photo := tmp_path / "table.jpg").write_bytes(b"no photo")
    phone.page.goto(f"{url}#photo")
    phone.page.set_input_files("input[type=file]", photo)
    phone.sees("photo_refusal.not_a_photo")
    photo.write_bytes(photograph(coins, size=(1000, 750)).jpeg())
    phone.page.set_input_files("input[type=file]", photo)
    phone.sees("photo.count", n=6)
    removed = phone.page.locator(".found").first
    box = removed.locator("polygon").evaluate(
        "it => { const b = it.getBBox(); return [b.x + b.width / 2, b.y + b.height / 2] }"
    )
    phone.press(removed)
    phone.choose("page.no_coin")
    phone.sees("photo.count", n=5)
    phone.choose("page.add_coin")
    pixel = phone.page.locator(".picture > svg").evaluate(
        "(it, [x, y]) => new DOMPoint(x, y).matrixTransform(it.getScreenCTM()).toJSON()", box
    )
    phone.page.touchscreen.tap(pixel["x"], pixel["y"])
    phone.sees("photo.count", n=6)
    phone.page.reload()
    phone.sees("photo.count", n=6)
    assert phone.control("photo.hint").is_disabled()  # no face is known
    phone.choose("photo.guess", "photo.hint")
    phone.until(lambda: phone.table("table.frame.over.some(mark => mark.style === 'arrow')"))
    found = phone.game.position.coins
    assert sorted(coin.value for coin in found) == sorted(coin.value for coin in coins)
    widest = [max(math.dist(a.centre, b.centre) for a in it for b in it) for it in (found, coins)]
    assert widest[0] == pytest.approx(widest[1], rel=0.05)


def test_the_rules_print_on_one_sheet_in_each_language(device, url):
    desk = device(DESKTOP)
    for code, name in zip(LANGUAGES, ("English", "Français", "日本語"), strict=True):
        desk.page.goto(url)
        desk.page.get_by_label(name).check()
        desk.page.locator(f"html[lang={code}] a[href='#rules']").click()
        pictures = desk.page.locator(".rules img")
        desk.until(
            lambda it=pictures: it.evaluate_all(
                "all => all.filter(p => p.naturalWidth).length == 6"
            )
        )
        assert len(re.findall(rb"/Type\s*/Page\b", desk.page.pdf(format="Letter"))) == 1
