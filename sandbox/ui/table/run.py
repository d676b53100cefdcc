"""A slide that the physics is playing now, kept in step with the clock."""

from collections import deque
from dataclasses import replace

import numpy as np

from sandbox.art import sound
from sandbox.art.motion import FALL_SECONDS
from sandbox.art.poses import Pose, eased_poses
from sandbox.model import limits
from sandbox.model.coin import Point
from sandbox.model.errors import UnsettledError
from sandbox.model.position import Position
from sandbox.model.tolerances import STEP
from sandbox.physics.live import LiveSlide
from sandbox.ui.speaker import Speaker

_TRAIL_STEPS = 8  # a dot every 1/60 s, so that their spacing shows the speed
_TRAIL_DOTS = 500
_LOUDEST_IMPACTS = 2  # a frame


class Run:
    def __init__(self, position: Position) -> None:
        self.before = position
        self.slide = LiveSlide(position)
        self.trail: deque[Point] = deque(maxlen=_TRAIL_DOTS)
        self._owed = 0.0
        self._coasted = 0.0
        self._falling: dict[int, float] = {}

    @property
    def finished(self) -> bool:
        return self.slide.settled and all(age >= FALL_SECONDS for age in self._falling.values())

    def advance(self, seconds: float, speaker: Speaker) -> None:
        """Take the whole steps that `seconds` hold; the remainder waits for the next frame."""
        slide = self.slide
        steps, self._owed = divmod(self._owed + seconds, STEP)
        left = int(steps)
        while left and not slide.settled:
            count = min(left, _TRAIL_STEPS - slide.steps % _TRAIL_STEPS)
            slide.step(count)
            left -= count
            if slide.steps % _TRAIL_STEPS == 0:
                self._lay_trail()
        self._follow_falls(seconds, speaker)
        self._sound(speaker)
        self._coasted = 0.0 if slide.touching else self._coasted + seconds
        if self._coasted > limits.MAX_SECONDS:
            raise UnsettledError(
                f"the coins were still moving after {limits.MAX_SECONDS:g} s. Raise the friction"
            )

    def speeds(self) -> np.ndarray:
        _, _, _, vx, vy, _ = self.slide.states().T
        return np.asarray(np.hypot(vx, vy) * self.slide.on_table())

    def _lay_trail(self) -> None:
        moving = self.slide.states()[self.speeds() > 1, :2]
        self.trail.extend((x, y) for x, y in moving[:_TRAIL_DOTS].tolist())

    def _follow_falls(self, seconds: float, speaker: Speaker) -> None:
        for index in np.flatnonzero(~self.slide.on_table()).tolist():
            if self.before.coins[index].on_table:
                if index not in self._falling:
                    speaker.play(sound.fall)
                self._falling[index] = self._falling.get(index, 0.0) + seconds

    def _sound(self, speaker: Speaker) -> None:
        coins = self.before.coins
        impacts = sorted(self.slide.take_impacts(), key=lambda impact: -impact.speed)
        for impact in impacts[:_LOUDEST_IMPACTS]:
            speaker.clink(coins[impact.first], coins[impact.second], impact.speed)
        speaker.slide(self.before.table.surface.look, float(self.speeds().max(initial=0)))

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
