"""The physics for a program: a table that it can flick, press, change and step."""

import math
import warnings
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import InputError
from sandbox.model.gesture import Flick
from sandbox.model.phrase import counted
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.schema import checked
from sandbox.model.table import Obstacle, Patch
from sandbox.model.tolerances import STEP
from sandbox.model.trace import MOST_IMPACTS, Columns, Floats, Impact, Motion, Take, require_rate
from sandbox.physics.additions import Additions
from sandbox.physics.forces import Forces, forces_on
from sandbox.physics.live import LiveSlide, clamped_cursor
from sandbox.physics.perform import STEPS_BETWEEN_CHECKS, require_settling
from sandbox.physics.recording import ROUNDING, RateRecorder, frames_within

_EVERY_STEP = 1 / STEP  # frames/s
_Thing = TypeVar("_Thing", Obstacle, Patch)


class World:
    """Coins on a table, with no rules and no window. Time passes only in `step` and `run`.

    Units are mm, g, s and radians. The same calls give the same result, however the time between
    them is cut into steps.

    There is one finger, and once released it finishes its move. A new press waits for that, as
    does a flick of the coin under it, and so do the gestures that are asked for after those.
    """

    @checked
    def __init__(self, position: Position | Scene) -> None:
        start = position.position() if isinstance(position, Scene) else position
        start.check(refereed=False)
        self._slide = LiveSlide(start)
        self._additions: Additions | None = None  # coins that the slide has yet to be given
        self._steps = 0
        self._owed = 0.0  # the part of a step that was asked for and is not yet played
        self._impacts: list[Impact] = []
        self._impacts_missing = False
        self._waiting: deque[Callable[[], None]] = deque()
        self._pressed = False  # as the calls so far leave the finger, those that wait included

    def __repr__(self) -> str:
        coins = counted(len(self._live.start.coins), "coin")
        return f"<World of {coins} at {self.time:.3f} s, {'settled' if self.settled else 'moving'}>"

    @property
    def _live(self) -> LiveSlide:
        if self._additions is not None:
            position, self._additions = self._additions.position(), None
            self._go_on_in(LiveSlide(position))
        return self._slide

    @property
    def position(self) -> Position:
        """The table as it is now, velocities included."""
        return self._live.position()

    @property
    def time(self) -> float:
        """Seconds since the world was made: a whole number of steps of 1/480 s."""
        return self._steps * STEP

    @property
    def settled(self) -> bool:
        """Nothing moves, and nothing will until the next call. The finger may still be down."""
        return self._live.still

    @property
    def impacts(self) -> tuple[Impact, ...]:
        """Every impact so far, in order. If some were too many to list, it warns of that."""
        if self._impacts_missing:
            warnings.warn(
                f"some impacts are missing from the list, which takes {MOST_IMPACTS:,} at most "
                "from one gesture or change of the table. All of them were played",
                stacklevel=2,
            )
        return tuple(self._impacts)

    @checked
    def flick(self, coin: str, speed: float, angle: float, offset: float = 0.0) -> None:
        """The coin leaves at `speed`. An `offset` from -1 to 1 strikes off centre, for spin."""
        flick = Flick(coin, speed, angle, offset)
        self._live.index_on_table(coin)  # refused now, though the flick may wait
        must_wait = self._live.finishing and self._live.held == coin
        self._do(partial(self._flick, flick), wait=must_wait)

    @checked
    def press(self, at: str | Point, *, careful: bool = True, throw: bool = False) -> None:
        """Put the finger down: on a coin, by its id or at a point, or on the table to push.

        A `careful` finger glides round other coins. With `throw`, `release` on the move throws.
        """
        if isinstance(at, str):
            self._live.index_on_table(at)
        else:
            at = clamped_cursor(at)
        self._do(partial(self._press, at, careful, throw), wait=self._live.finishing)
        self._pressed = True

    @checked
    def move(self, to: Point) -> None:
        """Send the finger towards a point. It gets there as time passes."""
        if not (self._pressed if self._waiting else self._live.touching):
            raise InputError("the finger is not on the table. Call press first")
        to = clamped_cursor(to)
        self._do(lambda: self._live.move(to))

    def release(self) -> None:
        """Let go. The finger stays until the coin has arrived, unless it throws."""
        self._do(lambda: self._live.release())
        self._pressed = False

    @checked
    def add(self, thing: Coin | Obstacle | Patch) -> None:
        """Put a coin, which may be moving, or an obstacle on a free place, or a patch on top."""
        if isinstance(thing, Coin):
            additions = self._additions or Additions(self.position)
            additions.add(thing)
            self._additions = additions
            return
        position = self.position
        table = position.table
        if isinstance(thing, Patch):
            table = replace(table, patches=(*table.patches, thing))
        else:
            alone = replace(table.bare(), obstacles=(thing,))
            for coin in position.coins:
                # At rest, since a blow may have sent it past the speed that a scene allows.
                Position(alone, (coin.at_rest(),)).check(refereed=False)
            table = replace(table, obstacles=(*table.obstacles, thing))
        self._go_on_in(LiveSlide(Position(table, position.coins)))

    @checked
    def remove(self, thing: str | Coin | Obstacle | Patch) -> None:
        """Take away a coin, which may be given by its id, an obstacle or a patch."""
        position = self.position
        table, coins = position.table, list(position.coins)
        if isinstance(thing, Obstacle):
            table = replace(table, obstacles=_without(table.obstacles, thing, thing.kind))
        elif isinstance(thing, Patch):
            table = replace(table, patches=_without(table.patches, thing, "patch"))
        else:
            del coins[position.index(thing if isinstance(thing, str) else thing.id)]
        self._go_on_in(LiveSlide(Position(table, tuple(coins))))
        self._do_waiting()  # the finger may have gone with its coin

    @checked
    def tilt(self, slope: float, direction: float | None = None) -> None:
        """Set the table's `slope` at once, and the way downhill if that is given, in degrees."""
        self._live.set_slope(slope, direction)

    @checked
    def forces(self, coin: str) -> Forces:
        """The table's friction on a coin and the pull of its slope, as they are now."""
        position = self.position
        return forces_on(position.table, position.coin(coin))

    @checked
    def step(self, seconds: float = STEP) -> None:
        """Let time pass. What is less than a whole step is carried over to the next call."""
        steps, self._owed = self._whole_steps(seconds)
        self._play(steps)

    @checked
    def run(self, seconds: float | None = None, *, rate: float | None = None) -> Columns:
        """Let time pass until all is at rest, or for `seconds`, and return what happened.

        The result is a dict of numpy columns, with a row for each coin on the table at each step,
        or `rate` times a second. `pandas.DataFrame` takes it as it is. A run to rest goes on to
        the next such time, so that its last rows show the coins at rest.

        Too many rows for `seconds` are refused at once. A run to rest cannot know its length, so
        past the limit it keeps only its last rows, and warns of that.
        """
        if rate is not None:
            require_rate(rate)
        start, before = self.time, self._as_listed()
        recorder = RateRecorder(rate or _EVERY_STEP, self._states_after)
        most_frames = limits.MAX_COIN_FRAMES // max(1, len(before.coins))
        if seconds is None:
            motion = self._motion_to_rest(recorder, most_frames)
        else:
            motion = self._motion_for(seconds, recorder, most_frames)
        return Take(0, start, before, motion, free=not self._live.touching).columns()

    def _as_listed(self) -> Position:
        """The table and its coins for a run's rows, which take no place or speed from them."""
        live = self._live
        return self.position if live.played else live.start

    def _motion_for(self, seconds: float, recorder: RateRecorder, most_frames: int) -> Motion:
        steps, owed = self._whole_steps(seconds)
        if frames_within(steps, recorder.rate) > most_frames:
            raise InputError(
                f"the run would give more than the limit of {limits.MAX_COIN_FRAMES:,} rows, so "
                "no time has passed. Give a lower rate or fewer seconds, or call step"
            )
        self._owed = owed
        step = 0
        while step < steps:
            step += self._record(recorder, step, min(steps - step, STEPS_BETWEEN_CHECKS))
        return recorder.motion(steps)

    def _motion_to_rest(self, recorder: RateRecorder, most_frames: int) -> Motion:
        steps, whole = 0, True
        while not self.settled:
            most = STEPS_BETWEEN_CHECKS - steps % STEPS_BETWEEN_CHECKS
            if frames_within(steps + most, recorder.rate) >= most_frames:
                most, whole = 1, frames_within(steps + 1, recorder.rate) < most_frames
            if whole:
                steps += self._record(recorder, steps, most)
            else:
                self._play(1)
                steps += 1
            if steps % STEPS_BETWEEN_CHECKS == 0 and not self.settled:
                require_settling(self._live, steps)
        motion = recorder.motion(steps, at_rest=True)
        if whole:
            self._play(math.ceil(recorder.next_frame - ROUNDING) - steps)
            return motion
        warnings.warn(
            f"the run passed the limit of {limits.MAX_COIN_FRAMES:,} rows, so it has none between "
            f"{motion.times[-2]:.3f} s from its start and the rest at {steps * STEP:.3f} s. "
            "Give a lower rate",
            stacklevel=4,
        )
        return Motion(np.append(motion.times[:-1], steps * STEP), motion.states)

    def _states_after(self, seconds: float) -> Floats:
        return self._live.states(seconds)

    def _whole_steps(self, seconds: float) -> tuple[int, float]:
        """The steps to play, and the part of one that is then left over."""
        limits.require_within("seconds", seconds, 0, limits.MAX_SECONDS)
        wanted = self._owed + seconds / STEP
        steps = math.floor(wanted + ROUNDING)
        return steps, wanted - steps

    def _record(self, recorder: RateRecorder, step: int, most: int) -> int:
        """Play one step, or up to `most` while the coins coast. Returns how many were played."""
        live = self._live
        if recorder.rate != _EVERY_STEP or not live.coasting:
            recorder.capture(step)
            self._play(1)
            return 1
        played = live.played
        frames = live.coast(most)
        recorder.add(frames)
        self._note_steps(len(frames), played)
        return len(frames)

    def _play(self, steps: int) -> None:
        while steps:
            played, count = self._live.played, 1 if self._waiting else steps
            self._live.step(count)
            self._note_steps(count, played)
            steps -= count

    def _note_steps(self, count: int, played_before: int) -> None:
        # A slide has a clock of its own, which stands still while there is nothing to do.
        live, began = self._live, (self._steps - played_before) * STEP
        self._steps += count
        if impacts := live.take_impacts():
            self._impacts += [
                replace(hit, time=began + hit.time) if began else hit for hit in impacts
            ]
        self._impacts_missing |= live.unlisted_impacts > 0
        self._do_waiting()

    def _do(self, action: Callable[[], None], *, wait: bool = False) -> None:
        if wait or self._waiting:
            self._waiting.append(action)
        else:
            action()

    def _do_waiting(self) -> None:
        while self._waiting and not self._live.finishing:
            self._waiting.popleft()()

    def _is_on_table(self, coin_id: str) -> bool:
        """A coin may fall, or be removed, while a gesture on it waits."""
        live = self._live
        coins = zip(live.start.coins, live.on_table().tolist(), strict=True)
        return any(lying and coin.id == coin_id for coin, lying in coins)

    def _flick(self, flick: Flick) -> None:
        if not self._is_on_table(flick.coin):
            return
        if self._live.fingertip is None:
            self._live.flick(flick)
        else:
            flicked = LiveSlide(self.position)
            flicked.flick(flick)
            self._go_on_in(flicked)

    def _press(self, at: str | Point, careful: bool, throw: bool) -> None:
        if not isinstance(at, str):
            coin = self.position.coin_at(at)
            self._live.press(at, coin=coin.id if coin else None, careful=careful, throw=throw)
        elif self._is_on_table(at):
            centre = self.position.coin(at).centre
            self._live.press(centre, coin=at, careful=careful, throw=throw)

    def _go_on_in(self, changed: LiveSlide) -> None:
        changed.take_finger_from(self._slide)
        self._slide = changed


def _without(things: tuple[_Thing, ...], thing: _Thing, name: str) -> tuple[_Thing, ...]:
    if thing not in things:
        raise InputError(f"there is no such {name} at ({thing.x:g}, {thing.y:g})")
    index = things.index(thing)
    return things[:index] + things[index + 1 :]
