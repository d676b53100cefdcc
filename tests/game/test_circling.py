"""Under the cluster reading, a game may go round in circles for thousands of legal moves."""

from dataclasses import replace

import pytest

from benchmarks.moves_soak import varied_game
from sandbox.bots.levels import bot_named
from sandbox.bots.matches import bot_seat, play_match, resume_match
from sandbox.game.game import Game
from sandbox.game.match import Match, Phase
from sandbox.game.seat import Seat
from sandbox.model import limits
from sandbox.model.options import Leave, Rules
from sandbox.model.scene import Scene
from sandbox.model.state import GameState
from sandbox.model.table import Table
from sandbox.rules.board import Board, Scratch, new_rng
from sandbox.rules.loading import load_board
from sandbox.rules.playouts import playout
from sandbox.rules.turns import apply_move
from support.coins import heads, tails


def merry_go_round(idle_limit=None):
    """Four chains, each with a 1 that may leave its 10 for any other 10, since all reach a 500."""
    coins = []
    for number, x in enumerate((-300, -100, 100, 300)):
        coins += [
            heads(f"hub{number}", 500, x, 0),
            tails(f"left{number}", 10, x - 25, 0),
            tails(f"right{number}", 10, x + 25, 0),
            heads(f"rider{number}", 1, x + 46.75, 0),
        ]
    return Scene(tuple(coins), Table(900, 300), Rules(leave=Leave.CLUSTER, idle_limit=idle_limit))


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CIRCLING", 3)


def test_a_match_is_given_up_at_the_limit(low_limit):
    record = play_match(merry_go_round(), ["random", "random"], seed=1)
    game = Game.from_record(record)
    assert (record.over, record.winner, len(game.state.seen)) == (False, None, 3)
    assert game.moves


def test_with_an_idle_limit_no_match_is_given_up(low_limit):
    assert play_match(merry_go_round(idle_limit=2), ["random", "random"], seed=1).over


def test_an_exact_game_is_given_up_at_the_limit(low_limit):
    match = Match(merry_go_round(), [bot_seat("random")] * 2, 1, exact=True).play_out()
    assert (match.phase, match.outcome) == (Phase.ABANDONED, None)
    assert len(match.game.turns) >= 3


def test_a_game_with_a_person_in_it_is_never_given_up(low_limit):
    record = play_match(merry_go_round(), ["random", "random"], seed=1)
    seats = [bot_seat("random") if seat == record.to_move else Seat.person() for seat in (0, 1)]
    assert resume_match(record).phase is Phase.ABANDONED
    assert resume_match(record, seats=seats).phase is Phase.BOT


def test_a_playout_does_not_follow_the_circles_to_their_end():
    scene, _ = varied_game(1685)
    state = GameState(scene.position(), Rules(leave=Leave.CLUSTER, idle_limit=None))
    for turn in range(60):  # by now this game has found its circles
        state = apply_move(state, bot_named("random").choose(state, turn + 19998))
    state = replace(state, seen=frozenset())
    lengths = []
    for seed in range(10):
        board = load_board(state, Board.new())
        playout(board, Scratch.new(), new_rng(seed))
        lengths.append(board.turn.seen_count)
    assert max(lengths) == 200
