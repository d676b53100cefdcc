"""What a position of the flick game is worth: an expectimax search over shots that may miss.

Playing each later shot through the physics would cost thousands of times more, so this search
guesses its chance from its length and from what lies beside its line. It sees only straight shots
on the table's own surface, and gives every player the same hand.

A *share* list has each player's chance of winning: first the player to move, and then those who
are still in, in the order of play.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from sandbox.game.tremor import AIM_SCATTER, SOFT_FLICK_SCATTER
from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array, Records, Struct, dtype_of
from sandbox.model.limits import MAX_PLAYERS
from sandbox.model.options import FOUL_LIMIT, OnFoul
from sandbox.model.state import GameState
from sandbox.model.trace import Floats
from sandbox.rules.board import (
    EVERY_MOVE,
    JOIN,
    LEAVE,
    Board,
    Landing,
    PackedPosition,
    Scratch,
    new_rows,
    packed,
)
from sandbox.rules.effect import is_toss, play, spends_token
from sandbox.rules.generator import list_moves
from sandbox.rules.loading import copy_board, spare, spare_board
from sandbox.rules.outcome import UNDECIDED, winner_on

_BRANCHES = 10  # the likeliest moves of a position; the rest are left out
_LEAST_CHANCE = 0.05
_TOKEN_RANK = 0.5  # flips never miss, and would crowd every shot out
_MOST_DEPTH = 64
_GROWTH = 2  # a round expands one leaf for every so many nodes of the earlier rounds
_TEMPERATURE = 0.12  # of a share: a move that is so much worse gets 1/e of the weight
_SETTLED_WEIGHT = 0.03
_HALVINGS = 48
_MOST_ROWS = 4096
_SWERVES = (0.0, -0.7, 0.7, -1.3, 1.3)  # radians round the arc from its nearest place
_DEPTH_OF_NUDGE = 1.8  # how far too long a shot may be, for each mm that it may nudge a coin
_ARC_SLACK = 14.0  # mm that a shot at a lone coin may go wide
_BRUSH = 0.1  # mm that a shot may cut into a coin on its way
_PASS, _LOSE = packed(OnFoul.PASS), packed(OnFoul.LOSE)


class _Terms(NamedTuple):
    """`slack` is how many mm short or long a shot may be."""

    tremor: float
    braking: float
    slack: float
    on_foul: int


class _ShotNode(Struct):
    """The position after `row`. A toss has two nodes, and the second is not `turned`."""

    parent: int
    depth: int
    first_child: int
    children: int
    expanded: bool
    over: bool
    turned: bool
    weight: float  # the heaviest nodes are expanded first
    chance: float
    along: float
    row: Landing
    shares: Annotated[Array, np.float64, MAX_PLAYERS]


def shares_of(state: GameState, tremor: float, nodes: int) -> Floats:
    """Search up to `nodes` positions. One that is not reached counts as even."""
    referee, braking = state.rules.referee, state.position.table.surface.braking
    slack = (referee.reach + _DEPTH_OF_NUDGE * referee.nudge) / 2
    terms = _Terms(float(tremor), braking, slack, packed(state.rules.on_foul))
    tree = np.empty(1 + 2 * _BRANCHES * max(nodes, 1), dtype_of(_ShotNode))
    fouls = np.array([state.fouls[seat] for seat in order_of_play(state)])
    boards = spare_board(state), spare.search_board, spare.scratch
    _search(*boards, terms, tree, new_rows(_MOST_ROWS), fouls, max(nodes, 1))
    return np.array(tree[0]["shares"][: len(fouls)])


def order_of_play(state: GameState) -> list[int]:
    return sorted(state.still_in, key=lambda seat: (seat - state.to_move) % state.rules.players)


def after_a_miss(state: GameState, chances: Floats, worths: Floats) -> Floats:
    """The shares if the player to move fouls, whose options have these `chances` and `worths`."""
    own, following = (min(state.fouls[seat], FOUL_LIMIT - 1) for seat in order_of_play(state)[:2])
    stakes = np.empty((2, FOUL_LIMIT, FOUL_LIMIT, worths.shape[1]))
    _fill_stakes(chances, worths, len(chances), packed(state.rules.on_foul), stakes)
    return np.array(stakes[1, own, following])


@kernel
def _fill_stakes(chances: Floats, worths: Floats, count: int, on_foul: int, stakes: Floats) -> None:
    """By the fouls of the mover and of the next player: the shares with the best option in
    `stakes[0]`, and those after a miss in `stakes[1]`.

    A player who takes the turn over has the same table, and so is given the same options.
    """
    best, missed, players = stakes[0], stakes[1], worths.shape[1]
    for total in range(2 * FOUL_LIMIT - 2, -1, -1):
        for own in range(max(0, total - FOUL_LIMIT + 1), min(total, FOUL_LIMIT - 1) + 1):
            other = total - own
            for seat in range(players):
                if on_foul == _LOSE or own + 1 == FOUL_LIMIT:
                    share = min(seat, 1) / (players - 1)
                elif on_foul == _PASS and best[other, own + 1, 0] > best[own + 1, other, 1]:
                    share = best[other, own + 1, (seat + players - 1) % players]
                else:
                    share = best[own + 1, other, seat]
                best[own, other, seat] = missed[own, other, seat] = share
            gain = 0.0
            for option in range(count):
                chance = chances[option]
                if chance * (worths[option, 0] - missed[own, other, 0]) >= gain:
                    gain = chance * (worths[option, 0] - missed[own, other, 0])
                    for seat in range(players):
                        miss = missed[own, other, seat]
                        best[own, other, seat] = miss + chance * (worths[option, seat] - miss)


@kernel
def _line_chance(position: PackedPosition, row: Landing, along: float, terms: _Terms) -> float:
    """The chance of a straight shot at the place `along` the row's arc."""
    coin, turn = row.coin, row.start + along * row.length
    dx = row.x + row.radius * math.cos(turn) - position.x[coin]
    dy = row.y + row.radius * math.sin(turn) - position.y[coin]
    distance = max(math.sqrt(dx * dx + dy * dy), 1e-6)
    clearance = (_ARC_SLACK if row.length else terms.slack) / distance
    for disc in range(position.discs):
        x, y = position.x[disc] - position.x[coin], position.y[disc] - position.y[coin]
        ahead = (x * dx + y * dy) / distance
        if ahead <= 0 or (disc < position.count and not position.on_table[disc]):
            continue
        passed = min(ahead, distance)
        x, y = x - dx * passed / distance, y - dy * passed / distance
        gap = math.sqrt(x * x + y * y) - position.radius[disc] - position.radius[coin] + _BRUSH
        if gap < 0:
            return 0.0
        if disc != row.first and disc != row.second:
            clearance = min(clearance, (gap + terms.slack / 2) / passed)
    squared_speed = max(2 * terms.braking * distance, 1e-6)
    long = 2 * distance * terms.tremor * math.sqrt(1 + SOFT_FLICK_SCATTER**2 / squared_speed)
    wide = terms.tremor * AIM_SCATTER
    return math.erf(terms.slack / long / math.sqrt(2)) * math.erf(clearance / wide / math.sqrt(2))


