"""The careful hand: how fast, and which way, the finger tries to move what it holds.

A mouse has no sense of touch. So the hand limits the part of its velocity that is aimed at each
neighbour, and glides round coins instead of ramming them, until the player clearly shoves.
"""

import math

from sandbox.compiled import inline_kernel, kernel
from sandbox.model.limits import MAX_SPEED
from sandbox.model.tolerances import HAIR, STEP
from sandbox.model.trace import Floats
from sandbox.physics.cells import find_near
from sandbox.physics.layout import (
    NONE,
    Indices,
    Record,
    Records,
    length,
    offset_at_end,
    place_at,
)

ACCELERATION = 100_000.0
"""mm/s². What the finger can give whatever it holds, over and above the table's friction."""

SHOVE_DEPTH = 5.0
"""mm. A shove begins when the line to the cursor cuts this far into a neighbour."""

STANDOFF = HAIR / 2
"""mm. The gap that the careful hand brakes to: less than a landing place's, so it gets there."""

LIMIT_WIDTH = 3
"""A limit on velocity is a row (nx, ny, cap), and asks that v · n <= cap."""
_NX, _NY, _CAP = range(LIMIT_WIDTH)

LIMITS_PER_DISC = 3
"""One as a neighbour of the pad, and two as a neighbour of the coin that it pushes."""

_SHOVE_STRETCH = 20.0  # mm: a shove also begins when a neighbour holds the hand back this far
_SHOVE_RAMP = 4.0  # mm further, and the care is gone
_BLOCKING = 1.0  # mm: only a neighbour this near can be what holds the hand back
_LAG = 0.025  # s to make up the distance to the cursor
_CREEP = 30.0  # mm/s: the least speed of making it up, so that the hand really arrives
_COAST_MARGIN = 0.6  # the share of the table's braking that a pushed coin is trusted to get
_LEAST_BRAKING = 50.0  # mm/s², so that a coin can be pushed on a table with no friction


@inline_kernel
def _approach(room: float, braking: float) -> float:
    """The fastest approach that can still stop within `room`."""
    return min(room / STEP, math.sqrt(2 * braking * room))


@inline_kernel
def _bearing(disc: Record, other: Record) -> tuple[float, float, float]:
    """The unit vector towards `other`, and the room that is left before the standoff."""
    dx, dy = offset_at_end(disc, other)
    distance = max(length(dx, dy), 1e-9)
    return dx / distance, dy / distance, max(0.0, distance - disc.radius - other.radius - STANDOFF)


@kernel
def _shove(
    disc: Record, other: Record, lead_x: float, lead_y: float, room: float, scale: float
) -> float:
    """From 0 to 1: how clearly a cursor that wants `disc` moved by the lead means to hit."""
    lead = length(lead_x, lead_y)
    if lead == 0:
        return 0.0
    dx, dy = offset_at_end(disc, other)
    along = min(1.0, max(0.0, (dx * lead_x + dy * lead_y) / (lead * lead)))
    depth = disc.radius + other.radius - length(dx - along * lead_x, dy - along * lead_y)
    excess = depth - SHOVE_DEPTH * scale
    if room < _BLOCKING:
        held_back = lead - length(disc.mean_vx, disc.mean_vy) * _LAG
        excess = max(excess, held_back - _SHOVE_STRETCH * scale)
    return float(min(1.0, max(0.0, excess / (_SHOVE_RAMP * scale))))


@inline_kernel
def _add_limit(limits: Floats, count: int, nx: float, ny: float, cap: float) -> int:
    limits[count, _NX], limits[count, _NY], limits[count, _CAP] = nx, ny, cap
    return count + 1


@inline_kernel
def _attainable(disc: Record, vx: float, vy: float) -> tuple[float, float]:
    """As near to (vx, vy) as the finger can bring the disc in one step."""
    change_x, change_y = vx - disc.mean_vx, vy - disc.mean_vy
    share = min(1.0, ACCELERATION * STEP / max(length(change_x, change_y), 1e-9))
    return disc.mean_vx + change_x * share, disc.mean_vy + change_y * share


