"""Monte Carlo tree search that also proves results: select, expand, simulate, backpropagate.

**Places.** An arc has endless landing places, so it is cut into the fewest equal pieces of at most
60°, and the middle of each piece stands for it: six places on a whole circle. Every notch is a
place too, and a slide after a toss has only the middle of its arc. The bots choose among these,
and every proof ranges over them.

**The tree.** Two kinds of node alternate. The children of a turn are the arcs that its player may
land on, a notch or a flip counting as an arc. The children of an arc are the turns that follow from
each of its places, or from each outcome of a toss. The same player chooses at both.

**Tallies.** Where a coin lands on its arc, and the order of moves, often leave the outcome as it
was. So all moves to one pattern of faces and touches share a tally in a hash table, which is the
first guess for each of them.

**Proofs.** A node is solved once one choice wins for certain, or all of its children are solved.
Each player takes the best chance for themselves. Among equal choices, which with three or more
players may crown different winners, each arc is as likely as any other, and then each place on it.
"""

import math
from typing import Annotated, Any

import numpy as np

from sandbox.jit.kernels import compiled_only, inline_kernel, kernel
from sandbox.jit.structs import Array, Records, Struct, dtype_of
from sandbox.model.limits import MAX_PLAYERS
from sandbox.model.move import Move
from sandbox.model.state import GameState
from sandbox.model.trace import Floats
from sandbox.rules.board import (
    EVERY_MOVE,
    Board,
    Landing,
    Rng,
    Scratch,
    new_rng,
    new_rows,
    pair_key,
    random_below,
)
from sandbox.rules.effect import is_toss, play, spends_token
from sandbox.rules.generator import list_moves
from sandbox.rules.loading import copy_board, spare, spare_board
from sandbox.rules.moves import all_rows, move_of
from sandbox.rules.outcome import UNDECIDED, winner_on
from sandbox.rules.playouts import playout

EQUAL = 1e-9  # exact chances that differ by less differ only by rounding
_MOST_PLACES = 6
_PIECE = math.tau / _MOST_PLACES
_ROUNDING = 1e-9  # a whole circle is six pieces, not seven
_EXPLORATION = 0.35  # the weight of the bonus for children that have been tried less
_TALLY_WORTH = 8.0  # the most playouts of a child's own that its tally counts for
_CAUTION = 1.0  # standard errors taken off a child's mean when the move is chosen
_PROOF_WEIGHT = 4.0  # how many playouts a proof counts for in its pattern's tally
_ROWS_PER_VISIT = 16  # a turn is expanded after a visit for every so many arcs of the one before it
_MOST_ROWS = 500_000  # bounds the tree at about 350 MB, whatever the budget
_PRIOR_PLAYOUTS = 100  # after these, the chosen move's record counts as much as the average move's
_TALLY_BITS = 20
_MOST_PLAIN_WORK = 40_000  # playouts times coins squared: a few seconds of plain Python
# A plain int would have numba compile each kernel that is handed one a second time.
_ROOT: Any = np.int64(0)
_NO_NODE: Any = np.int64(-1)
_Index = Annotated[int, np.int32]


class Node(Struct):
    wins: Annotated[Array, np.float64, MAX_PLAYERS]  # playouts won or, once solved, exact chances
    key: int  # of an arc: names the pattern that it leads to, for the tallies
    visits: _Index
    parent: _Index
    first_child: _Index
    child_count: _Index
    unsolved: _Index  # how many of its children are
    best_solved: _Index  # the solved child that its player likes best
    row: _Index  # of an arc: its place among the generator's rows
    seat: Annotated[int, np.int8]  # who chooses among its children
    tossed: bool  # chance chooses instead
    solved: bool


class Tally(Struct):
    key: int
    wins: Annotated[float, np.float32]
    visits: Annotated[float, np.float32]


