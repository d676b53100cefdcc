"""The finger on a table: pressing, dragging, swiping, aiming a flick, and the slide that follows.

It knows no rules and no display. Places are in table mm, and time passes only in `advance`.
"""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Protocol

import numpy as np

from sandbox.art.poses import FALL_SECONDS, Pose, eased_poses
from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import UnsettledError
from sandbox.model.gesture import Flick, Stroke
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.tolerances import FINGER_RADIUS, OVERLAP, STEP
from sandbox.physics.finger import shove_scale_for
from sandbox.physics.live import SLOWEST_THROW, LiveSlide
from sandbox.presenters.aiming import Aim
from sandbox.presenters.swipes import SETTLING, PointerTrack, flick_of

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

DOUBLE_CLICK_SECONDS = 0.4
_NEVER_SHOVE = limits.MAX_TABLE_SIDE  # a shove scale that puts a shove beyond any cursor
_ARRIVED = 0.05  # mm in a frame: a guide whose goal moves less than this has got there
_LONGEST_LIFT = round(2.0 / STEP)
_PACE_SECONDS = 0.05  # over which the cursor's velocity is smoothed
_HOLD_SECONDS = 0.6  # on a coin with no rules, after which the pointer pulls back and does not drag
_SLOWEST_STRIKE = 250.0  # mm/s. Where a finger may push, a slower one does
_KEYS_SCALE, _KEYS_SPEED = 2.0, 200.0  # pixels a mm, and the mm/s at which an aim by keys begins
_RIM_GRIP = 0.9  # of a coin's radius: where a fingertip that has just missed it takes hold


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
    """How the pointer came down. With `flick`, it is to flick, and never drags or pushes.

    `scale` is the zoom in pixels a mm, of which the screen really has the share `shrink`. `time` is
    when the device felt it, in seconds on the one clock of all its events. `room` is how many
    pixels a click may wander. A real `fingertip` may miss its coin by `reach` pixels.
    """

    place: Point
    scale: float
    time: float
    flick: bool = False
    room: float = CLICK_ROOM
    shrink: float = 1.0
    fingertip: bool = False
    reach: float = 0.0


class Handling(Enum):
    """What a press does, and what becomes of its coin if it is let go on the move."""

    AIM = auto()  # the coin lies still until it is swiped, struck or pulled back from
    DRAG = auto()  # it follows, and flies on from where it is. A fast push is a strike
    ROLL = auto()  # it follows, but is flicked from where it lay
    DOCK = auto()  # it follows, and stops at any speed


@dataclass
class Press:
    """The pointer while it is down. `coin` is the one pressed on, as it lay then."""

    touch: Touch
    coin: Coin | None
    cursor: Point
    track: PointerTrack
    repeated: bool = False  # the second press of a double click
    moved: bool = False  # further than a click may wander
    lifting: bool = False
    accepted: bool = False  # by the owner
    pulls: bool = False  # it was held on its coin, and so aims
    pushes: bool = False  # it has met a coin too slowly to strike it
    pace: complex = 0j  # the cursor's velocity, in mm/s
    calm: float = 0.0  # s since the press or the last swiping move, as the front end counts them
    still: float = 0.0  # s for which the cursor has stayed by `rested_at`
    rested_at: Point | None = None

    @property
    def flicks(self) -> bool:
        return self.touch.flick

    @property
    def scale(self) -> float:
        return self.touch.scale

    @property
    def start(self) -> Point:
        """Where the finger came down, which is on its coin."""
        place, coin = self.touch.place, self.coin
        if coin is None or (apart := math.dist(place, coin.centre)) <= coin.radius:
            return place
        share = _RIM_GRIP * coin.radius / apart
        return coin.x + (place[0] - coin.x) * share, coin.y + (place[1] - coin.y) * share

    @property
    def grip(self) -> Point:
        """From the coin's centre to the fingertip."""
        x, y = self.coin.centre if self.coin else self.start
        return self.start[0] - x, self.start[1] - y

    @property
    def goal(self) -> Point:
        """Where the cursor would have the coin's centre."""
        x, y = self.grip
        return self.cursor[0] - x, self.cursor[1] - y


