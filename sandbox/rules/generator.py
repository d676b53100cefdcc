"""The move generator: every landing of the player to move.

A candidate is a mover with a site, or a coin to flip as the whole turn. Each class comes from
exactly one candidate, so that listing tries them all and a playout tries them at random.

Arcs are what is left of the circle round one coin once its neighbours have blocked their parts.

The places that touch two given coins form a small patch on each side of them, and its snuggest
point is the notch. Where a third coin or the table's edge comes close, circles and lines cut the
patch into parts that touch different coins. Each part has a corner, so trying every corner finds
every class. A gap that is too tight to pass cuts a patch too, and the mover may be able to reach
only one side of it, so the lines just beside such a gap have corners as well.

An obstacle blocks as a coin does, but a landing may come within a hair of it, since it is never
touched. So a circle may run through a gap that is too tight to pass, and is parted there.
"""

import math
from typing import NamedTuple

import numpy as np

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array
from sandbox.model.tolerances import HAIR, OVERLAP, PASSAGE, TOUCH
from sandbox.rules.board import (
    ANY_FLIPS,
    CLUSTER_FLIPS,
    EDGE,
    EVERY_MOVE,
    FLIP,
    FREE_FLIPS,
    JOIN,
    LEAVE,
    MOST_SEEN,
    MOVER_FLIPS,
    NO_FLIPS,
    NOBODY,
    PINNED_FLIPS,
    ROLL,
    SIDES,
    Board,
    Circle,
    Mover,
    PackedPosition,
    Query,
    Scratch,
)
from sandbox.rules.effect import pattern_after
from sandbox.rules.fences import can_reach, edge_slack, roll_turn, slack_between
from sandbox.rules.geometry import (
    ASIDE,
    FLUSH,
    ROUNDING,
    SURELY_APART,
    SURELY_TOUCHING,
    clearance_at,
    clearance_to,
    crossing,
    distance_to,
    grown,
    mover_of,
    outward,
)
from sandbox.rules.loading import find_clusters, reads_clusters

_Chord = tuple[float, float, float, float]  # its middle and the step to either end, or nans


class _Patch(NamedTuple):
    """The places within `extent` of the notch at (x, y).

    `side` is 1 or -1 for the left or right of the two coins, or 0 where the mover passes between.
    """

    x: float
    y: float
    extent: float
    side: float


@kernel
def _can_slide(position: PackedPosition, coin: int) -> bool:
    """A coin that already hangs over the edge cannot slide without a foul."""
    clearance = clearance_at(position, position.radius[coin], position.x[coin], position.y[coin])
    return bool((position.touch_count[coin] < 2) & (clearance >= -OVERLAP - ROUNDING))


@kernel
def survey(board: Board, scratch: Scratch, query: Query) -> None:
    """List the movers and the sites, and the clusters if the rules ask about them."""
    position = board.position
    movers = sites = 0
    for coin in range(position.count):
        if not position.on_table[coin]:
            continue
        scratch.movers[movers] = coin
        movers += _can_slide(position, coin) & (query.only_mover in (NOBODY, coin))
        scratch.sites[sites, 0] = scratch.sites[sites, 1] = coin
        sites += 1
        for slot in range(position.near_count[coin]):
            other = position.near[coin, slot]
            # Written first and kept only if it counts: a branch here is never predicted.
            scratch.sites[sites, 0], scratch.sites[sites, 1] = coin, other
            sites += (other > coin) & (position.face[other] == position.face[coin])
    scratch.mover_count, scratch.site_count = movers, sites
    scratch.graph.mover = NOBODY
    if reads_clusters(board) or board.rules.flip.style == CLUSTER_FLIPS:
        find_clusters(position, scratch)


