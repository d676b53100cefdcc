"""The kernels that a search stands on, against the plain rules."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from scipy.stats import chisquare

from sandbox.model.coin import Face
from sandbox.model.options import FlipRule, FlipStyle
from sandbox.model.state import GameState
from sandbox.rules.board import EVERY_MOVE, NOBODY, Board, Scratch, new_rng, new_rows
from sandbox.rules.effect import play
from sandbox.rules.generator import list_moves
from sandbox.rules.loading import copy_board, load_board
from sandbox.rules.moves import count_moves, has_move, legal_moves, move_of
from sandbox.rules.playouts import pick_move, playout
from sandbox.rules.turns import apply_move, pattern_of
from support.coins import heads, scattered
from support.games import class_of, classes, random_opening
from support.positions import state_of

SCRATCH = Scratch.new()


def board_of(state):
    return load_board(state, Board.new())


def listed(board):
    rows = new_rows(2000)
    return sorted(
        rows[: list_moves(board, SCRATCH, EVERY_MOVE, rows)][["coin", "pattern"]].tolist()
    )


def coins_on(board):
    coins = board.position
    return list(zip(coins.x, coins.y, coins.face, strict=True))[: coins.count]


@pytest.mark.parametrize("seed", range(40))
def test_a_board_that_is_played_on_keeps_step_with_the_state(seed):
    rng = random.Random(seed)
    state = random_opening(rng)
    if state.rules.players > 3:
        state = replace(state, out=frozenset({1, 2}))
    board, spare, draws = board_of(state), Board.new(), new_rng(seed)
    while pick_move(board, SCRATCH, draws):
        row, share, turned = SCRATCH.choice.copy(), rng.random(), rng.random() < 0.5
        move = move_of(state, row, share)
        assert class_of(move) in classes(state)
        seat, state = state.to_move, apply_move(state, move, lands_turned=turned)
        play(board, SCRATCH, row, share, turned)
        assert coins_on(board) == [(c.x, c.y, c.face is Face.TAILS) for c in state.position.coins]
        assert (board.turn.last_mover, board.turn.to_move) == (seat, state.to_move)
        if turned or not state.rules.tosses(move):
            assert row.pattern == board.position.pattern == pattern_of(state.position)
        copy_board(board, spare)
        assert listed(board) == listed(spare) == listed(load_board(state, spare))
    assert not has_move(state)


@pytest.mark.parametrize("style", list(FlipStyle))
@pytest.mark.parametrize("played", [0, 11])
def test_every_class_is_as_likely_as_any_other(style, played):
    scene = scattered()
    state = GameState(scene.position(2), scene.rules)
    for _ in range(played):
        state = apply_move(state, legal_moves(state)[0])
    state = replace(state, rules=replace(state.rules, flip=FlipRule(style)))
    board, drawn, rng = board_of(state), Counter(), new_rng(0)
    for _ in range(40 * count_moves(state)):
        assert pick_move(board, SCRATCH, rng)
        drawn[SCRATCH.choice.coin, SCRATCH.choice.pattern] += 1
    assert set(drawn) == set(listed(board))
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_a_playout_ends_the_game_and_repeats_with_its_seed():
    scene = scattered(players=3)
    state = GameState(scene.position(1), scene.rules)
    endings = []
    for seed in (5, 5, 6):
        board = board_of(state)
        assert playout(board, SCRATCH, new_rng(seed)) == (board.turn.played - 1) % 3
        assert listed(board) == []
        endings.append(coins_on(board))
    assert endings[0] == endings[1] != endings[2]


def test_nobody_wins_a_game_with_no_move():
    assert playout(board_of(state_of(heads("a", 1, 0, 0))), SCRATCH, new_rng(0)) == NOBODY