class Pointer:
    """`at_rest` gives the table as it lies when no slide runs.

    With a `guide`, the finger never shoves, and goes where the guide says in place of the cursor.
    `on_click` takes a press that was let go where it began, which then is no slide.
    With `motion`, each slide is recorded step by step. `handling` is asked at the press and after
    each move, and `may_strike` about the coin that a swipe has gone through.

    A table with `throws` has no rules. There, a press that is held on a coin pulls back from it,
    and a throw is measured and repeated as the flick that it amounts to.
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
        handling: Callable[[Press], Handling] = lambda down: Handling.DRAG,
        may_strike: Callable[[Coin], bool] = lambda coin: True,
    ) -> None:
        self.owner, self._at_rest, self._throws = owner, at_rest, throws
        self._guide, self._on_click, self._motion = guide, on_click, motion
        self._handling, self._may_strike = handling, may_strike
        self.run: Run | None = None
        self.aim: Aim | None = None
        self.down: Press | None = None
        self.unclear: Coin | None = None
        """The coin of the last press, if that was neither a swipe nor a pull."""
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

    @property
    def held(self) -> Coin | None:
        """The coin on which the pointer has rested, if a pull from there would aim."""
        down = self.down
        return down.coin if down and self._may_pull(down) and down.calm >= _HOLD_SECONDS else None

    def _may_pull(self, down: Press) -> bool:
        return bool(down.coin and down.accepted and not down.moved and (self._throws or self.aim))

    @property
    def waiting(self) -> bool:
        """Whether what is shown will change if the pointer stays as it is."""
        down, unsteady = self.down, self.aim is not None and not self.aim.steady
        return down is not None and (unsteady or (self._may_pull(down) and not self.held))

    def wait(self, seconds: float) -> None:
        """Let the player's time pass. It changes what is shown, and never what a release does."""
        if down := self.down:
            down.calm += seconds
            down.still += seconds
            if down.moved and down.coin and self._touching:
                self._follow(down, self._handling_of(down))
            if self.aim and down.calm >= SETTLING:
                self.aim.steady = True

    def press(self, touch: Touch) -> None:
        """Put the pointer down: on a coin to drag or flick it, or on the table to push one."""
        place = touch.place
        if self.down:
            self.cancel()  # its release was lost
        self._room, self.unclear = touch.room / touch.scale, None
        coin = _coin_near(self.position, place, touch.reach / touch.scale)
        repeated = self._is_double_click(place, touch.time)
        if repeated and coin and not touch.flick and self.owner.may_flip:
            self.drop()
            self.owner.flip(coin)
        elif self.owner.may_touch:
            track = PointerTrack(place, touch.time, touch.scale, self._room)
            down = self.down = Press(touch, coin, place, track, repeated)
            self._was, self.aim = place, None
            down.accepted = self.owner.accept_touch(coin)
            if down.accepted and self._handling_of(down) is Handling.AIM:
                self._begin_aim(down)
            elif down.accepted:
                self._put_finger_down(down)

    def _handling_of(self, down: Press) -> Handling:
        return Handling.AIM if down.flicks or down.pulls else self._handling(down)

    def _begin_aim(self, down: Press) -> None:
        if (run := self._touching) and self._throws:
            run.slide.release()
        elif run:
            self.run = None
        if down.coin:
            touch = down.touch
            self.aim = Aim(down.coin, touch.place, down.cursor, touch.scale, touch.fingertip)

    def _put_finger_down(self, down: Press) -> None:
        coin, pixels = down.coin, down.scale * down.touch.shrink
        self.shove_scale = _NEVER_SHOVE if self._guide else shove_scale_for(pixels)
        kind = GuardedPush if self._guide and not coin else Run
        self.run = self.run or kind(self._at_rest(), motion=self._motion)
        self.run.flick = self._lifted = self.aim = None
        self.run.slide.press(
            down.start, coin=coin.id if coin else None, shove_scale=self.shove_scale
        )

    def _is_double_click(self, place: Point, time: float) -> bool:
        last, self._click = self._click, (place, time)
        if last is None or math.dist(last[0], place) > 2 * self._room:
            return False
        if time - last[1] > DOUBLE_CLICK_SECONDS:
            return False
        self._click = None
        return True

    def move(self, place: Point, time: float | None = None) -> None:
        """`time` is on the clock of the press. A move with none is no part of a swipe."""
        if (down := self.down) is None:
            return
        down.track.add(place, time)
        if not down.moved and math.dist(place, down.touch.place) <= self._room:
            return  # a click that wobbles must not move a coin, and so be a foul
        if self._may_pull(down) and self._throws and time is not None:
            down.pulls = time - down.touch.time >= _HOLD_SECONDS
        down.cursor, down.moved, self._click = place, True, None
        if down.rested_at is None or math.dist(place, down.rested_at) > self._room:
            down.rested_at, down.still = place, 0.0
        if not down.accepted:
            return
        handling = self._handling_of(down)
        if down.coin:
            self._follow(down, handling)
        elif handling is not Handling.DOCK:
            self._strike(down, handling)
        if down.track.swiping:
            down.calm = 0.0
        if self.aim:
            self.aim.pulled = place
            self.aim.steady = time is None or (self.aim.steady and not down.track.swiping)
        self._steer()

    def _follow(self, down: Press, handling: Handling) -> None:
        if handling is Handling.AIM and not self.aim:
            self._begin_aim(down)
        elif handling is not Handling.AIM and self.aim:
            self._put_finger_down(down)

    def _strike(self, down: Press, handling: Handling, *, lifted: bool = False) -> None:
        """Flick the coin that a swipe from the bare table has gone through, if there is one."""
        run = self._touching
        lay = run.slide.start if run and not run.slide.start.moving else self.position
        if down.pushes or (crossing := down.track.crossing(lay.coins, lifted=lifted)) is None:
            return
        slowest = SLOWEST_THROW if handling is Handling.AIM else _SLOWEST_STRIKE
        pushed_another = run is not None and run.mover not in (None, crossing.coin.id)
        if pushed_another or not down.track.swiping or abs(crossing.velocity) < slowest:
            down.pushes = run is not None
            return
        self.down = None
        if self._may_strike(crossing.coin):
            self.shoot(lay, crossing.flick)
        elif run:
            self.drop()

    def _is_about_to_strike(self, down: Press, run: Run) -> bool:
        """The pad stays back meanwhile, or it would push the coin before the strike is known."""
        may = down.coin is None and not (down.pushes or self._guide or run.mover)
        if not (may and down.track.swiping and down.calm < SETTLING):
            return False
        near = _coin_near(run.slide.start, down.cursor, 2 * FINGER_RADIUS)
        return near is not None and abs(down.track.velocity()) >= _SLOWEST_STRIKE

    def _steer(self) -> None:
        run, down = self.run, self.down or self._lifted
        if run is None or down is None or not (down.moved and run.slide.touching):
            return
        if down is self.down and self._is_about_to_strike(down, run):
            return
        led, self._led = self._led, self._guide(down) if self._guide else down.cursor
        run.slide.move(self._led)
        tip, self._tip = self._tip, run.slide.fingertip or self._led
        # A pushing finger's goal waits at the coin's rim until the finger has caught up.
        waiting = down.coin is None and math.dist(tip, self._tip) >= _ARRIVED
        arrived = math.dist(led, self._led) < _ARRIVED and not waiting
        if down.lifting and (arrived or run.slide.steps > self._limit):
            run.slide.release()

    def release(self, time: float | None = None) -> None:
        """With no `time`, the pointer had come to rest.

        A guided finger stays down until the guide has brought it as far as it will.
        """
        if (down := self.down) is None:
            return
        swipe = down.track.swipe(time) if down.moved and down.accepted else None
        swipe = swipe if swipe and abs(swipe) >= SLOWEST_THROW else None
        handling = self._handling_of(down) if swipe else Handling.DOCK
        if swipe and down.coin is None and handling is not Handling.DOCK:
            self._strike(down, handling, lifted=True)
            if self.down is None:
                return
        aim, run, self.aim, self.down = self.aim, self._touching, None, None
        if self._on_click and not (down.moved or down.flicks):
            self.run = None
            self._on_click(down.start)
        elif swipe and down.coin and handling is Handling.AIM:
            self.shoot(self.position, flick_of(down.coin.id, swipe))
        elif swipe and down.coin and run and handling is Handling.ROLL:
            self.shoot(run.before, flick_of(down.coin.id, swipe))
        elif swipe and down.coin and run and handling is Handling.DRAG:
            self._throw(run, down.coin.id, down.cursor, swipe)
        elif aim and (flick := replace(aim, steady=True).flick):
            if down.track.is_still(time):
                self.shoot(self.position, flick)
            else:
                self.unclear = aim.coin
        elif run and self._guide:
            down.lifting, self._lifted = True, down
            self._limit = run.slide.steps + _LONGEST_LIFT
        elif run:
            if down.moved:
                run.slide.move(down.cursor)
            run.slide.release()

    def _throw(self, run: Run, coin_id: str, cursor: Point, velocity: complex) -> None:
        """The coin lags the cursor by however late the moves came, so it first catches up."""
        slide = run.slide
        slide.move(cursor)
        slide.release((velocity.real, velocity.imag))
        while slide.finishing:
            slide.step()
        if self._throws:
            position = slide.position()
            lying = position.with_coins(position.coin(coin_id).at_rest())
            self.shoot(lying, flick_of(coin_id, velocity))

    def aim_by_keys(self, coin: Coin, angle: float) -> None:
        """Begin an aim with no press. `Aim.nudge` adjusts it, and `shoot_aimed` ends it."""
        self.aim = Aim(coin, coin.centre, coin.centre, _KEYS_SCALE)
        self.aim.pulled = self.aim.place_for(_KEYS_SPEED, angle)

    def shoot_aimed(self) -> None:
        aim, self.aim = self.aim, None
        if aim and (flick := aim.flick):
            self.shoot(self.position, flick)

    def shoot(self, position: Position, flick: Flick, *, rehearsal: bool = False) -> None:
        if position.coin(flick.coin).on_table:
            self.run = Run(position, flick, rehearsal=rehearsal, motion=self._motion)

    def cancel(self) -> None:
        """The pointer is lost. What it holds is let go, with no effect on a game."""
        self.aim = self.down = self.unclear = None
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


def _coin_near(position: Position, place: Point, reach: float) -> Coin | None:
    """The coin whose rim is nearest, if `place` is on it or within `reach` mm."""
    lying = (coin for coin in position.coins if coin.on_table)
    gaps = ((math.dist(place, coin.centre) - coin.radius, coin) for coin in lying)
    gap, coin = min(gaps, key=lambda pair: pair[0], default=(math.inf, None))
    return coin if gap <= reach else None