@kernel
def _find_flip(board: Board, scratch: Scratch, coin: int) -> None:
    """A cluster is flipped by its first coin. A toss is left to chance, so it repeats nothing."""
    position, effect, style = board.position, scratch.effect, board.rules.flip.style
    is_free = style == FREE_FLIPS and position.touch_count[coin] == 0
    is_pinned = style == PINNED_FLIPS and position.touch_count[coin] >= 2
    leads_cluster = style == CLUSTER_FLIPS and scratch.cluster[coin] == coin
    if not (
        position.on_table[coin] and (is_free or is_pinned or leads_cluster or style == ANY_FLIPS)
    ):
        return
    effect.coin, effect.kind, effect.flipped, effect.touch_count = coin, FLIP, False, 0
    pattern = pattern_after(board, effect)
    if board.rules.flip.toss or not _is_repetition(board, pattern):
        scratch.found_count = 1
        row = scratch.found[0]
        row.coin, row.kind, row.flipped, row.pattern = coin, FLIP, False, pattern
        row.first, row.second, row.touch_count, row.gap = NOBODY, NOBODY, 0, 0.0
        row.x, row.y, row.radius, row.start, row.length = 0.0, 0.0, 0.0, 0.0, 0.0


@kernel
def count_candidates(board: Board, scratch: Scratch, query: Query) -> tuple[int, int]:
    """Survey the turn, and count the ordinary candidates and then all, with flips numbered last."""
    survey(board, scratch, query)
    slides = scratch.mover_count * scratch.site_count
    if board.rules.flip.style == NO_FLIPS or board.turn.tokens[board.turn.to_move] <= 0:
        return slides, slides
    flips = slides if board.rules.flip.style == MOVER_FLIPS else board.position.count
    return slides, slides + flips


@kernel
def try_candidate(board: Board, scratch: Scratch, query: Query, candidate: int) -> int:
    """Put the landings of one candidate in `scratch.found`, and count them."""
    scratch.found_count = 0
    slides = scratch.mover_count * scratch.site_count
    flipped = candidate >= slides
    if flipped:
        candidate -= slides
        if board.rules.flip.style != MOVER_FLIPS:
            _find_flip(board, scratch, candidate)
            return scratch.found_count
    slot, site = divmod(np.uint32(candidate), np.uint32(scratch.site_count))
    mover = mover_of(board.position, scratch.movers[slot], flipped, PASSAGE)
    first, second = scratch.sites[site, 0], scratch.sites[site, 1]
    if _may_land_on(board, scratch, mover, first, second):
        if first == second:
            _find_arcs(board, scratch, mover, first, query.thorough)
        else:
            _find_notches(board, scratch, mover, first, second)
    return scratch.found_count


@kernel
def list_moves(board: Board, scratch: Scratch, query: Query, rows: Array) -> int:
    """Write every landing that fits in `rows`, and count them all."""
    slides, candidates = count_candidates(board, scratch, query)
    count = 0
    for candidate in range(candidates):
        if candidate == slides and count and board.rules.flip.stuck_only:
            break
        for index in range(try_candidate(board, scratch, query, candidate)):
            if count < len(rows):
                rows[count] = scratch.found[index]
            count += 1
    return count


@kernel
def any_move(board: Board, scratch: Scratch) -> bool:
    """If there is one, it is left first in `scratch.found`."""
    _, candidates = count_candidates(board, scratch, EVERY_MOVE)
    for candidate in range(candidates):
        if try_candidate(board, scratch, EVERY_MOVE, candidate):
            return True
    return False


@kernel
def _shows_same_face(position: PackedPosition, mover: Mover, coin: int) -> bool:
    return bool(position.face[coin] == position.face[mover.coin] ^ mover.flipped)


@kernel
def is_worth_leaving_for(board: Board, scratch: Scratch, mover: Mover, coin: int) -> bool:
    """Whether touching `coin` gives the mover the right to leave its anchor."""
    if mover.anchor == NOBODY:
        return True
    position = board.position
    worth = position.value[coin]
    if reads_clusters(board):
        cluster = scratch.cluster[coin]
        best = scratch.best_coin[cluster]
        worth = scratch.second_value[cluster] if best == mover.coin else position.value[best]
    return bool(worth > position.value[mover.anchor])


@kernel
def _may_land_on(board: Board, scratch: Scratch, mover: Mover, first: int, second: int) -> bool:
    """Whether faces and values let the mover end on a site. A lone coin is given twice."""
    if _shows_same_face(board.position, mover, first) or mover.coin in (first, second):
        return False
    if first == mover.anchor or second == mover.anchor:
        return first != second and not mover.flipped
    first_is_enough = is_worth_leaving_for(board, scratch, mover, first)
    return first_is_enough or is_worth_leaving_for(board, scratch, mover, second)


