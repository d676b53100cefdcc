"""What comes before and after each pymunk step. The work grows with the coins awake, not all."""

from sandbox.compiled import inline_kernel, kernel
from sandbox.model.tolerances import OVERLAP, STEP
from sandbox.model.trace import Floats
from sandbox.physics.cells import changed_cell, file_disc, find_near, unfile_disc
from sandbox.physics.friction import joint_limits, plan_coasting
from sandbox.physics.impacts import resolve_impacts
from sandbox.physics.layout import (
    FREE,
    IDLE,
    JOINTED,
    NONE,
    ROW_ANGLE,
    ROW_SPIN,
    ROW_VX,
    ROW_VY,
    ROW_X,
    ROW_Y,
    Indices,
    Record,
    Records,
    is_moving,
    length,
    offset_at_end,
    place_at,
    wake,
)

SKIN = 0.001
"""mm. Added to each radius in pymunk, which would take an exact touch for no contact at all."""

DEEPEST = OVERLAP + 5e-10
"""mm. Coins may overlap as far as a scene lets them. Any deeper and they are eased apart."""

_REST = 1e-3  # mm/s: less than this is the solver's residue
_BREAKAWAY = 10.0  # mm/s: residue must not tip a pressed coin into the lower, sliding friction
_BEDTIME = 32  # steps between sending idle coins to sleep, since that reorders pymunk's bodies


@kernel
def _drop_sleepers(discs: Records, table: Record, awake: Indices, changed: Indices) -> int:
    """Take fallen coins, and now and then idle ones, off the awake list. Count them."""
    bedtime = table.steps % _BEDTIME == _BEDTIME - 1
    kept = dropped = 0
    for k in range(table.awake):
        disc = discs[awake[k]]
        if disc.on_table and (disc.held or disc.mode != IDLE or not bedtime):
            awake[kept] = awake[k]
            kept += 1
        else:
            disc.awake = False
            changed[dropped] = awake[k]
            dropped += 1
    table.awake = kept
    return dropped


@kernel
def _find_contacts(
    discs: Records, table: Record, cells: Indices, awake: Indices, found: Indices, queue: Indices
) -> None:
    """Give each awake disc its mode, waking all that the busy ones will touch, chains included."""
    queued = 0
    for k in range(table.awake):
        disc = discs[awake[k]]
        disc.reached = disc.held or disc.squeezed or is_moving(disc) or disc.clock > 0
        disc.mode = JOINTED if disc.held else FREE if disc.reached else IDLE
        disc.squeezed = False
        if disc.reached:
            queue[queued] = awake[k]
            queued += 1
    done = 0
    while done < queued:
        index = queue[done]
        disc = discs[index]
        done += 1
        for k in range(find_near(discs, table, cells, found, index, 2 * table.top_speed * STEP)):
            other = discs[found[k]]
            dx, dy = offset_at_end(disc, other)
            touch = disc.radius + other.radius
            if dx * dx + dy * dy >= (touch + 2 * SKIN) ** 2:
                continue
            disc.mode = other.mode = JOINTED
            disc.squeezed = disc.squeezed or touch - length(dx, dy) > DEEPEST
            if disc.is_pad and table.first_pushed == NONE:
                table.first_pushed = found[k]
            if not other.reached:
                other.reached = True
                wake(discs, table, awake, found[k])
                queue[queued] = found[k]
                queued += 1


@inline_kernel
def _put(rows: Floats, row: int, column: int, value: float) -> bool:
    differs = rows[row, column] != value
    rows[row, column] = value
    return bool(differs)


