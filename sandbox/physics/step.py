"""The kernels that run before and after pymunk's step. docs/physics.md draws a step.

The work grows with the coins that are awake.
"""

import math

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.jit.structs import Records
from sandbox.jit.workarounds import borrowed
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats
from sandbox.physics.coasting import (
    coast_to,
    edge_steering,
    feel_surface,
    is_moving,
    joint_limits,
    plan_coasting,
    report_solved,
)
from sandbox.physics.contacts import (
    LAST_INSTANT,
    Workspace,
    bearing_at,
    bounce_threshold,
    closing_reach,
    closing_speed,
    comes_near,
    gather,
    is_lone_pair,
)
from sandbox.physics.impacts import resolve_impacts
from sandbox.physics.impulses import ease_apart, slow_sinking
from sandbox.physics.layout import (
    FREE,
    IDLE,
    JOINTED,
    NONE,
    RESIDUE,
    SLOP,
    TOUCHING,
    BodyRow,
    Disc,
    Discs,
    Indices,
    StepArrays,
    TableState,
    blocks,
    fixture_bearing,
    is_over_edge,
    kinetic_energy,
    length,
    offset_at_end,
    place_at,
    wake,
)
from sandbox.physics.spatial_hash import (
    changed_cell,
    find_near,
    insert_disc,
    remove_disc,
)

_EASING_REACH = 0.1  # mm: discs this near are eased apart as one group
_ROUNDING = 1e-9  # mm
_BREAKAWAY = 10.0  # mm/s: residue must not tip a pressed coin into the lower, sliding friction
_LEAST_KEPT = 1e-12  # of its energy, so that a coin which has set off counts as moving
_ENERGY_ROUNDING = 1e-4  # nJ
_SLEEP_INTERVAL = 32  # steps between sending idle coins to sleep, which reorders pymunk's bodies

Plan = tuple[int, bool, bool]
"""How many discs need a new body, new limits or removing, as listed in `changed`; whether `rows`
must be sent to pymunk; and whether any two discs must be eased apart."""


@inline_kernel
def borrow_all(arrays: StepArrays) -> StepArrays:
    discs, tables, cells, awake, found, changed, contacts, impacts, rows = arrays
    return (
        borrowed(discs), borrowed(tables), borrowed(cells), borrowed(awake), borrowed(found),
        borrowed(changed), borrowed(contacts), borrowed(impacts), borrowed(rows),
    )  # fmt: skip


@kernel
def _height_energy(disc: Disc, table: TableState, time: float) -> float:
    x, y = place_at(disc, time)
    return disc.mass * (table.pull_x * (disc.start_x - x) + table.pull_y * (disc.start_y - y))


@kernel
def _total_energy(disc: Disc, table: TableState) -> float:
    return kinetic_energy(disc, disc.vx, disc.vy, disc.spin) + _height_energy(disc, table, 0.0)


@kernel
def feel_table(discs: Discs, tables: Records[TableState], awake: Indices) -> bool:
    """Tell each coin what it lies on, and wake those that slip. Returns whether any does."""
    table, slipping = tables[0], False
    table.room = 0.0
    for index in range(len(discs) - 1):
        disc = discs[index]
        if disc.on_table:
            feel_surface(disc, table)
            disc.energy = _total_energy(disc, table)
        if disc.slips:
            slipping = True
            disc.mode = max(disc.mode, FREE)
            wake(discs, table, awake, index)
    return slipping


@kernel
def set_going(discs: Discs, tables: Records[TableState], awake: Indices, index: int) -> None:
    """Wake a disc between two steps, as a flick or the finger does."""
    discs[index].mode, discs[index].pressed = FREE, discs[index].held
    wake(discs, tables[0], awake, index)
    tables[0].room = 0.0


@kernel
def launch(
    discs: Discs,
    tables: Records[TableState],
    awake: Indices,
    index: int,
    vx: float,
    vy: float,
    spin: float,
) -> None:
    disc = discs[index]
    disc.vx, disc.vy, disc.spin, disc.staggered = vx, vy, spin, False
    disc.energy = _total_energy(disc, tables[0])
    if is_moving(disc):
        disc.stuck = False
        set_going(discs, tables, awake, index)


