"""Where the mover can get to, decided exactly.

Two coins, or a coin and the table's edge, are linked when the mover cannot pass between them. A
place is out of reach exactly when the straight line to it crosses some cycle of links an odd
number of times. It is enough to try the fences: the cycles that single links close in a spanning
tree. Most are small, and only one that has an end of the line inside its box can matter.
"""

import math
from typing import Any

import numpy as np

from sandbox.compiled import kernel
from sandbox.model.limits import MAX_DIAMETER
from sandbox.rules.board import EDGE, SIDES, Board, Fence
from sandbox.rules.geometry import ASIDE, gap_between, grown, outward, room_at, room_to

_EDGE: Any = np.int64(EDGE)  # for a plain constant, numba would compile the callee once more
_NEW, _QUEUED, _DONE = range(3)


@kernel
def edge_slack(board: Board, coin: int, side: int) -> float:
    """How much wider than the mover the way is between a coin and one side of the table.

    A mover that lies in the very middle of that way is through it already, however tight it is.
    """
    slack = room_to(board, side, board.x[coin], board.y[coin]) - grown(board, coin)
    if coin == board.anchor and slack < board.passage:
        out_x, out_y = outward(side)
        x, y = board.x[board.mover] - board.x[coin], board.y[board.mover] - board.y[coin]
        if abs(out_x * y - out_y * x) < ASIDE / 2 and out_x * x + out_y * y > 0:
            return board.passage
    return slack


@kernel
def _add_link(board: Board, origin: int, to: int, slack: float, x: float, y: float) -> None:
    link = board.links[board.link_count]
    link.origin, link.to, link.slack, link.origin_x, link.origin_y = origin, to, slack, x, y
    if board.mark[to] == _NEW:
        board.mark[to] = _QUEUED
        board.depth[to], board.way_in[to] = board.depth[origin] + 1, board.link_count
        board.queue[board.queue_count] = to
        board.queue_count += 1
    else:
        fence = board.fences[board.fence_count]
        board.fence_count += 1
        fence.link = board.link_count
        fence.left, fence.right, fence.bottom, fence.top = -math.inf, math.inf, -math.inf, math.inf
    board.link_count += 1


@kernel
def _link_to_edges(board: Board) -> None:
    widest = 2 * board.radius[board.mover] + board.passage
    for coin in range(board.count):
        x, y = board.x[coin], board.y[coin]
        if room_at(board, coin, x, y) >= widest or board.mark[coin] == _DONE:
            continue
        for side in range(SIDES):
            slack = edge_slack(board, coin, side)
            if slack < board.passage:
                out_x, out_y = outward(side)
                length = abs(room_to(board, side, x, y)) + MAX_DIAMETER  # to well off the table
                _add_link(board, _EDGE, coin, slack, x + length * out_x, y + length * out_y)


@kernel
def _follow_links(board: Board) -> None:
    """Add all that is linked to the queued coins, breadth first so that cycles are short."""
    diameter = 2 * board.radius[board.mover]
    done = 0
    while done < board.queue_count:
        coin = board.queue[done]
        done += 1
        board.mark[coin] = _DONE
        for slot in range(board.near_count[coin]):
            other = board.near[coin, slot]
            if board.mark[other] != _DONE:
                slack = gap_between(board, coin, other) - diameter
                if slack < board.passage:
                    _add_link(board, coin, other, slack, board.x[coin], board.y[coin])


@kernel
def find_links(board: Board) -> None:
    board.linked_for = board.mover
    board.link_count = board.fence_count = board.last_fence = board.queue_count = 0
    for coin in range(board.count):
        board.mark[coin] = _NEW if board.on_table[coin] and coin != board.mover else _DONE
    _link_to_edges(board)
    _follow_links(board)
    for coin in range(board.count):
        if board.mark[coin] == _NEW:
            board.queue[0], board.queue_count, board.depth[coin] = coin, 1, 0
            _follow_links(board)


