"""Recording the coins as the physics runs: at every step, or at a regular rate."""

import math
from collections.abc import Callable

import numpy as np

from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats, Motion

_MOST_COIN_FRAMES = 500_000  # 24 MB of states
_FEWEST_FRAMES, _MOST_FRAMES = 100, 30_000
ROUNDING = 1e-6
"""Of a step, so that sixty sixtieths of a second are a second."""


class StepRecorder:
    """Takes a frame every step, and every second, fourth... step once there are too many."""

    def __init__(self, states: Floats) -> None:
        self._states = states
        self._most = min(
            _MOST_FRAMES, max(_FEWEST_FRAMES, _MOST_COIN_FRAMES // max(1, len(states)))
        )
        self._frames = [states.copy()]
        self._stride = 1

    def capture(self, step: int) -> None:
        if step % self._stride == 0:
            self._frames.append(self._states.copy())
            if len(self._frames) > self._most:
                self._frames, self._stride = self._frames[::2], self._stride * 2

    def motion(self, step: int) -> Motion:
        """Up to the present step, which is always the last frame."""
        frames, steps = self._frames, [i * self._stride for i in range(len(self._frames))]
        if steps[-1] != step:
            frames, steps = [*frames, self._states], [*steps, step]
        return Motion(np.array(steps) * STEP, np.stack(frames))


class RateRecorder:
    """Takes `rate` frames a second. `states_after` gives the coins some seconds from now."""

    def __init__(self, rate: float, states_after: Callable[[float], Floats]) -> None:
        self.rate, self._states_after = rate, states_after
        self._blocks: list[Floats] = []
        self.count = 0

    @property
    def next_frame(self) -> float:
        """When it is due, in steps."""
        return self.count / self.rate / STEP

    def capture(self, step: int) -> None:
        """Take the frames that fall within the step about to be played, after `step` others."""
        while (ahead := self.next_frame - step) < 1 - ROUNDING:
            self.add(self._states_after(ahead * STEP if ahead > ROUNDING else 0.0)[None])

    def add(self, frames: Floats) -> None:
        """Take the frames that are due next."""
        self._blocks.append(frames)
        self.count += len(frames)

    def motion(self, step: int, *, at_rest: bool = False) -> Motion:
        """The frames up to `step`. If the coins are `at_rest`, the last frame shows them so."""
        due = at_rest or self.next_frame - step <= ROUNDING
        frames = np.concatenate([*self._blocks, *([self._states_after(0.0)[None]] if due else [])])
        return Motion(np.arange(len(frames)) / self.rate, frames)


def frames_within(steps: int, rate: float) -> int:
    """How many frames a `RateRecorder` takes in so many steps, with those at both ends."""
    return math.floor((steps + ROUNDING) * STEP * rate) + 1
