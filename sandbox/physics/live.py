"""A slide as it happens, one fixed step at a time, and the trace and stroke that it leaves."""

import math
from collections import deque
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sandbox.model import limits
from sandbox.model.coin import Point
from sandbox.model.errors import InputError
from sandbox.model.gesture import Flick, Stroke
from sandbox.model.phrase import Phrase
from sandbox.model.position import Position
from sandbox.model.table import Surface, Table
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats, Impact, Trace
from sandbox.physics.engine import Engine
from sandbox.physics.finger import STILL, DraggingFinger, Finger, PushingFinger
from sandbox.physics.recording import RateRecorder, StepRecorder

SLOWEST_THROW = 40.0  # mm/s: letting go more slowly than this puts the coin down
_LONGEST_PAUSE = round(0.5 / STEP)  # of a finger that rests on a still table; the rest is skipped
_STILL_STEPS = 4  # a finger that is going to move has begun to by then
_SHORTEST_RUN, _LONGEST_RUN = 4, 1_000  # steps that are worth playing in one run of the engine
_MOST_SHOVE_SCALE = 1e6
_CURSOR_DECIMALS = 3  # of a mm: finer than any mouse, and short to store

MAX_STEPS = round(limits.MAX_SECONDS / STEP)

_THROW_STEPS = round(0.05 / STEP)  # a throw takes the cursor's mean velocity over this long

Sample = tuple[int, float, float]


