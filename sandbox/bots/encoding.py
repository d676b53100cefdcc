"""A board as an observation, and its moves as numbered actions.

A slide's number is that of the cell (turned over, mover, coin touched, slot). The first `places`
slots are equal sectors round the coin touched, anticlockwise from the right, and stand for landing
on that coin alone. Then come two slots for each other coin: the notches on either side of the line
to it. After all the slides, each coin has a number for a flip that is a whole turn.
"""

import math

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array, Records, Struct
from sandbox.rules.board import EVERY_MOVE, FLIP, Board, Landing, Scratch
from sandbox.rules.effect import play
from sandbox.rules.generator import list_moves
from sandbox.rules.outcome import winner_on

COIN_FEATURES = 7
_MOST_TOKENS = 9.0  # more than the rules can count are unlimited
_MOST_IDLE = 100.0  # moves; with no limit, or a larger one, this many count as all
_SLIVER = 1e-9  # radians: an arc that only meets a sector's edge is not in it


def action_count(coins: int, places: int, *, mover_flips: bool) -> int:
    return (1 + mover_flips) * coins**2 * (places + 2 * coins) + coins


class Target(Struct):
    """Where an action lands: one of the rows, and how far along its arc."""

    row: int
    share: float


@kernel
def number_actions(
    board: Board,
    rows: Records[Landing],
    count: int,
    places: int,
    mask: Array,
    targets: Records[Target],
) -> None:
    """Mark the actions of the first `count` rows in `mask`, and note where each one lands."""
    x, y, sector = board.position.x, board.position.y, math.tau / places
    mask[:] = 0
    for index in range(count):
        row = rows[index]
        if row.kind == FLIP:
            _offer(mask, targets, len(mask) - board.position.count + row.coin, index, 0.5)
        elif row.touch_count > 1:
            one, other = min(row.first, row.second), max(row.first, row.second)
            along_x, along_y = x[other] - x[one], y[other] - y[one]
            middle = row.start + row.length / 2
            at_x, at_y = (
                row.x + row.radius * math.cos(middle),
                row.y + row.radius * math.sin(middle),
            )
            side = along_x * (at_y - y[one]) > along_y * (at_x - x[one])
            action = _cell(board, places, row, one) + places + 2 * other + side
            if mask[action]:  # beside a third coin, a notch can hold two classes
                action = _cell(board, places, row, other) + places + 2 * one + side
            _offer(mask, targets, action, index, 0.5)
        elif row.length <= 2 * _SLIVER:
            at_x = row.x + row.radius * math.cos(row.start) - x[row.first]
            at_y = row.y + row.radius * math.sin(row.start) - y[row.first]
            slot = math.floor(math.atan2(at_y, at_x) / sector) % places
            _offer(mask, targets, _cell(board, places, row, row.first) + slot, index, 0.5)
        else:
            end, cell = row.start + row.length, _cell(board, places, row, row.first)
            for slot in range(math.floor(row.start / sector), math.ceil(end / sector)):
                low, high = max(row.start, slot * sector), min(end, (slot + 1) * sector)
                if high - low > _SLIVER:
                    share = ((low + high) / 2 - row.start) / row.length
                    _offer(mask, targets, cell + slot % places, index, share)


@kernel
def _cell(board: Board, places: int, row: Landing, touched: int) -> int:
    coins = board.position.count
    return ((row.flipped * coins + row.coin) * coins + touched) * (places + 2 * coins)


@kernel
def _offer(mask: Array, targets: Records[Target], action: int, row: int, share: float) -> None:
    if not mask[action]:
        mask[action], targets[action].row, targets[action].share = 1, row, share


@kernel
def advance(
    board: Board,
    scratch: Scratch,
    rows: Array,
    action: int,
    turned: bool,
    places: int,
    mask: Array,
    targets: Records[Target],
) -> tuple[int, int, int]:
    """Play an action, unless it is negative, and list those that follow.

    Gives the count of rows, the seat to move and `winner_on`. If the rows had no room for them
    all, it must be called again with more. One call does it all, since a call costs as much as
    the work.
    """
    if action >= 0:
        play(board, scratch, rows[targets[action].row], targets[action].share, turned)
    count = list_moves(board, scratch, EVERY_MOVE, rows)
    number_actions(board, rows, min(count, len(rows)), places, mask, targets)
    return count, board.turn.to_move, winner_on(board, count > 0)


@kernel
def describe(board: Board, seat: int, features: Array) -> None:
    """Write the observation of `seat`. Every figure lies from -1 to 1."""
    position, turn, players = board.position, board.turn, board.rules.players
    scale = max(position.half_width, position.half_height)
    for coin in range(position.count):
        cheaper = 0
        for other in range(position.count):
            cheaper += position.value[other] < position.value[coin]
        at = COIN_FEATURES * coin
        features[at] = min(1.0, max(-1.0, position.x[coin] / scale))
        features[at + 1] = min(1.0, max(-1.0, position.y[coin] / scale))
        features[at + 2] = min(1.0, position.radius[coin] / scale)
        features[at + 3] = cheaper / position.count
        features[at + 4] = 1 - 2 * position.face[coin]
        features[at + 5] = min(position.touch_count[coin], 2) / 2
        features[at + 6] = position.on_table[coin]
    at = COIN_FEATURES * position.count
    for ahead in range(players):
        other = (seat + ahead) % players
        features[at + ahead] = min(turn.tokens[other] / (_MOST_TOKENS + 1), 1.0)
        features[at + players + ahead] = other == turn.to_move
    features[at + 2 * players] = min(1.0, turn.idle / min(board.rules.idle_limit, _MOST_IDLE))
