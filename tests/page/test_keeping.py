"""No game is lost on a phone: seats, lists, rematches, links and a line that fails."""

import shutil
import time
from pathlib import Path

from sandbox.server import messages as m
from sandbox.server.hosting import GameServer
from support.browser import easiest_move, open_table, remember_table
from support.serving import Guest, new_table, running_server

SAMPLE = Path(__file__).parents[1] / "formats" / "table-1.json"


def rows(phone):
    """The title and the state of each game that shows in the list, once the server has answered."""
    phone.page.locator(".games").wait_for()
    phone.until(lambda: phone.say("game_list.checking") not in phone.page.inner_text(".games"))
    return [
        row.splitlines()[:2] for row in phone.page.locator(".games a:visible").all_inner_texts()
    ]


def test_your_games_are_all_there_and_true_and_hiding_one_can_be_undone(device, url):
    phone, shared = device(), new_table(url, "here", "invited", first=1)
    phone.page.goto(url)
    remember_table(phone, shared)
    with Guest(url, shared.table) as ben:
        ben.ask(m.Sit, seat=1, name="Ben")
        for _ in range(6):
            remember_table(phone, new_table(url, "here", "easy"))
        remember_table(phone, new_table(url, "here", "here"), hint=True)
        phone.page.reload()
        assert rows(phone) == [["You vs Easy", "Your move"]] * 3 + [["You vs Ben", "Ben to move"]]
        ben.play()
        phone.page.reload()
        assert rows(phone)[0] == ["You vs Ben", "Your move"]
        assert time.strftime("%Y") in phone.page.inner_text(".games a")

        phone.double_tap(phone.control("page.hide"))
        assert [state for _, state in rows(phone)] == ["Hidden", "Your move", "Your move"]
        phone.page.reload()
        assert ["You vs Ben", "Your move"] not in rows(phone)
        phone.press(phone.page.locator("summary"))
        phone.sees("game_list.kept", n=7)
        assert len(rows(phone)) == 7
        phone.choose("game_list.restore")

        phone.press(phone.page.get_by_text("You vs Ben"))
        phone.await_turn()
        ben.ask(m.Resign, seat=1)
        phone.double_tap(phone.control("ending.again"))
        phone.sees("server.rematch_asked")
        assert ben.ask(m.Agree, question="rematch") is None
        phone.until(lambda: phone.turns_listed == 0)
    phone.choose("page.home")
    phone.until(lambda: phone.page.locator(".games").get_by_text("You win").count())
    phone.press(phone.page.locator("summary"))
    phone.press(phone.page.locator(".games").get_by_text("You win"))
    phone.sees("seat.by_resignation", wins="You win")
    phone.choose("page.more")
    with phone.page.expect_download() as download:
        phone.choose("page.record")
    assert b'"over":true' in download.value.path().read_bytes()
    phone.choose("page.close", "seats.latest")
    assert phone.page.url.endswith(shared.table)


def test_seats_are_taken_asked_for_and_left_and_the_clock_waits(device, url):
    host, guest = device(), device(language="fr")
    made = new_table(url, "here", "invited", "invited", clock=600)
    link = f"{url}#table={made.table}"
    guest.page.goto(f"{link}).")
    guest.sees("page.sit_at", n=2)
    with Guest(url, made.table) as cy:
        cy.ask(m.Sit, seat=1, name="Cy")
        guest.sees("seats.taken_by", n=2, name="Cy")
        guest.page.get_by_label(guest.say("new.name")).fill("Cy")
        guest.press(guest.control("page.sit_at", n=3))
        guest.sees("server.clocks_wait")
        cy.until(lambda: not cy.frame.moving and cy.view.phase == "playing")
        assert not any(seat.ticking for seat in cy.view.seats)
        host.page.goto(url)
        remember_table(host, made)
        host.page.goto(link)
        cy.until(lambda: cy.view.seats[0].ticking)
    assert host.page.locator(".who b").all_inner_texts() == ["Player 1", "Cy (2)", "Cy (3)"]

    guest.page.goto("about:blank")
    again = device()
    again.page.goto(f"{url}mistyped/{link.removeprefix(url)}")
    again.sees("server.watching")
    again.choose("seats.ask")
    again.press(again.control("seats.i_am", name="Cy (3)"))
    host.sees("server.seat_offer", name="Cy (3)")
    host.choose("invite.agree")
    again.choose("page.more", "seats.leave", "seats.leave")
    host.sees("page.waiting")
    host.choose("page.more")
    assert host.control("page.sit").count() == 0 and again.control("page.sit").count() == 1


def test_a_table_of_release_1_1_goes_on_by_its_link_in_its_browser_and_in_another(device, tmp_path):
    shutil.copy(SAMPLE, tmp_path / f"{'a' * 32}.json")
    kept = {"id": "a" * 32, "token": "a-token-for-the-sample-of-format-1", "names": ["Ann", "C"]}
    with running_server(tmp_path) as server:
        phone = device()
        phone.page.goto(server.url)
        phone.page.evaluate(
            "it => localStorage.setItem('coin-clusters:tables', JSON.stringify([it]))", kept
        )
        phone.page.reload()
        assert rows(phone) == [["You vs Random", "Your move"]]
        phone.page.goto(link := f"{server.url}#table={'a' * 32}")
        phone.play(easiest_move)
        phone.page.evaluate("localStorage.clear()")
        phone.page.reload()
        phone.choose("seats.ask")
        phone.press(phone.control("seats.i_am", name="Ann"))
        phone.choose("seats.copy")
        phone.control("page.take_back").wait_for()
        assert phone.page.url != link and len(phone.game.turns) >= 3


def test_an_action_on_a_silent_or_a_closed_line_is_reported_in_time(device, tmp_path):
    phone, line = device(), {"up": True}

    def carry(socket):
        server = socket.connect_to_server()
        socket.on_message(lambda message: line["up"] and server.send(message))

    phone.page.route_web_socket("**/socket", carry)
    phone.page.clock.install()
    server = GameServer(tmp_path).start()
    try:
        open_table(phone, server.url, "here", "here")
        phone.choose("page.more", "play.resign")
        line["up"] = False
        phone.page.clock.pause_at(phone.page.evaluate("Date.now()") / 1000 + 1)
        phone.choose("play.resign")
        phone.page.clock.run_for(2_900)
        assert phone.page.inner_text("dialog .toast") == phone.say("line.no_answer")
        assert phone.page.inner_text(".status") == phone.say("line.silent")
        assert not phone.game.over
    finally:
        server.stop()
    phone.page.clock.resume()
    phone.sees("page.reconnecting")
    phone.choose("play.resign")
    phone.sees("line.not_sent")
    assert phone.page.locator("dialog[open]").count() == 1


def test_a_socket_that_never_opens_brings_advice_and_the_computers_name(device, url):
    phone, made = device(), new_table(url, "here", "here")
    phone.page.add_init_script("WebSocket = class { static OPEN = 1; close() {} }")  # it hangs
    phone.page.route("**/api/address*", lambda it: it.fulfill(json={"url": "http://den.local:81/"}))
    phone.page.clock.install()
    phone.page.goto(url)
    remember_table(phone, made)
    phone.page.goto(f"{url}#table={made.table}")
    phone.sees("page.connecting")
    phone.page.clock.run_for(14_000)
    phone.sees("line.blocked")
    assert phone.control("line.try_name", host="den.local:81").get_attribute("href") == (
        f"http://den.local:81/#table={made.table}&token={made.token}"
    )
    other = device()
    other.page.goto(f"{url}#table={made.table}&token={made.token}")
    other.await_turn()
    assert made.token not in other.page.url
