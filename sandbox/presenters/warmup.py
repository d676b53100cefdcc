"""The parts of the compiled code, each with an exercise that calls its kernels.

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
from sandbox.jit.precompile import Part, Precompiler
from sandbox.model.gesture import Drag, Flick, Push
from sandbox.model.move import Kind, Move
from sandbox.model.position import Position
from sandbox.physics.forces import forces_on
from sandbox.physics.perform import perform
from sandbox.physics.shots import simulate_flicks
from sandbox.rules.fences import can_reach, linked, roll_turn, tight_gaps
from sandbox.rules.moves import may_leave_for
from sandbox.rules.paths import find_path
from sandbox.rules.turns import after_legal_move


def _two_coins() -> Position:
    return load_scene("lessons/join").position(0)


def _exercise_physics() -> None:
    position = _two_coins()
    coin = position.coins[0]
    push = Push(((coin.x - 20, coin.y), (coin.x - 5, coin.y)))
    for gesture in (Flick(coin.id, 300, 0, 0.5), push, Drag(coin.id, ((coin.x + 5, coin.y),))):
        perform(position, gesture)
    forces_on(position.table, coin)


def _exercise_shots() -> None:
    position = _two_coins()
    simulate_flicks(position, position.coins[0].id, 300, 0)


def _exercise_paths() -> None:
    position = _two_coins()
    mover, other = position.coins
    behind = other.x + other.radius + mover.radius, other.y  # so that the path has to bend
    path = find_path(position, Move(mover.id, Kind.JOIN, (other.id,), behind))
    can_reach(*linked(position, 0), *behind)
    roll_turn(*linked(position, 0), *behind)
    tight_gaps(position, 0, passage=1000.0)[0].is_crossed_by(path)


def _exercise_rules() -> None:
    game = Game(load_scene("default"))
    move = game.moves[0]
    may_leave_for(game.state, move.coin, move.touches)
    after_legal_move(game.state, move)
    assert not game.over


def _exercise_search() -> None:
    tree_search(Game(load_scene("default")).state, 8)


def _exercise_solver() -> None:
    state = Game(load_scene("default")).state
    analyse(state, nodes=100)
    position_value(state, seat=0, nodes=1_000)


def _exercise_shot_tree() -> None:
    state = Game(load_scene("default")).state
    after_a_miss(state, np.ones(1), np.array([shares_of(state, USUAL_TREMOR, 2)]))


PHYSICS = Part("physics", _exercise_physics, 0, ("sandbox.physics",))
PATHS = Part("paths", _exercise_paths, 1, ("sandbox.rules.tangents",))
RULES = Part("rules", _exercise_rules, 2, ("sandbox.rules",))
SEARCH = Part("search", _exercise_search, 2, ("sandbox.bots.mcts", "sandbox.rules.playouts"))
SOLVER = Part("solver", _exercise_solver, 2, ("sandbox.bots",))
SHOTS = Part("shots", _exercise_shots, 0, ("sandbox.physics.shots",))
SHOT_TREE = Part("shot-tree", _exercise_shot_tree, 1, ("sandbox.bots.shot_tree",))
PLAY = (PHYSICS, PATHS, RULES)  # all that a person's move needs
THINKING = (SEARCH, SOLVER, SHOTS, SHOT_TREE)  # all that a bot, a hint or a review may need
PARTS = (*PLAY, *THINKING)


class Warmup(Precompiler):
    """Compiles these parts."""

    def __init__(self) -> None:
        super().__init__(PARTS, __spec__.name)


if __name__ == "__main__":
    Warmup().main()