class LiveSlide:
    """What the window steps, and what `perform` plays through.

    Each press or flick begins a new slide from the table as it then is, moving or not. That
    table is `start`, and `perform(start, gesture())` repeats `trace()` exactly. The trace has a
    `motion` of the steps if that is asked for, and another at a regular `rate`.
    """

    def __init__(
        self, position: Position, *, motion: bool = False, rate: float | None = None
    ) -> None:
        self.steps = 0
        """Every step asked for so far, including those in which there was nothing to do."""
        self._keeps_motion, self._rate = motion, rate
        self._pending_impacts: list[Impact] = []
        self._begin(position)

    def _begin(self, position: Position) -> None:
        self.start = position
        self.touching = False
        self._engine = Engine(position)
        self._finger: Finger | None = None
        self._gesture: Stroke | Flick | None = None
        self._cursor_log = CursorLog(STILL)
        self._mover: int | None = None
        self._mover_centre = self._engine.states[:0]
        self._path = bytearray()
        self._recorder = StepRecorder(self._engine.states) if self._keeps_motion else None
        self._regular = RateRecorder(self._rate, self.states) if self._rate else None
        self._played = self._last_motion = self._paused = self._impacts_taken = 0

    def _begin_gesture(self) -> None:
        """A fresh pymunk space repeats bit for bit; one with a past does not."""
        if self._played or self._gesture is not None:
            self._pending_impacts = self._engine.impacts(self._impacts_taken)
            self._begin(self.position())

    def index_on_table(self, coin_id: str) -> int:
        return self._engine.index_on_table(coin_id)

    def press(
        self,
        point: Point,
        *,
        coin: str | None,
        careful: bool = True,
        throw: bool = False,
        shove_scale: float = 1.0,
    ) -> None:
        """Put the finger down: on `coin` to drag it, or with None on the table to push."""
        point = clamped_cursor(point)
        limits.require_within("shove_scale", shove_scale, 1 / _MOST_SHOVE_SCALE, _MOST_SHOVE_SCALE)
        index = None if coin is None else self.index_on_table(coin)
        self._begin_gesture()
        scale = float(shove_scale) if careful else 0.0
        if index is None:
            self._finger = PushingFinger(self._engine, point, scale)
        else:
            self._finger = DraggingFinger(self._engine, index, point, scale)
            self._follow_mover(index)
        self.touching = True
        self._cursor_log = CursorLog(point)
        self._gesture = Stroke(coin, ((0, *point),), 0, careful, throw, shove_scale)

    def move(self, point: Point) -> None:
        """Tell the finger where the cursor is now. With the finger up, this does nothing."""
        x, y = clamped_cursor(point)
        point = round(x, _CURSOR_DECIMALS), round(y, _CURSOR_DECIMALS)
        if self.touching and self._finger is not None and point != self._finger.cursor:
            self._finger.cursor, self._paused = point, 0
            self._cursor_log.add(self._played, point)

    def follow(self, places: Floats) -> None:
        """Lead the finger through a place for each step. It sees them coming and does not lag."""
        finger = self._finger
        if finger is None or not self.touching:
            return
        paces = np.diff(places, axis=0, prepend=[finger.cursor]) / STEP
        for x, y, pace_x, pace_y in np.hstack([places, paces]).tolist():
            finger.cursor, finger.pace = (x, y), (pace_x, pace_y)
            self._play_step()
        finger.pace, self._paused = STILL, 0
        self.steps += len(places)

    def release(self, launch: Point | None = None) -> None:
        """Let go. The finger stays until the coin has arrived, unless it throws.

        With a `launch`, a dragged coin then flies on at that velocity.
        """
        if not self.touching or self._finger is None or not isinstance(self._gesture, Stroke):
            return
        self._gesture = replace(self._stroke_so_far(self._gesture), launch=launch)
        self.touching = False
        vx, vy = self._cursor_log.velocity(self._played) if self._gesture.throw else STILL
        speed = math.hypot(vx, vy)
        if speed < SLOWEST_THROW:
            self._finger.lift()
        else:
            share = min(1.0, limits.MAX_SPEED / speed)
            self._finger.lift((vx * share, vy * share))

    def flick(self, flick: Flick) -> None:
        """Strike a coin. A positive offset strikes right of centre, and spins it anticlockwise."""
        index = self.index_on_table(flick.coin)
        self._begin_gesture()
        self._engine.launch(index, *flick.velocity, flick.spin_of(self.start.coins[index]))
        self._gesture = flick
        self._follow_mover(index)
        if self._keeps_motion:
            self._recorder = StepRecorder(self._engine.states)

    def take_finger_from(self, earlier: "LiveSlide") -> None:
        """Let the finger of another slide go on here as it was, down or finishing its move,
        unless its coin has gone or has been flicked. No gesture repeats such a slide."""
        finger, stroke = earlier._finger, earlier._gesture
        if finger is None or not isinstance(stroke, Stroke):
            return
        lying: dict[str | None, int] = {
            coin.id: index for index, coin in enumerate(self.start.coins) if coin.on_table
        }
        if stroke.coin is not None and (stroke.coin not in lying or stroke.coin == self.mover):
            return
        self._finger = finger.continued(self._engine, lying.get(earlier.mover))
        self._gesture, self.touching = stroke, earlier.touching
        self._cursor_log = earlier._cursor_log.continued(earlier._played)
        if self._finger.mover is not None:
            self._follow_mover(self._finger.mover)

    def step(self, count: int = 1) -> None:
        """Move on by `count` steps of 1/480 s."""
        self.steps += count
        while count >= _SHORTEST_RUN and self.coasting:
            count -= len(self._coast(min(count, _LONGEST_RUN), self._watched))
        for _ in range(count):
            if self.settled or (self.touching and self._paused >= _LONGEST_PAUSE):
                return
            self._play_step()
            self._paused = 0 if self._engine.busy else self._paused + 1

    @property
    def coasting(self) -> bool:
        """Coins move, with no finger on the table and nothing that records them step by step."""
        return self._engine.busy and not (self._finger or self._recorder or self._regular)

    def coast(self, count: int) -> Floats:
        """While `coasting`: play up to `count` steps, and return `states()` as each one began."""
        before = self.states()[None]
        after = self._coast(count, range(before.shape[1]))
        self.steps += len(after)
        return np.concatenate([before, after[:-1]])

    @property
    def _watched(self) -> range:
        return range(0) if self._mover is None else range(self._mover, self._mover + 1)

    def _coast(self, count: int, watched: range) -> Floats:
        log = self._engine.run(count, watched)
        self._played = self._last_motion = self._played + len(log)
        if self._mover is not None:
            self._path += log[:, self._mover - watched.start, :2].tobytes()
        return log

    def _play_step(self) -> None:
        engine, finger = self._engine, self._finger
        if self._regular is not None:
            self._regular.capture(self._played)
            if self._regular.count * len(engine.states) > limits.MAX_TRACK_ROWS:
                raise InputError(Phrase("physics_error.long_trace", limit=limits.MAX_TRACK_ROWS))
        self._played += 1
        if engine.busy:
            self._last_motion = self._played
        if finger is None:
            engine.step()
        else:
            finger.step()
            if self._mover is None and finger.mover is not None:
                self._follow_mover(finger.mover)
            if finger.gone:
                self._finger = None
                self._launch()
        self._path += self._mover_centre.tobytes()
        if self._recorder is not None:
            self._recorder.capture(self._played)

    def _launch(self) -> None:
        stroke, mover = self._gesture, self._mover
        dragged = isinstance(stroke, Stroke) and stroke.coin is not None and stroke.launch
        if dragged and mover is not None and self._engine.on_table()[mover]:
            self._engine.launch(mover, *dragged, 0.0)

    def _follow_mover(self, index: int) -> None:
        """Start the path. Until it was met, the mover lay where it began."""
        self._mover, self._mover_centre = index, self._engine.states[index, :2]
        began = np.array(self.start.coins[index].centre, dtype=np.float64)
        self._path = bytearray(began.tobytes() * max(1, self._played))

    @property
    def table(self) -> Table:
        """With its surface and slope as they are now."""
        return self._engine.layout

    @property
    def settled(self) -> bool:
        """The finger is up and all is at rest."""
        return self._finger is None and not self._engine.busy

    @property
    def still(self) -> bool:
        """All is at rest, and the finger is up or has got as far as it can."""
        return self.settled or (self.touching and self._paused >= _STILL_STEPS)

    @property
    def finishing(self) -> bool:
        """The finger has been released, and has yet to end its move."""
        return self._finger is not None and not self.touching

    @property
    def held(self) -> str | None:
        """The coin that the finger lies on."""
        return self.mover if isinstance(self._finger, DraggingFinger) else None

    @property
    def unlisted_impacts(self) -> int:
        """How many were played after the list was full."""
        return self._engine.unlisted_impacts

    @property
    def played(self) -> int:
        """The steps of this slide, without those that were skipped as there was nothing to do."""
        return self._played

    @property
    def mover(self) -> str | None:
        return None if self._mover is None else self.start.coins[self._mover].id

    @property
    def fingertip(self) -> Point | None:
        """Where the finger really is, which lags the cursor; None once it has left the table."""
        return None if self._finger is None else self._finger.tip

    def states(self, ahead: float = 0.0) -> Floats:
        """A row (x, y, angle, vx, vy, spin) for each coin, `ahead` seconds into the next step."""
        engine = self._engine
        return engine.states_after(ahead) if ahead and engine.busy else engine.states.copy()

    def on_table(self) -> NDArray[np.bool_]:
        return self._engine.on_table()

    def position(self) -> Position:
        """The table as it is now, velocities included."""
        return self._engine.position()

    def take_impacts(self) -> list[Impact]:
        """The impacts since the last call."""
        fresh = self._engine.impacts(self._impacts_taken)
        self._impacts_taken += len(fresh)
        impacts, self._pending_impacts = self._pending_impacts + fresh, []
        return impacts

    def set_surface(self, surface: Surface) -> None:
        """Change the surface at once, under moving coins too."""
        self._set_top(replace(self.table, surface=surface))

    def set_slope(self, slope: float, direction: float | None = None) -> None:
        """Tilt the table at once, in degrees. Coins that can no longer hold begin to slip."""
        direction = self.table.slope_direction if direction is None else direction
        self._set_top(replace(self.table, slope=slope, slope_direction=direction))

    def _set_top(self, table: Table) -> None:
        self._engine.set_top(table)
        self._paused = 0
        if not self._played:
            self.start = Position(table, self.start.coins)
        if self._finger is not None:
            self._finger.take_hold()

    def gesture(self) -> Stroke | Flick | None:
        """The latest gesture, as far as it has gone."""
        if self.touching and isinstance(self._gesture, Stroke):
            return self._stroke_so_far(self._gesture)
        return self._gesture

    def _stroke_so_far(self, stroke: Stroke) -> Stroke:
        return replace(stroke, samples=tuple(self._cursor_log.samples), lift=self._played)

    def trace(self) -> Trace:
        """The latest slide, as far as it has gone."""
        path = np.frombuffer(bytes(self._path)).reshape(-1, 2).copy()
        motion = None if self._recorder is None else self._recorder.motion(self._played)
        seconds = self._last_motion * STEP
        strays, impacts = self._engine.strays(), tuple(self._engine.impacts())
        regular = (
            self._regular.motion(self._played, at_rest=self.settled) if self._regular else None
        )
        settled, flicked = self.position(), isinstance(self._gesture, Flick)
        return Trace(self.mover, path, strays, settled, seconds, motion, impacts, regular, flicked)


