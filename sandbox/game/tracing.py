"""The true paths and impacts of all the coins in a turn. A record has only the mover's path."""

import math
from dataclasses import replace

from sandbox.game.game import Game
from sandbox.model import limits
from sandbox.model.errors import CoinClustersError, InputError
from sandbox.model.gesture import Flick, Gesture, Slide
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.scene import Scene
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Motion, Take, Trace
from sandbox.physics.perform import perform, settle

_VISIBLE = 0.5  # mm: a smaller shift, or a smaller difference from the record, does not show
_MOST_WORK = 2_000  # coins times seconds: a longer slide would keep the window waiting


def motion_of(before: Position, turn: Turn) -> Motion | None:
    trace = trace_of(before, turn)
    return trace.motion if trace else None


def trace_of(before: Position, turn: Turn) -> Trace | None:
    """The turn's slide, played and recorded again, if it may have struck anything.

    None, too, if the coins do not end where the record has them, as after a change in the physics.
    """
    gesture, ends = turn.gestures[-1] if turn.gestures else None, turn.settled.coins
    same_coins = [coin.id for coin in before.coins] == [coin.id for coin in ends]
    if not isinstance(gesture, Slide) or not same_coins:
        return None
    furnished = before.table.has_rim or before.table.obstacles
    if not (furnished or _apart(before, turn.settled) - {turn.verdict.coin}):
        return None
    if len(ends) * turn.seconds > _MOST_WORK:
        return None
    try:
        trace = perform(replace(before, table=turn.settled.table), gesture, motion=True)
    except CoinClustersError:  # the record holds the result all the same
        return None
    return None if _apart(trace.settled, turn.settled) else trace


def _apart(one: Position, other: Position) -> set[str]:
    pairs = zip(one.coins, other.coins, strict=True)
    return {a.id for a, b in pairs if math.dist(a.centre, b.centre) > _VISIBLE}


class TracedGame:
    """With a `rate`, each take starts on a frame of one clock, and `regular` has its frames."""

    def __init__(self, scene: Scene, seed: int, *, motion: bool, rate: float | None = None) -> None:
        self.game = Game(scene, seed)
        self.takes: list[Take] = []
        self.regular: list[Take] = []
        self._keeps_motion, self._rate = motion, rate
        self._coin_frames = 0
        if motion:
            dealt = self.game.scene.position()
            self._keep(dealt, settle(dealt, motion=True, rate=rate), free=True)

    def play(self, gesture: Gesture) -> None:
        if not isinstance(gesture, Slide):
            self.game.play(gesture)
            return
        before = self.game.position
        trace = perform(before, gesture, motion=self._keeps_motion, rate=self._rate)
        self.game.conclude(gesture, trace)
        self._keep(before, trace, free=isinstance(gesture, Flick))

    def _keep(self, before: Position, trace: Trace, *, free: bool) -> None:
        if trace.motion is not None:
            frames = len(trace.motion.times), len(trace.regular.times) if trace.regular else 0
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
            self.takes.append(Take(turn, start, before, trace.motion, free, trace.impacts))
            if trace.regular:
                self.regular.append(replace(self.takes[-1], motion=trace.regular))

    def _next_start(self) -> float:
        if not self.takes:
            return 0.0
        last = self.takes[-1]
        if self._rate is None:
            return float(last.times[-1]) + STEP
        return last.start + len(self.regular[-1].times) / self._rate
