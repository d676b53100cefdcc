from dataclasses import replace

import pytest

from sandbox.bots.matches import play_match
from sandbox.game.game import Game
from sandbox.game.hand import Hand
from sandbox.game.match import PATIENCE
from sandbox.model.errors import IllegalMoveError, InputError
from sandbox.model.gesture import Drag, Flick
from sandbox.model.move import Kind, Move
from sandbox.model.options import REFEREES, FlipRule, FlipStyle, Leave, OnFoul
from sandbox.rules.moves import has_move, legal_moves
from support.coins import scattered

STRICT, FLICK = REFEREES["strict"], REFEREES["flick"]


class Picky:
    """Plays the first legal move, changed by `change`."""

    def __init__(self, change=lambda move: move):
        self.change = change

    def choose(self, state, seed):
        return self.change(legal_moves(state)[0])


class Feeble(Hand):
    """Never gets a coin anywhere near another."""

    def gestures(self, state, move, seed=0):
        return (Flick(move.coin, 40, 0),)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"leave": Leave.CLUSTER},
        {"flip": FlipRule(FlipStyle.FREE, 2, toss=True)},
        {"flip": FlipRule(FlipStyle.CLUSTER)},
        {"flip": FlipRule(FlipStyle.MOVER, None, stuck_only=True)},
        {"flip": FlipRule(FlipStyle.MOVER, 2), "leave": Leave.CLUSTER},
    ],
)
def test_steady_bots_finish_without_a_foul_under_the_strict_referee(rules):
    record = play_match(scattered(8, referee=STRICT, **rules), ["random", "easy", "medium"], 4)
    assert record.players == ("random", "easy", "medium")
    assert all(turn.verdict.legal for turn in record.turns)
    assert record.over
    assert record.winner == record.turns[-1].player
    assert not has_move(Game.from_record(record).state)


def test_a_seed_repeats_and_each_turn_is_told():
    scene, told = scattered(6), []
    record = play_match(
        scene, ["easy", "random"], 1, first=1, on_turn=lambda g: told.append(g.turns)
    )
    assert record == play_match(scene, ["easy", "random"], 1, first=1)
    assert record != play_match(scene, ["easy", "random"], 2, first=1)
    assert record.turns[0].player == 1
    assert told == [record.turns[:count] for count in range(1, len(record.turns) + 1)]


@pytest.mark.parametrize("on_foul", OnFoul)
def test_a_flicked_game_with_fouls_ends(on_foul):
    scene = scattered(8, referee=FLICK, on_foul=on_foul)
    record = play_match(scene, ["random"] * 3, 2, hand=Hand(tremor=0.3, flicks=True))
    assert any(turn.verdict.foul for turn in record.turns)
    assert record.over
    assert record.winner is not None


@pytest.mark.parametrize("on_foul", [OnFoul.RETRY, OnFoul.PASS])
def test_a_steady_hand_takes_over_from_endless_fouls(on_foul):
    record = play_match(scattered(2, on_foul=on_foul), ["random"] * 2, hand=Feeble())
    assert [type(turn.gestures[0]) for turn in record.turns] == [Flick] * PATIENCE + [Drag]
    assert record.over


def test_a_game_that_no_hand_can_play_is_given_up(monkeypatch):
    monkeypatch.setattr("sandbox.game.match.STEADY", Feeble())
    record = play_match(scattered(2), ["random"] * 2, hand=Feeble())
    assert (len(record.turns), record.over, record.winner) == (2 * PATIENCE, False, None)


@pytest.mark.parametrize(
    "change",
    [
        lambda move: move,
        lambda move: replace(move, at=move.arcs[-1].point(1)),
        lambda move: Move(move.coin, move.kind, move.touches),
    ],
)
def test_a_bot_of_ones_own_can_play(change):
    record = play_match(scattered(4), [Picky(change), "random"], first=0)
    assert record.players == ("Picky", "random")
    assert all(turn.verdict.legal for turn in record.turns)
    assert record.over


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda move: None, "returned None"),
        (lambda move: replace(move, coin="z"), 'no coin "z"'),
        (lambda move: replace(move, kind=Kind.ROLL), "not a legal move"),
        (lambda move: replace(move, flip=True), "not a legal move"),
        (lambda move: replace(move, at=(190.0, 140.0)), "none of that move's arcs"),
    ],
)
def test_an_illegal_move_names_the_bot_and_the_cause(change, message):
    with pytest.raises(IllegalMoveError, match=f'"Picky" \\(player 0\\).*{message}'):
        play_match(scattered(4), [Picky(change), "random"], first=0)


@pytest.mark.parametrize(
    ("scene", "players", "message"),
    [
        (scattered(4, referee=REFEREES["off"]), ["random"] * 2, "need a referee"),
        (scattered(4), ["random"], "players must be from 2 to 6"),
        (scattered(4), ["human", "random"], 'no bot "human"'),
        (scattered(4), [Picky, "random"], "cannot play"),
        (scattered(4), "easy,strong", "a list"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(scene, players, message):
    with pytest.raises(InputError, match=message):
        play_match(scene, players)
