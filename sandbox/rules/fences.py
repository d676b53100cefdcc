"""Where the mover can get to, decided exactly.

Two discs, or a disc and the table's edge, are linked when the mover cannot pass between them. A
place is out of reach exactly when the straight line to it crosses some cycle of links an odd
number of times. It is enough to try the fences: the cycles that single links close in a spanning
tree. Most are small, and only one that has an end of the line inside its box can matter.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sandbox.jit.kernels import kernel
from sandbox.model.coin import Point
from sandbox.model.limits import MAX_DIAMETER
from sandbox.model.position import Position
from sandbox.model.tolerances import PASSAGE
from sandbox.model.trace import Floats
from sandbox.rules.board import EDGE, SIDES, Fence, Link, LinkGraph, Mover, PackedPosition
from sandbox.rules.geometry import (
    ASIDE,
    clearance_at,
    clearance_to,
    discs_of,
    gap_between,
    grown,
    mover_of,
    outward,
)
from sandbox.rules.loading import spare, spare_position

_EDGE: Any = np.int64(EDGE)  # for a plain constant, numba would compile the callee once more
_NEW, _QUEUED, _DONE = range(3)


@kernel
def edge_slack(position: PackedPosition, mover: Mover, coin: int, side: int) -> float:
    """How much wider than the mover the way is between a disc and one side of the table.

    A mover that lies in the very middle of that way is through it already, however tight it is.
    """
    x, y = position.x[coin], position.y[coin]
    slack = clearance_to(position, mover, side, x, y) - grown(position, mover, coin)
    if (coin == mover.anchor or coin >= position.count) and slack < mover.passage:
        out_x, out_y = outward(side)
        x, y = mover.x - x, mover.y - y
        if abs(out_x * y - out_y * x) < ASIDE / 2 and out_x * x + out_y * y > 0:
            return mover.passage
    return slack


@kernel
def slack_between(position: PackedPosition, mover: Mover, first: int, second: int) -> float:
    """The same for two discs. A mover that lies between two is free only beside an obstacle."""
    slack = gap_between(position, first, second) - 2 * mover.radius
    if max(first, second) >= position.count and slack < mover.passage:
        way_x, way_y = (
            position.x[second] - position.x[first],
            position.y[second] - position.y[first],
        )
        x, y = mover.x - position.x[first], mover.y - position.y[first]
        length = math.sqrt(way_x**2 + way_y**2)
        if (
            abs(way_x * y - way_y * x) < length * ASIDE / 2
            and 0 < way_x * x + way_y * y < length**2
        ):
            return mover.passage
    return slack


@kernel
def _add_link(graph: LinkGraph, origin: int, to: int, slack: float, x: float, y: float) -> None:
    link = graph.links[graph.link_count]
    link.origin, link.to, link.slack, link.origin_x, link.origin_y = origin, to, slack, x, y
    if graph.mark[to] == _NEW:
        graph.mark[to] = _QUEUED
        graph.depth[to], graph.parent_link[to] = graph.depth[origin] + 1, graph.link_count
        graph.queue[graph.queue_count] = to
        graph.queue_count += 1
    else:
        fence = graph.fences[graph.fence_count]
        graph.fence_count += 1
        fence.link = graph.link_count
        fence.left, fence.right, fence.bottom, fence.top = -math.inf, math.inf, -math.inf, math.inf
    graph.link_count += 1


@kernel
def _link_to_edges(position: PackedPosition, graph: LinkGraph, mover: Mover) -> None:
    widest = 2 * mover.radius + mover.passage
    for coin in range(position.discs):
        x, y = position.x[coin], position.y[coin]
        if (
            clearance_at(position, position.radius[coin], x, y) >= widest
            or graph.mark[coin] == _DONE
        ):
            continue
        for side in range(SIDES):
            slack = edge_slack(position, mover, coin, side)
            if slack < mover.passage:
                out_x, out_y = outward(side)
                length = (
                    abs(clearance_to(position, mover, side, x, y)) + MAX_DIAMETER
                )  # past the edge
                _add_link(graph, _EDGE, coin, slack, x + length * out_x, y + length * out_y)


@kernel
def _follow_links(position: PackedPosition, graph: LinkGraph, mover: Mover) -> None:
    """Add all that is linked to the queued coins, breadth first so that cycles are short."""
    done = 0
    while done < graph.queue_count:
        coin = graph.queue[done]
        done += 1
        graph.mark[coin] = _DONE
        for slot in range(position.near_count[coin]):
            other = position.near[coin, slot]
            if graph.mark[other] != _DONE:
                slack = slack_between(position, mover, coin, other)
                if slack < mover.passage:
                    _add_link(graph, coin, other, slack, position.x[coin], position.y[coin])


@kernel
def find_links(position: PackedPosition, graph: LinkGraph, mover: Mover) -> None:
    graph.mover = mover.coin
    graph.link_count = graph.fence_count = graph.last_fence = graph.queue_count = 0
    for coin in range(position.discs):
        graph.mark[coin] = _NEW if position.on_table[coin] and coin != mover.coin else _DONE
    _link_to_edges(position, graph, mover)
    _follow_links(position, graph, mover)
    for coin in range(position.discs):
        if graph.mark[coin] == _NEW:
            graph.queue[0], graph.queue_count, graph.depth[coin] = coin, 1, 0
            _follow_links(position, graph, mover)


@kernel
def _cuts_line(mover: Mover, x: float, y: float, link: Link, to_x: float, to_y: float) -> bool:
    """Whether a link crosses the straight line from the mover to (x, y).

    A coin's centre that lies exactly on the line counts as to its right, for every link alike, so
    the count round a fence stays true. A place exactly on a link counts as on one side of it.
    """
    x, y, to_x, to_y = x - mover.x, y - mover.y, to_x - mover.x, to_y - mover.y
    from_x, from_y = link.origin_x - mover.x, link.origin_y - mover.y
    from_left, to_left = x * from_y - y * from_x, x * to_y - y * to_x
    if (from_left > 0) == (to_left > 0):
        return False
    from_along, to_along = x * from_x + y * from_y, x * to_x + y * to_y
    along = from_along + (to_along - from_along) * from_left / (from_left - to_left)
    return 0 <= along < x * x + y * y


@kernel
def _shuts_off(
    position: PackedPosition, graph: LinkGraph, mover: Mover, fence: Fence, x: float, y: float
) -> bool:
    """Walk round a fence, noting its box: does it stand between the mover and the place?"""
    left, right, bottom, top = math.inf, -math.inf, math.inf, -math.inf
    link = graph.links[fence.link]
    deeper, other = link.to, link.origin
    odd = False
    while True:
        to_x, to_y = position.x[link.to], position.y[link.to]
        odd ^= _cuts_line(mover, x, y, link, to_x, to_y)
        left, right = min(left, link.origin_x, to_x), max(right, link.origin_x, to_x)
        bottom, top = min(bottom, link.origin_y, to_y), max(top, link.origin_y, to_y)
        if deeper == other:
            break
        if graph.depth[deeper] < graph.depth[other]:
            deeper, other = other, deeper
        link = graph.links[graph.parent_link[deeper]]
        deeper = link.origin
    # A fence from one side of the table to the opposite one has no inside, so it keeps no box.
    if min(-left, right) < position.half_width and min(-bottom, top) < position.half_height:
        fence.left, fence.right, fence.bottom, fence.top = left, right, bottom, top
    return odd


@kernel
def _boxes(fence: Fence, x: float, y: float) -> bool:
    return (fence.left < x) & (x < fence.right) & (fence.bottom < y) & (y < fence.top)


@kernel
def can_reach(position: PackedPosition, graph: LinkGraph, mover: Mover, x: float, y: float) -> bool:
    """Whether the mover can slide to a place where it fits."""
    if graph.mover != mover.coin:
        find_links(position, graph, mover)
    for count in range(graph.last_fence, graph.last_fence + graph.fence_count):
        number = count if count < graph.fence_count else count - graph.fence_count
        fence = graph.fences[number]
        matters = _boxes(fence, x, y) | _boxes(fence, mover.x, mover.y)
        if matters and _shuts_off(position, graph, mover, fence, x, y):
            graph.last_fence = number
            return False
    return True


@kernel
def roll_turn(
    position: PackedPosition, graph: LinkGraph, mover: Mover, x: float, y: float
) -> float:
    """The shortest open turn round the anchor to a place: anticlockwise radians, or inf."""
    if graph.mover != mover.coin:
        find_links(position, graph, mover)
    anchor = mover.anchor
    centre_x, centre_y = position.x[anchor], position.y[anchor]
    start = math.atan2(mover.y - centre_y, mover.x - centre_x)
    turn = (math.atan2(y - centre_y, x - centre_x) - start) % math.tau
    anticlockwise, clockwise = turn, math.tau - turn
    for index in range(graph.link_count):
        link = graph.links[index]
        if link.to == anchor:
            bearing = math.atan2(link.origin_y - centre_y, link.origin_x - centre_x)
        elif link.origin == anchor:
            bearing = math.atan2(position.y[link.to] - centre_y, position.x[link.to] - centre_x)
        else:
            continue
        if (bearing - start) % math.tau < turn:
            anticlockwise = math.inf
        else:
            clockwise = math.inf
    return anticlockwise if anticlockwise <= clockwise else -clockwise


def linked(
    position: Position, coin: int, passage: float = PASSAGE
) -> tuple[PackedPosition, LinkGraph, Mover]:
    """The first arguments of `can_reach` and `roll_turn`, in this thread's spare records."""
    packed, graph = spare_position(position, passage), spare.scratch.graph
    mover = mover_of(packed, coin, False, passage)
    find_links(packed, graph, mover)
    return packed, graph, mover


