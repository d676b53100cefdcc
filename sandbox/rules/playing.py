"""Changing a board: setting it up, copying it and playing a move on it."""

import math

from sandbox.compiled import kernel
from sandbox.rules.board import CLUSTER_FLIPS, FLIP, MOST_SEEN, Board, Landing
from sandbox.rules.chance import pair_key
from sandbox.rules.geometry import TOUCHING, gap_between
from sandbox.rules.survey import find_clusters


@kernel
def _meet(board: Board, coin: int, others: int) -> None:
    """Note which of the first `others` coins lie near `coin`, and which touch it."""
    for other in range(others):
        span = board.radius[coin] + board.radius[other] + board.near_gap
        apart = (board.x[coin] - board.x[other]) ** 2 + (board.y[coin] - board.y[other]) ** 2
        if apart > span**2 or other == coin or not board.on_table[other]:
            continue
        touching = gap_between(board, coin, other) <= TOUCHING
        for this, that in ((coin, other), (other, coin)):
            board.near[this, board.near_count[this]] = that
            board.near_count[this] += 1
            if touching:
                board.touch_count[this] += 1
                board.neighbour[this] ^= that
        if touching:
            board.pattern ^= pair_key(coin, other)


@kernel
def _lift(board: Board, coin: int) -> None:
    """Take a coin that is not pinned out of the lists of the coins near it."""
    for slot in range(board.near_count[coin]):
        other = board.near[coin, slot]
        place = 0
        while board.near[other, place] != coin:
            place += 1
        board.near_count[other] -= 1
        board.near[other, place] = board.near[other, board.near_count[other]]
    if board.touch_count[coin]:
        anchor = board.neighbour[coin]
        board.touch_count[anchor] -= 1
        board.neighbour[anchor] ^= coin
        board.pattern ^= pair_key(coin, anchor)
    board.near_count[coin] = board.touch_count[coin] = board.neighbour[coin] = 0


@kernel
def set_up(board: Board) -> None:
    """Work out the touches and the pattern of coins that have just been written in."""
    board.pattern = 0
    for coin in range(board.count):
        board.near_count[coin] = board.touch_count[coin] = board.neighbour[coin] = 0
        if board.on_table[coin]:
            _meet(board, coin, coin)
            if board.face[coin]:
                board.pattern ^= pair_key(coin, coin)


@kernel
def _turn_over(board: Board, coin: int) -> None:
    board.face[coin] ^= 1
    board.pattern ^= pair_key(coin, coin)


@kernel
def play(board: Board, landing: Landing, share: float, lands_turned: bool) -> None:
    """Play a listed move, ending `share` of the way along its arc, and pass the turn.

    `lands_turned` is the outcome of a tossed flip, and means nothing otherwise.
    """
    coin = landing.coin
    if board.by_cluster:
        board.seen[board.seen_count % MOST_SEEN] = board.pattern
        board.seen_count += 1
        if landing.touch_count > board.touch_count[coin]:
            board.seen_count = 0  # touches never fall, so no earlier pattern can come back
    if landing.kind != FLIP:
        _lift(board, coin)
        angle = landing.start + share * landing.length
        board.x[coin] = landing.x + landing.radius * math.cos(angle)
        board.y[coin] = landing.y + landing.radius * math.sin(angle)
        _meet(board, coin, board.count)
        if landing.flipped:
            _turn_over(board, coin)
    elif board.flip_style == CLUSTER_FLIPS:
        find_clusters(board)
        for member in range(board.count):
            if board.cluster[member] == board.cluster[coin]:
                _turn_over(board, member)
    elif lands_turned or not board.toss:
        _turn_over(board, coin)
    if landing.flipped or landing.kind == FLIP:
        board.tokens[board.to_move] -= 1
    board.last = board.to_move
    board.played += 1
    board.to_move = (board.to_move + 1) % board.players
    while board.out[board.to_move]:
        board.to_move = (board.to_move + 1) % board.players


@kernel
def copy_board(source: Board, target: Board) -> None:
    """Copy the game, in time that follows the number of coins. The target keeps its own luck."""
    target.count, target.near_gap = source.count, source.near_gap
    target.half_width, target.half_height = source.half_width, source.half_height
    for coin in range(source.count):
        target.x[coin], target.y[coin] = source.x[coin], source.y[coin]
        target.radius[coin], target.value[coin] = source.radius[coin], source.value[coin]
        target.face[coin], target.on_table[coin] = source.face[coin], source.on_table[coin]
        target.touch_count[coin] = source.touch_count[coin]
        target.neighbour[coin] = source.neighbour[coin]
        target.near_count[coin] = source.near_count[coin]
        for slot in range(source.near_count[coin]):
            target.near[coin, slot] = source.near[coin, slot]
    target.by_cluster, target.flip_style = source.by_cluster, source.flip_style
    target.stuck_only, target.toss = source.stuck_only, source.toss
    target.passage, target.thorough = source.passage, source.thorough
    target.only_mover = source.only_mover
    target.players, target.to_move = source.players, source.to_move
    target.last, target.played = source.last, source.played
    for seat in range(source.players):
        target.out[seat], target.tokens[seat] = source.out[seat], source.tokens[seat]
    target.pattern, target.seen_count = source.pattern, source.seen_count
    for slot in range(min(source.seen_count, MOST_SEEN)):
        target.seen[slot] = source.seen[slot]
