"""Handing the turn back in the window."""

from itertools import product

import pytest

from sandbox.files.language import LANGUAGES, Language
from sandbox.files.settings import Setup
from sandbox.model.gesture import HandBack
from sandbox.presenters.game_views import SeatView
from sandbox.window.layer import Layer
from sandbox.window.layout import Rect, Stack
from sandbox.window.panels.game import draw_seats
from sandbox.window.widgets import Form
from tests.window.test_invitation import join
from tests.window.test_play import COINS, DOCK, begin

STRAY = [(-60, 0), (-80, -50)]


@pytest.mark.parametrize("by_key", [False, True])
def test_the_button_or_its_key_hands_back_only_after_a_foul(window, by_key):
    game = begin(window, real_hand=True, on_foul="pass")
    window.key("b")
    assert (game.turns, "hand_back" in window.app.form.controls) == ((), False)
    window.drag_on_table(STRAY)
    assert "Move or hand back" in window.app.form.written
    window.key("b") if by_key else window.click("hand_back")
    assert (game.turns[-1].handed_back, game.to_move) == (True, 0)
    assert "hand_back" not in window.app.form.controls
    window.drag_on_table(DOCK)
    assert game.turns[-1].verdict.legal


def test_a_hand_back_drops_the_coin_in_hand(window):
    game = begin(window, real_hand=True, on_foul="pass")
    window.drag_on_table(STRAY)
    window.drag_on_table(STRAY, let_go=False)
    window.key("b")
    window.release(window.app.pointer)
    window.settle()
    assert (len(game.turns), game.position.coins, game.state.fouls) == (2, COINS, (1, 0))


def test_the_foul_can_still_be_read_once_a_bot_has_handed_back(window):
    game = begin(window, ("human", "easy"), COINS[:2], True, on_foul="pass", win="misere")
    window.drag_on_table(STRAY)
    assert game.turns[-1].handed_back
    assert any(text.endswith("another coin. Foul 1 of 3.") for text in window.app.form.written)


def test_the_hint_and_the_review_show_a_hand_back(window):
    game = begin(window, coins=COINS[:2], real_hand=True, on_foul="pass", win="misere")
    window.drag_on_table(STRAY)
    window.key("h")
    assert window.screen.source.hints.shown.move == HandBack()
    window.drag_on_table(DOCK)
    window.click("ending.review")
    window.key("n")
    assert Language("en")("review.better_hand_back") in window.app.form.written
    window.key("enter", "right", "right")
    window.key("end")
    winners = [seat.active for seat in window.screen.source.view(window.app.services.say).seats]
    assert (game.winner, winners) == (0, [False, True])


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_choice_and_the_counts_fit_beside_the_players(code):
    say = Language(code)
    form = Form(Layer(600 / 720), say, None, None)
    for count, flips, left in product((2, 3, 6), (False, True), (None, 300.0)):
        name, note = say("seat.player", n=count), say("seat.may_hand_back")
        seat = SeatView(name, note, "person", True, True, True, False, 0, 1, 2, left, True)
        draw_seats(form, Stack(Rect(0, 0, 260, 300)), [seat] * count, flips=flips)
    assert set(form.clipped) == set()


def test_the_host_of_a_shared_table_hands_back_a_guests_foul(window, monkeypatch):
    monkeypatch.setattr("sandbox.window.navigation.new_seed", lambda: 7)
    window.app.services.remember(setup=Setup(on_foul="pass", real_hand=True))
    window.click("invite", "sheet.confirm", "sheet.first.next", "sheet.first.next", "sheet.start")
    window.until(lambda: window.app.go.sheet)
    table = window.screen.game
    with join(table) as guest:
        guest.await_turn()
        coin = max(table.game.position.coins, key=lambda each: each.y)
        guest.drag([coin.centre, (coin.x, coin.y + 25)])
        window.until(lambda: "hand_back" in window.seen.can and not window.app.go.sheet)
        window.settle()
        window.click("hand_back")
        guest.until(lambda: len(guest.turns) == 2)
        assert guest.game().turns[-1].handed_back