@kernel
def _is_repetition(board: Board, pattern: int) -> bool:
    for slot in range(min(board.turn.seen_count, MOST_SEEN)):  # noqa: SIM110 (numba has no any())
        if board.seen[slot] == pattern:
            return True
    return False


@kernel
def _block_angles(
    position: PackedPosition, scratch: Scratch, mover: Mover, coin: int, radius: float
) -> int:
    """Note the angles on a circle round `coin` where the mover overhangs or touches another."""
    x, y = position.x[coin], position.y[coin]
    count = 0
    for slot in range(position.near_count[coin]):
        other = position.near[coin, slot]
        apart = distance_to(position, other, x, y)
        keep_off = grown(position, mover, other) + (
            SURELY_APART if other < position.count else HAIR
        )
        blocks = other != mover.coin and apart < radius + keep_off
        if other >= position.count:
            blocks |= slack_between(position, mover, coin, other) < mover.passage
        if blocks:
            cosine = (apart**2 + radius**2 - keep_off**2) / (2 * apart * radius)
            half = math.acos(min(1.0, max(-1.0, cosine)))
            scratch.blocked_middle[count] = math.atan2(position.y[other] - y, position.x[other] - x)
            scratch.blocked_half[count] = (
                half if other < position.count else max(half, ASIDE / radius)
            )
            count += 1
    for side in range(SIDES):
        clearance = clearance_to(position, mover, side, x, y) + FLUSH
        # A way too tight to pass parts the circle even where the mover would fit in it.
        if clearance < radius or edge_slack(position, mover, coin, side) < mover.passage:
            half = math.acos(min(1.0, max(-1.0, clearance / radius)))
            scratch.blocked_middle[count] = side * math.tau / SIDES
            scratch.blocked_half[count] = max(half, ASIDE / radius)
            count += 1
    if position.discs > position.count:
        count = _part_at_obstacles(position, scratch, mover, coin, radius, count)
    return count


@kernel
def _part_at_obstacles(
    position: PackedPosition, scratch: Scratch, mover: Mover, coin: int, radius: float, count: int
) -> int:
    """Add to `count` blocks one wherever the circle runs through a tight gap that has no coin."""
    for slot in range(position.near_count[coin]):
        obstacle = position.near[coin, slot]
        if obstacle < position.count:
            continue
        x, y = position.x[obstacle] - position.x[coin], position.y[obstacle] - position.y[coin]
        for way in range(-SIDES, position.near_count[obstacle]):
            if way < 0:
                slack = edge_slack(position, mover, obstacle, way + SIDES)
                unit_x, unit_y = outward(way + SIDES)
            else:
                other = position.near[obstacle, way]
                if other <= obstacle:
                    continue
                slack = slack_between(position, mover, obstacle, other)
                apart = distance_to(position, other, position.x[obstacle], position.y[obstacle])
                unit_x = (position.x[other] - position.x[obstacle]) / apart
                unit_y = (position.y[other] - position.y[obstacle]) / apart
            half_chord_squared = radius**2 - (x * unit_y - y * unit_x) ** 2
            if slack >= mover.passage or half_chord_squared < 0:
                continue
            for sign in (1.0, -1.0):
                along = sign * math.sqrt(half_chord_squared) - x * unit_x - y * unit_y
                in_gap = 0 <= along - grown(position, mover, obstacle) <= slack + FLUSH
                if in_gap and count < len(scratch.blocked_half):
                    bearing = math.atan2(y + along * unit_y, x + along * unit_x)
                    scratch.blocked_middle[count] = bearing
                    scratch.blocked_half[count] = ASIDE / radius
                    count += 1
    return count


@kernel
def _free_arc_after(scratch: Scratch, block: int, count: int) -> tuple[float, float]:
    """The start and length of the arc that begins where a block ends. It may be empty."""
    start = scratch.blocked_middle[block] + scratch.blocked_half[block]
    length = math.tau - 2 * scratch.blocked_half[block]
    for other in range(count):
        if other != block:
            ahead = scratch.blocked_middle[other] - start
            ahead -= math.tau * math.floor(ahead / math.tau)
            if math.tau - ahead < scratch.blocked_half[other]:
                return start, 0.0
            length = min(length, ahead - scratch.blocked_half[other])
    return start, length


