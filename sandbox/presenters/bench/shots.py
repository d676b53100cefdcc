"""Shots as they were recorded, however they were made, and the six that are kept to compare."""

import itertools
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sandbox.art.palette import PLAYERS, Colour
from sandbox.model.coin import Coin, Point
from sandbox.model.gesture import Stroke
from sandbox.model.position import Position
from sandbox.model.schema import Word
from sandbox.model.trace import Floats, Impact, Motion, Take
from sandbox.presenters.finger import PER_G_M_S, PER_MJ, SEEN_TO_MOVE
from sandbox.presenters.pointer import FRAME, Run

MOST_SHOTS = len(PLAYERS)
_MOST_DOTS = 500
_STATE = ("x", "y", "angle", "vx", "vy", "spin")


class Quantity(Word):
    """Energy and momentum are totals over the table. The others belong to one coin."""

    DISTANCE = "distance"
    SPEED = "speed"
    SPIN = "spin"
    ENERGY = "energy"
    MOMENTUM = "momentum"


@dataclass(frozen=True, eq=False)
class RecordedShot:
    """`start` has the coins with their velocities at the launch, and `end` as they were left.

    `index` is that of the coin which it follows. With `by_finger`, that was dragged or pushed and
    not launched. `number` counts from 1, and gives the shot its colour.
    """

    start: Position
    end: Position
    motion: Motion
    index: int
    by_finger: bool
    hit: Impact | None
    finished: bool
    number: int = 1

    @staticmethod
    def of(run: Run) -> "RecordedShot | None":
        """The slide as far as it has gone, or None if nothing has moved."""
        trace, before = run.slide.trace(), run.slide.start
        assert trace.motion is not None
        times, states = trace.motion.times, trace.motion.states
        changes = np.flatnonzero((states[1:] != states[:-1]).any(axis=(1, 2)))
        by_finger = isinstance(run.slide.gesture(), Stroke)
        if not len(changes) or (by_finger and trace.strays.max() < SEEN_TO_MOVE):
            return None
        kept = slice(changes[0], changes[-1] + 2)  # without the waits of a finger
        motion = Motion(times[kept] - times[changes[0]], states[kept])
        start = with_states(before, motion.states[0])
        if trace.mover:
            index = start.index(trace.mover)
        else:
            paces = [(c.speed, abs(c.spin)) if c.on_table else (0, 0) for c in start.coins]
            index = max(range(len(paces)), key=lambda n: (paces[n], trace.strays[n]))
        hit = trace.hardest_impact()
        return RecordedShot(start, trace.settled, motion, index, by_finger, hit, run.slide.settled)

    @property
    def coin(self) -> Coin:
        """As it set off."""
        return self.start.coins[self.index]

    @property
    def colour(self) -> Colour:
        return PLAYERS[self.number - 1]

    @property
    def length(self) -> float:
        """Seconds until the last coin stopped."""
        return float(self.motion.times[-1])

    @cached_property
    def _take(self) -> Take:
        return Take(0, 0.0, self.start, self.motion, not self.by_finger)

    @cached_property
    def on_table(self) -> NDArray[np.bool_]:
        """By frame and coin."""
        return self._take.on_table()

    @cached_property
    def movers(self) -> list[int]:
        """The coin that it follows, and then the others that moved, the furthest first."""
        travel = np.ptp(self.motion.states[:, :, :3], axis=0).sum(axis=1)
        moved = [n for n in np.argsort(-travel, kind="stable").tolist() if travel[n]]
        return [self.index, *(n for n in moved if n != self.index)]

    @cached_property
    def fallen(self) -> list[Coin]:
        pairs = zip(self.start.coins, self.end.coins, strict=True)
        return [new for old, new in pairs if old.on_table and not new.on_table]

    def frames_of(self, index: int) -> int:
        """How many frames there are until that coin has stopped for good, or has fallen."""
        states = self.motion.states[:, index]
        changes = np.flatnonzero((states[1:] != states[:-1]).any(axis=1))
        return int(changes.max(initial=-1)) + 2

    def values(self, quantity: Quantity, index: int) -> Floats:
        """At each frame, in mm, mm/s, rad/s, mJ or g m/s. The energy is kinetic, with spin."""
        x, y, _, vx, vy, spin = self.motion.states[:, index].T
        match quantity:
            case Quantity.DISTANCE:
                return np.concatenate([[0.0], np.hypot(np.diff(x), np.diff(y)).cumsum()])
            case Quantity.SPEED:
                return np.asarray(np.hypot(vx, vy))
            case Quantity.SPIN:
                return np.asarray(spin)
            case Quantity.ENERGY:
                return np.asarray(self._totals[:, 2] / PER_MJ)
            case Quantity.MOMENTUM:
                return np.asarray(np.hypot(*self._totals[:, :2].T) / PER_G_M_S)

    @cached_property
    def _totals(self) -> Floats:
        each = self._take.momenta_and_energies() * self.on_table[:, :, None]
        return np.asarray(each.sum(axis=1))

    @cached_property
    def distance(self) -> float:
        return float(self.values(Quantity.DISTANCE, self.index)[-1])

    @cached_property
    def seconds(self) -> float:
        """Until the coin that it follows stopped or fell."""
        return float(self.motion.times[self.frames_of(self.index) - 1])

    def frame_at(self, seconds: float) -> int:
        """The last frame that is no later."""
        return max(0, int(np.searchsorted(self.motion.times, seconds + 1e-9, "right")) - 1)

    def trail(self, seconds: float) -> list[Point]:
        """Where the coins that were moving were at each 1/60 s, up to that time."""
        frames = [self.frame_at(FRAME * n) for n in range(1, 1 + int(seconds / FRAME + 1e-6))]
        states = self.motion.states[frames[-_MOST_DOTS:]]
        moving = states[:, :, 3:5].any(axis=2) & self.on_table[frames[-_MOST_DOTS:]]
        return [(x, y) for x, y in states[moving][-_MOST_DOTS:, :2].tolist()]

    def position_at(self, seconds: float) -> Position:
        frame = self.frame_at(seconds)
        position = with_states(self.start, self.motion.states[frame])
        lying = zip(position.coins, self.on_table[frame].tolist(), strict=True)
        gone = [replace(c, on_table=False) for c, on in lying if c.on_table and not on]
        return position.with_coins(*gone)


