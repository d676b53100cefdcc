"""Which child to try next, and which to play in the end.

Where a coin lands on its arc, and the order of moves, often leave the outcome as it was. So all
moves to one pattern of faces and touches share a tally, which is the first guess for each of them.
"""

import math

from sandbox.bots.tree import NO_NODE, Node
from sandbox.compiled import kernel
from sandbox.rules.board import FLIP, Board, Landing, Rows
from sandbox.rules.chance import pair_key, random_below

_CURIOSITY = 0.35  # the weight of the bonus for children that have been tried less
_TALLY_WORTH = 8.0  # the most playouts of a child's own that its tally counts for
_CAUTION = 1.0  # standard errors taken off a child's mean when the move is chosen


@kernel
def tally_key(board: Board, landing: Landing) -> int:
    """Names the pattern after a move, who made it, and the tokens that are left."""
    turn = board.to_move
    for seat in range(board.players):
        spends = seat == board.to_move and (landing.flipped or landing.kind == FLIP)
        turn = 16 * turn + (board.tokens[seat] - spends) % 16
    return landing.pattern ^ pair_key(turn, turn)


@kernel
def add_to_tally(tallies: Rows, key: int, chance: float, weight: float) -> None:
    tally = tallies[key & (len(tallies) - 1)]
    if tally.key != key:
        tally.key, tally.wins, tally.visits = key, 0.0, 0.0
    tally.wins += chance * weight
    tally.visits += weight


@kernel
def _estimate(child: Node, seat: int, tallies: Rows, even: float) -> tuple[float, float]:
    """An unsolved child's chance for `seat`, and how many playouts that is worth."""
    guess, worth = even, 1.0
    tally = tallies[child.key & (len(tallies) - 1)]
    if tally.key == child.key and tally.visits > child.visits:
        elsewhere = tally.visits - child.visits
        guess = min(1.0, max(0.0, (tally.wins - child.wins[seat] + even) / (elsewhere + 1)))
        worth = min(elsewhere + 1, _TALLY_WORTH)
    return (child.wins[seat] + guess * worth) / (child.visits + worth), child.visits + worth


@kernel
def mean_chance(child: Node, seat: int, even: float) -> float:
    """The same from its own playouts alone. `even` is a fair share of the wins."""
    return float((child.wins[seat] + even) / (child.visits + 1))


@kernel
def child_to_try(board: Board, nodes: Rows, node: Node, tallies: Rows, even: float) -> int:
    """The most promising child that is not solved. Ties, and tosses, fall at random."""
    curiosity = _CURIOSITY * math.sqrt(math.log(node.visits + 2))
    offset = random_below(board, int(node.child_count))
    best, best_score = NO_NODE, -math.inf
    for step in range(offset, offset + node.child_count):
        index = node.first_child + (step if step < node.child_count else step - node.child_count)
        if nodes[index].solved:
            continue
        if node.tossed:
            return int(index)
        chance, _ = _estimate(nodes[index], int(node.seat), tallies, even)
        score = chance + curiosity / math.sqrt(nodes[index].visits + 1)
        if score > best_score:
            best, best_score = index, score
    return int(best)


@kernel
def child_to_play(board: Board, nodes: Rows, node: Node, tallies: Rows, even: float) -> int:
    """The child whose chance is surest to be high."""
    if node.solved:
        return int(node.best_solved)
    offset = random_below(board, int(node.child_count))
    best, best_score = NO_NODE, -math.inf
    for step in range(node.child_count):
        index = node.first_child + (offset + step) % node.child_count
        if nodes[index].solved:
            continue
        chance, playouts = _estimate(nodes[index], int(node.seat), tallies, even)
        score = chance - _CAUTION * 0.5 / math.sqrt(playouts)
        if score > best_score:
            best, best_score = index, score
    # Any hope is better than a proven loss.
    if node.best_solved != NO_NODE and nodes[node.best_solved].wins[node.seat] > max(best_score, 0):
        return int(node.best_solved)
    return int(best)