@kernel
def _find_arcs(board: Board, scratch: Scratch, mover: Mover, coin: int, thorough: bool) -> None:
    """Add to `scratch.found` the arcs where the mover ends on `coin` alone.

    They lie at a hair's gap. Only where there is none, as through a fence, do they lie at the
    widest gap that is surely a touch.
    """
    position, effect = board.position, scratch.effect
    kind = JOIN if mover.anchor == NOBODY else LEAVE
    effect.coin, effect.kind, effect.flipped = mover.coin, kind, mover.flipped
    effect.touch_count, effect.touches[0] = 1, coin
    pattern = pattern_after(board, effect)
    if _is_repetition(board, pattern):
        return
    x, y = position.x[coin], position.y[coin]
    for gap in (HAIR, SURELY_TOUCHING):
        radius = grown(position, mover, coin) + gap
        blocks = _block_angles(position, scratch, mover, coin, radius)
        for block in range(max(blocks, 1)):
            if blocks:
                start, length = _free_arc_after(scratch, block, blocks)
            else:  # the whole circle, with its middle towards the mover
                start = math.atan2(y - mover.y, x - mover.x)
                length = math.tau
            middle = start + length / 2
            at_x, at_y = x + radius * math.cos(middle), y + radius * math.sin(middle)
            if length > 0 and can_reach(position, scratch.graph, mover, at_x, at_y):
                row = scratch.found[scratch.found_count]
                scratch.found_count += 1
                row.coin, row.flipped = mover.coin, mover.flipped
                row.kind, row.pattern = kind, pattern
                row.first, row.second, row.touch_count, row.gap = coin, NOBODY, 1, gap
                row.x, row.y, row.radius, row.start, row.length = x, y, radius, start, length
        if scratch.found_count and not thorough:
            return


@kernel
def _rank(board: Board, scratch: Scratch, mover: Mover, coin: int) -> int:
    """A class belongs to the site of its two highest coins, so that it is found only once."""
    if coin == mover.anchor:
        return 3 * EDGE
    return EDGE * is_worth_leaving_for(board, scratch, mover, coin) + coin


@kernel
def _may_touch(board: Board, scratch: Scratch, mover: Mover, coin: int) -> bool:
    """Whether a landing of the present site may touch this third coin as well."""
    first, second = scratch.nearby[0], scratch.nearby[1]
    lowest = min(_rank(board, scratch, mover, first), _rank(board, scratch, mover, second))
    alike = _shows_same_face(board.position, mover, coin)
    return not alike and _rank(board, scratch, mover, coin) < lowest


@kernel
def _gather_nearby(
    position: PackedPosition, scratch: Scratch, mover: Mover, x: float, y: float, extent: float
) -> bool:
    """Add the discs that come close to the patch round (x, y). False if one rules all of it out."""
    first, second = scratch.nearby[0], scratch.nearby[1]
    scratch.nearby_count = 2
    for slot in range(position.near_count[first]):
        other = position.near[first, slot]
        gap = distance_to(position, other, x, y) - grown(position, mover, other)
        if gap - extent < SURELY_APART and other != second and other != mover.coin:
            if gap + extent < HAIR:
                return False
            scratch.nearby[scratch.nearby_count] = other
            scratch.nearby_count += 1
    return True


