from dataclasses import replace

import pytest

from sandbox.bots.matches import bot_seat, play_match, resume_match
from sandbox.files.records import load_record, save_record
from sandbox.files.saves import Autosave, saved_games
from sandbox.game.match import Match, Phase
from sandbox.game.seat import Seat
from sandbox.model.errors import IllegalMoveError
from sandbox.model.gesture import Flick
from sandbox.model.options import FlipRule, FlipStyle
from sandbox.model.state import Outcome, Reason
from sandbox.rules.moves import legal_moves
from support.coins import scattered


class Own:
    def __init__(self, name):
        self.name = name

    def choose(self, state, seed):
        return legal_moves(state)[0]


def against_a_bot(coins=6, **options):
    return Match(scattered(coins), [Seat.person(), bot_seat("easy")], 3, first=0, **options)


def take_turn(match):
    match.play(match.game.moves[0])
    match.play_out()


def test_only_the_seat_to_move_can_move():
    match = against_a_bot()
    with pytest.raises(IllegalMoveError, match=r"player 0 \(human\)"):
        match.plan()
    match.play(match.game.moves[0])
    assert match.phase is Phase.BOT
    for action in (match.game.moves[0], Flick("1", 100, 0)):
        with pytest.raises(IllegalMoveError, match=r"player 1 \(easy\)"):
            match.play(action)


def test_a_planned_turn_changes_nothing_until_it_is_committed():
    match = against_a_bot()
    match.play(match.game.moves[0])
    before, turn = match.record(), match.plan()()
    assert match.record() == before
    match.commit(turn)
    assert (match.game.turns[-1], match.phase) == (turn, Phase.PERSON)


def test_undo_takes_back_the_reply_too_and_the_bot_replies_as_before():
    match = against_a_bot()
    take_turn(match)
    record = match.record()
    match.undo()
    assert (match.game.turns, match.can_undo) == ((), False)
    match.redo()
    assert match.record() == record
    match.undo()
    take_turn(match)
    assert match.record() == record


@pytest.mark.parametrize("turns", [0, 3])
def test_a_resumed_game_of_bots_goes_on_as_it_would_have(turns):
    record = play_match(scattered(6), ["easy", "random"], 5)
    assert resume_match(record, turns).play_out().record() == record


@pytest.mark.parametrize("name", ["miser", "human", "easy"])
def test_a_recorded_bot_of_ones_own_never_resumes_as_a_person(name, tmp_path):
    match = Match(scattered(6), [bot_seat(Own(name)), Seat.person("Ann")], first=0)
    save_record(match.record(), tmp_path / "game.json")
    resumed = resume_match(load_record(tmp_path / "game.json"))
    assert [(seat.name, seat.is_bot, seat.stand_in) for seat in resumed.seats] == [
        (name, True, True),
        ("Ann", False, False),
    ]
    assert resumed.play_out().record().bots == (0,)


def test_a_bot_is_recognised_in_a_record_that_does_not_mark_it():
    record = replace(play_match(scattered(4), [Own("miser"), "random"]), bots=())
    assert [seat.stand_in for seat in resume_match(record).seats] == [True, False]


def test_each_turn_is_saved_and_a_finished_game_is_not_overwritten_by_an_undo():
    match = against_a_bot(4, autosave=Autosave())
    while match.phase is Phase.PERSON:
        take_turn(match)
        assert [load_record(path) for path in saved_games()] == [match.record()]
    assert match.outcome == Outcome(match.game.turns[-1].player, Reason.NO_MOVE)
    match.undo()
    assert sorted(load_record(path).over for path in saved_games()) == [False, True]


@pytest.mark.parametrize("style", FlipStyle)
def test_an_exact_game_saves_and_resumes_to_the_same_states(style, tmp_path):
    scene = scattered(6, flip=FlipRule(style))
    match = Match(scene, [bot_seat("random"), bot_seat(Own("own"))], 2, exact=True).play_out()
    save_record(match.record(), tmp_path / "game.json")
    resumed = resume_match(load_record(tmp_path / "game.json"))
    assert (resumed.game.states, resumed.phase) == (match.game.states, Phase.OVER)
