"""A fingertip that drags a coin or pushes with its pad. It acts through limited forces only."""

import math
from abc import ABC, abstractmethod

import numpy as np

from sandbox.model.coin import Point
from sandbox.model.tolerances import FINGER_RADIUS, GRAVITY, STEP
from sandbox.physics.impacts import PAD_FLAT
from sandbox.physics.layout import JOINTED, NONE
from sandbox.physics.steering import (
    ACCELERATION,
    LIMIT_WIDTH,
    LIMITS_PER_DISC,
    SHOVE_DEPTH,
    STANDOFF,
    steer,
)
from sandbox.physics.world import World

STILL: Point = (0.0, 0.0)

_NEWTON = 1e6  # g mm/s²
_LEAST_SHOVE = 0.3 * _NEWTON  # the force to spare for moving other coins
_COINS_SHOVED = 3  # of the heaviest, at the least
_MOST_SHOVE = 500_000.0  # mm/s² of the held disc: more would drive it through a heavy neighbour
_TWIST_LEVER = 3.0  # mm: the finger's torque over its force
_PAD_MASS = 10.0  # g
_SMALLEST_PAD = 0.25  # mm of radius: in a narrower crack the finger rests on top of the coins
_PAD_CLEARANCE = 2 * STANDOFF
_OVERSHOOT_PIXELS = 14  # a dozen, and some jitter

_STALLED = 0.5  # mm/s
_STALL_STEPS = 4
_LONGEST_HOLD = round(2.0 / STEP)
_LONGEST_STOP = round(0.1 / STEP)
_FOLLOW_THROUGH = round(0.015 / STEP)


def shove_scale_for(pixels_per_mm: float) -> float:
    """The `shove_scale` at which a dozen pixels of overshoot is not yet a shove."""
    return max(1.0, _OVERSHOOT_PIXELS / pixels_per_mm / SHOVE_DEPTH)


class Finger(ABC):
    """Follows `cursor` until it is told to lift, then ends its move and sets `gone`.

    `pace` is the cursor's velocity where that is known ahead, as it is for a script.
    """

    def __init__(self, world: World, held: int, cursor: Point, care: float) -> None:
        self.cursor, self.pace = cursor, STILL
        self.gone = False
        self._world, self._held, self._care = world, held, care
        self._disc = world.discs[held]
        self._offset = STILL  # from the fingertip to the centre of the held disc
        limits = np.empty((LIMITS_PER_DISC * len(world.discs), LIMIT_WIDTH))
        self._arrays = world.discs, world.tables, world.cells, world.found, limits
        self._lifting = False
        self._hold_left = self._end_left = self._stalled = 0
        self._parting = STILL

    @property
    @abstractmethod
    def mover(self) -> int | None:
        """The index of the coin that the finger moves, once there is one."""

    @property
    def tip(self) -> Point:
        return float(self._disc["x"]) - self._offset[0], float(self._disc["y"]) - self._offset[1]

    def lift(self, throw: Point | None = None) -> None:
        """Hold on until the coin has arrived or stalled, and leave it still; or else throw it."""
        self._lifting, self.pace = True, STILL
        if throw is None:
            self._hold_left, self._end_left = _LONGEST_HOLD, _LONGEST_STOP
        else:
            self._parting, self._end_left = throw, _FOLLOW_THROUGH

    def step(self) -> None:
        """One step of the world with this finger on it."""
        world = self._world
        world.plan_step()
        world.space.drive(*self._velocity())
        world.finish_step()
        if self._lifting:
            self._go_on_lifting()

    def take_hold(self) -> None:
        """Grip as hard as this disc on this surface needs."""
        holding = self._world.surface.static_friction * GRAVITY
        mass, heaviest = float(self._disc["mass"]), float(self._world.discs["mass"].max())
        shove = min(max(_LEAST_SHOVE, _COINS_SHOVED * heaviest * holding), mass * _MOST_SHOVE)
        force = mass * (ACCELERATION + holding) + shove
        self._world.hold(self._held, force, force * _TWIST_LEVER)

    def _velocity(self) -> Point:
        if self._lifting and not self._hold_left:
            return self._parting
        (x, y), (dx, dy), (pace_x, pace_y) = self.cursor, self._offset, self.pace
        return steer(*self._arrays, self._held, x + dx, y + dy, pace_x, pace_y, self._care)

    def _go_on_lifting(self) -> None:
        speed = math.hypot(self._disc["vx"], self._disc["vy"])
        if self._hold_left:
            self._stalled = self._stalled + 1 if speed < _STALLED else 0
            self._hold_left = 0 if self._stalled == _STALL_STEPS else self._hold_left - 1
            return
        self._end_left -= 1
        if not self._end_left or (speed == 0 and self._parting == STILL):
            self._leave()
            self.gone = True

    @abstractmethod
    def _leave(self) -> None: ...


class DraggingFinger(Finger):
    """Pressed on a coin, which keeps the offset at which it was grabbed."""

    def __init__(self, world: World, coin: int, cursor: Point, care: float) -> None:
        super().__init__(world, coin, cursor, care)
        self._offset = float(self._disc["x"]) - cursor[0], float(self._disc["y"]) - cursor[1]
        self.take_hold()

    @property
    def mover(self) -> int:
        return self._held

    def take_hold(self) -> None:
        if self._disc["on_table"]:
            super().take_hold()

    def _leave(self) -> None:
        self._world.let_go(self._held)


class PushingFinger(Finger):
    """Pressed on the table. In a narrow gap only its tip gets in, and it spreads as it can."""

    def __init__(self, world: World, cursor: Point, care: float) -> None:
        super().__init__(world, world.pad, cursor, care)
        self._radius = 0.0
        self._spread()

    @property
    def mover(self) -> int | None:
        pushed = int(self._world.tables["first_pushed"][0])
        return None if pushed == NONE else pushed

    @property
    def tip(self) -> Point:
        return super().tip if self._radius else self.cursor

    def step(self) -> None:
        if self._radius < FINGER_RADIUS:
            self._spread()
        self._steady_mover()
        super().step()

    def take_hold(self) -> None:
        if self._radius:
            super().take_hold()

    def _spread(self) -> None:
        world, (x, y) = self._world, self.tip
        coins = world.discs[: world.pad]
        gaps = np.hypot(coins["x"] - x, coins["y"] - y) - coins["radius"]
        room = gaps.min(initial=math.inf, where=coins["on_table"]) - _PAD_CLEARANCE
        radius = min(FINGER_RADIUS, float(room))
        if radius <= max(self._radius, _SMALLEST_PAD):
            return
        landing, self._radius = not self._radius, radius
        if landing:
            world.lower_pad((x, y), radius, float(coins["mass"].max(initial=_PAD_MASS)))
            self.take_hold()
        else:
            self._disc["radius"] = radius
            world.space.resize(world.pad, radius)

    def _steady_mover(self) -> None:
        """The flat of the pad keeps the coin that it presses from rolling away to one side."""
        mover, space = self.mover, self._world.space
        if mover is None:
            return
        coin, pad = self._world.discs[mover], self._disc
        apart = math.hypot(coin["x"] - pad["x"], coin["y"] - pad["y"])
        if coin["on_table"] and coin["mode"] == JOINTED and apart < coin["radius"] + self._radius:
            space.grip(mover, 0.0, PAD_FLAT * space.finger_force(self._held))
        else:
            space.let_go(mover)

    def _leave(self) -> None:
        if self.mover is not None:
            self._world.space.let_go(self.mover)
        self._world.lift_pad()
