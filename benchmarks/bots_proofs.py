"""The tree search and the solver against an exhaustive search over the same landing places.

For each variant of the rules, random games are taken back from their end for as long as the
exhaustive search of support.exhaustive.py settles within its limit of positions. There the tree
search must find the same chance for every seat, and choose a move that keeps its own. So must the
solver, on a grid of four places with the arcs' ends. With three or more players it claims only
wins, and each of those must be one.
"""

import argparse
import itertools
import sys
from collections.abc import Callable, Iterator

import numpy as np

from sandbox.bots.places import Places
from sandbox.bots.solver import Root, Solver
from sandbox.bots.tree_search import tree_search
from sandbox.model.options import AutoFlip, FlipRule, FlipStyle, Leave
from sandbox.model.state import GameState
from sandbox.model.table import Obstacle, Table
from support.coins import scattered
from support.exhaustive import (
    Exhaustive,
    TooLargeError,
    ends_and_compass_points,
    late_states,
    middles,
)

Chances = tuple[float, ...]
PLAYOUTS = NODES = 50_000
_MOST_AFTER_A_MOVE = 1_500  # positions
COMPASS = Places(grid=4, critical=False)

_FREE, _CLUSTER, _MOVER = FlipStyle.FREE, FlipStyle.CLUSTER, FlipStyle.MOVER
_STRIP = Table(140, 28)  # leaves short arcs, so that whole games can be searched
_PEGS = tuple(Obstacle.usual("peg", x, 0.0) for x in (-25.0, 25.0))
# The scene, and the seats that are out.
VARIANTS = {
    "plain": (scattered(6), ()),
    "cramped": (scattered(6, table=Table(110, 80)), ()),
    "pegs": (scattered(6, table=Table(160, 110, obstacles=_PEGS)), ()),
    "by cluster": (scattered(5, leave=Leave.CLUSTER), ()),
    "three": (scattered(5, players=3), ()),
    "four, one out": (scattered(5, players=4), (2,)),
    "six": (scattered(4, players=6), ()),
    "free": (scattered(4, table=_STRIP, flip=FlipRule(_FREE)), ()),
    "toss": (scattered(3, table=_STRIP, flip=FlipRule(_FREE, toss=True)), ()),
    "cluster": (scattered(4, flip=FlipRule(_CLUSTER)), ()),
    "cluster, three": (scattered(4, table=_STRIP, players=3, flip=FlipRule(_CLUSTER)), ()),
    "mover": (scattered(4, flip=FlipRule(_MOVER, tokens=2)), ()),
    "mover when stuck": (scattered(5, flip=FlipRule(_MOVER, None, stuck_only=True)), ()),
    "mover by toss": (scattered(4, table=_STRIP, flip=FlipRule(_MOVER, toss=True)), ()),
    "cluster by toss": (scattered(3, table=_STRIP, flip=FlipRule(_CLUSTER, toss=True)), ()),
    "idle limit": (scattered(5, leave=Leave.CLUSTER, idle_limit=1), ()),
    "misere": (scattered(5, win="misere"), ()),
    "misere, three": (scattered(5, players=3, win="misere"), ()),
    "mover by cluster": (scattered(4, leave=Leave.CLUSTER, flip=FlipRule(_MOVER)), ()),
    "landed-on": (scattered(5, auto_flip=[AutoFlip("landed-on")]), ()),
    "cluster and left": (scattered(5, auto_flip=[AutoFlip("cluster"), AutoFlip("left")]), ()),
    "moved, twice": (scattered(4, flip=FlipRule(_MOVER), auto_flip=[AutoFlip("moved")]), ()),
    "pinned, by seat": (scattered(4, flip=FlipRule("pinned", (0, 2))), ()),
    "any when stuck": (scattered(3, table=_STRIP, flip=FlipRule("any", stuck_only=True)), ()),
}


def solved_endings(
    variant: str, games: int, limit: int, shares: Callable[..., list[float]] = middles
) -> Iterator[tuple[GameState, Chances]]:
    scene, out = VARIANTS[variant]
    for seed in range(games):
        for state in late_states(scene, seed, frozenset(out)):
            try:
                yield state, Exhaustive(limit, shares).chances(state)
            except TooLargeError:
                break


def agrees(state: GameState, chances: Chances) -> bool:
    analysis = tree_search(state, PLAYOUTS)
    if not analysis.solved or not np.allclose(analysis.chances, chances):
        return False
    own = chances[state.to_move]
    return own == 0 or np.isclose(Exhaustive().after(state, analysis.move)[state.to_move], own)


def solver_agrees(state: GameState, chances: Chances) -> bool:
    solver, own = Solver(NODES).load(state), chances[state.to_move]
    root = Root(solver, state.to_move, COMPASS)
    if len(state.still_in) > 2:
        return own == 1 or not root.find_win().solved
    solution = root.solve()
    if not solution.solved or not np.isclose(solution.best.lower, own):
        return False
    oracle = Exhaustive(_MOST_AFTER_A_MOVE, ends_and_compass_points)
    try:
        kept = oracle.after(state, solver.move(solution.best))[state.to_move]
    except TooLargeError:  # the solver chose a longer win than the one that the oracle met first
        return True
    return bool(np.isclose(kept, own))


SEARCHES = {
    "tree search": (agrees, middles),
    "solver": (solver_agrees, ends_and_compass_points),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    games, limit = (5, 200) if parser.parse_args().quick else (20, 1_500)
    differences = 0
    for variant, search in itertools.product(VARIANTS, SEARCHES):
        check, shares = SEARCHES[search]
        endings = list(solved_endings(variant, games, limit, shares))
        wrong = sum(not check(*ending) for ending in endings)
        shared = sum(max(chances) < 1 for _, chances in endings)
        print(
            f"{variant}, {search}: {wrong} of {len(endings)} positions differ (target 0); "
            f"{shared} have no certain winner",
            flush=True,
        )
        differences += wrong
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
