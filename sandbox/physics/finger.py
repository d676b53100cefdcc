"""A fingertip that drags a coin or pushes with its pad. It acts through limited forces only.

A mouse has no sense of touch. So a careful finger limits the part of its velocity that is aimed at
each neighbour, and glides round coins instead of ramming them, until the player clearly shoves.
"""

import math
from abc import ABC, abstractmethod

import numpy as np

from sandbox.jit.kernels import inline_kernel, kernel
from sandbox.jit.structs import Records
from sandbox.model.coin import Point
from sandbox.model.limits import MAX_SPEED
from sandbox.model.tolerances import FINGER_RADIUS, HAIR, STEP
from sandbox.model.trace import Floats
from sandbox.physics.engine import Engine
from sandbox.physics.impacts import PAD_FLAT
from sandbox.physics.layout import (
    JOINTED,
    NONE,
    Disc,
    Discs,
    Fixture,
    Indices,
    TableState,
    blocks,
    fixture_bearing,
    length,
    offset_at_end,
    place_at,
)
from sandbox.physics.spatial_hash import find_near
from sandbox.physics.terrain import least_braking_near

ACCELERATION = 100_000.0
"""mm/s². What the finger can give whatever it holds, over and above the table's friction."""

SHOVE_DEPTH = 5.0
"""mm. A shove begins when the line to the cursor cuts this far into a neighbour."""

_STANDOFF = HAIR / 2
"""mm. The gap that the careful hand brakes to: less than a landing place's, so it gets there."""

_LIMIT_WIDTH = 3
"""A limit on velocity is a row (nx, ny, cap), and asks that v · n <= cap."""
_NX, _NY, _CAP = range(_LIMIT_WIDTH)

_LIMITS_PER_DISC = 3
"""One as a neighbour of the pad, and two as a neighbour of the coin that it pushes."""

SHOVE_STRETCH = 20.0  # mm: a shove also begins when a neighbour holds the hand back this far
_SHOVE_RAMP = 4.0  # mm further, and the care is gone
_BLOCKING = 1.0  # mm: only a neighbour this near can be what holds the hand back
_LAG = 0.025  # s to make up the distance to the cursor
_LEAST_CATCH_UP = 30.0  # mm/s: the least speed of making it up, so that the hand really arrives
_COAST_MARGIN = 0.6  # the share of the table's braking that a pushed coin is trusted to get
_LEAST_BRAKING = 50.0  # mm/s², so that a coin can be pushed on a table with no friction

STILL: Point = (0.0, 0.0)

_NEWTON = 1e6  # g mm/s²
_LEAST_SHOVE = 0.3 * _NEWTON  # the force to spare for moving other coins
_COINS_SHOVED = 3  # of the heaviest, at the least
_MOST_SHOVE = 500_000.0  # mm/s² of the held disc: more would drive it through a heavy neighbour
_TWIST_LEVER = 3.0  # mm: the finger's torque over its force
_PAD_MASS = 10.0  # g
_SMALLEST_PAD = 0.25  # mm of radius: in a narrower crack the finger rests on top of the coins
_PAD_CLEARANCE = 2 * _STANDOFF
_OVERSHOOT_PIXELS = 14  # a dozen, and some jitter

_STALLED = 0.5  # mm/s
_STALL_STEPS = 4
_LONGEST_HOLD = round(2.0 / STEP)
_LONGEST_STOP = round(0.1 / STEP)
_FOLLOW_THROUGH = round(0.015 / STEP)


@inline_kernel
def _approach(room: float, braking: float) -> float:
    """The fastest approach that can still stop within `room`."""
    return min(room / STEP, math.sqrt(2 * braking * room))


@inline_kernel
def _bearing(disc: Disc, other: Disc) -> tuple[float, float, float]:
    """The unit vector towards `other`, and the room that is left before the standoff."""
    dx, dy = offset_at_end(disc, other)
    distance = max(length(dx, dy), 1e-9)
    return dx / distance, dy / distance, max(0.0, distance - disc.radius - other.radius - _STANDOFF)


