"""A slide as it happens, one fixed step at a time."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from sandbox.model import limits
from sandbox.model.coin import Point
from sandbox.model.errors import IllegalMoveError
from sandbox.model.gesture import Flick, Stroke
from sandbox.model.position import Position
from sandbox.model.table import Surface
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats, Impact, Trace
from sandbox.physics.finger import STILL, DraggingFinger, Finger, PushingFinger
from sandbox.physics.recording import Camera, CursorLog
from sandbox.physics.world import World

_SLOWEST_THROW = 40.0  # mm/s: letting go more slowly than this puts the coin down
_LONGEST_PAUSE = round(0.5 / STEP)  # of a finger that rests on a still table; the rest is skipped
_MOST_SHOVE_SCALE = 1e6
_CURSOR_DECIMALS = 3  # of a mm: finer than any mouse, and short to store


class LiveSlide:
    """What the window steps, and what `perform` plays through.

    Each press or flick begins a new slide from the table as it then is, moving or not. That
    table is `start`, and `perform(start, gesture())` repeats `trace()` exactly.
    """

    def __init__(self, position: Position, *, film: bool = False) -> None:
        self.steps = 0
        """Every step asked for so far, including those in which there was nothing to do."""
        self._filming = film
        self._unheard: list[Impact] = []
        self._begin(position)

    def _begin(self, position: Position) -> None:
        self.start = position
        self.touching = False
        self._world = World(position)
        self._finger: Finger | None = None
        self._gesture: Stroke | Flick | None = None
        self._cursor_log = CursorLog(STILL)
        self._mover: int | None = None
        self._mover_centre = self._world.states[:0]
        self._path = bytearray()
        self._camera = Camera(self._world.states) if self._filming else None
        self._played = self._last_motion = self._paused = 0

    def _begin_gesture(self) -> None:
        """A fresh pymunk space repeats bit for bit; one with a past does not."""
        if self._played or self._gesture is not None:
            self._unheard = self._world.take_impacts()
            self._begin(self.position())

    def _index_on_table(self, coin_id: str) -> int:
        index = self.start.index(coin_id)
        if not self._world.discs["on_table"][index]:
            raise IllegalMoveError(f'coin "{coin_id}" has fallen off the table')
        return index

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
        point = _within_reach(point)
        limits.require_within("shove_scale", shove_scale, 1 / _MOST_SHOVE_SCALE, _MOST_SHOVE_SCALE)
        index = None if coin is None else self._index_on_table(coin)
        self._begin_gesture()
        care = float(shove_scale) if careful else 0.0
        if index is None:
            self._finger = PushingFinger(self._world, point, care)
        else:
            self._finger = DraggingFinger(self._world, index, point, care)
            self._follow_mover(index)
        self.touching = True
        self._cursor_log = CursorLog(point)
        self._gesture = Stroke(coin, ((0, *point),), 0, careful, throw, shove_scale)

    def move(self, point: Point) -> None:
        """Tell the finger where the cursor is now. With the finger up, this does nothing."""
        x, y = _within_reach(point)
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

    def release(self) -> None:
        """Let go. The finger stays until the coin has arrived, unless it throws."""
        if not self.touching or self._finger is None or not isinstance(self._gesture, Stroke):
            return
        self._gesture = self._stroke_so_far(self._gesture)
        self.touching = False
        vx, vy = self._cursor_log.velocity(self._played) if self._gesture.throw else STILL
        speed = math.hypot(vx, vy)
        if speed < _SLOWEST_THROW:
            self._finger.lift()
        else:
            share = min(1.0, limits.MAX_SPEED / speed)
            self._finger.lift((vx * share, vy * share))

    def flick(self, flick: Flick) -> None:
        """Strike a coin. A positive offset strikes right of centre, and spins it anticlockwise."""
        index = self._index_on_table(flick.coin)
        self._begin_gesture()
        coin = self.start.coins[index]
        spin = coin.mass * flick.speed * flick.offset * coin.radius / coin.moment
        vx, vy = flick.speed * math.cos(flick.angle), flick.speed * math.sin(flick.angle)
        self._world.launch(index, vx, vy, spin)
        self._gesture = flick
        self._follow_mover(index)
        if self._filming:
            self._camera = Camera(self._world.states)

    def step(self, count: int = 1) -> None:
        """Move on by `count` steps of 1/480 s."""
        self.steps += count
        for _ in range(count):
            if self.settled or (self.touching and self._paused >= _LONGEST_PAUSE):
                return
            self._play_step()
            self._paused = 0 if self._world.busy else self._paused + 1

    def _play_step(self) -> None:
        world, finger = self._world, self._finger
        self._played += 1
        if world.busy:
            self._last_motion = self._played
        if finger is None:
            world.step()
        else:
            finger.step()
            if self._mover is None and finger.mover is not None:
                self._follow_mover(finger.mover)
            if finger.gone:
                self._finger = None
        self._path += self._mover_centre.tobytes()
        if self._camera is not None:
            self._camera.shoot(self._played)

    def _follow_mover(self, index: int) -> None:
        """Start the path. Until it was met, the mover lay where it began."""
        self._mover, self._mover_centre = index, self._world.states[index, :2]
        began = np.array(self.start.coins[index].centre, dtype=np.float64)
        self._path = bytearray(began.tobytes() * max(1, self._played))

    @property
    def settled(self) -> bool:
        """The finger is up and all is at rest."""
        return self._finger is None and not self._world.busy

    @property
    def mover(self) -> str | None:
        return None if self._mover is None else self.start.coins[self._mover].id

    @property
    def fingertip(self) -> Point | None:
        """Where the finger really is, which lags the cursor; None once it has left the table."""
        return None if self._finger is None else self._finger.tip

    def states(self) -> Floats:
        """A row (x, y, angle, vx, vy, spin) for each coin."""
        return self._world.states.copy()

    def on_table(self) -> NDArray[np.bool_]:
        return self._world.on_table()

    def position(self) -> Position:
        """The table as it is now, velocities included."""
        return self._world.position()

    def take_impacts(self) -> list[Impact]:
        """The impacts between coins since the last call; of a great many, only the first."""
        impacts, self._unheard = self._unheard + self._world.take_impacts(), []
        return impacts

    def set_surface(self, surface: Surface) -> None:
        """Change the surface at once, under moving coins too."""
        self._world.set_surface(surface)
        self._paused = 0
        if not self._played:
            self.start = self.start.with_surface(surface)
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
        film = None if self._camera is None else self._camera.film(self._played)
        seconds = self._last_motion * STEP
        return Trace(self.mover, path, self._world.strays(), self.position(), seconds, film)


def _within_reach(point: Point) -> Point:
    """A cursor may be dragged any distance out of the window, but it must be somewhere."""
    far = limits.MAX_TABLE_SIDE
    x, y = float(point[0]), float(point[1])
    limits.require_within("the cursor's x", x, -math.inf, math.inf)
    limits.require_within("the cursor's y", y, -math.inf, math.inf)
    return min(far, max(-far, x)), min(far, max(-far, y))