@kernel
def _nearest_allowed(limits: Floats, count: int, vx: float, vy: float) -> tuple[float, float]:
    """The velocity closest to (vx, vy) within all limits. Standing still is always within them."""
    best_x, best_y = vx, vy
    for i in range(count):
        nx, ny, cap = limits[i, _NX], limits[i, _NY], limits[i, _CAP]
        if best_x * nx + best_y * ny <= cap:
            continue
        # The answer now lies on this limit's line, within the stretch the earlier ones leave.
        least, most = -math.inf, math.inf
        for j in range(i):
            slope = nx * limits[j, _NY] - ny * limits[j, _NX]
            slack = limits[j, _CAP] - cap * (nx * limits[j, _NX] + ny * limits[j, _NY])
            if slope > 1e-9:
                most = min(most, slack / slope)
            elif slope < -1e-9:
                least = max(least, slack / slope)
        along = min(most, max(least, vy * nx - vx * ny))
        best_x, best_y = cap * nx - along * ny, cap * ny + along * nx
    return best_x, best_y


@kernel
def _limit_pushing(
    discs: Records,
    table: Record,
    cells: Indices,
    found: Indices,
    limits: Floats,
    count: int,
    pushed: int,
    wish: tuple[float, float, float, float],
    scale: float,
) -> int:
    """Limit the pad so that friction alone can stop the pushed coin short of its neighbours."""
    vx, vy, lead_x, lead_y = wish
    coin = discs[pushed]
    push_x, push_y, pad_room = _bearing(discs[len(discs) - 1], coin)
    closing = _approach(pad_room, ACCELERATION / 2)
    # The coin goes only as far as the cursor has left to go once the pad reaches it.
    share = max(0.0, 1 - pad_room / max(length(lead_x, lead_y), 1e-9))
    braking = max(_COAST_MARGIN * table.braking, _LEAST_BRAKING)
    sight = (vx * vx + vy * vy) / (2 * braking) + 2 * table.top_speed * STEP + _BLOCKING
    for k in range(find_near(discs, table, cells, found, pushed, sight)):
        other = discs[found[k]]
        if other.is_pad:
            continue
        nx, ny, room = _bearing(coin, other)
        shove = _shove(coin, other, lead_x * share, lead_y * share, room, scale)
        cap = _approach(room, braking) + shove * length(vx, vy)
        # The coin may go the pad's way, or slip and go straight away from the pad.
        count = _add_limit(limits, count, nx, ny, max(closing, cap))
        aim = push_x * nx + push_y * ny
        if aim > 1e-6:
            count = _add_limit(limits, count, push_x, push_y, max(closing, cap / aim))
    return count


@kernel
def steer(
    discs: Records,
    tables: Records,
    cells: Indices,
    found: Indices,
    limits: Floats,
    held: int,
    x: float,
    y: float,
    pace_x: float,
    pace_y: float,
    scale: float,
) -> tuple[float, float]:
    """The velocity for the next step of the held disc, whose centre is wanted at (x, y).

    The pace is the cursor's velocity, where that is known. `scale` widens the thresholds of a
    shove; 0 takes no care at all.
    """
    table, disc = tables[0], discs[held]
    here_x, here_y = place_at(disc, STEP)
    lead_x, lead_y = x - here_x, y - here_y
    late_x, late_y = lead_x - pace_x * STEP, lead_y - pace_y * STEP
    late = length(late_x, late_y)
    vx, vy = pace_x, pace_y
    if late > 0:
        hurry = min(max(late / _LAG, _CREEP), _approach(late, ACCELERATION / 2), MAX_SPEED)
        vx, vy = vx + late_x * hurry / late, vy + late_y * hurry / late
    if scale == 0:
        return vx, vy

    speed = max(length(vx, vy), length(disc.mean_vx, disc.mean_vy))
    sight = speed * speed / ACCELERATION + (speed + 2 * table.top_speed) * STEP + _BLOCKING
    pushed = table.first_pushed if disc.is_pad else NONE
    choosing = disc.is_pad and pushed == NONE
    count, nearest = 0, math.inf
    for k in range(find_near(discs, table, cells, found, held, sight)):
        other = discs[found[k]]
        nx, ny, room = _bearing(disc, other)
        aimed = vx * nx + vy * ny
        if choosing:
            # The pad may push any coin, so it takes care for the one that it will meet first.
            if aimed > 0 and room / aimed < nearest:
                pushed, nearest = found[k], room / aimed
        elif found[k] != pushed:
            shove = _shove(disc, other, lead_x, lead_y, room, scale)
            cap = _approach(room, ACCELERATION / 2) + shove * max(0.0, aimed)
            count = _add_limit(limits, count, nx, ny, cap)
    if pushed != NONE and discs[pushed].on_table:
        wish = (vx, vy, lead_x, lead_y)
        count = _limit_pushing(discs, table, cells, found, limits, count, pushed, wish, scale)
    # Limits come last, so that the finger's force goes on stopping short before it goes on haste.
    vx, vy = _attainable(disc, vx, vy)
    return _nearest_allowed(limits, count, vx, vy)