@dataclass(frozen=True, slots=True)
class Gap:
    """A link as plain data, from a disc's centre to another's or out over the edge.

    `discs` holds its one or two indices into `discs_of`, and `slack` is its width less the mover's.
    """

    discs: tuple[int, ...]
    start: Point
    end: Point
    slack: float

    def is_crossed_by(self, path: Sequence[Point] | Floats) -> bool:
        """To end exactly on the link is not to cross it, but to go on from there is, either way."""
        points = np.ascontiguousarray(path, np.float64)
        return _path_crosses(points, *map(float, (*self.start, *self.end)))


@kernel
def _path_crosses(path: Floats, from_x: float, from_y: float, to_x: float, to_y: float) -> bool:
    """Each point's side is worked out once, so rounding cannot hide a crossing between steps."""
    link_x, link_y = to_x - from_x, to_y - from_y
    last_left = last_along = 0.0
    for index in range(len(path)):
        x, y = path[index, 0] - from_x, path[index, 1] - from_y
        left, along = link_x * y - link_y * x, link_x * x + link_y * y
        if index and (last_left <= 0 < left or left < 0 <= last_left):
            met = last_along + (along - last_along) * last_left / (last_left - left)
            if 0 <= met <= link_x**2 + link_y**2:
                return True
        last_left, last_along = left, along
    return False


def ends_of(gaps: Sequence[Gap]) -> Floats:
    return np.array([(*gap.start, *gap.end) for gap in gaps], np.float64).reshape(-1, 4)


@kernel
def crosses_any(path: Floats, ends: Floats) -> bool:
    """`is_crossed_by` for many gaps at once, given their `ends_of`."""
    for gap in range(len(ends)):
        if _path_crosses(path, ends[gap, 0], ends[gap, 1], ends[gap, 2], ends[gap, 3]):
            return True
    return False


def tight_gaps(position: Position, mover: int, passage: float = PASSAGE) -> list[Gap]:
    """Every gap that is less than `passage` mm wider than the mover."""
    _, graph, _ = linked(position, mover, passage)
    discs = discs_of(position)
    return [
        Gap((to,) if origin == EDGE else (to, origin), discs[to].centre, (x, y), slack)
        for origin, to, slack, x, y in graph.links[: graph.link_count].tolist()
    ]