@kernel
def write_rows(discs: Records, tables: Records, awake: Indices, rows: Floats) -> bool:
    """Set out where pymunk must start each body, and how fast, for it to end in the right place.

    `rows` holds what pymunk has now. Returns whether anything in it had to change.
    """
    differs = False
    for k in range(tables[0].awake):
        disc = discs[awake[k]]
        if disc.row != NONE:
            x, y = place_at(disc, 0.0)
            differs |= _put(rows, disc.row, ROW_X, x)
            differs |= _put(rows, disc.row, ROW_Y, y)
            differs |= _put(rows, disc.row, ROW_ANGLE, disc.angle - disc.mean_spin * disc.clock)
            differs |= _put(rows, disc.row, ROW_VX, disc.mean_vx)
            differs |= _put(rows, disc.row, ROW_VY, disc.mean_vy)
            differs |= _put(rows, disc.row, ROW_SPIN, disc.mean_spin)
    return differs


@kernel
def begin_step(
    discs: Records,
    tables: Records,
    cells: Indices,
    awake: Indices,
    found: Indices,
    changed: Indices,
    impacts: Records,
    rows: Floats,
) -> tuple[int, bool, bool]:
    """Plan the step.

    Returns how many discs need a new body, new limits or removing, as listed in `changed`;
    whether `rows` must be sent to pymunk; and whether any two discs must be eased apart.
    """
    table = tables[0]
    count = _drop_sleepers(discs, table, awake, changed)
    table.top_speed = 0.0
    for k in range(table.awake):
        disc = discs[awake[k]]
        plan_coasting(disc, table)
        table.top_speed = max(table.top_speed, length(disc.vx, disc.vy))
    resolve_impacts(discs, table, cells, awake, found, impacts)
    spare = changed[len(discs) :]
    _find_contacts(discs, table, cells, awake, found, spare)
    squeezed = False
    for k in range(table.awake):
        disc = discs[awake[k]]
        squeezed = squeezed or disc.squeezed
        stale = disc.row == NONE
        if disc.mode == JOINTED and not disc.is_pad:
            force, torque = joint_limits(disc, table)
            stale = stale or force != disc.force or torque != disc.torque
            disc.force, disc.torque = force, torque
        if stale:
            changed[count] = awake[k]
            count += 1
    return count, write_rows(discs, tables, awake, rows), squeezed


@inline_kernel
def _take_velocity(disc: Record, rows: Floats) -> None:
    disc.leads = disc.mode == JOINTED
    if disc.leads:
        disc.vx, disc.vy = rows[disc.row, ROW_VX], rows[disc.row, ROW_VY]
        disc.spin = rows[disc.row, ROW_SPIN]
    else:
        disc.vx, disc.vy, disc.spin = disc.end_vx, disc.end_vy, disc.end_spin
    speed, rim = length(disc.vx, disc.vy), abs(disc.spin) * disc.radius
    if disc.leads and rim < _REST:
        disc.spin = 0.0
    if speed + rim == 0 or (disc.leads and speed + rim < _REST):
        disc.vx = disc.vy = disc.spin = 0.0
        disc.stuck = True
    elif speed + rim > _BREAKAWAY:
        disc.stuck = False


@kernel
def end_step(discs: Records, tables: Records, cells: Indices, awake: Indices, rows: Floats) -> bool:
    """Take in what pymunk did. Returns whether anything is still to move."""
    table, busy = tables[0], False
    table.steps += 1
    for k in range(table.awake):
        disc = discs[awake[k]]
        disc.clock = disc.mean_vx = disc.mean_vy = disc.mean_spin = 0.0
        disc.reached = False
        if disc.mode == IDLE:
            continue
        disc.x, disc.y = rows[disc.row, ROW_X], rows[disc.row, ROW_Y]
        disc.angle = rows[disc.row, ROW_ANGLE]
        disc.stray = max(disc.stray, length(disc.x - disc.home_x, disc.y - disc.home_y))
        _take_velocity(disc, rows)
        if not disc.is_pad and (abs(disc.x) > table.half_width or abs(disc.y) > table.half_height):
            unfile_disc(discs, cells, awake[k])
            disc.on_table = disc.squeezed = False
            disc.vx = disc.vy = disc.spin = 0.0
        elif changed_cell(disc, table):
            unfile_disc(discs, cells, awake[k])
            file_disc(discs, table, cells, awake[k])
        busy = busy or disc.squeezed or is_moving(disc)
    return busy
