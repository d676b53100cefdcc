"""Whole games in Chromium, and coming back to one."""

import json
import math
from urllib.parse import urlsplit

import pytest

from sandbox.rules.paths import find_path
from sandbox.server.hosting import GameServer
from support.browser import DESKTOP, LANDSCAPE, easiest_move, open_table
from support.serving import running_server

MARKUP = "<img src=x><b>Bo"


def start_small_game(host):
    """On the new-game screen. The first seat starts."""
    host.press(host.control("seat.player", n=1))
    host.choose("new.page_table")
    host.select("new.coins", "4")
    host.choose("new.start")
    return host.page.get_by_label(host.say("page.link")).input_value()


def centres(device):
    return device.table("Object.fromEntries(table.frame.poses.map(p => [p.coin, [p.x, p.y]]))")


def assert_shows_the_game(device):
    device.settle()
    assert centres(device) == {
        coin.id: pytest.approx(coin.centre, abs=0.02) for coin in device.game.position.coins
    }


def test_two_phones_play_a_whole_game_and_agree_on_a_rematch(device, url):
    ann, bo = device(), device(LANDSCAPE, "fr")
    ann.page.goto(url)
    ann.choose("start.friend")
    ann.page.locator("input[type=text]").fill("Ann")
    bo.sit(start_small_game(ann), MARKUP)
    while not (game := ann.game).over:
        mover = (ann, bo)[game.to_move]
        meant = mover.play(easiest_move, by_taps=mover is bo)
        made = ann.game.turns[-1].verdict
        assert (made.legal, made.coin, made.touches) == (True, meant.coin, meant.touches)
    assert len(game.turns) >= 2

    winner, loser = (ann, bo) if game.winner == 0 else (bo, ann)
    winner.sees("seat.wins_you")
    loser.sees("seat.wins", name=("Ann", MARKUP)[game.winner])
    for phone in (ann, bo):
        assert_shows_the_game(phone)
        assert phone.page.locator(".seats .who b").all_text_contents() == ["Ann", MARKUP]
        assert phone.page.locator("img[src=x]").count() == 0
    assert any(line.startswith(f"{MARKUP}: ") for line in ann.announced)
    assert bo.say("server.to_move_you") in bo.announced

    ann.choose("page.more")
    with ann.page.expect_download() as download:
        ann.choose("page.record")
    assert len(json.loads(download.value.path().read_bytes())["turns"]) == len(game.turns)
    ann.choose("page.close", "ending.again")
    bo.choose("invite.agree")
    score = bo.page.locator(".wins")
    wins = [text[-1] for text in bo.until(score.all_text_contents)]
    assert wins == (["1", "0"] if game.winner == 0 else ["0", "1"])


def test_three_seats_with_a_bot_and_a_watcher(device, url):
    host, guest, watcher = device(DESKTOP), device(), device(language="ja")
    host.page.goto(f"{url}#new=invited")
    host.choose("page.add_player")
    host.select("seat.player", host.say("new.computer", level=host.say("level.random")), n=3)
    host.choose("new.page_table")
    host.select("new.coins", "6")
    host.choose("new.page_game")
    host.press(host.control("seat.player", n=1))
    host.choose("new.start")
    link = host.page.get_by_label(host.say("page.link")).input_value()
    watcher.page.goto(link)
    watcher.choose("page.watch")
    guest.sit(link, "Bo")
    host.sees("invite.watchers", n=1)

    host.await_turn()
    path = find_path(host.game.position, move := easiest_move(host.game))
    watcher.settle()
    watcher.drag(path)
    host.drag(path, let_go=False)
    watcher.until(lambda: math.dist(centres(watcher)[move.coin], path[-1]) < 2)
    assert math.dist(watcher.table("table.frame.finger"), path[-1]) < 5
    assert host.game.turns == ()
    host.let_go()
    host.until(lambda: host.turns_listed)

    while not (game := host.game).over:
        if game.to_move == 2:
            host.until(lambda: host.turns_listed > len(game.turns))
        else:
            (host, guest)[game.to_move].play(easiest_move, by_taps=True)
    assert {turn.player for turn in game.turns} == {0, 1, 2}
    watcher.until(lambda: watcher.turns_listed == len(game.turns))
    assert_shows_the_game(watcher)
    assert watcher.control("ending.again").count() == 0


def test_the_first_load_of_a_game_is_under_one_and_a_half_megabytes(device, url):
    phone, sizes = device(), []
    phone.devtools.on("Network.loadingFinished", lambda it: sizes.append(it["encodedDataLength"]))
    phone.devtools.on(
        "Network.webSocketFrameReceived",
        lambda it: sizes.append(len(it["response"]["payloadData"])),
    )
    phone.devtools.send("Network.enable")
    phone.page.goto(url)
    phone.choose("start.computer")
    phone.press(phone.control("seat.player", n=1))
    phone.choose("new.page_table", "currency.euro", "new.cafe_table", "new.start")
    phone.await_turn()
    print(f"{sum(sizes)} bytes")
    assert 300_000 < sum(sizes) < 1_500_000


def test_a_reload_and_a_restart_return_to_the_seat_under_a_path_prefix(device, tmp_path):
    with running_server(tmp_path) as server:
        port = urlsplit(server.url).port
    url = f"http://127.0.0.1:{port}/cafe/coins/"
    phone, asked = device(), []
    phone.page.on("request", lambda request: asked.append(request.url))
    phone.page.on("websocket", lambda socket: asked.append(socket.url.replace("ws", "http", 1)))

    def slide_without_letting_go():
        phone.await_turn()
        path = find_path(phone.game.position, move := easiest_move(phone.game))
        phone.drag(path, let_go=False)
        phone.until(lambda: math.dist(centres(phone)[move.coin], path[-1]) < 2)

    server = GameServer(tmp_path, port=port, public=url).start()
    try:
        open_table(phone, url, "here", "here")
        slide_without_letting_go()
        phone.page.reload()
        phone.let_go()
        slide_without_letting_go()
        server.stop()
        phone.sees("page.reconnecting")
        server = GameServer(tmp_path, port=port, public=url).start()
        phone.await_turn()
        phone.let_go()
        assert_shows_the_game(phone)
        assert not phone.game.turns
        phone.play(easiest_move)
        phone.choose("page.home")
        phone.press(phone.page.locator(".games a"))
        phone.await_turn()
        assert phone.turns_listed == 1
    finally:
        server.stop()
    assert [each for each in asked if not each.startswith(url)] == []


def test_a_phone_that_wakes_on_a_dead_socket_opens_another(device, url):
    phone, sockets = device(), []
    phone.page.route_web_socket("**/socket", lambda it: sockets.append(it.connect_to_server()))
    open_table(phone, url, "here", "here")
    sockets[0].on_message(lambda _: None)  # nothing more arrives, and nothing says so
    phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    phone.until(lambda: len(sockets) > 1)
    phone.play(easiest_move)
    assert phone.game.turns[0].verdict.legal