@kernel
def _put_to_sleep(discs: Discs, table: TableState, awake: Indices, changed: Indices) -> int:
    """Take fallen coins, and now and then idle ones, off the awake list. Count them."""
    may_sleep = table.steps % _SLEEP_INTERVAL == _SLEEP_INTERVAL - 1
    kept = dropped = 0
    for k in range(table.awake):
        disc = discs[awake[k]]
        if disc.on_table and (disc.held or disc.mode != IDLE or not may_sleep):
            awake[kept] = awake[k]
            kept += 1
        else:
            disc.awake = False
            changed[dropped] = awake[k]
            dropped += 1
    table.awake = kept
    return dropped


@kernel
def _undo_overlaps(work: Workspace, table: TableState) -> None:
    """pymunk parts a lone pair well, but not a light coin that is caught between heavy ones."""
    earlier = table.groups
    for k in range(table.awake):
        disc = work.discs[work.awake[k]]
        if not disc.penetrating or disc.group > earlier:
            continue
        gather(work, table, work.awake[k], 0.0, -math.inf, _EASING_REACH, math.inf)
        if table.contacts > 0 and not is_lone_pair(work, table):
            ease_apart(work, table)
            for member in work.members[: table.members]:
                if work.discs[member].kick_x != 0 or work.discs[member].kick_y != 0:
                    work.discs[member].penetrating = True  # so that the step takes in its place
                    wake(work.discs, table, work.awake, member)


@kernel
def _lean(work: Workspace, table: TableState) -> None:
    """Leave to pymunk the coins that are about to slip, if they touch something that may hold them.

    Their weight then bears on it from the start, and not as a blow that would knock it loose.
    """
    discs, earlier = work.discs, table.groups
    for index in work.awake[: table.awake]:
        disc = discs[index]
        if not disc.slips or disc.pressed or is_moving(disc) or disc.group > earlier:
            continue
        gather(work, table, index, 0.0, -math.inf, TOUCHING, math.inf)
        propped = False
        for k in range(table.contacts):
            second = work.contacts[k].second
            propped = (
                propped or second == NONE or not (discs[second].slips or is_moving(discs[second]))
            )
        for k in range(table.members if propped else 0):
            member = discs[work.members[k]]
            if member.slips and not is_moving(member):
                member.pressed = member.staggered = True
                member.solved_vx = member.solved_vy = member.solved_spin = 0.0


@inline_kernel
def _is_lasting(gap: float, closing: float) -> bool:
    """Whether the step's impacts have left a contact to pymunk. One yet to close is theirs."""
    return gap < -SLOP or (gap < -_ROUNDING and closing > RESIDUE)


@kernel
def _begins_to_press(work: Workspace, table: TableState, index: int) -> bool:
    discs, disc = work.discs, work.discs[index]
    x, y = place_at(disc, STEP)
    for k in range(table.fixture_count):
        nx, ny, gap = fixture_bearing(table.fixtures[k], x, y, disc.radius)
        if _is_lasting(gap, disc.mean_vx * nx + disc.mean_vy * ny):
            return True
    for k in range(find_near(discs, table, work.cells, work.found, index, closing_reach(table))):
        other = discs[work.found[k]]
        if _ends_within(disc, other, table, 0.0):
            nx, ny, gap = bearing_at(disc, other, STEP)
            if _is_lasting(gap, closing_speed(disc, other, nx, ny)):
                return True
    return False


@kernel
def _ends_within(disc: Disc, other: Disc, table: TableState, gap: float) -> bool:
    dx, dy = offset_at_end(disc, other)
    near = dx * dx + dy * dy < (disc.radius + other.radius + gap) ** 2
    return near and not is_over_edge(other, table, STEP)