def with_states(position: Position, states: Floats) -> Position:
    coins = []
    for coin, row in zip(position.coins, states.tolist(), strict=True):
        same = row == [coin.x, coin.y, coin.angle, coin.vx, coin.vy, coin.spin]
        coins.append(coin if same else replace(coin, **dict(zip(_STATE, row, strict=True))))
    return Position(position.table, tuple(coins))


class ShotLog:
    """The latest shots, the oldest first.

    A shot that repeats a kept one takes its place. One in which a finger only moved a coin is
    `last` until the next, and costs no other shot its place.
    """

    def __init__(self) -> None:
        self._kept: list[RecordedShot] = []
        self.last: RecordedShot | None = None

    @property
    def last_launched(self) -> RecordedShot | None:
        return next((shot for shot in reversed(self._kept) if not shot.by_finger), None)

    def numbered(self, shot: RecordedShot) -> RecordedShot:
        """With the number that it gets if it is added: its twin's, a free one or the oldest's."""
        taken = {each.number for each in self._kept}
        twins = (each.number for each in self._kept if _repeats(shot, each))
        free = (number for number in range(1, MOST_SHOTS + 1) if number not in taken)
        oldest = (each.number for each in self._kept)
        return replace(shot, number=next(itertools.chain(twins, free, oldest)))

    def add(self, shot: RecordedShot) -> None:
        self.last = self.numbered(shot)
        if _is_worth_keeping(shot):
            self._kept = self.beside(self.last)

    def beside(self, shot: RecordedShot | None) -> list[RecordedShot]:
        """Those that are compared while `shot` is the latest."""
        if shot is None or (len(self._kept) == MOST_SHOTS and not _is_worth_keeping(shot)):
            return self._kept
        return [*(each for each in self._kept if each.number != shot.number), shot]

    def remove(self, number: int) -> None:
        self._kept = [each for each in self._kept if each.number != number]
        if self.last and self.last.number == number:
            self.last = self._kept[-1] if self._kept else None


def _is_worth_keeping(shot: RecordedShot) -> bool:
    return not shot.by_finger or shot.hit is not None


def _repeats(shot: RecordedShot, other: RecordedShot) -> bool:
    """One that was cut short is the start of the other."""
    cut_short = not (shot.finished and other.finished)
    return shot.start == other.start and (cut_short or shot.end == other.end)
