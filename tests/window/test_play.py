import math
from itertools import groupby
from types import SimpleNamespace

import pytest

from sandbox.art.palette import CORAL
from sandbox.bots.matches import bot_seat
from sandbox.files.language import LANGUAGES
from sandbox.files.records import load_record
from sandbox.files.saves import saved_games
from sandbox.files.scenes import load_scene
from sandbox.game.hand import Hand
from sandbox.game.match import Match, Phase
from sandbox.game.seat import Seat
from sandbox.model.gesture import Flick, Push, Stroke
from sandbox.model.move import Kind, Move
from sandbox.model.options import REFEREES, Conditions, FlipRule, FlipStyle, OnFoul, Rules
from sandbox.model.scene import Scene
from sandbox.physics.perform import perform
from sandbox.presenters.game_table import TablePhase
from sandbox.presenters.hints import Hint, outlook_words
from sandbox.rules.moves import legal_moves
from support.coins import heads, tails
from support.driver import RIGHT

COINS = (heads("a", 500, -60, 0), tails("b", 1, 0, 0), heads("c", 10, 60, 40), tails("d", 5, 0, 70))
DOCK = [(-60, 0), (-21, 0)]  # about 2 mm further than the coin can go


def begin(window, players=None, coins=COINS, real_hand=False, **rules):
    conditions = Conditions(real_hand=real_hand)
    window.app.go.play(Scene(coins, rules=Rules(**rules)), players, 1, conditions=conditions)
    window.settle()
    return window.screen.source.game


def test_a_drag_that_overshoots_docks_and_passes_the_turn(window):
    game = begin(window)
    window.drag_on_table(DOCK)
    assert game.turns[0].verdict.touches == ("b",)
    assert game.position.coin("b") == COINS[1]
    assert game.to_move == 1
    assert "The 500 joined the 1." in window.app.form.written


def test_the_recorded_stroke_plays_again_to_the_same_table(window):
    game = begin(window)
    window.drag_on_table([(-55, 3), (-40, 30), (-8, 70)], speed=330)
    (stroke,) = game.turns[0].gestures
    assert isinstance(stroke, Stroke)
    assert perform(game.states[0].position, stroke).settled == game.turns[0].settled


def test_a_push_on_the_rim_docks(window):
    game = begin(window)
    window.drag_on_table([(-90, 0), (-41, 0)], speed=60)
    assert (game.turns[0].verdict.coin, game.turns[0].verdict.kind) == ("a", "join")


def test_a_hard_shove_scatters_coins_and_all_ease_back(window):
    game = begin(window, real_hand=True)
    window.drag_on_table([(-60, 0), (30, 0)], speed=900)
    assert game.turns[0].verdict.foul == "disturbed"
    assert game.turns[0].settled.coin("b").x > 20
    assert (game.position.coins, game.to_move) == (COINS, 0)
    assert "Foul: disturbed" in window.app.form.written


@pytest.mark.parametrize("with_shift", [False, True])
def test_a_flick_goes_away_from_the_pull(window, with_shift):
    game = begin(window, referee=REFEREES["flick"])
    pull = [(-60, 0), (-60 - 62 / window.screen.view.camera.scale, 0)]
    how = {"modifiers": window.keys.MOD_SHIFT} if with_shift else {"button": RIGHT}
    window.drag_on_table(pull, **how)
    (flick,) = game.turns[0].gestures
    assert isinstance(flick, Flick)
    assert (flick.angle, flick.offset) == (0, 0)
    assert game.turns[0].verdict.kind == "join"


def test_the_words_of_a_miss_stay_in_sight_when_the_coin_does_not(window):
    game = begin(window, moves_by="flick")
    window.drag_on_table([(60, 40), (60 - 130 / window.screen.view.camera.scale, 40)])
    table = window.app.layout.table
    x, y = window.on_table(game.turns[0].settled.coin("c").centre)
    assert x > table.right + 100
    above_the_trail = window.screenshot().crop((table.right - 80, 0, table.right, y - 20))
    assert CORAL in {colour for _, colour in above_the_trail.getcolors(2**20)}


def test_a_touch_that_moves_nothing_costs_nothing(window):
    game = begin(window, on_foul=OnFoul.LOSE)
    window.drag_on_table([(-60, 0)])
    window.drag_on_table([(-100, -20), (-100, 20)])
    assert (game.turns, game.to_move) == ((), 0)


@pytest.mark.parametrize("mishap", ["undo", "blur", "escape", "help"])
def test_a_slide_that_is_interrupted_does_not_count(window, mishap):
    game = begin(window, on_foul=OnFoul.LOSE)
    window.drag_on_table([(60, 40), (24, 70)])
    before = game.position
    window.drag_on_table([(-60, 0), (-40, 0)], let_go=False)
    if mishap == "blur":
        window.game_window.on_deactivate()
    else:
        window.key({"undo": "u", "escape": "escape", "help": "f1"}[mishap])
    window.release(window.app.pointer)
    window.settle()
    assert (len(game.turns), window.screen.view.position) == (1, before)


