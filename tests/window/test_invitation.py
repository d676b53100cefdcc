"""The host in the real window, and a guest on a socket."""

import math
import socket

import cv2
import numpy as np
import pytest

from sandbox.files.records import load_record
from sandbox.files.saves import saved_games
from sandbox.files.settings import Setup
from sandbox.server import messages as m
from sandbox.server.invitation import unfinished_hosted
from sandbox.window.sheets.invitation import LinkSheet
from support.serving import Guest, short_move


@pytest.fixture
def table(window, monkeypatch):
    """The host, who is to start, waits for one guest."""
    monkeypatch.setattr("sandbox.window.navigation.new_seed", lambda: 7)
    window.click("invite", "sheet.confirm", "sheet.first.next", "sheet.start")
    window.until(lambda: window.app.go.sheet)
    return window.screen.game


def join(table, token=None):
    guest = Guest(table.invitation.server.url, table.invitation.table_id, token)
    assert guest.ask(m.Sit, seat=1, name="Bob") is None
    return guest


def test_nothing_listens_until_the_warning_is_accepted_and_a_game_chosen(window, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    window.click("invite")
    assert "local network" in " ".join(window.app.form.written)
    window.click("sheet.confirm", "sheet.seat.1.next", "sheet.start")
    assert "two people" in window.app.services.notice.text


def test_the_code_on_the_screen_reads_as_the_link(window, table):
    read, *_ = cv2.QRCodeDetectorAruco().detectAndDecode(np.array(window.screenshot()))
    assert read == table.invitation.links[0] and read.startswith("http://127.0.0.1:")


def test_host_and_guest_see_each_others_fingers_and_play(window, table):
    with join(table) as guest:
        window.until(lambda: "move" in window.seen.can and not window.app.go.sheet)
        window.settle()
        move, path = short_move(table.game)
        window.drag_on_table(path, speed=600, let_go=False)
        guest.until(lambda: guest.frame.pressed and math.dist(guest.frame.finger, path[-1]) < 3)
        window.release(window.app.pointer)
        window.until(lambda: table.game.turns)
        assert table.game.turns[0].verdict.touches == move.touches

        guest.await_turn()
        _, path = short_move(table.game)
        guest.drag(path, let_go=False)
        window.until(
            lambda: table.frame().pressed and math.dist(table.frame().finger, path[-1]) < 3
        )
        assert "move" not in window.seen.can
        guest.send(m.PointerUp)
        window.until(lambda: len(table.game.turns) == 2)

        guest.ask(m.Propose, question="take_back")
        window.until(lambda: window.seen.offer)
        window.click("banner.agree")
        guest.until(lambda: len(guest.turns) == 1)
        window.click("resign", "sheet.confirm")
        guest.until(lambda: guest.view.status == "You win by resignation")
    assert load_record(saved_games()[0]).players[1] == "Bob"


def test_leaving_stops_the_server_and_the_game_can_be_resumed(window, table):
    with join(table) as guest:
        window.until(lambda: "move" in window.seen.can and not window.app.go.sheet)
        window.key("enter", "enter", "enter")
        window.until(lambda: table.game.turns)
    window.click("home")
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", table.invitation.server.address.port))
    window.click("invite", "sheet.go_on")
    resumed = window.screen.game
    assert resumed.invitation.table_id == table.invitation.table_id
    with join(resumed, guest.token) as back:
        assert len(back.turns) == 1 and back.await_turn()


def test_a_new_invitation_leaves_the_earlier_game_within_reach(window, table):
    with join(table) as guest:
        window.until(lambda: "move" in window.seen.can and not window.app.go.sheet)
        window.key("right", "enter", "enter")
        guest.until(lambda: guest.turns)
    window.app.go.home()
    window.click("invite", "sheet.confirm", "sheet.start")
    window.app.go.open(None)
    window.app.go.home()
    window.click("invite", "sheet.go_on")
    assert not window.app.form.clipped
    window.click("sheet.entry.1")
    assert window.screen.game.invitation.table_id == table.invitation.table_id


def test_a_stale_question_goes_and_a_double_click_does_not_withdraw_a_rematch(window, table):
    with join(table) as guest:
        window.until(lambda: window.seen.resign == 0 and not window.app.go.sheet)
        window.click("resign")
        guest.ask(m.Resign, seat=1)
        window.until(lambda: "rematch" in window.seen.can and not window.app.go.sheet)
        window.tap(point := window.app.form.controls["banner.rematch"].rect.centre)
        guest.until(lambda: guest.view.offer)
        while not window.seen.offer:
            window.app.update(0)
        window.tap(point)
        assert guest.ask(m.Agree, question="rematch") is None
        window.until(lambda: window.seen.rematch)
    assert [game.path.stem for game in unfinished_hosted()] == [table.invitation.table_id]


def test_the_host_gives_a_seat_back_and_flips_by_the_button(window, monkeypatch):
    monkeypatch.setattr("sandbox.window.navigation.new_seed", lambda: 7)
    window.app.services.remember(setup=Setup(flip="free"))
    window.click("invite", "sheet.confirm", "sheet.first.next", "sheet.start")
    window.until(lambda: window.app.go.sheet)
    join(table := window.screen.game).close()
    with Guest(table.invitation.server.url, table.invitation.table_id) as again:
        again.until(lambda: "ask_seat" in again.view.can)
        again.ask(m.AskSeat, seat=1)
        window.until(lambda: window.seen.offer and not window.app.go.sheet)
        window.click("banner.agree")
        again.until(lambda: again.view.seats[1].mine)
        window.until(lambda: "flip" in window.seen.can and not window.seen.offer)
        window.click("flip")
        window.until(lambda: window.seen.card.headline == "Flip which coin?")
        window.tap(window.on_table(table.position.coins[0].centre))
        again.until(lambda: again.turns)
        assert again.turns[0].flip


def test_the_invitation_offers_each_of_the_computers_addresses(window):
    links = [f"http://10.0.0.{n}:8000/#table=t" for n in (1, 2)]
    window.app.go.open(LinkSheet(links, local=False))
    window.click("sheet.other")
    read, *_ = cv2.QRCodeDetectorAruco().detectAndDecode(np.array(window.screenshot()))
    assert read == links[1] and not window.app.form.clipped
