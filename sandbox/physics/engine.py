"""Coins on a table, moved on one fixed step at a time: the kernels before and after pymunk's step.

The work grows with the coins that are awake. docs/architecture.md draws a step.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sandbox.compiled import inline_kernel, kernel
from sandbox.model.coin import Point
from sandbox.model.position import Position
from sandbox.model.table import Contact, Obstacle, Surface, Table
from sandbox.model.tolerances import FINGER_RADIUS, GRAVITY, STEP
from sandbox.model.trace import MOST_IMPACTS, Floats, Impact
from sandbox.physics.contacts import (
    LAST_INSTANT,
    Workspace,
    bearing_at,
    bounce_threshold,
    closing_reach,
    gather,
    is_lone_pair,
)
from sandbox.physics.friction import coast_to, joint_limits, plan_coasting
from sandbox.physics.impacts import resolve_impacts
from sandbox.physics.layout import (
    FREE,
    IDLE,
    JOINTED,
    NONE,
    RESIDUE,
    SIDES,
    SLOP,
    STATE,
    TOUCHING,
    BodyRow,
    ContactRow,
    Disc,
    Discs,
    ImpactEvent,
    Indices,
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
from sandbox.physics.solver import ease_apart
from sandbox.physics.space import Space
from sandbox.physics.spatial_hash import (
    changed_cell,
    empty_cells,
    find_near,
    insert_disc,
    rebuild_cells,
    remove_disc,
)
from sandbox.structs import Records, dtype_of

_CELL = 3.0  # radii of the largest disc
_CONTACTS_PER_DISC = 4  # discs in a plane have under three each, and some touch fixtures
_EASING_REACH = 0.1  # mm: discs this near are eased apart as one group
_LARGEST_VALUE = 1e9  # no valid position holds a place, speed or spin this large
_PAD_MOMENT = 1e12  # g mm²: a finger does not turn

_ROUNDING = 1e-9  # mm
_BREAKAWAY = 10.0  # mm/s: residue must not tip a pressed coin into the lower, sliding friction
_SLEEP_INTERVAL = 32  # steps between sending idle coins to sleep, which reorders pymunk's bodies


class Engine:
    """`discs` holds the coins in the position's order, then the pad of the finger.

    A coin at rest sleeps: it has no body in the pymunk space and costs nothing until something
    is about to touch it.
    """

    def __init__(self, position: Position) -> None:
        self._start = position
        self.pad = count = len(position.coins)
        self.discs = Disc.array(count + 1)
        self.tables = TableState.array(1)
        self.table: TableState = self.tables[0]
        self.cells = empty_cells(count + 1)
        self.found = np.zeros(count + 1, np.int64)
        self._awake = np.zeros(count + 1, np.int64)
        self._changed = np.zeros(2 * (count + 1), np.int64)
        self._contacts = ContactRow.array(
            _CONTACTS_PER_DISC * (count + 1) + len(position.table.obstacles)
        )
        self._impacts = np.empty(MOST_IMPACTS, dtype_of(ImpactEvent))
        self.states: Floats = np.ndarray(
            (count, len(STATE)), np.float64, self.discs, strides=(self.discs.itemsize, 8)
        )
        """A live view with a row (x, y, angle, vx, vy, spin) for each coin."""
        self.busy = False
        """Whether anything has still to move."""
        self._load_coins()
        self.space = Space(self.discs, position.table)
        self._load_table()
        self.set_surface(position.table.surface)

    def _load_coins(self) -> None:
        coins, discs = self._start.coins, self.discs[: self.pad]
        given = np.array(
            [(c.x, c.y, c.angle, c.vx, c.vy, c.spin, c.diameter, c.mass, c.hole) for c in coins]
        ).reshape(len(coins), len(STATE) + 3)
        diameter, mass, hole = given[:, len(STATE) :].T
        valid = (hole < diameter) & (np.abs(given) < _LARGEST_VALUE).all(axis=1)
        if not valid.all():
            self._start.check(refereed=False)  # pymunk takes a NaN silently, or aborts
        self.states[:] = given[:, : len(STATE)]
        discs["radius"], discs["mass"], discs["hole"] = diameter / 2, mass, hole / diameter
        discs["moment"] = [coin.moment for coin in coins]
        discs["on_table"] = [coin.on_table for coin in coins]
        discs["start_x"], discs["start_y"] = discs["x"], discs["y"]
        self.discs["row"], self.discs["force"], self.discs["stuck"] = NONE, -1.0, True
        for index, coin in enumerate(coins):
            if coin.moving:
                self.launch(index, coin.vx, coin.vy, coin.spin)

    def _load_table(self) -> None:
        table = self.table
        table.half_width = self._start.table.width / 2
        table.half_height = self._start.table.height / 2
        table.largest_radius = max(FINGER_RADIUS, self.discs["radius"].max())
        table.cell = _CELL * table.largest_radius
        table.first_pushed = NONE
        fixtures = _fixtures_of(self._start.table)
        table.fixture_count = len(fixtures)
        table.fixtures[: len(fixtures)] = fixtures
        rebuild_cells(self.discs, self.tables, self.cells)

    def disc(self, index: int) -> Disc:
        disc: Disc = self.discs[index]
        return disc

    @property
    def surface(self) -> Surface:
        return self._start.table.surface

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        return self._start.table.obstacles

    def set_surface(self, surface: Surface) -> None:
        self._start = self._start.with_surface(surface)
        table = self.table
        table.braking = surface.friction * GRAVITY
        table.holding = surface.static_friction * GRAVITY
        table.restitution, table.coin_friction = surface.restitution, surface.coin_friction
        table.on_rim = surface.contact == Contact.RIM
        self.space.set_coin_friction(surface.coin_friction)

    def launch(self, index: int, vx: float, vy: float, spin: float) -> None:
        """Give a coin the impulse that leaves it with this velocity and spin."""
        disc = self.disc(index)
        disc.vx, disc.vy, disc.spin = vx, vy, spin
        disc.staggered = False
        if vx or vy or spin:
            disc.stuck, self.busy = False, True
            self._wake(index)

    def hold(self, index: int, force: float, torque: float) -> None:
        """Put the finger on a disc. It drives it with at most this force and torque."""
        self.disc(index).held = True
        self._wake(index)
        self.space.grip(index, force, torque)

    def let_go(self, index: int) -> None:
        self.disc(index).held = False
        self.space.let_go(index)

    def lower_pad(self, place: Point, radius: float, mass: float) -> None:
        pad = self.disc(self.pad)
        pad.x, pad.y, pad.radius, pad.mass = *place, radius, mass
        pad.moment, pad.is_pad, pad.on_table = _PAD_MOMENT, True, True
        rebuild_cells(self.discs, self.tables, self.cells)

    def lift_pad(self) -> None:
        self.let_go(self.pad)
        self.disc(self.pad).on_table = False
        rebuild_cells(self.discs, self.tables, self.cells)

    def _wake(self, index: int) -> None:
        disc, table = self.disc(index), self.table
        disc.mode, disc.pressed = FREE, disc.held
        if not disc.awake:
            disc.awake = True
            self._awake[table.awake] = index
            table.awake += 1

    def plan_step(self) -> None:
        """The first half of a step. After it, where each disc will end up is known."""
        discs, tables, awake, space = self.discs, self.tables, self._awake, self.space
        changes, differs, penetrating = _begin_step(
            discs,
            tables,
            self.cells,
            awake,
            self.found,
            self._changed,
            self._contacts,
            self._impacts,
            space.rows,
            STEP,
        )
        if changes and space.update(self._changed[:changes]):
            differs = _write_rows(discs, tables, awake, space.rows)
        if differs:
            space.send()
        if penetrating != space.separating:
            space.set_separating(penetrating)

    def states_after(self, seconds: float) -> Floats:
        """The coins' states part of the way through the next step, which is left unplayed."""
        discs = self.discs.copy()
        _begin_step(
            discs,
            self.tables.copy(),
            self.cells,
            self._awake.copy(),
            self.found,
            self._changed,
            self._contacts,
            self._impacts[:0],
            self.space.rows,
            seconds,
        )
        return np.column_stack([discs[name][: self.pad] for name in STATE])

    def finish_step(self) -> None:
        self.space.step()
        self.busy = _end_step(self.discs, self.tables, self.cells, self._awake, self.space.rows)

    def step(self) -> None:
        self.plan_step()
        self.finish_step()

    def on_table(self) -> NDArray[np.bool_]:
        return np.array(self.discs["on_table"][: self.pad])

    def strays(self) -> Floats:
        return np.array(self.discs["stray"][: self.pad])

    def impacts(self, skipped: int = 0) -> list[Impact]:
        """The impacts so far, after the first `skipped`."""
        return [
            self._impact(*each) for each in self._impacts[skipped : self.table.impacts].tolist()
        ]

    @property
    def unlisted_impacts(self) -> int:
        return max(0, int(self.table.impacts) - len(self._impacts))

    def _impact(
        self, time: float, first: int, second: int, fixture: int, *figures: float
    ) -> Impact:
        coins, obstacles = self._start.coins, self._start.table.obstacles
        other = None if second == NONE else coins[second].id
        obstacle = fixture if 0 <= fixture < len(obstacles) else None
        hit = "rim" if other is None else "coin"
        if obstacle is not None:
            hit = obstacles[obstacle].kind.value
        return Impact(time, coins[first].id, hit, other, obstacle, *figures)

    def position(self) -> Position:
        coins = list(self._start.coins)
        on_table = self.discs["on_table"].tolist()
        for index, state in enumerate(self.states.tolist()):
            coin = coins[index]
            if state != [coin.x, coin.y, coin.angle, coin.vx, coin.vy, coin.spin]:
                changes = dict(zip(STATE, state, strict=True))
                coins[index] = replace(coin, on_table=on_table[index], **changes)
        return Position(self._start.table, tuple(coins))


