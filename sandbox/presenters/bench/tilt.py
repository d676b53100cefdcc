"""The tilt test: the physics raises a copy of the table, step by step, until a coin slips."""

import math
from dataclasses import replace

import numpy as np
from msgspec import Struct

from sandbox.files.language import Language
from sandbox.model import limits
from sandbox.model.position import Position
from sandbox.model.tolerances import GRAVITY, STEP
from sandbox.model.trace import Floats
from sandbox.physics.forces import forces_on
from sandbox.physics.live import LiveSlide
from sandbox.presenters.surfaces import surface_name

_RATE = 6.0  # degrees a second
_SLIPPED = 0.1  # mm: touching coins give less than this as they take up the load
_WATCHED_STEPS, _WATCHED_MM = round(0.5 / STEP), 50.0  # the most that it slides on after that


class TiltView(Struct, frozen=True):
    """For a view from the side. `slid` is how far the coin has gone, in mm.

    `friction` and `downhill` are the forces along the table, as shares of the coin's weight.
    """

    slope: float
    angle: str
    slid: float
    friction: float
    downhill: float
    running: bool
    result: list[str]


class TiltTest:
    """The table starts level, and goes down towards its own `slope_direction`.

    `slipped` is the index of the first coin to go, and `slope` is then the one at which it did.
    """

    def __init__(self, position: Position) -> None:
        coins = tuple(coin.at_rest() for coin in position.coins if coin.on_table)
        self._start = Position(replace(position.table, slope=0.0), coins)
        self._slide, self._owed, self._watched = LiveSlide(self._start), 0.0, 0
        self._places = self._slide.states()[:, :2]
        self._held_until = np.zeros(len(coins))  # the last slope at which each coin lay still
        self.slope = 0.0
        self.slipped: int | None = None

    @property
    def running(self) -> bool:
        if self.slipped is None:
            return self.slope < limits.MAX_SLOPE
        return self._watched < _WATCHED_STEPS and self._gone()[self.slipped] < _WATCHED_MM

    def _gone(self) -> Floats:
        return np.asarray(np.hypot(*(self._slide.states()[:, :2] - self._places).T))

    @property
    def position(self) -> Position:
        return self._slide.position()

    @property
    def coin_id(self) -> str:
        return self._start.coins[self.slipped or 0].id

    def update(self, seconds: float) -> None:
        steps, self._owed = divmod(self._owed + seconds, STEP)
        for _ in range(int(steps)):
            if not self.running:
                return
            if self.slipped is None:
                self._raise()
            else:
                self._slide.step()
                self._watched += 1

    def _raise(self) -> None:
        self.slope = min(limits.MAX_SLOPE, self.slope + _RATE * STEP)
        self._slide.set_slope(self.slope, self._start.table.slope_direction)
        self._slide.step()
        states = self._slide.states()
        self._held_until[np.hypot(*states[:, 3:5].T) < 1e-6] = self.slope
        gone = self._gone()
        if gone.max() > _SLIPPED:
            self.slipped = int(gone.argmax())
            # The table rose a little further before that could be seen.
            self.slope = min(self.slope, float(self._held_until[self.slipped]) + _RATE * STEP)
            self._slide.set_slope(self.slope)

    def view(self, say: Language) -> TiltView:
        now = self.position
        coin, start = now.coin(self.coin_id), self._start.coin(self.coin_id)
        forces, weight = forces_on(now.table, coin), coin.mass * GRAVITY
        return TiltView(
            self.slope,
            f"{say.number(self.slope, 1)}°",
            math.dist(coin.centre, start.centre),
            math.hypot(*forces.friction) / weight,
            math.hypot(*forces.downhill) / weight,
            self.running,
            self._result(say),
        )

    def _result(self, say: Language) -> list[str]:
        if self.slipped is None:
            return [] if self.running else [say("tilt.held", n=say.number(self.slope))]
        surface = self._start.table.surface_at(self._start.coins[self.slipped].centre)
        angle, tangent = say.number(self.slope, 1), math.tan(math.radians(self.slope))
        static = say.number(surface.static_friction, 3)
        return [
            say("tilt.slipped", angle=angle),
            say("tilt.tangent", angle=angle, tangent=say.number(tangent, 3)),
            say("tilt.static", name=surface_name(say, surface), static=static),
        ]