def test_a_stray_click_of_another_button_does_not_end_a_drag(window):
    game = begin(window)
    window.drag_on_table([(-60, 0), (-40, 0)], let_go=False)
    window.press(window.app.pointer, RIGHT)
    window.release(window.app.pointer, RIGHT)
    window.frames(30)
    assert window.screen.source.finger.holding
    assert game.turns == ()


def test_undo_and_redo_step_over_the_computers_turn_and_are_saved(window):
    game = begin(window, ("human", "medium"))
    window.drag_on_table(DOCK)
    played = game.turns
    assert [turn.player for turn in played] == [0, 1]
    window.click("undo")
    assert game.position.coins == COINS
    assert load_record(saved_games()[0]).turns == ()
    window.key("y", modifiers=window.keys.MOD_ACCEL)
    assert game.turns == played


def test_undo_while_the_computer_moves_takes_back_only_ones_own_move(window):
    game = begin(window, ("human", "easy"))
    window.drag_on_table(DOCK, let_go=False)
    window.release(window.app.pointer)
    while not (
        window.screen.source.phase is TablePhase.SHOWING and window.screen.game.frame().pressed
    ):
        window.wait_for_jobs()
        window.frames()
    window.key("u")
    assert (game.turns, game.position.coins) == ((), COINS)


def test_the_whole_game_by_keyboard_from_the_start_screen(window):
    window.key("down", "down", "enter", "enter")
    game = window.screen.source.game
    assert game.players == ("human", "easy")
    while not game.over:
        window.key("right", "right", "enter", "right", "up", "enter")
    assert all(turn.verdict.legal for turn in game.turns)
    assert ("You win" if game.winner == 0 else "Computer wins") in window.app.form.written
    window.key("enter")
    assert window.screen.source.game is not game


def test_continue_finds_the_game_where_it_was_left(window):
    game = begin(window)
    window.drag_on_table(DOCK)
    window.click("tab.table", "surface.ice", "home", "continue")
    assert window.screen.source.game is not game
    assert window.screen.source.game.state == game.state


def test_a_hint_is_a_legal_move_with_its_path_and_outlook(window):
    game = begin(window)
    window.click("hint")
    hint = window.screen.source.hints.shown
    outlook = outlook_words(window.app.services.say, hint)
    assert any(outlook in text for text in window.app.form.written)
    window.drag_on_table(hint.path)
    assert game.turns[0].verdict.touches == hint.move.touches


def double_click(window, place):
    for _ in range(2):
        window.tap(window.on_table(place))
    window.settle()


def test_the_button_flips_a_free_coin_for_a_token_and_a_double_click_does_not(window):
    game = begin(window, flip=FlipRule(FlipStyle.FREE, tokens=2))
    double_click(window, (-60, 0))
    assert (game.turns, window.screen.source.in_hand) == ((), None)
    window.click("flip")
    double_click(window, (-60, 0))
    assert game.position.coin("a").face == "tails"
    assert (game.state.tokens(0), game.state.tokens(1), game.to_move) == (1, 2, 1)


@pytest.mark.parametrize("keyboard", [False, True])
def test_a_mover_flip_and_its_slide_are_one_turn(window, keyboard):
    game = begin(window, flip=FlipRule(FlipStyle.MOVER))
    if keyboard:
        window.key("right", "f", "enter", "enter")
    else:
        window.tap(window.on_table((-60, 0)))
        window.click("flip")
        window.drag_on_table([(-60, 0), (0, 35), (36, 40)])
    (turn,) = game.turns
    assert (turn.verdict.flip, turn.verdict.touches, game.state.tokens(0)) == (True, ("c",), 0)


@pytest.mark.parametrize(("style", "ringed"), [("free", "b"), ("cluster", "bc")])
def test_a_hint_to_flip_rings_each_coin_that_would_turn(window, style, ringed):
    coins = (heads("a", 500, -60, 0), tails("b", 1, 0, 0), heads("c", 1, 20, 0))
    game = begin(window, coins=coins, flip=FlipRule(style))
    window.screen.source.hints.shown = Hint(Move("b", Kind.FLIP), ())
    over = window.screen.game.frame().over
    rings = [mark.at for mark in over if getattr(mark, "style", "") == "halo"]
    assert rings == [game.position.coin(coin).centre for coin in ringed]


def test_with_no_house_rule_a_double_click_and_f_are_harmless(window):
    game = begin(window, on_foul=OnFoul.LOSE)
    double_click(window, (-60, 0))
    window.key("f", "right", "f")
    assert game.turns == ()


def test_quick_clicks_on_two_coins_flip_neither(window):
    game = begin(window, flip=FlipRule(FlipStyle.FREE))
    for place in ((-60, 0), (0, 0)):
        window.tap(window.on_table(place))
    window.settle()
    assert [turn.verdict.kind for turn in game.turns] == ["join"]


def test_a_click_that_wobbles_is_no_foul_even_when_strict(window):
    game = begin(window, referee=REFEREES["strict"])
    window.drag_on_table([(-60, 0), (-60 + 2.5 / window.screen.view.camera.scale, 0)])
    assert game.turns == ()