def _fixtures_of(table: Table) -> list[tuple[float, float, float, float, bool]]:
    fixtures = [(*each.centre, each.radius, each.restitution, False) for each in table.obstacles]
    for x, y in SIDES if table.has_rim else ():
        distance = (table.width if x else table.height) / 2
        fixtures.append((x, y, distance, table.edge_restitution, True))
    return fixtures


@inline_kernel
def _is_moving(disc: Disc) -> bool:
    return disc.vx != 0 or disc.vy != 0 or disc.spin != 0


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


@inline_kernel
def _is_lasting(gap: float, closing: float) -> bool:
    """Whether the step's impacts have left a contact to pymunk. One yet to close is theirs."""
    return gap < -SLOP or (gap < -_ROUNDING and closing > RESIDUE)


@inline_kernel
def _closing(disc: Disc, other: Disc, nx: float, ny: float) -> float:
    return (disc.mean_vx - other.mean_vx) * nx + (disc.mean_vy - other.mean_vy) * ny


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
            if _is_lasting(gap, _closing(disc, other, nx, ny)):
                return True
    return False


@inline_kernel
def _ends_within(disc: Disc, other: Disc, table: TableState, gap: float) -> bool:
    dx, dy = offset_at_end(disc, other)
    near = dx * dx + dy * dy < (disc.radius + other.radius + gap) ** 2
    return near and not is_over_edge(other, table, STEP)


