"""The move generator: every landing of the player to move.

An offer is a mover with a site, or a coin to flip as the whole turn. Each class comes from exactly
one offer, so that listing tries them all and a playout tries them at random.
"""

import numpy as np

from sandbox.compiled import kernel
from sandbox.rules.arcs import find_arcs
from sandbox.rules.board import (
    CLUSTER_FLIPS,
    FLIP,
    FREE_FLIPS,
    MOVER_FLIPS,
    NO_FLIPS,
    NOBODY,
    Board,
    Rows,
)
from sandbox.rules.chance import pair_key
from sandbox.rules.notches import find_notches
from sandbox.rules.survey import is_promising, is_repetition, survey, take_up


@kernel
def _find_flip(board: Board, coin: int) -> None:
    """A cluster is flipped by its first coin. A toss is left to chance, so it repeats nothing."""
    pattern = board.pattern
    if board.flip_style == FREE_FLIPS and board.touch_count[coin] == 0:
        pattern ^= pair_key(coin, coin)
    elif board.flip_style == CLUSTER_FLIPS and board.cluster[coin] == coin:
        for member in range(coin, board.count):
            if board.cluster[member] == coin:
                pattern ^= pair_key(member, member)
    else:
        return
    if board.on_table[coin] and (board.toss or not is_repetition(board, pattern)):
        board.found_count = 1
        row = board.found[0]
        row.coin, row.kind, row.flipped, row.pattern = coin, FLIP, False, pattern
        row.first, row.second, row.touch_count, row.gap = NOBODY, NOBODY, 0, 0.0
        row.x, row.y, row.radius, row.start, row.length = 0.0, 0.0, 0.0, 0.0, 0.0


@kernel
def count_offers(board: Board) -> tuple[int, int]:
    """Survey the turn, and count the ordinary offers and all offers. Flips are numbered last."""
    survey(board)
    slides = board.mover_count * board.site_count
    if board.flip_style == NO_FLIPS or board.tokens[board.to_move] <= 0:
        return slides, slides
    return slides, slides + (slides if board.flip_style == MOVER_FLIPS else board.count)


@kernel
def try_offer(board: Board, offer: int) -> int:
    """Put the landings of one offer in `board.found`, and count them."""
    board.found_count = 0
    slides = board.mover_count * board.site_count
    flipped = offer >= slides
    if flipped:
        offer -= slides
        if board.flip_style != MOVER_FLIPS:
            _find_flip(board, offer)
            return board.found_count
    mover, site = divmod(np.uint32(offer), np.uint32(board.site_count))
    take_up(board, board.movers[mover], flipped)
    first, second = board.sites[site, 0], board.sites[site, 1]
    if is_promising(board, first, second):
        if first == second:
            find_arcs(board, first)
        else:
            find_notches(board, first, second)
    return board.found_count


@kernel
def list_moves(board: Board, rows: Rows) -> int:
    """Write every landing that fits in `rows`, and count them all."""
    slides, offers = count_offers(board)
    count = 0
    for offer in range(offers):
        if offer == slides and count and board.stuck_only:
            break
        for index in range(try_offer(board, offer)):
            if count < len(rows):
                rows[count] = board.found[index]
            count += 1
    return count


@kernel
def any_move(board: Board) -> bool:
    _, offers = count_offers(board)
    for offer in range(offers):  # noqa: SIM110 (numba has no any())
        if try_offer(board, offer):
            return True
    return False
