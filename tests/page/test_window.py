"""The host in the real window, and a guest in Chromium."""

from sandbox.files.records import load_record
from sandbox.files.saves import saved_games
from sandbox.files.settings import Setup
from sandbox.rules.paths import find_path
from support.browser import easiest_move
from support.driver import Driver


def test_a_phone_plays_a_whole_game_against_the_window(display, device, monkeypatch):
    monkeypatch.setattr("sandbox.window.navigation.new_seed", lambda: 3)
    phone = device()
    with Driver() as window:
        window.app.services.remember(setup=Setup(coins=4))
        window.click("invite", "sheet.confirm", "sheet.first.next", "sheet.start")
        table = window.screen.game
        window.until(lambda: window.app.go.sheet)
        phone.sit(table.invitation.links[0], "Bo")
        while not (game := phone.game).over:
            if game.to_move == 0:
                window.until(lambda: "move" in window.seen.can and not window.app.go.sheet)
                window.settle()
                meant = easiest_move(game)
                window.drag_on_table(find_path(game.position, meant), speed=600)
            else:
                meant = phone.play(easiest_move)
            window.until(lambda: len(table.game.turns) > len(game.turns))
            made = table.game.turns[-1].verdict
            assert (made.legal, made.coin, made.touches) == (True, meant.coin, meant.touches)
        assert len(game.turns) >= 2
        window.until(lambda: window.seen.phase == "over")
        phone.sees("ending.again")
        assert window.seen.status == ("You win", "Bo wins")[game.winner]
    assert load_record(saved_games()[0]).players[1] == "Bo"