def clamped_cursor(point: Point) -> Point:
    """A cursor may be dragged any distance out of the window, but it must be somewhere."""
    far = limits.MAX_TABLE_SIDE
    x, y = float(point[0]), float(point[1])
    limits.require_within(Phrase("error_place.cursor_x"), x, -math.inf, math.inf)
    limits.require_within(Phrase("error_place.cursor_y"), y, -math.inf, math.inf)
    return min(far, max(-far, x)), min(far, max(-far, y))


class CursorLog:
    """Where the cursor was told to be. A stroke too long to play again is kept only in part."""

    def __init__(self, point: Point) -> None:
        self.samples: list[Sample] = [(0, *point)]
        self._recent = deque(self.samples, maxlen=_THROW_STEPS + 2)

    def add(self, step: int, point: Point) -> None:
        sample = (step, *point)
        # Only the last of several moves within one step has any effect.
        if self._recent[-1][0] == step and len(self._recent) > 1:
            self._recent.pop()
            if step <= MAX_STEPS:
                self.samples.pop()
        self._recent.append(sample)
        if step <= MAX_STEPS:
            self.samples.append(sample)

    def continued(self, step: int) -> "CursorLog":
        """The log for a slide that begins at `step`. It remembers enough for a throw."""
        log = CursorLog(self._recent[-1][1:])
        log._recent.clear()
        log._recent.extend((when - step, x, y) for when, x, y in self._recent)
        return log

    def velocity(self, step: int) -> Point:
        """The cursor's velocity over its last moves, or nothing if it has since paused."""
        last, x, y = self._recent[-1]
        if step - last >= _THROW_STEPS:
            return 0.0, 0.0
        earlier = [sample for sample in self._recent if sample[0] <= last - _THROW_STEPS]
        first, from_x, from_y = earlier[-1] if earlier else self._recent[0]
        # A cursor that had been resting set off only lately.
        seconds = min(max(last - first, _THROW_STEPS), 2 * _THROW_STEPS) * STEP
        return (x - from_x) / seconds, (y - from_y) / seconds
