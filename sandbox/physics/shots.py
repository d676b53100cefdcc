"""Many flicks from one position, each played until all is at rest.

While no coin presses on another, pymunk only moves each body by its velocity. So a shot runs
through the step's own kernels in one compiled loop, and pymunk takes over only from its first
lasting contact.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.jit.kernels import compiled_only, kernel
from sandbox.jit.structs import Array, Records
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
    NONE,
    BodyRow,
    Discs,
    Indices,
    StepArrays,
    TableState,
)
from sandbox.physics.live import MAX_STEPS
from sandbox.physics.perform import unsettled
from sandbox.physics.space import Space
from sandbox.physics.step import begin_step, borrow_all, end_step, launch

_CHANGED_BY_A_SHOT = 4  # the first of the step's arrays: the others are only worked in
_USUAL_CONTACT = 16  # steps: few that a flick leads to last longer
_NO_SHOTS = np.empty((0, 3)), np.empty((0, 0, 4))
_STEPS_AT_ONCE = 200_000  # Ctrl-C is heard only between the calls of a kernel
_MOST_PLAIN_SHOTS = 8  # a few seconds of plain Python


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
    engine = _ShotEngine(start)
    index = engine.index_on_table(coin)
    flicks = _flicks(coin, len(start.coins), speed=speed, angle=angle, offset=offset)
    launches = np.array([(*each.velocity, each.spin_of(start.coins[index])) for each in flicks])
    results = np.empty((len(flicks), len(start.coins), 4))
    with compiled_only(len(flicks) > _MOST_PLAIN_SHOTS):
        for shot in engine.play(index, launches, results):
            with naming(f"shot {shot}"):
                raise unsettled(start.table)
    x, y, turned, on_table = np.moveaxis(results, 2, 0).copy()
    return RestPlaces(x, y, turned, on_table.astype(np.bool_))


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


class _ShotEngine(Engine):
    """It steps a pymunk space only once a shot has a lasting contact."""

    def play(self, index: int, launches: Floats, results: Floats) -> Iterator[int]:
        """Fill a row of `results` for each (vx, vy, spin). Yield the shots that do not settle."""
        self.discs["row"] = np.arange(len(self.discs))
        start: Any = tuple(each.copy() for each in self._step_arrays[:_CHANGED_BY_A_SHOT])
        self._unplayed = start
        shot = 0
        while shot < len(launches):
            played, busy = _play_shots(
                self._step_arrays, start, index, launches[shot:], results[shot:]
            )
            shot += played
            if busy:
                if not self._finish_with_pymunk():
                    yield shot - 1
                results[shot - 1] = np.column_stack([self.states[:, :3], self.on_table()])

    def _finish_with_pymunk(self) -> bool:
        """Go on from the step that is planned. Returns whether all comes to rest in time."""
        if self.table.steps >= MAX_STEPS:
            return False
        self.discs["row"] = NONE
        self.space = Space(self.discs, self.layout, self.space.rows)
        self.space.set_top(self.layout)
        awake = int(self.table.awake)
        self._changed[:awake] = self._awake[:awake]
        self._tell_space(awake, True, bool(self.discs["penetrating"].any()))
        self._run_planned(_USUAL_CONTACT, range(0))
        if self.busy and not self._finish_freely():
            self.run(max(1, MAX_STEPS - int(self.table.steps)), range(0))
        return not self.busy

    def _finish_freely(self) -> bool:
        """Try the rest of the shot without pymunk, and undo that if it has another lasting contact:
        a space that had missed some steps would solve it otherwise than a `World` does."""
        changed = [*self._step_arrays[:_CHANGED_BY_A_SHOT], self.space.rows]
        saved = [each.view(np.uint8).copy() for each in changed]
        self.discs["row"] = np.arange(len(self.discs))
        self.busy = _play_shots(self._step_arrays, self._unplayed, NONE, *_NO_SHOTS)[1]
        for array, before in zip(changed, saved, strict=True) if self.busy else ():
            array.view(np.uint8)[:] = before
        return not self.busy


@kernel
def _play_shots(
    arrays: StepArrays,
    start: tuple[Array, Array, Array, Array],
    index: int,
    launches: Floats,
    results: Floats,
) -> tuple[int, bool]:
    """Play some of the shots, and count them. The flag says that the last is not over.

    With NONE for `index`, go on with the present shot. That spares compiling the loop again.
    """
    arrays = borrow_all(arrays)
    if index == NONE:
        return 0, _play_freely(arrays)
    discs, tables, cells, awake = arrays[0], arrays[1], arrays[2], arrays[3]
    steps = 0
    for shot in range(len(launches)):
        _restore(discs, start[0])
        _restore(tables, start[1])
        _restore(cells, start[2])
        _restore(awake, start[3])
        launch(discs, tables, awake, index, launches[shot, 0], launches[shot, 1], launches[shot, 2])
        busy = _play_freely(arrays)
        steps += tables[0].steps
        _note_places(discs, results[shot])
        if busy or steps > _STEPS_AT_ONCE:
            return shot + 1, busy
    return len(launches), False


@kernel
def _play_freely(arrays: StepArrays) -> bool:
    """Step with no pymunk until all is at rest. Returns True if the time runs out first, or if a
    step has a lasting contact, which is then left planned."""
    arrays = borrow_all(arrays)
    discs, tables, _, awake, _, _, _, _, rows = arrays
    while tables[0].steps < MAX_STEPS:
        begin_step(arrays, STEP)
        if not _move_freely(discs, tables[0], awake, rows):
            break
        if not end_step(arrays):
            return False
    return True


@kernel
def _note_places(discs: Discs, places: Floats) -> None:
    for k in range(len(places)):
        places[k, 0], places[k, 1] = discs[k].x, discs[k].y
        places[k, 2], places[k, 3] = discs[k].angle, discs[k].on_table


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
