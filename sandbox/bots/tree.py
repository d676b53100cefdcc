"""The search tree's storage.

Two kinds of node alternate. The children of a turn are the arcs that its player may land on, a
notch or a flip counting as an arc. The children of an arc are the turns that follow from each of
its places, or from each outcome of a toss. The same player chooses at both.
"""

from typing import Any, NamedTuple

import numpy as np

from sandbox.bots.places import MOST_PLACES
from sandbox.compiled import kernel
from sandbox.model.limits import MAX_PLAYERS
from sandbox.rules.board import Rows, new_rows

# A plain int would have numba compile each kernel that is handed one a second time.
ROOT: Any = np.int64(0)
NO_NODE: Any = np.int64(-1)
_TALLY_BITS = 20

NODE = np.dtype(
    [
        # By seat: the playouts won or, once solved, the exact chance of winning.
        ("wins", np.float64, MAX_PLAYERS),
        ("key", np.int64),  # of an arc: names the pattern that it leads to, for the tallies
        ("visits", np.int32),
        ("parent", np.int32),
        ("first_child", np.int32),
        ("child_count", np.int32),
        ("unsolved", np.int32),  # how many of its children are
        ("best_solved", np.int32),  # the solved child that its player likes best
        ("row", np.int32),  # of an arc: its place among the generator's rows
        ("seat", np.int8),  # who chooses among its children
        ("tossed", np.bool_),  # chance chooses instead
        ("solved", np.bool_),
    ],
    align=True,
)
TALLY = np.dtype([("key", np.int64), ("wins", np.float32), ("visits", np.float32)], align=True)

Node = Any  # one element of Tree.nodes


class Tree(NamedTuple):
    """`tallies` is a hash table of how moves to each pattern have fared anywhere in the tree."""

    nodes: Rows
    rows: Rows
    tallies: Rows


def new_tree(first_rows: Rows, more_rows: int, playouts: int) -> Tree:
    """Room for the root's rows and `more_rows`. Memory is only taken up as the tree grows."""
    rows = new_rows(len(first_rows) + more_rows)
    rows[: len(first_rows)] = first_rows
    # A playout opens at most one arc into its places.
    nodes = np.empty(1 + len(rows) + MOST_PLACES * min(playouts, len(rows)), NODE)
    tallies = np.zeros(1 << min(_TALLY_BITS, (16 * playouts).bit_length()), TALLY)
    return Tree(nodes, rows, tallies)


@kernel
def clear_node(node: Node, parent: int) -> None:
    for seat in range(MAX_PLAYERS):
        node.wins[seat] = 0.0
    node.parent, node.best_solved, node.row = parent, NO_NODE, NO_NODE
    node.key = node.visits = node.first_child = node.child_count = node.unsolved = node.seat = 0
    node.tossed = node.solved = False


@kernel
def branch(nodes: Rows, parent: int, first: int, count: int, seat: int) -> None:
    """Give a node `count` children, from index `first` on, for `seat` to choose among."""
    node = nodes[parent]
    node.first_child, node.child_count, node.unsolved, node.seat = first, count, count, seat
    for child in range(first, first + count):
        clear_node(nodes[child], parent)
