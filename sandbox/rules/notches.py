"""Landing on two coins or more.

The places that touch two given coins form a small patch on each side of them, and its snuggest
point is the notch. Where a third coin or the table's edge comes close, circles and lines cut the
patch into parts that touch different coins. Each part has a corner, so trying every corner finds
every class.
"""

import math

from sandbox.compiled import kernel
from sandbox.model.tolerances import HAIR, TOUCH
from sandbox.rules.board import EDGE, JOIN, LEAVE, NOBODY, ROLL, SIDES, Board
from sandbox.rules.chance import pair_key
from sandbox.rules.fences import can_reach, roll_turn
from sandbox.rules.geometry import (
    ASIDE,
    FLUSH,
    ROUNDING,
    SURELY_APART,
    SURELY_TOUCHING,
    crossing,
    distance_to,
    grown,
    outward,
    room_at,
    room_to,
)
from sandbox.rules.survey import is_repetition, is_worthwhile, lifted_pattern


@kernel
def _rank(board: Board, coin: int) -> int:
    """A class belongs to the site of its two highest coins, so that it is found only once."""
    if coin == board.anchor:
        return 3 * EDGE
    return EDGE * is_worthwhile(board, coin) + coin


@kernel
def _may_touch(board: Board, coin: int) -> bool:
    """Whether a landing of the present site may touch this third coin as well."""
    lowest = min(_rank(board, board.crowd[0]), _rank(board, board.crowd[1]))
    return board.face[coin] != board.shows and _rank(board, coin) < lowest


@kernel
def _gather_crowd(board: Board, x: float, y: float, extent: float) -> bool:
    """Add the coins that come close to the patch round (x, y). False if one rules all of it out."""
    first, second = board.crowd[0], board.crowd[1]
    board.crowd_count = 2
    for slot in range(board.near_count[first]):
        other = board.near[first, slot]
        gap = distance_to(board, other, x, y) - grown(board, other)
        if gap - extent < SURELY_APART and other != second and other != board.mover:
            if gap + extent < HAIR:
                return False
            board.crowd[board.crowd_count] = other
            board.crowd_count += 1
    return True


@kernel
def _consider(board: Board, x: float, y: float) -> None:
    """Keep a place if it is a legal landing and the snuggest of its class in this patch."""
    if room_at(board, board.mover, x, y) < -FLUSH - ROUNDING:
        return
    first, second = board.crowd[0], board.crowd[1]
    pattern, touch_count, total_gap = lifted_pattern(board), 0, 0.0
    for slot in range(board.crowd_count):
        coin = board.crowd[slot]
        gap = distance_to(board, coin, x, y) - grown(board, coin)
        if slot >= 2 and gap >= SURELY_APART - ROUNDING:
            continue
        if not HAIR - ROUNDING <= gap <= SURELY_TOUCHING + ROUNDING:
            return
        if slot >= 2 and not _may_touch(board, coin):
            return
        pattern ^= pair_key(board.mover, coin)
        touch_count += 1
        total_gap += gap
    place = board.patch_begin
    while place < board.found_count and board.found[place].pattern != pattern:
        place += 1
    if place < board.found_count and board.found[place].gap <= total_gap + ROUNDING:
        return
    rolls = first == board.anchor or second == board.anchor
    if is_repetition(board, pattern) or not can_reach(board, x, y):
        return
    if place == len(board.found) or (rolls and math.isinf(roll_turn(board, x, y))):
        return
    board.found_count = max(board.found_count, place + 1)
    row = board.found[place]
    row.coin, row.flipped, row.pattern = board.mover, board.flipped, pattern
    row.kind = JOIN if board.anchor == NOBODY else ROLL if rolls else LEAVE
    row.first, row.second, row.touch_count, row.gap = first, second, touch_count, total_gap
    row.x, row.y, row.radius, row.start, row.length = x, y, 0.0, 0.0, 0.0


@kernel
def _draw_circles(board: Board) -> int:
    """The circles on which the mover's gap to a coin of the crowd reaches one of its limits."""
    count = 0
    for slot in range(board.crowd_count):
        coin = board.crowd[slot]
        may_be_apart = slot >= 2
        may_touch = slot < 2 or _may_touch(board, coin)
        for gap in (HAIR, SURELY_TOUCHING, SURELY_APART):
            if may_be_apart if gap == SURELY_APART else may_touch:
                circle = board.circles[count]
                circle.x, circle.y = board.x[coin], board.y[coin]
                circle.radius = grown(board, coin) + gap
                count += 1
    return count


