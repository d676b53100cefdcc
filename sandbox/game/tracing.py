"""A game that keeps the motion of each slide, for `simulate --trace`, `--impacts` and `--plot`."""

from dataclasses import replace

from sandbox.game.game import Game
from sandbox.model import limits
from sandbox.model.errors import InputError
from sandbox.model.gesture import Flick, Gesture, Slide
from sandbox.model.position import Position
from sandbox.model.scene import Scene
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Take, Trace
from sandbox.physics.perform import perform, settle


class TracedGame:
    """With a `rate`, each take starts on a frame of one clock, and is also filmed in `regular`."""

    def __init__(
        self, scene: Scene, seed: int, *, filming: bool, rate: float | None = None
    ) -> None:
        self.game = Game(scene, seed)
        self.takes: list[Take] = []
        self.regular: list[Take] = []
        self._filming, self._rate = filming, rate
        self._coin_frames = 0
        if filming:
            dealt = self.game.scene.position()
            self._keep(dealt, settle(dealt, film=True, rate=rate), free=True)

    def play(self, gesture: Gesture) -> None:
        if not isinstance(gesture, Slide):
            self.game.play(gesture)
            return
        before = self.game.position
        trace = perform(before, gesture, film=self._filming, rate=self._rate)
        self.game.conclude(gesture, trace)
        self._keep(before, trace, free=isinstance(gesture, Flick))

    def _keep(self, before: Position, trace: Trace, *, free: bool) -> None:
        if trace.film is not None:
            frames = len(trace.film.times), len(trace.regular.times) if trace.regular else 0
            self._coin_frames += max(frames) * len(before.coins)
            if self._coin_frames > limits.MAX_COIN_FRAMES:
                raise InputError(
                    "the trace is too long. The limit for frames times coins is "
                    f"{limits.MAX_COIN_FRAMES:,}: trace fewer gestures at a time"
                )
            if self._rate and self.takes and len(self.takes[-1].times) == 1:
                self.takes.pop()  # nothing moved in it, so a first gesture is at time 0
                self.regular.pop()
            turn, start = len(self.game.turns), self._next_start()
            self.takes.append(Take(turn, start, before, trace.film, free, trace.impacts))
            if trace.regular:
                self.regular.append(replace(self.takes[-1], film=trace.regular))

    def _next_start(self) -> float:
        if not self.takes:
            return 0.0
        last = self.takes[-1]
        if self._rate is None:
            return float(last.times[-1]) + STEP
        return last.start + len(self.regular[-1].times) / self._rate