@kernel
def _find_contacts(work: Workspace, table: TableState, near: bool) -> bool:
    """Give each awake disc its mode. pymunk gets those that are held or press on something, and
    all that they touch, chains included. Returns whether one of its contacts may be due to bounce.
    Unless a disc comes `near` something, there are none to look for.
    """
    discs, awake, found, queue = work.discs, work.awake, work.found, work.members
    queued, due = 0, False
    for k in range(table.awake):
        disc = discs[awake[k]]
        busy = disc.held or disc.penetrating or is_moving(disc) or disc.clock > 0 or disc.slips
        disc.mode = JOINTED if disc.held else FREE if busy else IDLE
        disc.visited = (
            busy
            and near
            and not is_over_edge(disc, table, STEP)
            and (disc.pressed or disc.penetrating or _begins_to_press(work, table, awake[k]))
        )
        disc.penetrating = False
        if disc.visited:
            queue[queued] = awake[k]
            queued += 1
    done = 0
    while done < queued:
        index = queue[done]
        disc = discs[index]
        done += 1
        x, y = place_at(disc, STEP)
        for k in range(table.fixture_count):
            nx, ny, gap = fixture_bearing(table.fixtures[k], x, y, disc.radius)
            if gap < TOUCHING and blocks(table.fixtures[k], disc):
                disc.mode = JOINTED
                disc.penetrating = disc.penetrating or -gap > SLOP
                closing = disc.mean_vx * nx + disc.mean_vy * ny
                due = due or closing > bounce_threshold(disc, disc, table)
        for k in range(find_near(discs, table, work.cells, found, index, closing_reach(table))):
            other = discs[found[k]]
            if not _ends_within(disc, other, table, TOUCHING):
                continue
            nx, ny, gap = bearing_at(disc, other, STEP)
            disc.mode = other.mode = JOINTED
            disc.penetrating = disc.penetrating or -gap > SLOP
            due = due or closing_speed(disc, other, nx, ny) > bounce_threshold(disc, other, table)
            if disc.is_pad and table.first_pushed == NONE:
                table.first_pushed = found[k]
            if not other.visited:
                other.visited = True
                wake(discs, table, awake, found[k])
                queue[queued] = found[k]
                queued += 1
    return due


@kernel
def _stop_sinking(work: Workspace, table: TableState) -> None:
    """Keep a heap on a slope from overlapping: to undo that would lift coins, and add energy."""
    earlier = table.groups
    for index in work.awake[: table.awake]:
        if work.discs[index].penetrating and work.discs[index].group <= earlier:
            gather(work, table, index, STEP, -math.inf, TOUCHING, math.inf)
            if table.contacts > 0:
                slow_sinking(work, table)
    if table.groups > earlier:
        _find_contacts(work, table, True)


@kernel
def _stop_climbing(discs: Discs, table: TableState, awake: Indices) -> None:
    """What a solve leaves over must not lift a heap higher than all its energy could."""
    spare = 0.0
    for index in awake[: table.awake]:
        disc = discs[index]
        if disc.held:
            return
        spare += disc.energy - _height_energy(disc, table, STEP)
    for index in awake[: table.awake if spare < -_ENERGY_ROUNDING else 0]:
        if discs[index].mode == JOINTED:
            discs[index].mean_vx = discs[index].mean_vy = 0.0


@kernel
def write_rows(
    discs: Discs, tables: Records[TableState], awake: Indices, rows: Records[BodyRow]
) -> bool:
    """Set out where pymunk must start each body, and how fast, for it to end in the right place.

    `rows` holds what pymunk has now. Returns whether anything in it had to change.
    """
    differs = False
    for k in range(tables[0].awake):
        disc = discs[awake[k]]
        if disc.row != NONE:
            row, (x, y) = rows[disc.row], place_at(disc, 0.0)
            angle = disc.angle - disc.mean_spin * disc.clock
            wanted = x, y, angle, disc.mean_vx, disc.mean_vy, disc.mean_spin
            differs |= wanted != (row.x, row.y, row.angle, row.vx, row.vy, row.spin)
            row.x, row.y, row.angle, row.vx, row.vy, row.spin = wanted
    return differs


