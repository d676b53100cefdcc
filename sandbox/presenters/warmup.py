"""Calling each kernel once, on a small table, so that it is loaded or compiled before it is needed.

`python -m sandbox.presenters.warmup` compiles everything, as for a container's image or a test run.
"""

import numpy as np

from sandbox.bots.advice import position_value
from sandbox.bots.search import analyse
from sandbox.bots.shot_tree import after_a_miss, shares_of
from sandbox.bots.tree_search import tree_search
from sandbox.files.scenes import load_scene
from sandbox.game.game import Game
from sandbox.game.tremor import USUAL_TREMOR
from sandbox.jit import background
from sandbox.jit.kernels import compiled_only
from sandbox.model.gesture import Drag, Flick, Push
from sandbox.model.move import Kind, Move
from sandbox.physics.forces import forces_on
from sandbox.physics.perform import perform
from sandbox.physics.shots import simulate_flicks
from sandbox.rules.board import new_rng
from sandbox.rules.fences import can_reach, linked, roll_turn, tight_gaps
from sandbox.rules.moves import may_leave_for
from sandbox.rules.paths import find_path
from sandbox.rules.playouts import random_move
from sandbox.rules.turns import after_legal_move


def warm_up() -> None:
    """Load what a person's move needs. If that has to be compiled, ask for the bots' code too."""
    _call_for_play()
    if background.is_compiling():
        _call_for_bots()


def call_every_kernel() -> None:
    _call_for_play()
    _call_for_bots()


def _call_for_play() -> None:
    game = Game(load_scene("lessons/join"))
    position, move = game.state.position, game.moves[0]
    may_leave_for(game.state, move.coin, move.touches)
    after_legal_move(game.state, move)
    assert not game.over

    coin, other = position.coins
    push = Push(((coin.x - coin.radius - 9, coin.y), (coin.x - coin.radius - 7, coin.y)))
    for gesture in (Flick(coin.id, 30, 0, 0.5), push, Drag(coin.id, ((coin.x + 1, coin.y),))):
        perform(position, gesture)
    forces_on(position.table, coin)

    behind = other.x + other.radius + coin.radius, other.y  # so that the path has to bend
    path = find_path(position, Move(coin.id, Kind.JOIN, (other.id,), behind))
    can_reach(*linked(position, 0), *behind)
    roll_turn(*linked(position, 0), *behind)
    tight_gaps(position, 0, passage=1000.0)[0].is_crossed_by(path)


def _call_for_bots() -> None:
    state = Game(load_scene("lessons/join")).state
    tree_search(state, 2)
    random_move(state, new_rng(0))
    simulate_flicks(state.position, state.position.coins[0].id, 30, 0)
    analyse(state, nodes=100)
    position_value(state, seat=0, nodes=100)
    after_a_miss(state, np.ones(1), np.array([shares_of(state, USUAL_TREMOR, 2)]))


if __name__ == "__main__":
    for waiting in (False, True):  # all is asked for first, so that the lanes compile side by side
        with compiled_only(waiting):
            call_every_kernel()
