"""The finger on a table: pressing, dragging, aiming a flick, and the slide that follows.

It knows no rules and no display. Places are in table mm, and time passes only in `advance`.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from sandbox.art.poses import FALL_SECONDS, Pose, eased_poses
from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Flick, Stroke
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.tolerances import OVERLAP, STEP
from sandbox.physics.finger import shove_scale_for
from sandbox.physics.live import SLOWEST_THROW, LiveSlide

_SLACK = 8.0  # pixels of pull within which letting go cancels
_SWEET_SPOT = 0.35  # of the radius: a press this near the centre line gives no spin
# Distance goes as speed squared, so the root makes a gentle shot's length follow the pull.
# The square takes over on a long pull, for hard shots.
_ROOT_GAIN, _SQUARE_GAIN = 55.0, 0.008


@dataclass
class Aim:
    """`pressed` and `pulled` are in table mm; `scale` is pixels a mm."""

    coin: Coin
    pressed: Point
    pulled: Point
    scale: float

    @property
    def flick(self) -> Flick | None:
        across, up = self.pressed[0] - self.pulled[0], self.pressed[1] - self.pulled[1]
        pull = math.hypot(across, up) * self.scale - _SLACK
        if pull <= 0:
            return None
        speed = min(limits.MAX_SPEED, _ROOT_GAIN * math.sqrt(pull) + _SQUARE_GAIN * pull**2)
        angle = math.atan2(up, across)
        x, y = self.pressed[0] - self.coin.x, self.pressed[1] - self.coin.y
        right = (x * math.sin(angle) - y * math.cos(angle)) / self.coin.radius
        offset = min(1.0, max(0.0, abs(right) - _SWEET_SPOT) / (1 - _SWEET_SPOT))
        return Flick(self.coin.id, speed, angle, math.copysign(offset, right))

    def arrow(self) -> tuple[Point, Point] | None:
        """The ends of an arrow that shows the flick's way and, by its length, the pull."""
        if (flick := self.flick) is None:
            return None
        near = self.coin.radius + 8 / self.scale
        far = near + 6 / self.scale + 0.6 * math.dist(self.pressed, self.pulled)
        (x, y), across, up = self.coin.centre, math.cos(flick.angle), math.sin(flick.angle)
        return (x + near * across, y + near * up), (x + far * across, y + far * up)


_TRAIL_STEPS = 8  # a dot every 1/60 s, so that their spacing shows the speed
_TRAIL_DOTS = 500
_MOST_NUDGE = OVERLAP  # mm: no more than coins in contact may give