def test_undo_with_nothing_of_ones_own_to_take_back_does_nothing(window):
    begin(window)
    window.key("u")
    assert saved_games() == []
    game = begin(window, ("easy", "human"))
    window.key("u")
    assert (len(game.turns), game.can_redo) == (1, False)


def test_undoing_a_finished_game_keeps_its_record(window):
    begin(window, coins=COINS[:2])
    window.drag_on_table(DOCK)
    window.key("u")
    assert sorted(load_record(path).over for path in saved_games()) == [False, True]


def test_the_computers_level_outlasts_a_game_with_a_friend(window):
    window.click("computer", "sheet.seat.1.next", "sheet.start", "home", settle=False)
    window.click("friend", "sheet.start", "home", "computer", "sheet.start", settle=False)
    assert window.screen.source.game.players == ("human", "medium")


def test_tuning_changes_a_game_and_the_same_shot_again_does_not(window):
    game = begin(window, coins=(COINS[0], tails("b", 1, 0, 80)))
    window.flick("a", 60)
    first = window.screen.source.finger.shot
    window.click("tab.table", "surface.cloth", "again")
    cloth, wood = game.position.table.surface, first.before.table.surface
    assert window.screen.source.finger.shot.distance / first.distance == pytest.approx(
        wood.friction / cloth.friction, rel=0.01
    )
    assert len(game.turns) == 1


def test_the_new_game_sheet_sets_every_rule_and_is_remembered(window):
    window.click("friend", "sheet.players.3", "sheet.seat.2.previous")
    window.click("sheet.page.table", "sheet.coins.next")
    window.click("sheet.currency.euro", "sheet.surface.next")
    window.click("sheet.page.rules", "sheet.referee.strict")
    window.click("sheet.on_foul.pass", "sheet.leave.cluster", "sheet.page.flips")
    window.click(*["sheet.flip.next"] * 3)
    window.click(*["sheet.tokens.previous"] * 2, "sheet.stuck_only")
    window.click("sheet.start", settle=False)
    game = window.screen.source.game
    flip = FlipRule(FlipStyle.MOVER, None, stuck_only=True)
    assert game.scene.rules == Rules(3, REFEREES["strict"], "pass", "cluster", flip)
    assert game.players == ("human", "human", "master")
    assert [coin.currency for coin in game.position.coins] == ["euro"] * 13
    assert game.position.table.surface.name == "cloth"
    assert window.app.services.settings.setup.scene().rules == game.scene.rules


def test_a_finished_scene_has_no_winner(window):
    window.app.go.play(load_scene("finished"))
    assert "No winner" in window.app.form.written


def test_zooming_keeps_the_point_under_the_pointer_and_a_dozen_pixels_never_shove(window):
    game = begin(window, real_hand=True)
    pointer = window.on_table((-30, 10))
    window.game_window.on_mouse_scroll(pointer[0], 720 - pointer[1], 0, 3)
    window.settle()
    assert math.dist(window.on_table((-30, 10)), pointer) < 1
    window.type("-" * 20)
    window.settle()
    scale = window.screen.view.camera.scale
    assert scale < 1.6
    window.drag_on_table([(-60, 0), (-23.25 + 12 / scale, 0)])
    assert game.turns[0].verdict.kind == "join"


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_level_stands_in_for_a_recorded_bot_that_is_not_at_hand(window, code):
    own = SimpleNamespace(name="Greedy", choose=lambda state, seed: legal_moves(state)[0])
    window.app.services.remember(language=code)
    window.app.go.play_on(Match(Scene(COINS), [bot_seat(own), Seat.person()]).record())
    assert "Greedy" in window.app.services.notice.text
    window.settle()
    assert [turn.player for turn in window.screen.source.game.turns] == [0]
    assert window.app.form.clipped == []


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_game_that_the_bots_give_up_says_so(window, monkeypatch, code):
    monkeypatch.setattr("sandbox.game.match.PATIENCE", 1)
    shove = Push(((-90, 0), (0, 0)))
    monkeypatch.setattr(Hand, "gestures", lambda *_: (shove,))
    window.app.services.remember(language=code)
    begin(window, ("random", "random"))
    assert window.screen.source.match.phase is Phase.ABANDONED
    said = {window.app.services.say(key) for key in ("play.abandoned", "seat.no_winner")}
    assert said <= set(window.app.form.written)
    assert window.app.form.clipped == []


def test_a_turn_and_its_reply_pass_through_the_phases_in_order(window):
    begin(window, ("human", "easy"))
    window.drag_on_table(DOCK, let_go=False)
    window.release(window.app.pointer)
    phases = []
    while window.app.working:
        phases.append(window.screen.source.phase)
        window.wait_for_jobs()
        window.frames()
    order = [TablePhase.SLIDING, TablePhase.SETTLING, TablePhase.PLANNING, TablePhase.SHOWING]
    assert [phase for phase, _ in groupby(phases)][:4] == order
    assert window.screen.source.phase is TablePhase.AT_REST


def test_an_empty_purse_is_not_tossed(window, home):
    (home / "empty.toml").write_text("[scatter]\ncount = 0")
    window.app.go.open_file(home / "empty.toml")
    window.app.frame()
    assert window.app.services.say("play.empty") in window.app.form.written
