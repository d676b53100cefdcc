from dataclasses import replace

import pytest

from sandbox import apply_move, bot, legal_moves, load_scene
from sandbox.bots.search import choose_move
from sandbox.model.options import FlipRule, Rules
from sandbox.model.state import GameState


@pytest.mark.parametrize("seed", range(3))
def test_equal_cluster_tokens_cost_the_solver_no_sight_before_the_ending(seed):
    plain, compared = GameState(load_scene("default").position(seed), Rules()), 0
    while legal_moves(plain):
        if len(legal_moves(plain)) > 6:
            state = GameState(plain.position, Rules(flip=FlipRule("cluster")))
            state = replace(state, to_move=plain.to_move)
            assert choose_move(state, 800, seed) == (choose_move(plain, 800, seed)[0], False)
            compared += 1
        plain = apply_move(plain, bot("random").choose(plain, seed))
    assert compared > 5
