"""Monte Carlo tree search: go down the tree, play on at random, and carry the result back up."""

import numpy as np

from sandbox.bots.places import place_count, place_share
from sandbox.bots.proofs import award, hear_of_solved
from sandbox.bots.selection import add_to_tally, child_to_try, mean_chance, tally_key
from sandbox.bots.tree import NO_NODE, ROOT, Node, branch, clear_node
from sandbox.compiled import inline_kernel, kernel
from sandbox.model.limits import MAX_PLAYERS
from sandbox.model.trace import Floats
from sandbox.rules.board import FLIP, Board, Rows
from sandbox.rules.listing import list_moves
from sandbox.rules.playing import copy_board, play
from sandbox.rules.playouts import playout

ROWS_PER_VISIT = 16
"""A turn is listed once it has had a visit for every so many arcs of the turn before it."""

_PROOF_WEIGHT = 4.0  # how many playouts a proof counts for in its pattern's tally


@kernel
def grow(
    root: Board,
    board: Board,
    nodes: Rows,
    rows: Rows,
    tallies: Rows,
    root_rows: int,
    playouts: int,
    horizon: int,
    even: float,
) -> None:
    """Search from `root`, whose moves are the first `root_rows` rows, until it is solved or the
    playouts are spent. `board` is scratch, and holds the luck.

    Whoever can still move once `horizon` moves have been played counts as the winner.
    """
    clear_node(nodes[ROOT], NO_NODE)
    _add_arcs(root, nodes, rows, ROOT, ROOT + 1, ROOT, root_rows)
    nodes_used, rows_used = 1 + root_rows, root_rows
    result = np.empty(MAX_PLAYERS)
    for _ in range(playouts):
        copy_board(root, board)
        turn = ROOT
        while nodes[turn].child_count:
            choices = nodes[turn].child_count
            arc = child_to_try(board, nodes, nodes[turn], tallies, even)
            if nodes[arc].child_count == 0:
                nodes_used += _add_places(board, nodes, rows, arc, nodes_used)
            turn = child_to_try(board, nodes, nodes[arc], tallies, even)
            place = turn - nodes[arc].first_child
            share = place_share(place, int(nodes[arc].child_count))
            play(board, rows[nodes[arc].row], share, place == 0)
            ripe = nodes[turn].visits > choices // ROWS_PER_VISIT
            if ripe and nodes[turn].child_count == 0 and rows_used < len(rows):
                count = list_moves(board, rows[rows_used:])
                if rows_used + count <= len(rows):
                    _add_arcs(board, nodes, rows, turn, nodes_used, rows_used, count)
                    nodes_used += count
                rows_used += count  # once the rows run out, no more turns are listed
        _play_out(board, nodes[turn], horizon, result)
        _back_up(nodes, tallies, turn, result, even)
        if nodes[ROOT].solved:
            break


@kernel
def _add_arcs(
    board: Board, nodes: Rows, rows: Rows, turn: int, first: int, first_row: int, count: int
) -> None:
    branch(nodes, turn, first, count, board.to_move)
    for offset in range(count):
        arc = nodes[first + offset]
        arc.row = first_row + offset
        arc.key = tally_key(board, rows[arc.row])


@kernel
def _add_places(board: Board, nodes: Rows, rows: Rows, arc: int, first: int) -> int:
    landing = rows[nodes[arc].row]
    nodes[arc].tossed = landing.kind == FLIP and board.toss
    count = 2 if nodes[arc].tossed else place_count(landing.length)
    branch(nodes, arc, first, count, board.to_move)
    return count


@inline_kernel
def _play_out(board: Board, leaf: Node, horizon: int, result: Floats) -> None:
    """Write each seat's share of one random ending. It solves a leaf with nothing left to play."""
    depth, next_up = board.played, board.to_move
    winner = playout(board)
    if board.played > horizon:
        winner = next_up if (horizon - depth) % 2 == 0 else 1 - next_up
    if board.played == depth or depth == horizon:
        award(leaf, winner)
    for seat in range(MAX_PLAYERS):
        result[seat] = 1.0 if seat == winner else 0.0


@kernel
def _back_up(nodes: Rows, tallies: Rows, index: int, result: Floats, even: float) -> None:
    while True:
        node = nodes[index]
        node.visits += 1
        for seat in range(MAX_PLAYERS):
            if node.solved:
                result[seat] = node.wins[seat]
            else:
                node.wins[seat] += result[seat]
        if node.row != NO_NODE:
            add_to_tally(tallies, node.key, result[node.seat], _PROOF_WEIGHT if node.solved else 1)
        if index == ROOT:
            return
        if node.solved:
            hear_of_solved(nodes, index)
        else:
            _heed_solved_sibling(nodes, node, result, even)
        index = int(node.parent)


@kernel
def _heed_solved_sibling(nodes: Rows, child: Node, result: Floats, even: float) -> None:
    """Solved children are tried no more, yet a toss may fall on one, or a player prefer it."""
    parent = nodes[child.parent]
    if parent.best_solved == NO_NODE:
        return
    known = nodes[parent.best_solved].wins
    if parent.tossed:
        weight = 0.5
    else:
        weight = 1.0 if known[parent.seat] > mean_chance(child, int(parent.seat), even) else 0.0
    for seat in range(MAX_PLAYERS):
        result[seat] += weight * (known[seat] - result[seat])