@kernel
def _find_corners(board: Board, index: int, other: int) -> tuple[float, float, float, float]:
    """Where a circle crosses an earlier one, or, for `other` below 0, the limit of a side.

    Gives the point midway between the two crossings and the step to either: nan if there is none.
    """
    circle = board.circles[index]
    if other < 0:
        unit_x, unit_y = outward(other + SIDES)
        along = room_to(board, other + SIDES, circle.x, circle.y) + FLUSH
        aside = math.sqrt(max(0.0, circle.radius**2 - along**2))
    else:
        x, y = board.circles[other].x - circle.x, board.circles[other].y - circle.y
        apart = math.sqrt(x * x + y * y)
        if apart == 0:
            return math.nan, math.nan, math.nan, math.nan
        unit_x, unit_y = x / apart, y / apart
        along, aside = crossing(apart, circle.radius, board.circles[other].radius)
    if aside == 0:
        return math.nan, math.nan, math.nan, math.nan
    return circle.x + along * unit_x, circle.y + along * unit_y, -aside * unit_y, aside * unit_x


@kernel
def _search_patch(board: Board, x: float, y: float, extent: float, side: float) -> None:
    """Find the classes within `extent` of the notch at (x, y).

    `side` is 1 or -1 for the left or right of the two coins, or 0 where the mover passes between.
    """
    room = room_at(board, board.mover, x, y)
    if room < -extent or not _gather_crowd(board, x, y, extent):
        return
    board.patch_begin = board.found_count
    _consider(board, x, y)
    if board.crowd_count == 2 and room >= 0:
        return
    first, second = board.crowd[0], board.crowd[1]
    apart = distance_to(board, first, board.x[second], board.y[second])
    left_x = (board.y[first] - board.y[second]) / apart
    left_y = (board.x[second] - board.x[first]) / apart
    for index in range(_draw_circles(board)):
        for other in range(-SIDES if room < extent else 0, index):
            middle_x, middle_y, step_x, step_y = _find_corners(board, index, other)
            for sign in (1.0, -1.0):
                at_x, at_y = middle_x + sign * step_x, middle_y + sign * step_y
                left = (at_x - board.x[first]) * left_x + (at_y - board.y[first]) * left_y
                near = (at_x - x) ** 2 + (at_y - y) ** 2 <= extent**2
                if near and (side == 0 or side * left >= ASIDE / 2):
                    _consider(board, at_x, at_y)


@kernel
def find_notches(board: Board, first: int, second: int) -> None:
    """Add to `board.found` the places where the mover ends on both coins, and perhaps on more."""
    apart = distance_to(board, first, board.x[second], board.y[second])
    first_radius, second_radius = grown(board, first), grown(board, second)
    slack = apart - first_radius - second_radius
    if slack > 2 * SURELY_TOUCHING:
        return
    snug = max(HAIR, slack / 2)
    along, aside = crossing(apart, first_radius + snug, second_radius + snug)
    passable = slack >= board.passage
    aside = 0.0 if passable else max(aside, ASIDE)
    extent = 0.0
    loose = SURELY_TOUCHING
    for first_gap, second_gap in ((loose, loose), (HAIR, loose), (loose, HAIR)):
        corner = crossing(apart, first_radius + first_gap, second_radius + second_gap)
        extent = max(extent, (corner[0] - along) ** 2 + (corner[1] - aside) ** 2)
    extent = math.sqrt(extent) + TOUCH
    unit_x = (board.x[second] - board.x[first]) / apart
    unit_y = (board.y[second] - board.y[first]) / apart
    board.crowd[0], board.crowd[1] = first, second
    for turn in range(1 if passable else 2):
        side = 0.0 if passable else 1.0 - 2 * turn
        x = board.x[first] + along * unit_x - side * aside * unit_y
        y = board.y[first] + along * unit_y + side * aside * unit_x
        _search_patch(board, x, y, extent, side)
