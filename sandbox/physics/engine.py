"""Coins on a table, moved on one fixed step at a time by the kernels and pymunk in turn."""

from dataclasses import replace
from operator import attrgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.jit.structs import dtype_of
from sandbox.model.coin import Point
from sandbox.model.errors import IllegalMoveError
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.table import Table
from sandbox.model.tolerances import FINGER_RADIUS, STEP
from sandbox.model.trace import MOST_IMPACTS, Floats, Impact
from sandbox.physics.layout import (
    NONE,
    SIDES,
    STATE,
    ContactRow,
    Disc,
    ImpactEvent,
    TableState,
)
from sandbox.physics.space import Space
from sandbox.physics.spatial_hash import (
    empty_cells,
    rebuild_cells,
)
from sandbox.physics.step import (
    feel_table,
    launch,
    next_step,
    set_going,
    write_rows,
)
from sandbox.physics.terrain import lay_surfaces

_CELL = 3.0  # radii of the largest disc
_CONTACTS_PER_DISC = 4  # discs in a plane have under three each, and some touch fixtures
_LARGEST_VALUE = 1e9  # no valid position holds a place, speed or spin this large
_FIGURES_OF = attrgetter(*STATE, "diameter", "mass", "hole")
_ONE_STEP = np.empty((1, 0, len(STATE)))  # the log of a run of one step, with no coin watched
_PAD_MOMENT = 1e12  # g mm²: a finger does not turn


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
        self._step_arrays: Any = (
            *(self.discs, self.tables, self.cells, self._awake, self.found),
            *(self._changed, self._contacts, self._impacts, self.space.rows),
        )
        self._load_table()
        self.set_top(position.table)

    def _load_coins(self) -> None:
        coins, discs = self._start.coins, self.discs[: self.pad]
        given = np.array(list(map(_FIGURES_OF, coins))).reshape(len(coins), len(STATE) + 3)
        diameter, mass, hole = given[:, len(STATE) :].T
        if not ((hole < diameter).all() and np.abs(given).max(initial=0) < _LARGEST_VALUE):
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
        table.largest_radius = largest = max(FINGER_RADIUS, *self.discs["radius"].tolist())
        table.cell = _CELL * largest
        table.first_pushed = NONE
        if fixtures := _fixtures_of(self._start.table):
            table.fixture_count = len(fixtures)
            table.fixtures[: len(fixtures)] = fixtures
        rebuild_cells(self.discs, self.tables, self.cells)

    def disc(self, index: int) -> Disc:
        disc: Disc = self.discs[index]
        return disc

    def index_on_table(self, coin_id: str) -> int:
        """The index of a coin that a gesture may be made on. One that has fallen is refused."""
        index = self._start.index(coin_id)
        if not self.disc(index).on_table:
            raise IllegalMoveError(Phrase("play_error.fallen", id=coin_id))
        return index

    @property
    def layout(self) -> Table:
        """The table, with its surface and slope as they are now."""
        return self._start.table

    @property
    def most_resistance(self) -> float:
        """mm/s². The most that it can take to move a coin, uphill on the roughest surface."""
        table = self.table
        return float(table.layers["holding"][: table.layer_count].max() + table.pull)

    def set_top(self, table: Table) -> None:
        """Take the surface, the patches and the slope of a table that is otherwise the same."""
        if table is not self._start.table:
            self._start = Position(table, self._start.coins)
        lay_surfaces(self.table, table)
        self.space.set_top(table)
        self.busy = feel_table(self.discs, self.tables, self._awake) or self.busy

    def launch(self, index: int, vx: float, vy: float, spin: float) -> None:
        """Give a coin the impulse that leaves it with this velocity and spin."""
        launch(self.discs, self.tables, self._awake, index, float(vx), float(vy), float(spin))
        self.busy = self.busy or bool(vx or vy or spin)

    def hold(self, index: int, force: float, torque: float) -> None:
        """Put the finger on a disc. It drives it with at most this force and torque."""
        self.disc(index).held = True
        set_going(self.discs, self.tables, self._awake, index)
        self.space.grip(index, force, torque)

    def let_go(self, index: int) -> None:
        self.disc(index).held = False
        self.space.let_go(index)
        self.busy = self.busy or bool(self.discs["slips"].any())  # the finger may have held it up

    def lower_pad(self, place: Point, radius: float, mass: float) -> None:
        pad = self.disc(self.pad)
        pad.x, pad.y, pad.radius, pad.mass = *place, radius, mass
        pad.moment, pad.is_pad, pad.on_table = _PAD_MOMENT, True, True
        rebuild_cells(self.discs, self.tables, self.cells)

    def lift_pad(self) -> None:
        self.let_go(self.pad)
        self.disc(self.pad).on_table = False
        rebuild_cells(self.discs, self.tables, self.cells)

    def plan_step(self) -> None:
        """The first half of a step. After it, where each disc will end up is known."""
        self._tell_space(*next_step(self._step_arrays, _ONE_STEP, 0, NONE, STEP)[1])

    def _tell_space(self, changes: int, differs: bool, penetrating: bool) -> None:
        space = self.space
        if changes and space.update(self._changed[:changes]):
            differs = write_rows(self.discs, self.tables, self._awake, space.rows)
        if differs:
            space.send()
        if penetrating != space.separating:
            space.set_separating(penetrating)

    def states_after(self, seconds: float) -> Floats:
        """The coins' states part of the way through the next step, which is left unplayed."""
        discs, tables, cells, awake, *spare, impacts, rows = self._step_arrays
        discs = discs.copy()
        arrays: Any = discs, tables.copy(), cells, awake.copy(), *spare, impacts[:0], rows
        next_step(arrays, _ONE_STEP, 0, NONE, seconds)
        return np.column_stack([discs[name][: self.pad] for name in STATE])

    def finish_step(self) -> None:
        self.space.step()
        self.busy = next_step(self._step_arrays, _ONE_STEP, 0, 0, STEP)[0]

    def step(self) -> None:
        self.plan_step()
        self.finish_step()

    def run(self, steps: int, watched: range) -> Floats:
        """Play so many steps, or fewer if all comes to rest. It is quicker than one at a time.

        Returns the states of the `watched` coins after each step.
        """
        self.plan_step()
        return self._run_planned(steps, watched)

    def _run_planned(self, steps: int, watched: range) -> Floats:
        log = np.empty((steps, len(watched), len(STATE)))
        arrays, first, space = self._step_arrays, watched.start, self.space
        solve, send, last = space.step, space.send, steps - 1
        for done in range(steps):
            solve()
            busy, (changes, differs, penetrating) = next_step(arrays, log, first, done, STEP)
            if not busy or done == last:
                break
            if changes or penetrating != space.separating:
                self._tell_space(changes, differs, penetrating)
            elif differs:
                send()
        self.busy = busy
        return log[: done + 1]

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