class Search:
    """Where the game is `over` there is nothing to run, and `winner` is a seat or NOBODY."""

    def __init__(self, state: GameState, seed: int = 0) -> None:
        self._state, self._rng = state, new_rng(seed)
        self._even = 1 / len(state.still_in)
        root = spare_board(state)
        self._root_rows = all_rows(root)
        self.winner = winner_on(root, len(self._root_rows) > 0)
        self.over = self.winner != UNDECIDED

    def run(self, playouts: int, *, flat: bool = False) -> "Search":
        """Grow a new tree. A `flat` one holds the first move only: all the rest is random play."""
        playouts, count = int(playouts), len(self._root_rows)
        more_rows = 0 if flat else min(_ROWS_PER_VISIT * playouts, _MOST_ROWS)
        rows = new_rows(count + more_rows)
        rows[:count] = self._root_rows
        # A playout expands at most one arc. Memory is only taken up as the tree grows.
        nodes = np.empty(1 + len(rows) + _MOST_PLACES * min(playouts, len(rows)), dtype_of(Node))
        tallies = Tally.array(1 << min(_TALLY_BITS, (16 * playouts).bit_length()))
        self._nodes, self._rows, self._tallies = nodes, rows, tallies
        records = spare_board(self._state), spare.search_board, spare.scratch, self._rng
        with compiled_only(playouts * len(self._state.position.coins) ** 2 > _MOST_PLAIN_WORK):
            run_search(*records, nodes, rows, tallies, count, playouts, self._even)
        self._arc = self._chosen_child(self._nodes[_ROOT])
        return self

    def _chosen_child(self, node: Node) -> int:
        return _best_child(self._rng, self._nodes, node, self._tallies, self._even)

    @property
    def solved(self) -> bool:
        return bool(self._nodes[_ROOT].solved)

    @property
    def chances(self) -> tuple[float, ...]:
        """By seat. The best of many lightly tried moves is flattered, so the chosen move's record
        is drawn towards that of all moves until it is long."""
        root, arc = self._nodes[_ROOT], self._nodes[self._arc]
        seats = range(self._state.rules.players)
        if root.solved:
            chances = root.wins
        else:
            even = np.zeros_like(root.wins)
            even[list(self._state.still_in)] = self._even
            average = (root.wins + even) / (root.visits + 1)
            record = arc.wins * arc.visits if arc.solved else arc.wins
            chances = (record + _PRIOR_PLAYOUTS * average) / (arc.visits + _PRIOR_PLAYOUTS)
        return tuple(chances[: len(seats)].tolist())

    def move(self) -> Move:
        arc = self._nodes[self._arc]
        row = self._rows[arc.row]
        count = int(arc.child_count)
        if row.flipped and self._state.rules.flip.toss:
            return move_of(self._state, row)
        if count == 0:
            count = place_count(float(row.length))
            return move_of(self._state, row, place_share(count // 2, count))
        place = self._chosen_child(arc) - int(arc.first_child)
        return move_of(self._state, row, place_share(place, count))


@kernel
def place_count(length: float) -> int:
    """How many places an arc of `length` radians has."""
    return max(1, math.ceil(length / _PIECE - _ROUNDING))


@kernel
def place_share(place: int, count: int) -> float:
    """How far along its arc a place lies, from 0 to 1."""
    return (place + 0.5) / count


@kernel
def _clear_node(node: Node, parent: int) -> None:
    for seat in range(MAX_PLAYERS):
        node.wins[seat] = 0.0
    node.parent, node.best_solved, node.row = parent, _NO_NODE, _NO_NODE
    node.key = node.visits = node.first_child = node.child_count = node.unsolved = node.seat = 0
    node.tossed = node.solved = False


@kernel
def _add_children(nodes: Records[Node], parent: int, first: int, count: int, seat: int) -> None:
    """Give a node `count` children, from index `first` on, for `seat` to choose among."""
    node = nodes[parent]
    node.first_child, node.child_count, node.unsolved, node.seat = first, count, count, seat
    for child in range(first, first + count):
        _clear_node(nodes[child], parent)


@kernel
def _tally_key(board: Board, landing: Landing) -> int:
    """Names the pattern after a move, who made it, and the tokens that are left."""
    turn = board.turn.to_move
    for seat in range(board.rules.players):
        spends = seat == board.turn.to_move and spends_token(landing)
        turn = 16 * turn + (board.turn.tokens[seat] - spends) % 16
    return landing.pattern ^ pair_key(turn, turn)


@kernel
def _add_to_tally(tallies: Records[Tally], key: int, chance: float, weight: float) -> None:
    tally = tallies[key & (len(tallies) - 1)]
    if tally.key != key:
        tally.key, tally.wins, tally.visits = key, 0.0, 0.0
    tally.wins += chance * weight
    tally.visits += weight


@kernel
def _estimate(child: Node, seat: int, tallies: Records[Tally], even: float) -> tuple[float, float]:
    """An unsolved child's chance for `seat`, and how many playouts that is worth."""
    guess, worth = even, 1.0
    tally = tallies[child.key & (len(tallies) - 1)]
    if tally.key == child.key and tally.visits > child.visits:
        elsewhere = tally.visits - child.visits
        guess = min(1.0, max(0.0, (tally.wins - child.wins[seat] + even) / (elsewhere + 1)))
        worth = min(elsewhere + 1, _TALLY_WORTH)
    return (child.wins[seat] + guess * worth) / (child.visits + worth), child.visits + worth


@kernel
def _mean_chance(child: Node, seat: int, even: float) -> float:
    """The same from its own playouts alone. `even` is a fair share of the wins."""
    return float((child.wins[seat] + even) / (child.visits + 1))


@kernel
def _select(
    rng: Rng, nodes: Records[Node], node: Node, tallies: Records[Tally], even: float
) -> int:
    """The most promising child that is not solved. Ties, and tosses, fall at random."""
    exploration = _EXPLORATION * math.sqrt(math.log(node.visits + 2))
    offset = random_below(rng, int(node.child_count))
    best, best_score = _NO_NODE, -math.inf
    for step in range(offset, offset + node.child_count):
        index = node.first_child + (step if step < node.child_count else step - node.child_count)
        if nodes[index].solved:
            continue
        if node.tossed:
            return int(index)
        chance, _ = _estimate(nodes[index], int(node.seat), tallies, even)
        score = chance + exploration / math.sqrt(nodes[index].visits + 1)
        if score > best_score:
            best, best_score = index, score
    return int(best)


@kernel
def _best_child(
    rng: Rng, nodes: Records[Node], node: Node, tallies: Records[Tally], even: float
) -> int:
    """The child whose chance is surest to be high."""
    if node.solved:
        return int(node.best_solved)
    offset = random_below(rng, int(node.child_count))
    best, best_score = _NO_NODE, -math.inf
    for step in range(node.child_count):
        index = node.first_child + (offset + step) % node.child_count
        if nodes[index].solved:
            continue
        chance, playouts = _estimate(nodes[index], int(node.seat), tallies, even)
        score = chance - _CAUTION * 0.5 / math.sqrt(playouts)
        if score > best_score:
            best, best_score = index, score
    # Any hope is better than a proven loss.
    hope = max(best_score, 0)
    if node.best_solved != _NO_NODE and nodes[node.best_solved].wins[node.seat] > hope:
        return int(node.best_solved)
    return int(best)


@kernel
def run_search(
    root: Board,
    board: Board,
    scratch: Scratch,
    rng: Rng,
    nodes: Records[Node],
    rows: Array,
    tallies: Records[Tally],
    root_rows: int,
    playouts: int,
    even: float,
) -> None:
    """Search from `root`, whose moves are the first `root_rows` rows, until it is solved or the
    playouts are spent. `board` is overwritten."""
    _clear_node(nodes[_ROOT], _NO_NODE)
    _expand_turn(root, nodes, rows, _ROOT, _ROOT + 1, _ROOT, root_rows)
    nodes_used, rows_used = 1 + root_rows, root_rows
    result = np.empty(MAX_PLAYERS)
    for _ in range(playouts):
        copy_board(root, board)
        turn = _ROOT
        while nodes[turn].child_count:
            choices = nodes[turn].child_count
            arc = _select(rng, nodes, nodes[turn], tallies, even)
            if nodes[arc].child_count == 0:
                nodes_used += _expand_arc(board, nodes, rows, arc, nodes_used)
            turn = _select(rng, nodes, nodes[arc], tallies, even)
            place = turn - nodes[arc].first_child
            share = 0.5 if nodes[arc].tossed else place_share(place, int(nodes[arc].child_count))
            play(board, scratch, rows[nodes[arc].row], share, place == 0)
            due = nodes[turn].visits > choices // _ROWS_PER_VISIT
            if due and nodes[turn].child_count == 0 and rows_used < len(rows):
                count = list_moves(board, scratch, EVERY_MOVE, rows[rows_used:])
                if rows_used + count <= len(rows):
                    _expand_turn(board, nodes, rows, turn, nodes_used, rows_used, count)
                    nodes_used += count
                rows_used += count  # once the rows run out, no more turns are listed
        _simulate(board, scratch, rng, nodes[turn], result)
        _backpropagate(nodes, tallies, turn, result, even)
        if nodes[_ROOT].solved:
            break


@kernel
def _expand_turn(
    board: Board,
    nodes: Records[Node],
    rows: Array,
    turn: int,
    first: int,
    first_row: int,
    count: int,
) -> None:
    _add_children(nodes, turn, first, count, board.turn.to_move)
    for offset in range(count):
        arc = nodes[first + offset]
        arc.row = first_row + offset
        arc.key = _tally_key(board, rows[arc.row])


@kernel
def _expand_arc(board: Board, nodes: Records[Node], rows: Array, arc: int, first: int) -> int:
    landing = rows[nodes[arc].row]
    nodes[arc].tossed = is_toss(board, landing)
    count = 2 if nodes[arc].tossed else place_count(landing.length)
    _add_children(nodes, arc, first, count, board.turn.to_move)
    return count


@inline_kernel
def _simulate(board: Board, scratch: Scratch, rng: Rng, leaf: Node, result: Floats) -> None:
    """Write each seat's share of one random ending. It solves a leaf with nothing left to play."""
    depth = board.turn.played
    winner = playout(board, scratch, rng)
    if board.turn.played == depth:
        _prove_win(leaf, winner)
    for seat in range(MAX_PLAYERS):
        result[seat] = 1.0 if seat == winner else 0.0


@kernel
def _backpropagate(
    nodes: Records[Node], tallies: Records[Tally], index: int, result: Floats, even: float
) -> None:
    while True:
        node = nodes[index]
        node.visits += 1
        for seat in range(MAX_PLAYERS):
            if node.solved:
                result[seat] = node.wins[seat]
            else:
                node.wins[seat] += result[seat]
        if node.row != _NO_NODE:
            _add_to_tally(tallies, node.key, result[node.seat], _PROOF_WEIGHT if node.solved else 1)
        if index == _ROOT:
            return
        if node.solved:
            _backpropagate_proof(nodes, index)
        else:
            _weigh_solved_sibling(nodes, node, result, even)
        index = int(node.parent)


@kernel
def _weigh_solved_sibling(nodes: Records[Node], child: Node, result: Floats, even: float) -> None:
    """Solved children are tried no more, yet a toss may fall on one, or a player prefer it."""
    parent = nodes[child.parent]
    if parent.best_solved == _NO_NODE:
        return
    known = nodes[parent.best_solved].wins
    if parent.tossed:
        weight = 0.5
    else:
        weight = 1.0 if known[parent.seat] > _mean_chance(child, int(parent.seat), even) else 0.0
    for seat in range(MAX_PLAYERS):
        result[seat] += weight * (known[seat] - result[seat])


@kernel
def _prove_win(node: Node, winner: int) -> None:
    for seat in range(MAX_PLAYERS):
        node.wins[seat] = 1.0 if seat == winner else 0.0
    node.solved = True


@kernel
def _backpropagate_proof(nodes: Records[Node], child: int) -> None:
    """Tell the parent of a node that has just been solved. It may be solved in its turn."""
    node = nodes[nodes[child].parent]
    chance = nodes[child].wins[node.seat]
    node.unsolved -= 1
    if node.best_solved == _NO_NODE or chance > nodes[node.best_solved].wins[node.seat] + EQUAL:
        node.best_solved = child
    if chance > 1 - EQUAL and not node.tossed:
        _prove_win(node, int(node.seat))
    elif node.unsolved == 0:
        _average_the_best(nodes, node)


@kernel
def _average_the_best(nodes: Records[Node], node: Node) -> None:
    least = 0.0 if node.tossed else nodes[node.best_solved].wins[node.seat] - EQUAL
    for seat in range(MAX_PLAYERS):
        total, count = 0.0, 0
        for child in range(node.first_child, node.first_child + node.child_count):
            if nodes[child].wins[node.seat] >= least:
                total += nodes[child].wins[seat]
                count += 1
        node.wins[seat] = total / count
    node.solved = True
