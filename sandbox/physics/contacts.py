"""When a disc meets another or a fixture, and the groups of discs that touch at one instant."""

import math
from typing import NamedTuple

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.jit.structs import Records
from sandbox.model.tolerances import STEP
from sandbox.physics.coasting import is_moving
from sandbox.physics.layout import (
    JOINTED,
    NONE,
    RESIDUE,
    TOUCHING,
    ContactRow,
    Disc,
    Discs,
    Fixture,
    Indices,
    TableLayer,
    TableState,
    blocks,
    fixture_bearing,
    is_over_edge,
    length,
    place_at,
)
from sandbox.physics.spatial_hash import find_near
from sandbox.physics.terrain import layer_at

LAST_INSTANT = STEP - 1e-9
"""s. The end of a step, with time left for an impact."""

_CREEP = 2.0  # mm/s
_MOST_ROOM = 25.0  # mm: a wider search would cost more than it spares
_RATTLING = 8  # bounces of one coin in a step
_SOLVER_NOISE = 20.0  # mm/s: coins that are pressed together do not bounce below this


class Workspace(NamedTuple):
    """The engine's arrays. `members` and `contacts` hold the group that was last gathered."""

    discs: Discs
    cells: Indices
    awake: Indices
    found: Indices
    members: Indices
    contacts: Records[ContactRow]


@inline_kernel
def closing_reach(table: TableState) -> float:
    """Discs further apart than this cannot touch within the step."""
    return 2 * table.top_speed * STEP + TOUCHING


@kernel
def bounce_threshold(first: Disc, second: Disc, table: TableState) -> float:
    """Free coins bounce at any speed. One that is pressed, or is rattling, would go on for ever,
    so it needs a speed that friction cannot undo within a step or two. No coin bounces at a speed
    that a slope undoes within one."""
    if not (first.pressed or second.pressed or max(first.bounces, second.bounces) >= _RATTLING):
        return RESIDUE + table.pull * STEP
    noise = _SOLVER_NOISE if first.pressed and second.pressed else 0.0
    return _CREEP + 2 * (max(first.braking, second.braking) + table.pull) * STEP + noise


@inline_kernel
def creep(table: TableState) -> float:
    """mm/s. Coins that rattle more slowly than this stay together, even with no friction."""
    return _CREEP + table.pull * STEP


@kernel
def _meeting_gap(first: Disc, second: Disc, now: float) -> float:
    """Discs that pymunk is about to solve must bounce before it sees their contact, which it would
    deaden."""
    solved = now >= LAST_INSTANT and first.mode == JOINTED and second.mode == JOINTED
    return TOUCHING if solved else 0.0


@kernel
def _time_to_meet(dx: float, dy: float, vx: float, vy: float, touch: float, least: float) -> float:
    """Until a centre at (dx, dy) comes within `touch`, if it then closes faster than `least`."""
    closing = -(dx * vx + dy * vy)
    if closing <= 0:
        return math.inf
    apart = max(0.0, dx * dx + dy * dy - touch * touch)
    discriminant = closing * closing - (vx * vx + vy * vy) * apart
    if discriminant <= (least * touch) ** 2:
        return math.inf
    return apart / (math.sqrt(discriminant) + closing)


@kernel
def time_of_impact(first: Disc, second: Disc, table: TableState, now: float, least: float) -> float:
    """When the two rims next meet faster than `least`; infinity if they do not."""
    x, y = place_at(first, now)
    other_x, other_y = place_at(second, now)
    vx, vy = second.mean_vx - first.mean_vx, second.mean_vy - first.mean_vy
    touch = first.radius + second.radius + _meeting_gap(first, second, now)
    time = now + _time_to_meet(other_x - x, other_y - y, vx, vy, touch, least)
    if time < math.inf and (is_over_edge(first, table, time) or is_over_edge(second, table, time)):
        return math.inf
    return time


@kernel
def time_at_fixture(
    disc: Disc, fixture: Fixture, table: TableState, now: float, least: float
) -> float:
    """The same for a disc and an obstacle, or a side of the rim."""
    if not blocks(fixture, disc):
        return math.inf
    x, y = place_at(disc, now)
    radius = disc.radius + _meeting_gap(disc, disc, now)
    if not fixture.is_side:
        dx, dy, touch = fixture.x - x, fixture.y - y, radius + fixture.radius
        time = now + _time_to_meet(dx, dy, -disc.mean_vx, -disc.mean_vy, touch, least)
        return math.inf if time < math.inf and is_over_edge(disc, table, time) else time
    nx, ny, gap = fixture_bearing(fixture, x, y, radius)
    closing = disc.mean_vx * nx + disc.mean_vy * ny
    return now + max(0.0, gap) / closing if closing > least else math.inf