@kernel
def crosses(x: float, y: float, from_x: float, from_y: float, to_x: float, to_y: float) -> bool:
    """Whether the line from the origin to (x, y) crosses the one between the two other points.

    An end that lies exactly on the first line counts as to its right, for every link alike.
    """
    from_left, to_left = x * from_y - y * from_x, x * to_y - y * to_x
    if (from_left > 0) == (to_left > 0):
        return False
    from_along, to_along = x * from_x + y * from_y, x * to_x + y * to_y
    along = from_along + (to_along - from_along) * from_left / (from_left - to_left)
    return 0 <= along < x * x + y * y


@kernel
def _shuts_off(board: Board, fence: Fence, x: float, y: float) -> bool:
    """Walk round a fence, noting its box: does it stand between the mover and the place?"""
    start_x, start_y = board.x[board.mover], board.y[board.mover]
    left, right, bottom, top = math.inf, -math.inf, math.inf, -math.inf
    link = board.links[fence.link]
    deeper, other = link.to, link.origin
    odd = False
    while True:
        from_x, from_y, to_x, to_y = (
            link.origin_x,
            link.origin_y,
            board.x[link.to],
            board.y[link.to],
        )
        odd ^= crosses(
            x - start_x,
            y - start_y,
            from_x - start_x,
            from_y - start_y,
            to_x - start_x,
            to_y - start_y,
        )
        left, right = min(left, from_x, to_x), max(right, from_x, to_x)
        bottom, top = min(bottom, from_y, to_y), max(top, from_y, to_y)
        if deeper == other:
            break
        if board.depth[deeper] < board.depth[other]:
            deeper, other = other, deeper
        link = board.links[board.way_in[deeper]]
        deeper = link.origin
    # A fence from one side of the table to the opposite one has no inside, so it keeps no box.
    if min(-left, right) < board.half_width and min(-bottom, top) < board.half_height:
        fence.left, fence.right, fence.bottom, fence.top = left, right, bottom, top
    return odd


@kernel
def _boxes(fence: Fence, x: float, y: float) -> bool:
    return (fence.left < x) & (x < fence.right) & (fence.bottom < y) & (y < fence.top)


@kernel
def can_reach(board: Board, x: float, y: float) -> bool:
    """Whether the mover can slide to a place where it fits."""
    if board.linked_for != board.mover:
        find_links(board)
    start_x, start_y = board.x[board.mover], board.y[board.mover]
    for count in range(board.last_fence, board.last_fence + board.fence_count):
        number = count if count < board.fence_count else count - board.fence_count
        fence = board.fences[number]
        matters = _boxes(fence, x, y) | _boxes(fence, start_x, start_y)
        if matters and _shuts_off(board, fence, x, y):
            board.last_fence = number
            return False
    return True


@kernel
def roll_turn(board: Board, x: float, y: float) -> float:
    """The shortest open turn round the anchor to a place: anticlockwise radians, or inf."""
    if board.linked_for != board.mover:
        find_links(board)
    anchor = board.anchor
    centre_x, centre_y = board.x[anchor], board.y[anchor]
    start = math.atan2(board.y[board.mover] - centre_y, board.x[board.mover] - centre_x)
    turn = (math.atan2(y - centre_y, x - centre_x) - start) % math.tau
    anticlockwise, clockwise = turn, math.tau - turn
    for index in range(board.link_count):
        link = board.links[index]
        if link.to == anchor:
            bearing = math.atan2(link.origin_y - centre_y, link.origin_x - centre_x)
        elif link.origin == anchor:
            bearing = math.atan2(board.y[link.to] - centre_y, board.x[link.to] - centre_x)
        else:
            continue
        if (bearing - start) % math.tau < turn:
            anticlockwise = math.inf
        else:
            clockwise = math.inf
    return anticlockwise if anticlockwise <= clockwise else -clockwise
