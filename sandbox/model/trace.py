"""What the physics saw during one slide."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandbox.model import limits
from sandbox.model.position import Position

Floats = NDArray[np.float64]
Columns = dict[str, NDArray[Any]]

MOST_IMPACTS = 100_000
"""A slide lists no more than these, though it plays them all."""


@dataclass(frozen=True, slots=True)
class Impact:
    """At `time` seconds, `coin` met something at (x, y), closing on it at `speed` mm/s.

    `hit` is "coin", "cup", "saucer", "peg" or "rim". `other` is the other coin's id, and
    `obstacle` an index into the table's obstacles. `impulse` is along the normal, in g mm/s.

    Momentum (`px`, `py`, in g mm/s) and kinetic energy (with spin, in g mm²/s², which is nJ) are
    summed over the coins that took part: these two, and any that struck together with them.
    """

    time: float
    coin: str
    hit: str
    other: str | None
    obstacle: int | None
    speed: float
    impulse: float
    x: float
    y: float
    px_before: float
    py_before: float
    energy_before: float
    px_after: float
    py_after: float
    energy_after: float

    @property
    def momentum_before(self) -> float:
        return math.hypot(self.px_before, self.py_before)

    @property
    def momentum_after(self) -> float:
        return math.hypot(self.px_after, self.py_after)


@dataclass(frozen=True, slots=True, eq=False)
class Motion:
    """Every coin through time. `states[frame, coin]` is (x, y, angle, vx, vy, spin)."""

    times: Floats
    states: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Trace:
    """`mover` is None when the finger met no coin.

    `path` has a row (x, y) for the mover's centre at the start and after every physics step.
    `strays` is the furthest that each coin ever was from where it began, in mm. `seconds` is
    the simulated time until the last coin stopped. The times of `impacts` count from the start.
    `motion` has a frame for each step, or for every few in a long slide, and `regular` has frames
    at a rate that was asked for. `flicked` says that the mover flew freely, with no finger on it.
    """

    mover: str | None
    path: Floats
    strays: Floats
    settled: Position
    seconds: float
    motion: Motion | None = None
    impacts: tuple[Impact, ...] = ()
    regular: Motion | None = None
    flicked: bool = False

    def hardest_impact(self) -> Impact | None:
        """The hit whose momentum and energy are most worth showing."""
        return max(self.impacts, key=lambda impact: impact.impulse, default=None)


def require_rate(rate: float, name: str = "rate") -> None:
    limits.require_within(name, rate, 1, limits.MAX_FRAME_RATE, "frames/s")


@dataclass(frozen=True, slots=True, eq=False)
class Take:
    """`turn` counts from 1; it is 0 while a scene's own coins come to rest.

    `start` is in seconds, `before` is the table as the slide began, and `free` says that no
    finger was on the table. The times of `motion` and `impacts` count from `start`.
    """

    turn: int
    start: float
    before: Position
    motion: Motion
    free: bool
    impacts: tuple[Impact, ...] = ()

    @property
    def times(self) -> Floats:
        return self.start + self.motion.times

    def telling_frames(self) -> NDArray[np.bool_]:
        """By frame and coin: whether the coin is on the table and not in the middle of a rest."""
        states = self.motion.states
        changes = (states[1:] != states[:-1]).any(axis=2)
        telling = np.ones(states.shape[:2], dtype=np.bool_)
        telling[1:-1] = changes[1:] | changes[:-1]
        return telling & self.on_table()

    def on_table(self) -> NDArray[np.bool_]:
        """By frame and coin."""
        table, x, y = self.before.table, self.motion.states[..., 0], self.motion.states[..., 1]
        lying = np.array([coin.on_table for coin in self.before.coins], dtype=np.bool_)
        within: NDArray[np.bool_] = (abs(x) <= table.width / 2) & (abs(y) <= table.height / 2)
        return lying & within

    def columns(self) -> Columns:
        """A row for each coin on the table in each frame, with its mass, momentum and energy."""
        motion, coins = self.motion, self.before.coins
        shown = np.flatnonzero(self.on_table())
        frame = shown // max(1, len(coins))
        index = shown - frame * len(coins)  # several times quicker than divmod
        x, y, angle, vx, vy, spin = motion.states.reshape(-1, 6).T.take(shown, axis=1)
        mass = np.array([coin.mass for coin in coins], dtype=np.float64).take(index)
        moment = np.array([coin.moment for coin in coins], dtype=np.float64).take(index)
        return {
            "time": self.times.take(frame),
            "coin": np.array([coin.id for coin in coins], dtype=object).take(index),
            "x": x,
            "y": y,
            "angle": angle,
            "vx": vx,
            "vy": vy,
            "speed": np.hypot(vx, vy),
            "spin": spin,
            "mass": mass,
            "px": mass * vx,
            "py": mass * vy,
            "energy": _kinetic_energy(mass, moment, vx, vy, spin),
        }

    def momenta_and_energies(self) -> Floats:
        """By frame and coin: (px, py) in g mm/s, and kinetic energy with spin in g mm²/s²."""
        mass = np.array([coin.mass for coin in self.before.coins])
        moment = np.array([coin.moment for coin in self.before.coins])
        *_, vx, vy, spin = np.moveaxis(self.motion.states, 2, 0)
        return np.stack([mass * vx, mass * vy, _kinetic_energy(mass, moment, vx, vy, spin)], axis=2)


def _kinetic_energy(mass: Floats, moment: Floats, vx: Floats, vy: Floats, spin: Floats) -> Floats:
    return (mass * (vx**2 + vy**2) + moment * spin**2) / 2