@kernel
def bearing_at(first: Disc, second: Disc, time: float) -> tuple[float, float, float]:
    """The unit vector from `first` to `second`, and the gap between their rims."""
    x, y = place_at(first, time)
    other_x, other_y = place_at(second, time)
    distance = max(length(other_x - x, other_y - y), 1e-9)
    return (
        (other_x - x) / distance,
        (other_y - y) / distance,
        distance - first.radius - second.radius,
    )


@inline_kernel
def closing_speed(disc: Disc, other: Disc, nx: float, ny: float) -> float:
    return (disc.mean_vx - other.mean_vx) * nx + (disc.mean_vy - other.mean_vy) * ny


@inline_kernel
def _may_close(gap: float, closing: float) -> bool:
    return gap - max(0.0, closing) * STEP <= TOUCHING


@kernel
def comes_near(work: Workspace, table: TableState) -> bool:
    """False if no disc can touch anything in this step, as in most steps of a flick none can.

    The least gap of a moving disc is measured, and again only when the discs may have used it up.
    """
    discs, reach = work.discs, closing_reach(table)
    table.room -= reach
    if table.room > 0:
        return False
    room = _MOST_ROOM
    for index in work.awake[: table.awake]:
        disc = discs[index]
        if disc.pressed or disc.held or disc.penetrating:
            return True
        if not (is_moving(disc) or disc.slips):
            continue
        for k in range(find_near(discs, table, work.cells, work.found, index, max(room, reach))):
            other = discs[work.found[k]]
            within = disc.radius + other.radius + max(room, reach)
            if (other.x - disc.x) ** 2 + (other.y - disc.y) ** 2 < within * within:
                nx, ny, gap = bearing_at(disc, other, 0.0)
                if _may_close(gap, closing_speed(disc, other, nx, ny)):
                    return True
                room = min(room, gap)
        for k in range(table.fixture_count):
            nx, ny, gap = fixture_bearing(table.fixtures[k], disc.x, disc.y, disc.radius)
            if _may_close(gap, disc.mean_vx * nx + disc.mean_vy * ny):
                return True
            room = min(room, gap)
    table.room = room - reach
    return False


@kernel
def gather(
    work: Workspace,
    table: TableState,
    seed: int,
    now: float,
    until: float,
    within: float,
    most: float,
) -> bool:
    """List the discs and contacts that are linked to `seed`, and count them in `table`.

    A link is a gap of at most `within`, or else an impact that is due by `until` with a disc that
    has not been struck in this round. Pass minus infinity for the one that is not wanted. The
    search gives up, and returns False, once it has more than `most` contacts.
    """
    discs = work.discs
    table.groups += 1
    table.members, table.contacts = 1, 0
    work.members[0] = seed
    discs[seed].group, discs[seed].member = table.groups, 0
    done = 0
    while done < table.members:
        index = work.members[done]
        disc, reach = discs[index], closing_reach(table) + max(0.0, within)
        for k in range(find_near(discs, table, work.cells, work.found, index, reach)):
            other = discs[work.found[k]]
            listed = other.group == table.groups
            if (listed and other.member < done) or table.contacts == len(work.contacts):
                continue
            nx, ny, gap = bearing_at(disc, other, now)
            least = bounce_threshold(disc, other, table)
            if gap > within and (
                other.struck_in == table.rounds
                or time_of_impact(disc, other, table, now, least) > until
            ):
                continue
            contact = work.contacts[table.contacts]
            contact.first, contact.second, contact.fixture = index, work.found[k], NONE
            contact.nx, contact.ny, contact.gap = nx, ny, gap
            table.contacts += 1
            if not listed:
                other.group, other.member = table.groups, table.members
                work.members[table.members] = work.found[k]
                table.members += 1
        x, y = place_at(disc, now)
        for k in range(table.fixture_count):
            fixture = table.fixtures[k]
            if not blocks(fixture, disc) or table.contacts == len(work.contacts):
                continue
            nx, ny, gap = fixture_bearing(fixture, x, y, disc.radius)
            least = bounce_threshold(disc, disc, table)
            if gap <= within or time_at_fixture(disc, fixture, table, now, least) <= until:
                contact = work.contacts[table.contacts]
                contact.first, contact.second, contact.fixture = index, NONE, k
                contact.nx, contact.ny, contact.gap = nx, ny, gap
                table.contacts += 1
        if table.contacts > most:
            return False
        done += 1
    return True


@kernel
def layer_at_contact(work: Workspace, table: TableState, contact: ContactRow) -> TableLayer:
    """The surface under the point of contact, which gives its restitution and friction."""
    disc = work.discs[contact.first]
    return layer_at(table, disc.x + disc.radius * contact.nx, disc.y + disc.radius * contact.ny)


@inline_kernel
def is_lone_pair(work: Workspace, table: TableState) -> bool:
    """Whether the group is two discs that touch nothing else."""
    return table.contacts == 1 and work.contacts[0].fixture == NONE
