"""One tree search from a game state, and what can be read from it."""

import threading

import numpy as np

from sandbox.bots.growth import ROWS_PER_VISIT, grow
from sandbox.bots.places import place_count, place_share
from sandbox.bots.selection import child_to_play
from sandbox.bots.tree import ROOT, Node, new_tree
from sandbox.model.move import Move
from sandbox.model.state import GameState
from sandbox.rules.board import FLIP, Board, Rows, new_board, new_rows
from sandbox.rules.chance import seed_board
from sandbox.rules.listing import list_moves
from sandbox.rules.loading import load_board
from sandbox.rules.moves import move_of

NO_HORIZON = 1 << 62
_MOST_ROWS = 500_000  # bounds the tree at about 350 MB, whatever the budget
_TRUST = 100  # playouts before the chosen move's own record counts as much as the average move's
_boards = threading.local()


def _thread_boards() -> tuple[Board, Board]:
    if not hasattr(_boards, "pair"):
        _boards.pair = new_board(), new_board()
    pair: tuple[Board, Board] = _boards.pair
    return pair


class Search:
    """A thread's searches share their scratch, so finish with one before making the next.

    Without `may_flip`, the player to move does without a flip for this one turn.
    """

    def __init__(self, state: GameState, seed: int = 0, *, may_flip: bool = True) -> None:
        self._state = state
        self._even = 1 / (state.rules.players - len(state.out))
        self._root, self._board = _thread_boards()
        load_board(state, self._root)
        seed_board(self._board, int(seed) % (1 << 63))
        rows = self._list_root()
        self._rows = rows if may_flip else rows[~rows["flipped"] & (rows["kind"] != FLIP)]

    def _list_root(self) -> Rows:
        rows = new_rows(3 * len(self._state.position.coins) ** 2)
        count = list_moves(self._root, rows)
        if count > len(rows):
            rows = new_rows(count)
            list_moves(self._root, rows)
        return rows[:count]

    @property
    def stuck(self) -> bool:
        """There is no move, so nothing to run."""
        return len(self._rows) == 0

    def run(self, playouts: int, *, horizon: int = NO_HORIZON, flat: bool = False) -> "Search":
        """Grow a new tree. A `flat` one holds the first move only: all the rest is random play.

        With two players, whoever can still move after `horizon` moves counts as the winner.
        """
        playouts = int(playouts)
        more_rows = 0 if flat else min(ROWS_PER_VISIT * playouts, _MOST_ROWS)
        self._tree = new_tree(self._rows, more_rows, playouts)
        grow(self._root, self._board, *self._tree, len(self._rows), playouts, horizon, self._even)
        self._arc = self._chosen_child(self._tree.nodes[ROOT])
        return self

    def _chosen_child(self, node: Node) -> int:
        return child_to_play(self._board, self._tree.nodes, node, self._tree.tallies, self._even)

    @property
    def proven(self) -> bool:
        return bool(self._tree.nodes[ROOT]["solved"])

    @property
    def chances(self) -> tuple[float, ...]:
        """By seat. The best of many lightly tried moves is flattered by luck, so the chosen move's
        record is drawn towards that of all moves until it is long."""
        root, arc = self._tree.nodes[ROOT], self._tree.nodes[self._arc]
        seats = range(self._state.rules.players)
        if root["solved"]:
            chances = root["wins"]
        else:
            even = np.zeros_like(root["wins"])
            even[[seat for seat in seats if seat not in self._state.out]] = self._even
            average = (root["wins"] + even) / (root["visits"] + 1)
            record = arc["wins"] * arc["visits"] if arc["solved"] else arc["wins"]
            chances = (record + _TRUST * average) / (arc["visits"] + _TRUST)
        return tuple(chances[: len(seats)].tolist())

    def move(self) -> Move:
        arc = self._tree.nodes[self._arc]
        row = self._tree.rows[arc["row"]]
        count = int(arc["child_count"])
        if count == 0:
            count = place_count(float(row["length"]))
            return move_of(self._state, row, place_share(count // 2, count))
        place = self._chosen_child(arc) - int(arc["first_child"])
        return move_of(self._state, row, place_share(place, count))
