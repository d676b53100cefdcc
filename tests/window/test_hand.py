"""The hand in the window: what it shows, and that its results reach the match."""

import numpy as np
import pytest
from PIL import ImageChops

from sandbox.files.language import LANGUAGES
from sandbox.files.scenes import load_scene
from sandbox.model.options import Conditions
from sandbox.model.scene import Scene
from sandbox.presenters.live_hand import Refusal, RefusalReason
from support.coins import heads, tails

ROW = (heads("a", 1, -20, 0), tails("b", 1, 0, 0), heads("c", 1, 20, 0), tails("d", 1, 0, 90))


def begin(window, coins=ROW, **conditions):
    window.app.go.play(Scene(coins), None, 1, conditions=Conditions(**conditions))
    window.settle()
    return window.screen.source


def click(window, place):
    window.tap(window.on_table(place))
    window.settle()


def test_the_first_lesson_is_solved_by_dragging_one_coin_onto_the_other(window):
    window.app.go.lesson_or_puzzle("lessons/join")
    window.settle()
    window.drag_on_table(
        [coin.centre for coin in window.screen.source.game.position.coins], speed=900
    )
    assert window.app.services.settings.solved == ("lessons/join",)


def test_the_roll_lesson_is_solved_by_a_drop_on_the_ring(window):
    window.app.go.lesson_or_puzzle("lessons/roll")
    window.settle()
    game = window.screen.source.game
    move = next(move for move in game.moves if move.coin == "a")
    x, y = game.position.coin("a").centre
    window.drag_on_table([(x, y), (x - 15, y + 30), move.at], speed=600)
    assert window.app.services.settings.solved == ("lessons/roll",)


def test_clicks_select_explain_and_play(window):
    play, say = begin(window), window.app.services.say
    click(window, (0, 90))
    assert say("hand.selected") in window.app.form.written
    window.key("escape")
    assert (window.screen.source, play.in_hand) == (play, None)
    click(window, (0, 90))
    click(window, (0, 0))
    assert say("refusal.same_face_title") in window.app.form.written
    click(window, (20, 0))
    assert [turn.verdict.touches for turn in play.game.turns] == [("c",)]


def test_only_the_coins_that_can_move_are_marked_and_only_within_their_rims(window):
    begin(window)
    marked = window.screenshot()
    window.key("a")
    table = window.app.layout.table
    changed = np.asarray(ImageChops.difference(marked, window.screenshot())).any(axis=2)
    rows, columns = np.nonzero(changed[:, : round(table.right)])
    x, y = window.on_table(ROW[3].centre)
    assert len(rows) > 20
    assert np.hypot(columns - x, rows - y).max() < ROW[3].radius * window.screen.view.camera.scale


def test_a_real_hand_shows_its_warning(window):
    play = begin(window, real_hand=True)
    window.drag_on_table([(0, 90), (20, 40), (20, 16)], speed=100, let_go=False)
    assert window.app.services.say("hand.shove") in window.app.form.written
    assert play.finger.position.coin("c") == ROW[2]


def test_the_end_says_why_nothing_can_move(window):
    play = begin(window, (*ROW[:2], heads("c", 1, 60, 0)))
    window.drag_on_table([(60, 0), (0, 0)])
    window.move((5, 300))
    window.frames()
    assert play.game.over
    assert any("Pinned coins: 1." in text for text in window.app.form.written)
    window.move(window.on_table((0, 0)))
    window.frames()
    assert window.app.services.say("refusal.pinned") in window.app.form.written


@pytest.mark.parametrize("code", LANGUAGES)
def test_every_reason_fits_the_card(window, monkeypatch, code):
    window.app.services.remember(language=code)
    window.app.go.play(load_scene("join"))
    window.settle()
    for reason in RefusalReason:
        refusal = Refusal(reason, ROW[0], None, tails("b", 500, 0, 0))
        monkeypatch.setattr(type(window.screen.source.hand), "refusal", refusal)
        window.app.frame()
        assert refusal.words(window.app.services.say)[1] in window.app.form.written
        assert window.app.form.clipped == []