@kernel
def begin_step(arrays: StepArrays, until: float) -> Plan:
    """Plan the step. If `until` falls within it, only move the discs that far."""
    discs, tables, cells, awake, found, changed, contacts, impacts, rows = borrow_all(arrays)
    table = tables[0]
    count = _put_to_sleep(discs, table, awake, changed)
    spare = changed[len(discs) :]
    work = Workspace(discs, cells, awake, found, spare, contacts)
    table.top_speed = 0.0
    _undo_overlaps(work, table)
    if table.pull > 0:
        _lean(work, table)
    for k in range(table.awake):
        plan_coasting(discs[awake[k]], table)
    near = comes_near(work, table)
    if near:
        resolve_impacts(work, table, impacts, 0.0, until)
    if until < STEP:
        for k in range(table.awake):
            coast_to(discs[awake[k]], table, until)
        return 0, False, False
    if _find_contacts(work, table, near):
        resolve_impacts(work, table, impacts, LAST_INSTANT, STEP)
    if table.pull > 0:
        _stop_sinking(work, table)
        _stop_climbing(discs, table, awake)
    penetrating = False
    for k in range(table.awake):
        disc = discs[awake[k]]
        penetrating = penetrating or disc.penetrating
        stale = disc.row == NONE
        if disc.mode == JOINTED and not disc.is_pad:
            force, torque = joint_limits(disc, table)
            stale = stale or force != disc.force or torque != disc.torque
            disc.force, disc.torque = force, torque
            if table.uneven:
                disc.steer_x, disc.steer_y, disc.steer_torque = edge_steering(disc, table)
                stale = stale or disc.steer_torque != 0
        if stale:
            changed[count] = awake[k]
            count += 1
    return count, write_rows(discs, tables, awake, rows), penetrating


@inline_kernel
def _clear_plan(disc: Disc) -> None:
    disc.clock = disc.mean_vx = disc.mean_vy = disc.mean_spin = 0.0


@inline_kernel
def _take_velocity(disc: Disc, table: TableState, row: BodyRow) -> None:
    disc.staggered = disc.mode == JOINTED
    if disc.staggered:
        disc.vx, disc.vy, disc.spin = row.vx, row.vy, row.spin
    else:
        disc.vx, disc.vy, disc.spin = disc.end_vx, disc.end_vy, disc.end_spin
    speed, rim = length(disc.vx, disc.vy), abs(disc.spin) * disc.radius
    if disc.staggered and rim < RESIDUE:
        disc.spin = 0.0
    if speed + rim == 0 or (disc.staggered and speed + rim < RESIDUE):
        disc.vx = disc.vy = disc.spin = 0.0
        disc.stuck = True
    elif speed + rim > _BREAKAWAY:
        disc.stuck = False
    disc.solved_vx, disc.solved_vy, disc.solved_spin = disc.vx, disc.vy, disc.spin
    if table.uneven and disc.staggered and is_moving(disc) and not disc.held:
        report_solved(disc, table)


@inline_kernel
def _fall(disc: Disc, table: TableState, vx: float, vy: float) -> float:
    """The work that the slope does on a coin in half a step at this velocity."""
    return disc.mass * (table.pull_x * vx + table.pull_y * vy) * STEP / 2


