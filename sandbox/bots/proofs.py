"""Carrying exact results up the tree.

A node is solved once one choice wins for certain, or all of its children are solved. Each player
takes the best chance for themselves. Among equal choices, which with three or more players may
crown different winners, each arc is as likely as any other, and then each place on it.
"""

from sandbox.bots.tree import NO_NODE, Node
from sandbox.compiled import kernel
from sandbox.model.limits import MAX_PLAYERS
from sandbox.rules.board import Rows

EQUAL = 1e-9  # exact chances that differ by less differ only by rounding


@kernel
def award(node: Node, winner: int) -> None:
    for seat in range(MAX_PLAYERS):
        node.wins[seat] = 1.0 if seat == winner else 0.0
    node.solved = True


@kernel
def hear_of_solved(nodes: Rows, child: int) -> None:
    """Tell the parent of a node that has just been solved. It may be solved in its turn."""
    node = nodes[nodes[child].parent]
    chance = nodes[child].wins[node.seat]
    node.unsolved -= 1
    if node.best_solved == NO_NODE or chance > nodes[node.best_solved].wins[node.seat] + EQUAL:
        node.best_solved = child
    if chance > 1 - EQUAL and not node.tossed:
        award(node, int(node.seat))
    elif node.unsolved == 0:
        _average_the_best(nodes, node)


@kernel
def _average_the_best(nodes: Rows, node: Node) -> None:
    least = 0.0 if node.tossed else nodes[node.best_solved].wins[node.seat] - EQUAL
    for seat in range(MAX_PLAYERS):
        total, count = 0.0, 0
        for child in range(node.first_child, node.first_child + node.child_count):
            if nodes[child].wins[node.seat] >= least:
                total += nodes[child].wins[seat]
                count += 1
        node.wins[seat] = total / count
    node.solved = True