class Run:
    """`flick` is the one that set it off, if one did. A `rehearsal` does not count as a turn.

    With `motion`, its trace has every coin at every step.
    """

    def __init__(
        self,
        position: Position,
        flick: Flick | None = None,
        *,
        rehearsal: bool = False,
        motion: bool = False,
    ) -> None:
        self.before, self.flick, self.rehearsal = position, flick, rehearsal
        self.slide = LiveSlide(position, motion=motion)
        if flick:
            self.slide.flick(flick)
        self.caught: str | None = None
        """The coin that was being pushed when a `GuardedPush` last stopped it."""
        self.trail: deque[Point] = deque(maxlen=_TRAIL_DOTS)
        self._owed = 0.0
        self._coasted = 0.0
        self._falling: dict[int, float] = {}

    @property
    def finished(self) -> bool:
        return self.slide.settled and all(age >= FALL_SECONDS for age in self._falling.values())

    @property
    def mover(self) -> str | None:
        return self.caught or self.slide.mover

    @property
    def falls(self) -> int:
        """How many coins have gone over the edge so far."""
        return len(self._falling)

    def advance(self, seconds: float) -> None:
        """Take the whole steps that `seconds` hold; the remainder waits for the next frame."""
        steps, self._owed = divmod(self._owed + seconds, STEP)
        left = int(steps)
        while left and not self.slide.settled:
            count = min(left, _TRAIL_STEPS - self.slide.steps % _TRAIL_STEPS)
            self._step(count)
            left -= count
            if self.slide.steps % _TRAIL_STEPS == 0:
                self._lay_trail()
        self._follow_falls(seconds)
        self._coasted = 0.0 if self.slide.touching else self._coasted + seconds
        if self._coasted > limits.MAX_SECONDS:
            raise UnsettledError(Phrase("physics_error.unsettled", seconds=limits.MAX_SECONDS))

    def _step(self, count: int) -> None:
        self.slide.step(count)

    def speeds(self) -> np.ndarray:
        _, _, _, vx, vy, _ = self.slide.states().T
        return np.asarray(np.hypot(vx, vy) * self.slide.on_table())

    def _lay_trail(self) -> None:
        moving = self.slide.states()[self.speeds() > 1, :2]
        self.trail.extend((x, y) for x, y in moving[:_TRAIL_DOTS].tolist())

    def _follow_falls(self, seconds: float) -> None:
        for index in np.flatnonzero(~self.slide.on_table()).tolist():
            if self.before.coins[index].on_table:
                self._falling[index] = self._falling.get(index, 0.0) + seconds

    def poses(self) -> list[Pose]:
        rows, on_table = self.slide.states()[:, :3].tolist(), self.slide.on_table().tolist()
        poses: list[Pose] = []
        for index, age in self._falling.items():
            if age < FALL_SECONDS:
                x, y, angle = rows[index]
                coin = replace(self.before.coins[index], x=x, y=y, angle=angle)
                edge = Position(self.before.table, (coin,))
                gone = edge.with_coins(replace(coin, on_table=False))
                poses += eased_poses(edge, gone, age / FALL_SECONDS)
        lying = zip(self.before.coins, rows, on_table, strict=True)
        return poses + [Pose(coin, x, y, turn, coin.face) for coin, (x, y, turn), on in lying if on]


class GuardedPush(Run):
    """A push that never moves a second coin.

    A pushed coin is not held, so it can slip off the pad or coast into a neighbour. Steps in which
    one would move are taken back, and the push goes on from rest as a new slide.
    """

    def _step(self, count: int) -> None:
        slide = self.slide
        last, tip, touching = slide.position(), slide.fingertip, slide.touching
        slide.step(count)
        if (mover := self.mover) is None:
            return
        shifts = slide.states()[:, :2] - [coin.centre for coin in self.before.coins]
        if np.delete(np.hypot(*shifts.T), self.before.index(mover)).max(initial=0) <= _MOST_NUDGE:
            return
        stilled = (replace(coin, vx=0, vy=0, spin=0) for coin in last.coins)
        self.caught, self.slide = mover, LiveSlide(last.with_coins(*stilled))
        self.slide.steps = slide.steps
        if touching and tip and isinstance(stroke := slide.gesture(), Stroke):
            self.slide.press(tip, coin=None, shove_scale=stroke.shove_scale)


CLICK_ROOM = 4.0
"""Pixels that a click of a mouse may wander before it is a drag."""

FRAME = 8 * STEP
"""s. One frame at 60 a second."""

_DOUBLE_CLICK_SECONDS = 0.4
_NEVER_SHOVE = limits.MAX_TABLE_SIDE  # a shove scale that puts a shove beyond any cursor
_ARRIVED = 0.05  # mm in a frame: a guide whose goal moves less than this has got there
_LONGEST_LIFT = round(2.0 / STEP)
_PACE_SECONDS = 0.05  # over which the cursor's velocity is smoothed


class FingerOwner(Protocol):
    """It says what the finger may do now, and is told what it did."""

    @property
    def may_touch(self) -> bool: ...
    @property
    def may_flip(self) -> bool:
        """Whether a double click flips a coin."""

    def accept_touch(self, coin: Coin | None) -> bool: ...
    def flip(self, coin: Coin) -> None: ...
    def slide_ended(self, run: Run) -> None: ...
    def slide_dropped(self, shown: Position) -> None: ...


