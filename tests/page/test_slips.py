"""No slip of a finger or a key costs a game."""

import pytest

from sandbox.art.palette import CREAM, PANEL
from sandbox.rules.paths import find_path
from sandbox.server import messages as m
from support.browser import DESKTOP, easiest_move, open_table, remember_table
from support.serving import Guest, new_table


def test_second_taps_looking_back_and_back_change_nothing(device, url):
    phone = device()
    open_table(phone, url, "here", "here", flip="free", on_foul="lose")
    coin = phone.game.position.coins[0]
    phone.tap(coin.centre, times=2)
    for turns in (1, 2):
        phone.await_turn()
        phone.choose("tool.flip")
        phone.tap(coin.centre, times=2)
        phone.until(lambda turns=turns: phone.turns_listed == turns)
    phone.await_turn()
    assert not phone.page.get_by_role("radio", name="Flip").count()  # both tokens are spent
    phone.play(easiest_move)

    phone.await_turn()
    path = find_path(phone.game.position, easiest_move(phone.game))
    phone.choose("replay.moves")
    phone.press(phone.page.locator(".moves button").first)
    phone.until(lambda: phone.table("table.past && table.still"))
    phone.drag(path)
    phone.await_turn()
    assert not phone.table("table.past")

    phone.double_tap(phone.control("page.take_back"))
    phone.until(lambda: phone.turns_listed < 3)
    phone.double_tap(phone.control("page.more"))  # the second lands beside the sheet
    phone.sees("page.record")
    assert [turn.verdict.kind for turn in phone.game.turns] == ["flip", "flip"]
    phone.page.go_back()
    phone.until(lambda: not phone.page.locator("dialog").count())
    phone.choose("page.more", "page.close")
    assert "#table=" in phone.page.url
    phone.page.go_back()
    phone.sees("start.motto")


def test_a_toss_binds_over_a_reload_and_a_plain_flip_is_taken_back_alone(device, url):
    phone = device()

    def flip():
        phone.await_turn()
        move = next(move for move in phone.game.moves if move.flip)
        coin = phone.game.position.coin(move.coin)
        phone.choose("tool.flip")
        phone.tap(coin.centre)
        return coin

    def face(coin):
        return phone.table(f"table.frame.poses.find(it => it.coin === '{coin.id}').face")

    open_table(phone, url, "here", "here", flip="mover")
    phone.play(easiest_move)
    coin = flip()
    phone.until(lambda: face(coin) != coin.face)
    phone.choose("page.take_back")
    phone.until(lambda: face(coin) == coin.face)
    assert len(phone.game.turns) == 1

    open_table(phone, url, "here", "here", flip="mover", toss=True, tokens=9)
    while not phone.game.tossed:
        turns, coin = len(phone.game.turns), flip()
        phone.until(lambda turns=turns: phone.game.tossed or phone.turns_listed > turns)
    phone.page.reload()
    phone.await_turn()
    assert not phone.page.get_by_role("radio", name="Flip").count()
    assert phone.control("page.take_back").is_disabled()
    other = next(each for each in phone.game.position.coins if each.id != coin.id)
    phone.drag([other.centre, (other.x + 20, other.y)])
    phone.sees("refusal.tossed")
    assert face(coin) != coin.face


def test_held_keys_act_once_and_stale_sheets_go(device, url):
    desk = device(DESKTOP)
    keys = desk.page.keyboard
    open_table(desk, url, "here", "here")
    for _ in range(8):
        keys.down("Enter")
    keys.up("Enter")
    desk.until(
        lambda: "(leftmost)" in desk.page.inner_text(".game > .card") or keys.press("ArrowRight")
    )
    assert not desk.game.turns
    keys.press("Escape")
    for _ in range(2):
        desk.play(easiest_move)
    desk.await_turn()
    desk.control("page.take_back").focus()
    keys.press("Enter")
    desk.until(lambda: desk.turns_listed == 1)
    desk.await_turn()
    keys.press("Enter")
    desk.until(lambda: desk.table("table.frame.over.some(mark => mark.style === 'halo')"))
    assert len(desk.game.turns) == 1

    remember_table(desk, made := new_table(url, "here", "invited"))
    with Guest(url, made.table) as ben:
        ben.ask(m.Sit, seat=1, name="Ben")
        desk.page.goto(f"{url}#table={made.table}")
        desk.play(easiest_move)
        ben.play()
        desk.choose("page.take_back")
        desk.sees("server.take_back_asked_many", n=2)
        desk.play(easiest_move)
        desk.sees("server_refusal.lapsed")
        desk.choose("page.more", "play.resign")
        ben.ask(m.Resign, seat=1)
    desk.until(lambda: not desk.page.locator("dialog").count())


def test_play_waits_for_the_pictures_and_one_that_failed_is_fetched_again(device, url):
    phone, held = device(), []
    phone.page.goto(url)
    remember_table(phone, made := new_table(url, "here", "here"))
    phone.page.route("**/art/*", lambda route: held.append(route))
    phone.page.evaluate(f"location.hash = 'table={made.table}'")
    phone.sees("line.loading")
    assert not phone.table("table.mayMove")
    phone.page.route("**/art/*", lambda route: route.abort())
    for route in held:
        route.abort()
    phone.await_turn()
    coin = phone.game.position.coins[0]
    plain = {"heads": PANEL, "tails": CREAM}[coin.face]
    phone.until(lambda: plain in phone.colours_round(coin.centre, 8))
    phone.page.unroute_all()
    phone.until(lambda: plain not in phone.colours_round(coin.centre, 8))


@pytest.mark.parametrize("address", ["lessons=join", "challenges=15-hillside"])
def test_a_table_of_ones_own_waits_for_its_pictures_too(device, url, address):
    phone, held = device(), []
    phone.page.route("**/art/*", lambda route: held.append(route))
    phone.page.goto(f"{url}#{address}", wait_until="commit")
    phone.sees("line.loading")
    phone.page.locator(".goal").wait_for()
    assert phone.table("table.mayMove") is False
    phone.page.route("**/art/*", lambda route: route.continue_())
    for route in held:
        route.continue_()
    phone.until(lambda: phone.table("table.mayMove"))
    assert phone.say("line.loading") not in phone.page.inner_text("main")
