"""Many flicks from one position, each played until all is at rest.

While no coin presses on another, pymunk only moves each body by its velocity. So a shot runs
through the step's own kernels in one compiled loop, and one with a lasting contact is played
again with pymunk.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.jit.kernels import kernel
from sandbox.jit.structs import Array, Records
from sandbox.jit.workarounds import borrowed
from sandbox.model import limits
from sandbox.model.errors import InputError, naming
from sandbox.model.gesture import Flick
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.schema import checked
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats
from sandbox.physics.engine import Engine
from sandbox.physics.layout import (
    JOINTED,
    BodyRow,
    ContactRow,
    Discs,
    ImpactEvent,
    Indices,
    TableState,
)
from sandbox.physics.live import MAX_STEPS
from sandbox.physics.perform import perform
from sandbox.physics.step import begin_step, end_step, launch

_STEPS_AT_ONCE = 200_000  # Ctrl-C is heard only between the calls of a kernel


@dataclass(frozen=True, slots=True, eq=False)
class RestPlaces:
    """Each array has a row for each shot, and a column for each coin in the position's order.

    A coin that is not `on_table` has the place at which it went over the edge.
    """

    x: Floats
    y: Floats
    angle: Floats
    on_table: NDArray[np.bool_]


@checked
def simulate_flicks(
    position: Position | Scene, coin: str, speed: Any, angle: Any, offset: Any = 0.0
) -> RestPlaces:
    """Flick `coin` from the same position many times, and return where every coin stops.

    `speed`, `angle` and `offset` are as in `World.flick`. Each is a number or an array, and they
    are broadcast against each other. Shots in more than one dimension are listed as by `ravel`.
    """
    start = position.position() if isinstance(position, Scene) else position
    start.check(refereed=False)
    engine = _FreeEngine(start)
    index = engine.index_on_table(coin)
    flicks = _flicks(coin, len(start.coins), speed=speed, angle=angle, offset=offset)
    launches = np.array([(*each.velocity, each.spin_of(start.coins[index])) for each in flicks])
    places = np.empty((len(flicks), len(start.coins), 3))
    on_table = np.empty(places.shape[:2], np.bool_)
    for shot in engine.play(index, launches, places, on_table):
        with naming(f"shot {shot}"):
            coins = perform(start, flicks[shot]).settled.coins
        places[shot] = [(each.x, each.y, each.angle) for each in coins]
        on_table[shot] = [each.on_table for each in coins]
    x, y, turned = np.moveaxis(places, 2, 0).copy()
    return RestPlaces(x, y, turned, on_table)


def _flicks(coin: str, coins: int, **figures: Any) -> list[Flick]:
    arrays = {name: _numbers(name, each) for name, each in figures.items()}
    try:
        shots = np.broadcast(*arrays.values())
    except ValueError:
        shapes = ", ".join(f"{name} {each.shape}" for name, each in arrays.items())
        raise InputError(f"the shapes of {shapes} do not fit together") from None
    limits.require_within("shots times coins", shots.size * coins, 0, limits.MAX_COIN_SHOTS)
    flicks: list[Flick] = []
    try:
        for speed, angle, offset in shots:
            flicks.append(Flick(coin, float(speed), float(angle), float(offset)))
    except InputError as error:
        raise InputError(f"shot {len(flicks)}: {error}") from None
    return flicks


def _numbers(name: str, given: Any) -> Floats:
    with suppress(ValueError):  # its rows are of different lengths
        if (array := np.asarray(given)).dtype.kind in "iuf":
            return array.astype(np.float64, copy=False)
    raise InputError(f"{name} must be a number or an array of numbers")


class _FreeEngine(Engine):
    """It never steps its pymunk space."""

    def play(
        self, index: int, launches: Floats, places: Floats, on_table: NDArray[np.bool_]
    ) -> Iterator[int]:
        """Fill a row of the results for each (vx, vy, spin). Yield the shots that need pymunk."""
        self.discs["row"] = np.arange(len(self.discs))
        start = self.discs.copy(), self.tables.copy(), self.cells.copy(), self._awake.copy()
        shot = 0
        while shot < len(launches):
            results = places[shot:], on_table[shot:]
            played, stuck = _play_shots(*self._step_arrays, start, index, launches[shot:], *results)
            shot += played
            if stuck:
                yield shot - 1


@kernel
def _play_shots(
    discs: Discs,
    tables: Records[TableState],
    cells: Indices,
    awake: Indices,
    found: Indices,
    changed: Indices,
    contacts: Records[ContactRow],
    impacts: Records[ImpactEvent],
    rows: Records[BodyRow],
    start: tuple[Array, Array, Array, Array],
    index: int,
    launches: Floats,
    places: Floats,
    on_table: NDArray[np.bool_],
) -> tuple[int, bool]:
    """Play some of the shots, and count them. The flag says that the last of them needs pymunk:
    it has a lasting contact, or does not come to rest in time."""
    discs, tables, cells = borrowed(discs), borrowed(tables), borrowed(cells)
    found, changed, contacts = borrowed(found), borrowed(changed), borrowed(contacts)
    awake, impacts, rows = borrowed(awake), borrowed(impacts), borrowed(rows)
    steps = 0
    for shot in range(len(launches)):
        launch(discs, tables, awake, index, launches[shot, 0], launches[shot, 1], launches[shot, 2])
        busy = True
        for _ in range(MAX_STEPS):
            begin_step(discs, tables, cells, awake, found, changed, contacts, impacts, rows, STEP)
            if not _move_freely(discs, tables[0], awake, rows):
                break
            busy = end_step(discs, tables, cells, awake, rows)
            if not busy:
                break
        steps += tables[0].steps
        for k in range(len(discs) - 1):
            places[shot, k, 0], places[shot, k, 1] = discs[k].x, discs[k].y
            places[shot, k, 2], on_table[shot, k] = discs[k].angle, discs[k].on_table
        _restore(discs, start[0])
        _restore(tables, start[1])
        _restore(cells, start[2])
        _restore(awake, start[3])
        if busy or steps > _STEPS_AT_ONCE:
            return shot + 1, busy
    return len(launches), False


@kernel
def _restore(array: Any, saved: Array) -> None:
    for k in range(len(saved)):
        array[k] = saved[k]


@kernel
def _move_freely(discs: Discs, table: TableState, awake: Indices, rows: Records[BodyRow]) -> bool:
    """Move each body as pymunk would. Returns False if it would have a contact to solve."""
    for k in range(table.awake):
        disc = discs[awake[k]]
        if disc.mode == JOINTED:
            return False
        row = rows[disc.row]
        row.x, row.y = row.x + row.vx * STEP, row.y + row.vy * STEP
        row.angle += row.spin * STEP
    return True
