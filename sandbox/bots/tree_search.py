"""Monte Carlo tree search: compiled (`mcts.py`), or in Python under a house rule that kernels lack.

The one in Python sees the game only through `legal_moves`, `random_move`, `after_legal_move` and
`outcome`, so it follows any rule. It solves endings too, over the same places. While there are many
moves it tries only one place for each.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from sandbox.bots.analysis import (
    Analysis,
    Cancel,
    SearchCancelledError,
    budget_of,
    require_budget,
    scaled,
)
from sandbox.bots.mcts import EQUAL, Search, place_count, place_share
from sandbox.model.move import Move
from sandbox.model.state import GameState
from sandbox.model.trace import Floats
from sandbox.model.unchecked import unchecked_replace
from sandbox.rules.board import new_rng
from sandbox.rules.house import endless_error, is_endless
from sandbox.rules.moves import legal_moves
from sandbox.rules.outcome import outcome
from sandbox.rules.playouts import LONGEST_CIRCLING, random_move
from sandbox.rules.turns import after_legal_move

MOST_SLOW_PLAYOUTS = 600
"""For twelve coins. One costs about 25 times as much as in the compiled search."""

_MANY_MOVES = 12
_EXPLORATION = 0.5
_TRAP_SHARE = 8  # a lost position gets one more playout in so many, to find its hardest move


def tree_search(
    state: GameState, playouts: int | None = None, seed: int = 0, cancel: Cancel | None = None
) -> Analysis:
    """Search until it is solved or `playouts` are spent (default: as many as `strong` has).

    "Solved" ranges only over the places of `sandbox.bots.mcts`, which are few. The search runs
    without the GIL, and the same arguments give the same answer. Under house rules it runs in
    Python instead, and only then is `cancel` asked.
    """
    if playouts is None:
        playouts = budget_of("strong", len(state.position.coins))
    require_budget(playouts)
    if state.rules.house:
        slow = SlowSearch(state, playouts, seed, cancel)
        return Analysis(slow.move, slow.chances, slow.solved, line=slow.line)
    search = Search(state, seed)
    if search.over:
        seats = range(state.rules.players)
        chances = tuple(float(seat == search.winner) for seat in seats)
        return Analysis(None, chances, solved=True, proven=True)
    search.run(playouts)
    chances, solved = search.chances, search.solved
    if solved and chances[state.to_move] < EQUAL:
        # Best play wins whatever we do, so play the move after which slips are most likely.
        search.run(1 + playouts // _TRAP_SHARE, flat=True)
    move = search.move()
    return Analysis(move, chances, solved, line=(move,))


@dataclass(eq=False)
class _Node:
    """`wins` sums the playouts by seat or, once it is `solved`, holds the exact chances."""

    state: GameState
    wins: Floats
    visits: int = 0
    solved: bool = False
    branches: list["_Branch"] = field(default_factory=list)
    untried: list[Move] = field(default_factory=list)

    @property
    def chances(self) -> Floats:
        if self.solved:
            return self.wins
        still_in = self.state.still_in
        even = [(seat in still_in) / len(still_in) for seat in range(len(self.wins))]
        return (self.wins + even) / (self.visits + 1)


@dataclass(eq=False)
class _Branch:
    """A move that has been tried, and the node that it leads to: one of two, if it is tossed."""

    move: Move
    nodes: list[_Node]
    chances: Floats
    visits: int = 0
    solved: bool = False


class SlowSearch:
    """`move` is None once the game is over. `chances` are exact if the position is `solved`."""

    def __init__(
        self, state: GameState, playouts: int, seed: int, cancel: Cancel | None = None
    ) -> None:
        self._rng, self._root = random.Random(f"slow search {seed}"), _node(state)
        self._draws = new_rng(seed)
        most = scaled(MOST_SLOW_PLAYOUTS, len(state.position.coins))
        for _ in range(min(playouts, most)):
            if self._root.solved:
                break
            if cancel is not None and cancel():
                raise SearchCancelledError
            self._visit()
        self.solved = self._root.solved
        self.chances = tuple(self._root.chances.tolist())
        best = max(self._root.branches, key=self._sureness, default=None)
        self.move = best.move if best else None
        if best and self._root.untried and best.solved and best.chances[state.to_move] < EQUAL:
            self.move = self._rng.choice(self._root.untried)
        self.line = (self.move,) if self.move else ()

    def _sureness(self, branch: _Branch) -> tuple[float, int]:
        """Any hope is better than a solved loss, and of those the one that held out longest."""
        chance = branch.chances[self._root.state.to_move]
        return chance if branch.solved else chance * (1 - 0.5 / branch.visits**0.5), branch.visits

    def _visit(self) -> None:
        node, path = self._root, []
        while not node.solved and (node.visits or node is self._root):
            branch = self._select(node)
            path.append((node, branch))
            node = self._rng.choice(
                [each for each in branch.nodes if not each.solved] or branch.nodes
            )
        result = node.wins if node.solved else self._playout(node.state)
        if not node.solved:
            node.wins, node.visits = node.wins + result, 1
        for node, branch in reversed(path):
            branch.visits += 1
            branch.solved = all(each.solved for each in branch.nodes)
            branch.chances = (branch.nodes[0].chances + branch.nodes[-1].chances) / 2
            node.wins, node.visits = node.wins + result, node.visits + 1
            _try_to_solve(node, branch)
            result = node.wins if node.solved else result

    def _select(self, node: _Node) -> _Branch:
        state = node.state
        if not node.branches:
            node.untried = list(_places(legal_moves(state)))
        if not node.untried:
            return _most_promising(node)
        move = node.untried.pop(self._rng.randrange(len(node.untried)))
        tosses = (True, False) if state.rules.tosses(move) else (True,)
        nodes = [_node(after_legal_move(state, move, lands_turned=each)) for each in tosses]
        node.branches.append(_Branch(move, nodes, nodes[0].wins))
        return node.branches[-1]

    def _playout(self, state: GameState) -> Floats:
        played, rng = 0, self._rng
        while move := random_move(state, self._draws):
            if len(state.seen) >= LONGEST_CIRCLING:
                return _shares(state, rng.choice(state.still_in))
            if is_endless(state, played):
                raise endless_error(state, played)
            if move.arcs:
                move = unchecked_replace(move, at=rng.choice(move.arcs).point(rng.random()))
            state = after_legal_move(state, move, lands_turned=rng.random() < 0.5)
            played += 1
        return _node(state).wins


def _most_promising(node: _Node) -> _Branch:
    seat, bonus = node.state.to_move, _EXPLORATION * math.sqrt(math.log(node.visits + 2))
    unsolved = (branch for branch in node.branches if not branch.solved)
    return max(unsolved, key=lambda branch: branch.chances[seat] + bonus / math.sqrt(branch.visits))


def _node(state: GameState) -> _Node:
    ended = outcome(state)
    return _Node(state, _shares(state, ended.winner if ended else None), solved=ended is not None)


def _shares(state: GameState, winner: int | None) -> Floats:
    return np.array([float(seat == winner) for seat in range(state.rules.players)])


def _places(moves: tuple[Move, ...]) -> Iterator[Move]:
    for move in moves:
        if len(moves) > _MANY_MOVES or not move.arcs:
            yield move
            continue
        for arc in move.arcs:
            count = place_count(arc.length)
            for place in range(count):
                yield unchecked_replace(move, at=arc.point(place_share(place, count)))


def _try_to_solve(node: _Node, latest: _Branch) -> None:
    """A node is solved by one certain win, or by all its moves. Equal best ones are averaged."""
    seat = node.state.to_move
    if latest.solved and latest.chances[seat] > 1 - EQUAL:
        node.wins, node.solved = latest.chances, True
    elif latest.solved and not node.untried and all(branch.solved for branch in node.branches):
        most = max(branch.chances[seat] for branch in node.branches)
        best = [each.chances for each in node.branches if each.chances[seat] > most - EQUAL]
        node.wins, node.solved = np.mean(best, axis=0), True
