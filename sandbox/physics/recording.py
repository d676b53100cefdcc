"""What is kept of a slide while it plays: the film of the coins and the stroke of the cursor."""

from collections import deque

import numpy as np

from sandbox.model.coin import Point
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Film, Floats
from sandbox.physics.pacing import MAX_STEPS

_COIN_FRAMES = 500_000  # 24 MB of states
_FEWEST_FRAMES, _MOST_FRAMES = 100, 30_000
_THROW_STEPS = round(0.05 / STEP)  # a throw takes the cursor's mean velocity over this long

Sample = tuple[int, float, float]


class Camera:
    """Takes a frame every step, and every second, fourth... step once the film grows too big."""

    def __init__(self, states: Floats) -> None:
        self._states = states
        self._most = min(_MOST_FRAMES, max(_FEWEST_FRAMES, _COIN_FRAMES // max(1, len(states))))
        self._frames = [states.copy()]
        self._stride = 1

    def shoot(self, step: int) -> None:
        if step % self._stride == 0:
            self._frames.append(self._states.copy())
            if len(self._frames) > self._most:
                self._frames, self._stride = self._frames[::2], self._stride * 2

    def film(self, step: int) -> Film:
        """Up to the present step, which is always the last frame."""
        frames, steps = self._frames, [i * self._stride for i in range(len(self._frames))]
        if steps[-1] != step:
            frames, steps = [*frames, self._states], [*steps, step]
        return Film(np.array(steps) * STEP, np.stack(frames))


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
