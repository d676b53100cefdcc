"""The one outcome, and its compiled twin."""

import math
import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.bots.tree_search import tree_search
from sandbox.game.game import Game
from sandbox.model.gesture import Flick, Flip
from sandbox.model.options import FlipRule, FlipStyle, OnFoul, Rules
from sandbox.model.scene import Scene
from sandbox.model.state import GameState
from sandbox.rules.board import NOBODY, Board, Scratch, new_rng
from sandbox.rules.effect import play
from sandbox.rules.generator import any_move
from sandbox.rules.loading import load_board
from sandbox.rules.moves import move_of
from sandbox.rules.outcome import UNDECIDED, outcome, winner_on
from sandbox.rules.playouts import pick_move, playout
from sandbox.rules.turns import apply_move
from support.coins import heads
from support.games import random_flip_rule, random_opening

BOARD, SCRATCH = Board.new(), Scratch.new()


def after_foul(state):
    if state.rules.on_foul is OnFoul.RETRY:
        return state
    out = state.out | {state.to_move} if state.rules.on_foul is OnFoul.LOSE else state.out
    return replace(state, to_move=state.next_player(), out=out)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6), st.integers(2, 6), st.sampled_from(OnFoul), st.floats(0, 0.7))
def test_the_twin_agrees_at_every_turn_of_a_game_with_fouls(seed, players, on_foul, foul_rate):
    rng, draws = random.Random(seed), new_rng(seed)
    state = random_opening(rng, most_coins=6)
    flip = random_flip_rule(rng, players)
    rules = replace(state.rules, players=players, on_foul=on_foul, flip=flip)
    state = GameState(state.position, rules, losers={rng.randrange(players)})
    load_board(state, BOARD)
    while (ended := outcome(state)) is None:
        assert winner_on(BOARD, any_move(BOARD, SCRATCH)) == UNDECIDED
        if rng.random() < foul_rate:
            state = after_foul(state)
            load_board(state, BOARD)
            continue
        assert pick_move(BOARD, SCRATCH, draws)
        state = apply_move(state, move_of(state, SCRATCH.choice, 0.5))
        play(BOARD, SCRATCH, SCRATCH.choice, 0.5, True)
    winner = NOBODY if ended.winner is None else ended.winner
    assert winner_on(BOARD, any_move(BOARD, SCRATCH)) == winner
    assert playout(load_board(state, BOARD), SCRATCH, draws) == winner
    assert tree_search(state).chances == tuple(seat == winner for seat in range(players))


@pytest.mark.parametrize("players", [2, 3])
def test_a_player_who_could_only_flip_and_passes_by_a_foul_does_not_win(players):
    coins = heads("a", 10, -60, 0), heads("b", 10, 0, 0).flipped()
    rules = Rules(players, on_foul=OnFoul.PASS, flip=FlipRule(FlipStyle.CLUSTER))
    game = Game(Scene(coins, rules=rules))
    game.play(Flip("a"))  # player 0 spends the token, and leaves two tails: only flips remain
    for _ in range(players - 1):
        assert game.play(Flick("b", 300, math.pi / 2)).verdict.foul
    assert (game.over, game.to_move, game.winner) == (True, 0, 0)
    assert tree_search(game.state).chances[0] == 1
    assert playout(load_board(game.state, BOARD), SCRATCH, new_rng(0)) == 0