@kernel
def _find_contacts(work: Workspace, table: TableState) -> bool:
    """Give each awake disc its mode. pymunk gets those that are held or press on something, and
    all that they touch, chains included. Returns whether one of its contacts may be due to bounce.
    """
    discs, awake, found, queue = work.discs, work.awake, work.found, work.members
    queued, due = 0, False
    for k in range(table.awake):
        disc = discs[awake[k]]
        busy = disc.held or disc.penetrating or _is_moving(disc) or disc.clock > 0
        disc.mode = JOINTED if disc.held else FREE if busy else IDLE
        disc.visited = (
            busy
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
            due = due or _closing(disc, other, nx, ny) > bounce_threshold(disc, other, table)
            if disc.is_pad and table.first_pushed == NONE:
                table.first_pushed = found[k]
            if not other.visited:
                other.visited = True
                wake(discs, table, awake, found[k])
                queue[queued] = found[k]
                queued += 1
    return due


@kernel
def _write_rows(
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
def _begin_step(
    discs: Discs,
    tables: Records[TableState],
    cells: Indices,
    awake: Indices,
    found: Indices,
    changed: Indices,
    contacts: Records[ContactRow],
    impacts: Records[ImpactEvent],
    rows: Records[BodyRow],
    until: float,
) -> tuple[int, bool, bool]:
    """Plan the step. If `until` falls within it, only move the discs that far.

    Returns how many discs need a new body, new limits or removing, as listed in `changed`;
    whether `rows` must be sent to pymunk; and whether any two discs must be eased apart.
    """
    table = tables[0]
    count = _put_to_sleep(discs, table, awake, changed)
    spare = changed[len(discs) :]
    work = Workspace(discs, cells, awake, found, spare, contacts)
    table.top_speed = 0.0
    _undo_overlaps(work, table)
    for k in range(table.awake):
        disc = discs[awake[k]]
        plan_coasting(disc, table)
        table.top_speed = max(table.top_speed, length(disc.vx, disc.vy))
    resolve_impacts(work, table, impacts, 0.0, until)
    if until < STEP:
        for k in range(table.awake):
            coast_to(discs[awake[k]], table, until)
        return 0, False, False
    if _find_contacts(work, table):
        resolve_impacts(work, table, impacts, LAST_INSTANT, STEP)
    penetrating = False
    for k in range(table.awake):
        disc = discs[awake[k]]
        penetrating = penetrating or disc.penetrating
        stale = disc.row == NONE
        if disc.mode == JOINTED and not disc.is_pad:
            force, torque = joint_limits(disc, table)
            stale = stale or force != disc.force or torque != disc.torque
            disc.force, disc.torque = force, torque
        if stale:
            changed[count] = awake[k]
            count += 1
    return count, _write_rows(discs, tables, awake, rows), penetrating


@inline_kernel
def _take_velocity(disc: Disc, row: BodyRow) -> None:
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


@kernel
def _refuse_gain(discs: Discs, table: TableState, awake: Indices, rows: Records[BodyRow]) -> None:
    """With no finger, a solve that adds energy has not converged. The coins coast instead.

    pymunk starts from the last step's impulses, which are wrong just after a blow.
    """
    gain = 0.0
    for k in range(table.awake):
        disc = discs[awake[k]]
        if disc.held:
            return
        if disc.mode == JOINTED:
            row = rows[disc.row]
            gain += kinetic_energy(disc, row.vx, row.vy, row.spin)
            gain -= kinetic_energy(disc, disc.mean_vx, disc.mean_vy, disc.mean_spin)
    for k in range(table.awake if gain > 0 else 0):
        if discs[awake[k]].mode == JOINTED:
            discs[awake[k]].mode = FREE


@kernel
def _end_step(
    discs: Discs,
    tables: Records[TableState],
    cells: Indices,
    awake: Indices,
    rows: Records[BodyRow],
) -> bool:
    """Take in what pymunk did. Returns whether anything is still to move."""
    table, busy = tables[0], False
    table.steps += 1
    _refuse_gain(discs, table, awake, rows)
    for k in range(table.awake):
        disc = discs[awake[k]]
        disc.clock = disc.mean_vx = disc.mean_vy = disc.mean_spin = 0.0
        disc.visited, disc.bounces, disc.pressed = False, 0, disc.mode == JOINTED
        if disc.mode == IDLE:
            continue
        row = rows[disc.row]
        disc.x, disc.y, disc.angle = row.x, row.y, row.angle
        disc.stray = max(disc.stray, length(disc.x - disc.start_x, disc.y - disc.start_y))
        _take_velocity(disc, row)
        if is_over_edge(disc, table, 0.0):
            remove_disc(discs, cells, awake[k])
            disc.on_table = disc.penetrating = False
            disc.vx = disc.vy = disc.spin = 0.0
        elif changed_cell(disc, table):
            remove_disc(discs, cells, awake[k])
            insert_disc(discs, table, cells, awake[k])
        busy = busy or disc.penetrating or _is_moving(disc)
    return busy