@dataclass(frozen=True, slots=True)
class Touch:
    """How the pointer came down. With `flick`, it is to aim one.

    `scale` is the zoom in pixels a mm, of which the screen really has the share `shrink`. `time` is
    in seconds on any one clock, and tells a double click from two clicks. `room` is how many pixels
    a click may wander.
    """

    place: Point
    scale: float
    time: float
    flick: bool = False
    room: float = CLICK_ROOM
    shrink: float = 1.0


@dataclass
class Press:
    """The pointer while it is down. `coin` is the one pressed on, as it lay then."""

    start: Point
    coin: Coin | None
    flicks: bool
    scale: float
    cursor: Point
    repeated: bool = False  # the second press of a double click
    moved: bool = False  # further than a click may wander
    lifting: bool = False
    pace: complex = 0j  # the cursor's velocity, in mm/s

    @property
    def grip(self) -> Point:
        """From the coin's centre to the fingertip."""
        x, y = self.coin.centre if self.coin else self.start
        return self.start[0] - x, self.start[1] - y


class Pointer:
    """`at_rest` gives the table as it lies when no slide runs.

    With a `guide`, the finger never shoves, and goes where the guide says in place of the cursor.
    `on_click` takes a press that was let go where it began, which then is no slide.
    With `motion`, each slide is recorded step by step.
    """

    def __init__(
        self,
        owner: FingerOwner,
        at_rest: Callable[[], Position],
        *,
        throws: bool = False,
        motion: bool = False,
        guide: Callable[[Press], Point] | None = None,
        on_click: Callable[[Point], object] | None = None,
    ) -> None:
        self.owner, self._at_rest, self._throws = owner, at_rest, throws
        self._guide, self._on_click, self._motion = guide, on_click, motion
        self.run: Run | None = None
        self.aim: Aim | None = None
        self.down: Press | None = None
        self.shove_scale = 1.0
        self._room = CLICK_ROOM
        self._click: tuple[Point, float] | None = None
        self._was = self._led = (0.0, 0.0)  # the cursor a frame ago, and the finger's last goal
        self._tip = (0.0, 0.0)  # where the finger was when it was given that goal
        self._lifted: Press | None = None
        self._limit = 0  # the step by which a guided finger lifts

    @property
    def position(self) -> Position:
        """The table at this instant of the slide."""
        return self.run.slide.position() if self.run else self._at_rest()

    @property
    def holding(self) -> bool:
        return self.aim is not None or self._touching is not None

    @property
    def _touching(self) -> Run | None:
        return self.run if self.run and self.run.slide.touching and not self._lifted else None

    def press(self, touch: Touch) -> None:
        """Put the pointer down: to drag a coin, to push from the table, or to aim a flick."""
        place, scale, flick = touch.place, touch.scale, touch.flick
        if self.down:
            self.cancel()  # its release was lost
        coin, self._room = self.position.coin_at(place), touch.room / scale
        repeated = self._is_double_click(place, touch.time)
        if repeated and coin and not flick and self.owner.may_flip:
            self.drop()
            self.owner.flip(coin)
        elif self.owner.may_touch and (coin or not flick):
            self.down, self._was = Press(place, coin, flick, scale, place, repeated), place
            if not self.owner.accept_touch(coin):
                return
            if coin and flick:
                self.aim = Aim(coin, place, place, scale)
                return
            self.shove_scale = (
                _NEVER_SHOVE if self._guide else shove_scale_for(scale * touch.shrink)
            )
            kind = GuardedPush if self._guide and not coin else Run
            self.run = self.run or kind(self._at_rest(), motion=self._motion)
            self.run.flick = self._lifted = None
            self.run.slide.press(
                place,
                coin=coin.id if coin else None,
                throw=self._throws,
                shove_scale=self.shove_scale,
            )

    def _is_double_click(self, place: Point, time: float) -> bool:
        last, self._click = self._click, (place, time)
        if last is None or math.dist(last[0], place) > 2 * self._room:
            return False
        if time - last[1] > _DOUBLE_CLICK_SECONDS:
            return False
        self._click = None
        return True

    def move(self, place: Point) -> None:
        down = self.down
        if down is None or (not down.moved and math.dist(place, down.start) <= self._room):
            return  # a click that wobbles must not move a coin, and so be a foul
        down.cursor, down.moved, self._click = place, True, None
        if self.aim:
            self.aim.pulled = place
        self._steer()

    def _steer(self) -> None:
        run, down = self.run, self.down or self._lifted
        if run is None or down is None or not (down.moved and run.slide.touching):
            return
        led, self._led = self._led, self._guide(down) if self._guide else down.cursor
        run.slide.move(self._led)
        tip, self._tip = self._tip, run.slide.fingertip or self._led
        # A pushing finger's goal waits at the coin's rim until the finger has caught up.
        waiting = down.coin is None and math.dist(tip, self._tip) >= _ARRIVED
        arrived = math.dist(led, self._led) < _ARRIVED and not waiting
        if down.lifting and (arrived or run.slide.steps > self._limit):
            run.slide.release()

    def release(self) -> None:
        """A guided finger stays down until the guide has brought it as far as it will."""
        aim, down, self.aim, self.down = self.aim, self.down, None, None
        if aim and (flick := aim.flick):
            self.shoot(self.position, flick)
        elif down and self._on_click and not (down.moved or down.flicks):
            self.run = None
            self._on_click(down.start)
        elif down and self._guide and self.run and self.run.slide.touching:
            down.lifting, self._lifted = True, down
            self._limit = self.run.slide.steps + _LONGEST_LIFT
        elif down and (run := self._touching):
            run.slide.release()
            if self._throws:
                self._throw()

    def _throw(self) -> None:
        """A throw is measured, and can be repeated, as the flick that it amounts to."""
        self.advance(FRAME)  # the finger's follow-through
        if self.run and (mover := self.run.slide.mover):
            coin = self.position.coin(mover)
            if coin.speed > SLOWEST_THROW and self.run.slide.fingertip is None:
                position = self.position.with_coins(coin.at_rest())
                speed = min(coin.speed, limits.MAX_SPEED)
                self.shoot(position, Flick(mover, speed, math.atan2(coin.vy, coin.vx)))

    def shoot(self, position: Position, flick: Flick, *, rehearsal: bool = False) -> None:
        if position.coin(flick.coin).on_table:
            self.run = Run(position, flick, rehearsal=rehearsal, motion=self._motion)

    def cancel(self) -> None:
        """The pointer is lost. What it holds is let go, with no effect on a game."""
        self.aim = self.down = None
        if run := self._touching:
            (run.slide.release if self._throws else self.drop)()

    def drop(self) -> None:
        """End the slide in progress without its counting."""
        run, self.run = self.run, None
        if run:
            self.down = None
            self.owner.slide_dropped(run.slide.position())

    def advance(self, seconds: float) -> None:
        """Let time pass. The guide is asked again for each frame of it."""
        if (run := self.run) is None or seconds <= 0:
            return
        self._measure_pace(seconds)
        frames = math.ceil(seconds / FRAME) if self._guide and run.slide.touching else 1
        try:
            for _ in range(frames):
                run.advance(seconds / frames)
                self._steer()
        except UnsettledError:
            self.drop()
            raise
        if run.finished:
            self.run = None
            self.owner.slide_ended(run)

    def _measure_pace(self, seconds: float) -> None:
        if down := self.down:
            pace = (complex(*down.cursor) - complex(*self._was)) / seconds
            down.pace += (pace - down.pace) * min(1.0, seconds / _PACE_SECONDS)
            self._was = down.cursor