@kernel
def _best_line(position: PackedPosition, row: Landing, terms: _Terms) -> tuple[float, float]:
    """The chance of the row's move, and how far along its arc it is best aimed."""
    if row.kind != JOIN and row.kind != LEAVE:
        return 1.0, 0.5
    if not row.length:
        return _line_chance(position, row, 0.5, terms), 0.5
    bearing = math.atan2(position.y[row.coin] - row.y, position.x[row.coin] - row.x)
    from_middle = (bearing - row.start - row.length / 2 + math.pi) % math.tau - math.pi
    best, best_along = 0.0, 0.5
    for swerve in _SWERVES:
        along = min(1.0, max(0.0, 0.5 + (from_middle + swerve) / row.length))
        chance = _line_chance(position, row, along, terms)
        if chance > best:
            best, best_along = chance, along
            if not swerve:
                break
    return best, best_along


@kernel
def _rank(node: _ShotNode) -> float:
    return node.chance * (_TOKEN_RANK if spends_token(node.row) else 1.0)


@kernel
def _expand(
    board: Board, scratch: Scratch, terms: _Terms, tree: Array, rows: Array, index: int, free: int
) -> int:
    """Add the children of the node whose position is on `board`, and count them."""
    node: _ShotNode = tree[index]
    count = min(list_moves(board, scratch, EVERY_MOVE, rows), len(rows))
    winner = winner_on(board, count > 0)
    node.expanded, node.over = True, winner != UNDECIDED
    node.first_child, node.children = free, 0
    if node.over:
        place = 0
        for ahead in range(board.rules.players):
            seat = (board.turn.to_move + ahead) % board.rules.players
            if not board.turn.out[seat]:
                node.shares[place] = seat == winner
                place += 1
        return 0
    kept = 0
    for number in range(count):
        child: _ShotNode = tree[free + kept]
        child.row = rows[number]
        child.chance, child.along = _best_line(board.position, child.row, terms)
        if child.chance < _LEAST_CHANCE:
            continue
        if kept < _BRANCHES:
            kept += 1
            continue
        worst = free
        for other in range(free, free + kept):
            if _rank(tree[other]) < _rank(tree[worst]):
                worst = other
        if _rank(child) > _rank(tree[worst]):
            tree[worst] = child
    children = kept
    for number in range(kept):
        child = tree[free + number]
        child.parent, child.depth = index, node.depth + 1
        child.expanded, child.turned = False, True
        if is_toss(board, child.row):
            tree[free + children] = child
            tree[free + children].turned = False
            children += 1
    node.children = children
    return children