@kernel
def _consider(board: Board, scratch: Scratch, mover: Mover, x: float, y: float) -> None:
    """Keep a place if it is a legal landing and the snuggest of its class in this patch."""
    position, graph, effect = board.position, scratch.graph, scratch.effect
    if clearance_at(position, mover.radius, x, y) < -FLUSH - ROUNDING:
        return
    first, second = scratch.nearby[0], scratch.nearby[1]
    touch_count, total_gap = 0, 0.0
    for slot in range(scratch.nearby_count):
        coin = scratch.nearby[slot]
        gap = distance_to(position, coin, x, y) - grown(position, mover, coin)
        if slot >= 2 and gap >= (SURELY_APART if coin < position.count else HAIR) - ROUNDING:
            continue
        if not HAIR - ROUNDING <= gap <= SURELY_TOUCHING + ROUNDING:
            return
        if slot >= 2 and not _may_touch(board, scratch, mover, coin):
            return
        effect.touches[touch_count] = coin
        touch_count += 1
        total_gap += gap
    rolls = first == mover.anchor or second == mover.anchor
    kind = JOIN if mover.anchor == NOBODY else ROLL if rolls else LEAVE
    effect.coin, effect.kind, effect.flipped = mover.coin, kind, mover.flipped
    effect.touch_count = touch_count
    pattern = pattern_after(board, effect)
    place = scratch.patch_begin
    while place < scratch.found_count and scratch.found[place].pattern != pattern:
        place += 1
    if place < scratch.found_count and scratch.found[place].gap <= total_gap + ROUNDING:
        return
    if _is_repetition(board, pattern) or not can_reach(position, graph, mover, x, y):
        return
    no_roll = rolls and math.isinf(roll_turn(position, graph, mover, x, y))
    if no_roll or place == len(scratch.found):
        return
    scratch.found_count = max(scratch.found_count, place + 1)
    row = scratch.found[place]
    row.coin, row.kind, row.flipped, row.pattern = mover.coin, kind, mover.flipped, pattern
    row.first, row.second, row.touch_count, row.gap = first, second, touch_count, total_gap
    row.x, row.y, row.radius, row.start, row.length = x, y, 0.0, 0.0, 0.0


@kernel
def _limit_circles(board: Board, scratch: Scratch, mover: Mover) -> int:
    """The circles on which the mover's gap to a nearby disc reaches one of its limits."""
    position = board.position
    count = 0
    for slot in range(scratch.nearby_count):
        coin = scratch.nearby[slot]
        is_coin = coin < position.count
        may_touch = slot < 2 or (is_coin and _may_touch(board, scratch, mover, coin))
        for gap, is_limit in (
            (HAIR, may_touch or not is_coin),
            (SURELY_TOUCHING, may_touch),
            (SURELY_APART, slot >= 2 and is_coin),
        ):
            if is_limit:
                circle = scratch.circles[count]
                circle.x, circle.y = position.x[coin], position.y[coin]
                circle.radius = grown(position, mover, coin) + gap
                count += 1
    return count


@kernel
def _find_corners(
    position: PackedPosition, scratch: Scratch, mover: Mover, index: int, other: int
) -> _Chord:
    """Where a circle crosses an earlier one, or, for `other` below 0, the limit of a side."""
    circle = scratch.circles[index]
    if other < 0:
        unit_x, unit_y = outward(other + SIDES)
        along = clearance_to(position, mover, other + SIDES, circle.x, circle.y) + FLUSH
    else:
        x, y = scratch.circles[other].x - circle.x, scratch.circles[other].y - circle.y
        apart = math.sqrt(x * x + y * y)
        if apart == 0:
            return math.nan, math.nan, math.nan, math.nan
        unit_x, unit_y = x / apart, y / apart
        along = crossing(apart, circle.radius, scratch.circles[other].radius)[0]
    return _chord(circle, unit_x, unit_y, along)


@kernel
def _chord(circle: Circle, unit_x: float, unit_y: float, along: float) -> _Chord:
    """The chord that lies `along` a unit vector from the centre, and square to it."""
    aside = math.sqrt(max(0.0, circle.radius**2 - along**2))
    if aside == 0:
        return math.nan, math.nan, math.nan, math.nan
    return circle.x + along * unit_x, circle.y + along * unit_y, -aside * unit_y, aside * unit_x


@kernel
def _consider_ends(
    board: Board, scratch: Scratch, mover: Mover, patch: _Patch, chord: _Chord
) -> None:
    """Consider each end of a chord that lies in the patch."""
    position, first, second = board.position, scratch.nearby[0], scratch.nearby[1]
    for sign in (1.0, -1.0):
        x, y = chord[0] + sign * chord[2], chord[1] + sign * chord[3]
        if (x - patch.x) ** 2 + (y - patch.y) ** 2 <= patch.extent**2:
            apart = distance_to(position, first, position.x[second], position.y[second])
            left_x = (position.y[first] - position.y[second]) / apart
            left_y = (position.x[second] - position.x[first]) / apart
            left = (x - position.x[first]) * left_x + (y - position.y[first]) * left_y
            if patch.side == 0 or patch.side * left >= ASIDE / 2:
                _consider(board, scratch, mover, x, y)


