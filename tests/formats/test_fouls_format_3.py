"""The samples here are frozen: every later release must open them with these values."""

from pathlib import Path

from sandbox import Flip, Game, HandBack, Outcome, Reason, load_record, save_record
from sandbox.files.gestures import load_gestures

HERE = Path(__file__).parent


def test_a_record_of_format_3():
    record = load_record(HERE / "record-3.json")
    assert [turn.player for turn in record.turns] == [0, 1, 0, 1, 0, 1, 2]
    assert [turn.penalty for turn in record.turns[::2]] == ["pass", "pass", "lose", "pass"]
    assert [turn.handed_back for turn in record.turns[1::2]] == [True, True, False]
    assert record.scene.rules.idle_limit == 10
    state = Game.from_record(record).state
    assert (state.still_in, state.to_move, state.fouled_by) == ((1, 2), 1, 2)


def test_the_fouls_of_format_2_stand_and_the_game_goes_on_under_the_new_penalty(tmp_path):
    record = load_record(HERE / "record-2-fouls.json")
    game = Game.from_record(record)
    assert [state.to_move for state in game.states] == [0, 1] * 5
    assert (game.over, game.state.out, game.state.fouls) == (False, set(), (5, 0))
    game.play(HandBack())
    game.play(Flip("a"))
    assert game.outcome == Outcome(1, Reason.FOULS)
    save_record(game.record(), tmp_path / "game.json")
    assert Game.from_record(load_record(tmp_path / "game.json")).states == game.states


def test_a_script_that_hands_back():
    assert load_gestures(HERE / "gestures-1-hand-back.json") == (Flip("a"), HandBack())
