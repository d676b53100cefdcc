"""The newer options, tosses and plug-ins in the window."""

from dataclasses import replace
from pathlib import Path

import pytest

from sandbox import HouseRule, Outcome, Scene, load_record, play_match, save_record
from sandbox.files.plugins import load_plugins
from sandbox.files.saves import saved_games
from sandbox.files.settings import load_settings, settings_path
from sandbox.model.options import Conditions, FlipRule, Rules
from sandbox.model.plugins import offering
from sandbox.presenters.game_table import TablePhase
from support.coins import heads, scattered

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_sheet_sets_up_a_game_with_plugins_and_the_next_run_does_without_them(window):
    with offering(each for path in EXAMPLES.glob("*.py") for each in load_plugins(path)):
        window.click("friend", "sheet.seat.1.previous", "sheet.first.next", "sheet.page.table")
        window.click("sheet.cafe_table", "sheet.rim", *["sheet.heads.next"] * 4, "sheet.page.rules")
        window.click("sheet.win.misere", "sheet.leave.cluster", "sheet.idle_limit.next")
        window.click("sheet.page.house", "sheet.house.flip-landing", "sheet.start")
        game = window.screen.source.game
        rules, table = game.state.rules, game.position.table
        assert (rules.win, rules.idle_limit, rules.house[0].name) == ("misere", 20, "flip-landing")
        assert ([each.kind for each in table.obstacles], table.edge) == (["cup", "saucer"], "rim")
        assert sum(coin.face == "heads" for coin in game.position.coins) == 4
        window.key("enter", "enter", "enter")
        assert [game.players[turn.player] for turn in game.turns] == ["human", "miser"]
    setup = load_settings(settings_path()).setup
    assert (setup.players, setup.rules().house, setup.win) == (("human", "easy"), (), "misere")


@pytest.mark.parametrize("style", ["free", "cluster", "mover"])
def test_a_tossed_coin_spins_in_the_air_however_it_falls(window, style):
    coins = heads("a", 10, -40, 0), heads("b", 10, 40, 0)
    scene, endings = Scene(coins, rules=Rules(flip=FlipRule(style, toss=True))), set()
    for seed in range(4):
        window.app.go.play(scene, seed=seed)
        window.settle()
        play, faces = window.screen.source, ["heads"]
        play.flip(coins[0])
        while play.phase is TablePhase.TOSSING:
            assert play.shown_state.flips == (0, 0)
            faces.append(play.frame().poses[-1].face)
            window.frames()
        assert sum(a != b for a, b in zip(faces, faces[1:], strict=False)) >= 6  # noqa: RUF007
        assert faces[-1] == play.game.position.coin("a").face
        assert play.shown_state is play.game.state
        endings.add(faces[-1])
    assert endings == {"heads", "tails"}


class OneMove(HouseRule):
    name = "one move"

    def outcome(self, state):
        return Outcome(state.last_movers[0]) if state.last_movers else None


def test_a_house_rules_ending_is_told_and_its_record_replays_without_it(window, tmp_path):
    scene = scattered(6).with_house(OneMove())
    window.app.go.play(replace(scene, scatter_seed=1))
    window.settle()
    window.key("enter", "enter", "enter")
    assert "house rule has ended" in window.seen.card.text
    save_record(play_match(scene, ["random"] * 2), tmp_path / "game.json")
    window.app.go.replay(load_record(tmp_path / "game.json"))
    window.settle()
    window.click("last")
    assert window.screen.source.view(window.app.services.say).shown == 1
    window.click("first", "play_on")
    assert '"one move"' in window.app.services.notice.text


class FailsToJudge(HouseRule):
    name = "fails to judge"

    def outcome(self, state):
        return 1 / 0 if state.last_movers else None


class FailsToAllow(HouseRule):
    name = "fails to allow"

    def allows(self, state, move):
        return 1 / 0 if state.last_movers else True


@pytest.mark.parametrize(("rule", "clock"), [(FailsToJudge(), 0), (FailsToAllow(), 60)])
def test_a_rule_that_raises_is_shown_and_the_game_is_kept(window, rule, clock):
    scene = replace(scattered(6).with_house(rule), scatter_seed=1)
    window.app.go.play(scene, conditions=Conditions(clock=clock))
    window.settle()
    window.key("enter", "enter", "enter")
    window.game_window.on_draw()
    window.game_window.tick()
    assert any("ZeroDivisionError" in text for text in window.app.form.written)
    window.click("halted.home") if clock else window.key("escape")
    assert "friend" in window.app.form.controls
    (saved,) = saved_games()
    assert len(load_record(saved).turns) == 1