@kernel
def _search_beside_gaps(
    board: Board, scratch: Scratch, mover: Mover, patch: _Patch, circles: int
) -> None:
    """Try the corners on both sides of each gap here that the mover fits in but cannot pass."""
    position = board.position
    for slot in range(scratch.nearby_count):
        disc = scratch.nearby[slot]
        x, y = position.x[disc], position.y[disc]
        for way in range(-SIDES, slot if slot >= 2 else 0):  # the site's own gap parts its patches
            if way < 0:
                slack = edge_slack(position, mover, disc, way + SIDES)
                unit_x, unit_y = outward(way + SIDES)
            else:
                other = scratch.nearby[way]
                slack = slack_between(position, mover, disc, other)
                apart = distance_to(position, other, x, y)
                unit_x, unit_y = (position.x[other] - x) / apart, (position.y[other] - y) / apart
            for index in range(circles if 0 <= slack < mover.passage else 0):
                circle = scratch.circles[index]
                to_gap = (y - circle.y) * unit_x - (x - circle.x) * unit_y
                for aside in (ASIDE, -ASIDE):
                    chord = _chord(circle, -unit_y, unit_x, to_gap + aside)
                    _consider_ends(board, scratch, mover, patch, chord)


@kernel
def _search_patch(board: Board, scratch: Scratch, mover: Mover, patch: _Patch) -> None:
    """Find the classes in one patch."""
    position, x, y, extent = board.position, patch.x, patch.y, patch.extent
    clearance = clearance_at(position, mover.radius, x, y)
    if clearance < -extent or not _gather_nearby(position, scratch, mover, x, y, extent):
        return
    scratch.patch_begin = scratch.found_count
    _consider(board, scratch, mover, x, y)
    is_alone = scratch.nearby_count == 2
    if is_alone and (clearance >= extent or scratch.found_count > scratch.patch_begin):
        return  # nothing cuts the patch, or its one class has its snuggest place
    circles = _limit_circles(board, scratch, mover)
    for index in range(0 if is_alone and clearance >= 0 else circles):
        for other in range(-SIDES if clearance < extent else 0, index):
            corners = _find_corners(position, scratch, mover, index, other)
            _consider_ends(board, scratch, mover, patch, corners)
    _search_beside_gaps(board, scratch, mover, patch, circles)


@kernel
def _find_notches(board: Board, scratch: Scratch, mover: Mover, first: int, second: int) -> None:
    """Add to `scratch.found` the places where the mover ends on both coins, and perhaps on more."""
    position = board.position
    apart = distance_to(position, first, position.x[second], position.y[second])
    first_radius, second_radius = grown(position, mover, first), grown(position, mover, second)
    slack = apart - first_radius - second_radius
    if slack > 2 * SURELY_TOUCHING:
        return
    snug = max(HAIR, slack / 2)
    along, aside = crossing(apart, first_radius + snug, second_radius + snug)
    passable = slack >= mover.passage
    aside = 0.0 if passable else max(aside, ASIDE)
    extent = 0.0
    loose = SURELY_TOUCHING
    for first_gap, second_gap in ((loose, loose), (HAIR, loose), (loose, HAIR)):
        corner = crossing(apart, first_radius + first_gap, second_radius + second_gap)
        extent = max(extent, (corner[0] - along) ** 2 + (corner[1] - aside) ** 2)
    extent = math.sqrt(extent) + TOUCH
    unit_x = (position.x[second] - position.x[first]) / apart
    unit_y = (position.y[second] - position.y[first]) / apart
    scratch.nearby[0], scratch.nearby[1] = first, second
    for turn in range(1 if passable else 2):
        side = 0.0 if passable else 1.0 - 2 * turn
        x = position.x[first] + along * unit_x - side * aside * unit_y
        y = position.y[first] + along * unit_y + side * aside * unit_x
        _search_patch(board, scratch, mover, _Patch(x, y, extent, side))