@kernel
def _search(
    root: Board,
    board: Board,
    scratch: Scratch,
    terms: _Terms,
    tree: Array,
    rows: Array,
    fouls: Array,
    nodes: int,
) -> None:
    """In rounds: expand the heaviest leaves, back the shares up, and weigh the leaves again."""
    top: _ShotNode = tree[0]
    top.depth, top.weight, top.expanded = 0, 1.0, False
    line = np.empty(_MOST_DEPTH, np.int64)
    count, spent = 1, 0
    while spent < nodes:
        least = _least_weight(tree, count, 1 + spent // _GROWTH)
        if least == 0:
            return
        for index in range(count):
            node: _ShotNode = tree[index]
            if node.expanded or node.weight < least or spent == nodes:
                continue
            above = index
            for depth in range(node.depth - 1, -1, -1):
                line[depth], above = above, tree[above].parent
            copy_board(root, board)
            for depth in range(node.depth):
                step: _ShotNode = tree[line[depth]]
                play(board, scratch, step.row, step.along, step.turned)
            count += _expand(board, scratch, terms, tree, rows, index, count)
            spent += 1
        _back_up(tree, count, fouls, terms.on_foul)
        _weigh(tree, count, len(fouls))


@kernel
def _weigh(tree: Records[_ShotNode], count: int, players: int) -> None:
    """Share each node's weight among its children by how good they look to its mover. So one sure
    win starves the other moves, and a lost position is searched until every move has failed."""
    for index in range(count):
        node = tree[index]
        if not node.expanded:
            continue
        children, total = range(node.first_child, node.first_child + node.children), 0.0
        for child in children:
            later = tree[child]
            later.weight = later.chance * math.exp(later.shares[players - 1] / _TEMPERATURE)
            total += later.weight
        for child in children:
            tree[child].weight *= node.weight / total if node.depth + 1 < _MOST_DEPTH else 0.0


@kernel
def _least_weight(tree: Records[_ShotNode], count: int, wanted: int) -> float:
    """The weight that about `wanted` leaves have or exceed. It is 0 once the leaves together can
    hardly change the result."""
    tally, total = np.zeros(_HALVINGS, np.int64), 0.0
    for index in range(count):
        if not tree[index].expanded and tree[index].weight > 0:
            total += tree[index].weight
            tally[min(_HALVINGS - 1, int(-math.log(tree[index].weight) / math.log(2)))] += 1
    if total < _SETTLED_WEIGHT:
        return 0.0
    least = 1.0
    for leaves in tally:
        least, wanted = least / 2, wanted - int(leaves)
        if wanted <= 0:
            break
    return least


@kernel
def _back_up(tree: Records[_ShotNode], count: int, fouls: Array, on_foul: int) -> None:
    """Give every node its shares. A player's `fouls` count until their first move."""
    players = len(fouls)
    chances, worths = np.empty(_BRANCHES), np.empty((_BRANCHES, players))
    stakes = np.empty((2, FOUL_LIMIT, FOUL_LIMIT, players))
    for index in range(count - 1, -1, -1):
        node = tree[index]
        if not node.expanded:
            node.shares[:players] = 1 / players
        elif not node.over:
            options = _list_options(tree, node, chances, worths)
            _fill_stakes(chances, worths, options, on_foul, stakes)
            own = fouls[node.depth] if node.depth < players else 0
            other = fouls[node.depth + 1] if node.depth + 1 < players else 0
            for seat in range(players):
                node.shares[seat] = stakes[
                    0, min(own, FOUL_LIMIT - 1), min(other, FOUL_LIMIT - 1), seat
                ]


@kernel
def _list_options(
    tree: Records[_ShotNode], node: _ShotNode, chances: Floats, worths: Floats
) -> int:
    """Fill in each move's chance and the shares if it is made, and count the moves."""
    players, options, end = worths.shape[1], 0, node.first_child + node.children
    for index in range(node.first_child, end):
        options += tree[index].turned
    tosses = node.children > options  # then every move that spends a token has a second node
    kept = node.first_child + options
    for option in range(options):
        child = tree[node.first_child + option]
        tossed = tosses and spends_token(child.row)
        chances[option] = (1 + child.chance) / 2 if tossed else child.chance
        unturned = 0.5 / chances[option] if tossed else 0.0
        for seat in range(players):
            later = (seat + players - 1) % players
            worths[option, seat] = (1 - unturned) * child.shares[later]
            if tossed:
                worths[option, seat] += unturned * tree[kept].shares[later]
        kept += tossed
    return options