@kernel
def _fixture_room(disc: Disc, fixture: Fixture) -> tuple[float, float, float]:
    """As `_bearing`. A fixture cannot be shoved, so the care for one never fades."""
    x, y = place_at(disc, STEP)
    nx, ny, gap = fixture_bearing(fixture, x, y, disc.radius)
    return nx, ny, max(0.0, gap - _STANDOFF) if blocks(fixture, disc) else math.inf


@kernel
def _shove(
    disc: Disc, other: Disc, lead_x: float, lead_y: float, room: float, scale: float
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
        excess = max(excess, held_back - SHOVE_STRETCH * scale)
    return min(1.0, max(0.0, excess / (_SHOVE_RAMP * scale)))


@inline_kernel
def _add_limit(limits: Floats, count: int, nx: float, ny: float, cap: float) -> int:
    limits[count, _NX], limits[count, _NY], limits[count, _CAP] = nx, ny, cap
    return count + 1


@inline_kernel
def _attainable(disc: Disc, vx: float, vy: float) -> tuple[float, float]:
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
def _sure_braking(coin: Disc, table: TableState, reach: float) -> float:
    """What a pushed coin can count on within `reach`: the slipperiest surface, going downhill."""
    least = least_braking_near(table, coin.x, coin.y, coin.radius + reach)
    return max(_COAST_MARGIN * (least - table.pull), _LEAST_BRAKING)


@kernel
def _limit_pushing(
    discs: Discs,
    table: TableState,
    cells: Indices,
    found: Indices,
    limits: Floats,
    count: int,
    pushed: int,
    target: tuple[float, float, float, float],
    scale: float,
) -> int:
    """Limit the pad so that friction alone can stop the pushed coin short of its neighbours."""
    vx, vy, lead_x, lead_y = target
    coin = discs[pushed]
    push_x, push_y, pad_room = _bearing(discs[len(discs) - 1], coin)
    closing = _approach(pad_room, ACCELERATION / 2)
    # The coin goes only as far as the cursor has left to go once the pad reaches it.
    share = max(0.0, 1 - pad_room / max(length(lead_x, lead_y), 1e-9))
    furthest = (vx * vx + vy * vy) / (2 * _sure_braking(coin, table, math.inf))
    braking = _sure_braking(coin, table, furthest)
    lookahead = (vx * vx + vy * vy) / (2 * braking) + 2 * table.top_speed * STEP + _BLOCKING
    near = find_near(discs, table, cells, found, pushed, lookahead)
    for k in range(near + table.fixture_count):
        if k >= near:
            (nx, ny, room), shove = _fixture_room(coin, table.fixtures[k - near]), 0.0
            if room > lookahead:
                continue
        elif discs[found[k]].is_pad:
            continue
        else:
            nx, ny, room = _bearing(coin, discs[found[k]])
            shove = _shove(coin, discs[found[k]], lead_x * share, lead_y * share, room, scale)
        cap = _approach(room, braking) + shove * length(vx, vy)
        # The coin may go the pad's way, or slip and go straight away from the pad.
        count = _add_limit(limits, count, nx, ny, max(closing, cap))
        aim = push_x * nx + push_y * ny
        if aim > 1e-6:
            count = _add_limit(limits, count, push_x, push_y, max(closing, cap / aim))
    return count


@kernel
def _steer(
    discs: Discs,
    tables: Records[TableState],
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
        catch_up = min(
            max(late / _LAG, _LEAST_CATCH_UP), _approach(late, ACCELERATION / 2), MAX_SPEED
        )
        vx, vy = vx + late_x * catch_up / late, vy + late_y * catch_up / late
    if scale == 0:
        return vx, vy

    speed = max(length(vx, vy), length(disc.mean_vx, disc.mean_vy))
    lookahead = speed * speed / ACCELERATION + (speed + 2 * table.top_speed) * STEP + _BLOCKING
    pushed = table.first_pushed if disc.is_pad else NONE
    choosing = disc.is_pad and pushed == NONE
    count, nearest = 0, math.inf
    for k in range(find_near(discs, table, cells, found, held, lookahead)):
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
    for k in range(table.fixture_count):
        nx, ny, room = _fixture_room(disc, table.fixtures[k])
        if room <= lookahead:
            count = _add_limit(limits, count, nx, ny, _approach(room, ACCELERATION / 2))
    if pushed != NONE and discs[pushed].on_table:
        target = (vx, vy, lead_x, lead_y)
        count = _limit_pushing(discs, table, cells, found, limits, count, pushed, target, scale)
    # Limits come last, so that the finger's force goes on stopping short before it goes on haste.
    vx, vy = _attainable(disc, vx, vy)
    return _nearest_allowed(limits, count, vx, vy)


def shove_scale_for(pixels_per_mm: float) -> float:
    """The `shove_scale` at which a dozen pixels of overshoot is not yet a shove."""
    return max(1.0, _OVERSHOOT_PIXELS / pixels_per_mm / SHOVE_DEPTH)


class Finger(ABC):
    """Follows `cursor` until it is told to lift, then ends its move and sets `gone`.

    `pace` is the cursor's velocity where that is known ahead, as it is for a script.
    """

    def __init__(self, engine: Engine, held: int, cursor: Point, shove_scale: float) -> None:
        self.cursor, self.pace = cursor, STILL
        self.gone = False
        self._engine, self._held, self._shove_scale = engine, held, shove_scale
        self._disc = engine.disc(held)
        self._offset = STILL  # from the fingertip to the centre of the held disc
        neighbours = len(engine.discs) + engine.table.fixture_count
        limits = np.empty((_LIMITS_PER_DISC * neighbours, _LIMIT_WIDTH))
        self._arrays = engine.discs, engine.tables, engine.cells, engine.found, limits
        self._lifting = False
        self._hold_left = self._end_left = self._stalled = 0
        self._release_velocity = STILL

    @property
    @abstractmethod
    def mover(self) -> int | None:
        """The index of the coin that the finger moves, once there is one."""

    @property
    def tip(self) -> Point:
        return float(self._disc.x) - self._offset[0], float(self._disc.y) - self._offset[1]

    def continued(self, engine: Engine, mover: int | None) -> "Finger":
        """This finger in another engine, where the coin that it moves has the index `mover`."""
        finger = self._placed(engine, mover)
        finger.cursor, finger._lifting = self.cursor, self._lifting
        finger._hold_left, finger._end_left = self._hold_left, self._end_left
        finger._stalled, finger._release_velocity = self._stalled, self._release_velocity
        return finger

    @abstractmethod
    def _placed(self, engine: Engine, mover: int | None) -> "Finger": ...

    def lift(self, throw: Point | None = None) -> None:
        """Hold on until the coin has arrived or stalled, and leave it still; or else throw it."""
        self._lifting, self.pace = True, STILL
        if throw is None:
            self._hold_left, self._end_left = _LONGEST_HOLD, _LONGEST_STOP
        else:
            self._release_velocity, self._end_left = throw, _FOLLOW_THROUGH

    def step(self) -> None:
        """One step of the engine with this finger on it."""
        engine = self._engine
        engine.plan_step()
        engine.space.drive(*self._velocity())
        engine.finish_step()
        if self._lifting:
            self._continue_lift()

    def take_hold(self) -> None:
        """Grip as hard as this disc needs, going uphill on the table's roughest surface."""
        holding = self._engine.most_resistance
        mass, heaviest = float(self._disc.mass), float(self._engine.discs["mass"].max())
        shove = min(max(_LEAST_SHOVE, _COINS_SHOVED * heaviest * holding), mass * _MOST_SHOVE)
        force = mass * (ACCELERATION + holding) + shove
        self._engine.hold(self._held, force, force * _TWIST_LEVER)

    def _velocity(self) -> Point:
        if self._lifting and not self._hold_left:
            return self._release_velocity
        (x, y), (dx, dy), (pace_x, pace_y) = self.cursor, self._offset, self.pace
        return _steer(*self._arrays, self._held, x + dx, y + dy, pace_x, pace_y, self._shove_scale)

    def _continue_lift(self) -> None:
        speed = math.hypot(self._disc.vx, self._disc.vy)
        if self._hold_left:
            self._stalled = self._stalled + 1 if speed < _STALLED else 0
            self._hold_left = 0 if self._stalled == _STALL_STEPS else self._hold_left - 1
            return
        self._end_left -= 1
        if not self._end_left or (speed == 0 and self._release_velocity == STILL):
            self._leave()
            self.gone = True

    @abstractmethod
    def _leave(self) -> None: ...


class DraggingFinger(Finger):
    """Pressed on a coin, which keeps the offset at which it was grabbed."""

    def __init__(self, engine: Engine, coin: int, cursor: Point, shove_scale: float) -> None:
        super().__init__(engine, coin, cursor, shove_scale)
        self._offset = float(self._disc.x) - cursor[0], float(self._disc.y) - cursor[1]
        self.take_hold()

    @property
    def mover(self) -> int:
        return self._held

    def _placed(self, engine: Engine, mover: int | None) -> Finger:
        assert mover is not None
        return DraggingFinger(engine, mover, self.tip, self._shove_scale)

    def take_hold(self) -> None:
        if self._disc.on_table:
            super().take_hold()

    def _leave(self) -> None:
        self._engine.let_go(self._held)


class PushingFinger(Finger):
    """Pressed on the table. In a narrow gap only its tip gets in, and it spreads as it can."""

    def __init__(self, engine: Engine, cursor: Point, shove_scale: float) -> None:
        super().__init__(engine, engine.pad, cursor, shove_scale)
        self._radius = 0.0
        self._spread()

    @property
    def mover(self) -> int | None:
        pushed = int(self._engine.table.first_pushed)
        return None if pushed == NONE else pushed

    @property
    def tip(self) -> Point:
        return super().tip if self._radius else self.cursor

    def _placed(self, engine: Engine, mover: int | None) -> Finger:
        finger = PushingFinger(engine, self.tip, self._shove_scale)
        engine.table.first_pushed = NONE if mover is None else mover
        if finger._radius:
            engine.launch(engine.pad, self._disc.vx, self._disc.vy, 0.0)
        return finger

    def step(self) -> None:
        if self._radius < FINGER_RADIUS:
            self._spread()
        self._steady_mover()
        super().step()

    def take_hold(self) -> None:
        if self._radius:
            super().take_hold()

    def _spread(self) -> None:
        engine, (x, y) = self._engine, self.tip
        coins = engine.discs[: engine.pad]
        gaps = np.hypot(coins["x"] - x, coins["y"] - y) - coins["radius"]
        room = gaps.min(initial=math.inf, where=coins["on_table"])
        for obstacle in engine.layout.obstacles:
            room = min(room, math.dist((x, y), obstacle.centre) - obstacle.radius)
        radius = min(FINGER_RADIUS, float(room - _PAD_CLEARANCE))
        if radius <= max(self._radius, _SMALLEST_PAD):
            return
        landing, self._radius = not self._radius, radius
        if landing:
            engine.lower_pad((x, y), radius, float(coins["mass"].max(initial=_PAD_MASS)))
            self.take_hold()
        else:
            self._disc.radius = radius
            engine.space.resize(engine.pad, radius)

    def _steady_mover(self) -> None:
        """The flat of the pad keeps the coin that it presses from rolling away to one side."""
        mover, space = self.mover, self._engine.space
        if mover is None:
            return
        coin, pad = self._engine.disc(mover), self._disc
        apart = math.hypot(coin.x - pad.x, coin.y - pad.y)
        if coin.on_table and coin.mode == JOINTED and apart < coin.radius + self._radius:
            space.grip(mover, 0.0, PAD_FLAT * space.finger_force(self._held))
        else:
            space.let_go(mover)

    def _leave(self) -> None:
        if self.mover is not None:
            self._engine.space.let_go(self.mover)
        self._engine.lift_pad()
