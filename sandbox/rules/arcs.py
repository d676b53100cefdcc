"""Landing on one coin: what is left of the circle round it outside its neighbours' shadows."""

import math

from sandbox.compiled import kernel
from sandbox.model.tolerances import HAIR
from sandbox.rules.board import JOIN, LEAVE, NOBODY, SIDES, Board
from sandbox.rules.chance import pair_key
from sandbox.rules.fences import can_reach, edge_slack
from sandbox.rules.geometry import (
    ASIDE,
    FLUSH,
    SURELY_APART,
    SURELY_TOUCHING,
    distance_to,
    grown,
    room_to,
)
from sandbox.rules.survey import is_repetition, lifted_pattern


@kernel
def _cast_shadows(board: Board, coin: int, radius: float) -> int:
    """Note the angles on a circle round `coin` where the mover overhangs or touches another."""
    x, y = board.x[coin], board.y[coin]
    count = 0
    for slot in range(board.near_count[coin]):
        other = board.near[coin, slot]
        apart, keep_off = distance_to(board, other, x, y), grown(board, other) + SURELY_APART
        if other != board.mover and apart < radius + keep_off:
            cosine = (apart**2 + radius**2 - keep_off**2) / (2 * apart * radius)
            board.shadow_middle[count] = math.atan2(board.y[other] - y, board.x[other] - x)
            board.shadow_half[count] = math.acos(min(1.0, max(-1.0, cosine)))
            count += 1
    for side in range(SIDES):
        room = room_to(board, side, x, y) + FLUSH
        # A way too tight to pass parts the circle even where the mover would fit in it.
        if room < radius or edge_slack(board, coin, side) < board.passage:
            half = math.acos(min(1.0, max(-1.0, room / radius)))
            board.shadow_middle[count] = side * math.tau / SIDES
            board.shadow_half[count] = max(half, ASIDE / radius)
            count += 1
    return count


@kernel
def _light_after(board: Board, shadow: int, count: int) -> tuple[float, float]:
    """The start and length of the arc that begins where a shadow ends. It may be empty."""
    start = board.shadow_middle[shadow] + board.shadow_half[shadow]
    length = math.tau - 2 * board.shadow_half[shadow]
    for other in range(count):
        if other != shadow:
            ahead = board.shadow_middle[other] - start
            ahead -= math.tau * math.floor(ahead / math.tau)
            if math.tau - ahead < board.shadow_half[other]:
                return start, 0.0
            length = min(length, ahead - board.shadow_half[other])
    return start, length


@kernel
def find_arcs(board: Board, coin: int) -> None:
    """Add to `board.found` the arcs where the mover ends on `coin` alone.

    They lie at a hair's gap. Only where there is none, as through a fence, do they lie at the
    widest gap that is surely a touch.
    """
    pattern = lifted_pattern(board) ^ pair_key(board.mover, coin)
    if is_repetition(board, pattern):
        return
    x, y = board.x[coin], board.y[coin]
    for gap in (HAIR, SURELY_TOUCHING):
        radius = grown(board, coin) + gap
        shadows = _cast_shadows(board, coin, radius)
        for shadow in range(max(shadows, 1)):
            if shadows:
                start, length = _light_after(board, shadow, shadows)
            else:  # the whole circle, with its middle towards the mover
                start = math.atan2(y - board.y[board.mover], x - board.x[board.mover])
                length = math.tau
            middle = start + length / 2
            if length > 0 and can_reach(
                board, x + radius * math.cos(middle), y + radius * math.sin(middle)
            ):
                row = board.found[board.found_count]
                board.found_count += 1
                row.coin, row.flipped, row.pattern = board.mover, board.flipped, pattern
                row.kind = JOIN if board.anchor == NOBODY else LEAVE
                row.first, row.second, row.touch_count, row.gap = coin, NOBODY, 1, gap
                row.x, row.y, row.radius, row.start, row.length = x, y, radius, start, length
        if board.found_count and not board.thorough:
            return