@kernel
def _refuse_gain(discs: Discs, table: TableState, awake: Indices, rows: Records[BodyRow]) -> None:
    """With no finger, a solve that adds energy has not converged. The coins coast instead.

    pymunk starts from the last step's impulses, which are wrong just after a blow. On a slope,
    coasting would drive a heap into itself, so there the solved velocities are scaled down.
    """
    gain = solved = fall = 0.0
    for k in range(table.awake):
        disc = discs[awake[k]]
        if disc.held:
            return
        if disc.mode == JOINTED:
            row = rows[disc.row]
            energy = kinetic_energy(disc, row.vx, row.vy, row.spin)
            falling = _fall(disc, table, row.vx, row.vy)
            gain += energy - falling - _fall(disc, table, disc.mean_vx, disc.mean_vy)
            gain -= kinetic_energy(disc, disc.mean_vx, disc.mean_vy, disc.mean_spin)
            solved, fall = solved + energy, fall + falling
    if gain <= 0:
        return
    # A share s of the solved velocities gains s² solved - s fall - spare.
    spare = solved - fall - gain
    root = math.sqrt(max(0.0, fall * fall + 4 * solved * spare))
    share = min(1.0, max(0.0, (fall + root) / (2 * solved))) if solved > 0 else 0.0
    for k in range(table.awake):
        disc = discs[awake[k]]
        if disc.mode == JOINTED and table.pull > 0:
            row = rows[disc.row]
            row.vx, row.vy, row.spin = share * row.vx, share * row.vy, share * row.spin
        elif disc.mode == JOINTED:
            disc.mode = FREE


@kernel
def _keep_within_energy(discs: Discs, table: TableState, awake: Indices) -> None:
    """A coin that pymunk sets off downhill has its speed half a step before it has fallen. Give
    the coins no more speed than their fall has paid for. What pymunk solved stays as it is.
    """
    gain = motion = 0.0
    held = False
    for index in awake[: table.awake]:
        disc, energy = discs[index], _total_energy(discs[index], table)
        gain, held = gain + energy - disc.energy, held or disc.held
        motion += kinetic_energy(disc, disc.vx, disc.vy, disc.spin)
        disc.energy = energy
    if gain <= 0 or held:
        return
    share = math.sqrt(max(_LEAST_KEPT, 1 - gain / motion))
    for index in awake[: table.awake]:
        disc = discs[index]
        disc.vx, disc.vy, disc.spin = share * disc.vx, share * disc.vy, share * disc.spin
        disc.energy = _total_energy(disc, table)


@kernel
def end_step(arrays: StepArrays) -> bool:
    """Take in what pymunk did. Returns whether anything is still to move."""
    discs, tables, cells, awake, _, _, _, _, rows = borrow_all(arrays)
    table, busy = tables[0], False
    table.steps += 1
    _refuse_gain(discs, table, awake, rows)
    for k in range(table.awake):
        disc = discs[awake[k]]
        disc.visited, disc.bounces, disc.pressed = False, 0, disc.mode == JOINTED
        if disc.mode == IDLE:
            _clear_plan(disc)
            continue
        row = rows[disc.row]
        disc.x, disc.y, disc.angle = row.x, row.y, row.angle
        disc.stray = max(disc.stray, length(disc.x - disc.start_x, disc.y - disc.start_y))
        _take_velocity(disc, table, row)
        _clear_plan(disc)
        if is_over_edge(disc, table, 0.0):
            remove_disc(discs, cells, awake[k])
            disc.on_table = disc.penetrating = disc.slips = False
            disc.vx = disc.vy = disc.spin = 0.0
        elif changed_cell(disc, table):
            remove_disc(discs, cells, awake[k])
            insert_disc(discs, table, cells, awake[k])
        busy = busy or disc.penetrating or is_moving(disc) or (disc.slips and not disc.pressed)
    if table.pull > 0:
        _keep_within_energy(discs, table, awake)
    return busy


@kernel
def next_step(
    arrays: StepArrays, log: Floats, first: int, done: int, until: float
) -> tuple[bool, Plan]:
    """End step `done` of a run, and plan the next if there is one. Returns `busy`, and the plan.

    `log` has a row for each step, which gets the states of the discs from `first` on. With NONE
    for `done`, no step is ended. Python calls only this, so that the step is compiled only once.
    """
    arrays, busy = borrow_all(arrays), True
    if done != NONE:
        busy = end_step(arrays)
        for k in range(log.shape[1]):
            disc = arrays[0][first + k]
            for at, value in enumerate((disc.x, disc.y, disc.angle, disc.vx, disc.vy, disc.spin)):
                log[done, k, at] = value
    if not busy or done == len(log) - 1:
        return busy, (0, False, False)
    return busy, begin_step(arrays, until)
