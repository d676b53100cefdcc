"""Coins at rest, or in motion with no physics: tidying, undoing, and showing a played turn."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from sandbox.art import sound
from sandbox.art.poses import (
    FLIP_SECONDS,
    TIDY_SECONDS,
    TOSSED_FLIP_SECONDS,
    Pose,
    eased_poses,
    finger_at,
    slide_clock,
    still_poses,
    tossed_poses,
    turn_duration,
    turn_poses,
)
from sandbox.game.tracing import trace_of
from sandbox.model.coin import Point
from sandbox.model.gesture import Flick, Flip, Gesture
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.trace import Impact
from sandbox.presenters.aiming import Aim, struck_at
from sandbox.presenters.sounds import SoundCues

_LINE_UP, _HOLD = 1.1, 0.3  # s: all of it, and its still end
_SWAY = 0.2  # rad
_LINE_UP_SCALE = 2.5  # pixels a mm. Watchers zoom as they like, so a bot has its own
_DOCKING_SPEED = 120.0  # mm/s: how hard a coin that is slid into place sounds


@dataclass
class Animation:
    """`poses_at` takes the seconds since the start. `then` runs at the end.

    A player who is ready to move again need not wait for one that is `skippable`.
    """

    duration: float
    poses_at: Callable[[float], list[Pose]]
    then: Callable[[], object] = lambda: None
    turn: Turn | None = None
    impacts: tuple[Impact, ...] = ()
    skippable: bool = False
    age: float = 0.0
    aim_at: Callable[[float], Aim] | None = None

    @classmethod
    def pause(cls, position: Position, duration: float, then: Callable[[], object]) -> "Animation":
        return cls(duration, lambda _: still_poses(position), then)

    @property
    def poses(self) -> list[Pose]:
        return self.poses_at(min(self.age, self.duration))

    @property
    def aim(self) -> Aim | None:
        """The pull of a bot that is lining up."""
        return self.aim_at(min(self.age, self.duration)) if self.aim_at else None

    @property
    def finger(self) -> Point | None:
        if aim := self.aim:
            return aim.pulled
        return finger_at(self.turn, self.age) if self.turn else None


def easing(start: Position, end: Position, then: Callable[[], object] = lambda: None) -> Animation:
    """Coins glide, and turn over where their faces differ."""
    ends = {coin.id: coin for coin in end.coins}
    pairs = [(coin, ends[coin.id]) for coin in start.coins if coin.id in ends]
    flips = any(old.face != new.face for old, new in pairs)
    far = any(abs(old.x - new.x) + abs(old.y - new.y) > old.radius for old, new in pairs)
    duration = FLIP_SECONDS if flips or far else TIDY_SECONDS
    return Animation(duration, lambda age: eased_poses(start, end, age / duration), then)


def tossing(start: Position, end: Position, coin_id: str, then: Callable[[], object]) -> Animation:
    duration = TOSSED_FLIP_SECONDS
    return Animation(duration, lambda age: tossed_poses(start, end, coin_id, age / duration), then)


def lining_up(position: Position, flick: Flick, then: Callable[[], object]) -> Animation:
    """A finger pulls back from the coin, sways onto its line and holds still."""
    coin = position.coin(flick.coin)
    pressed = struck_at(coin, flick)

    def aim_at(age: float) -> Aim:
        left = max(0.0, 1 - age / (_LINE_UP - _HOLD))
        aim = Aim(coin, pressed, pressed, _LINE_UP_SCALE)
        angle = flick.angle + _SWAY * left * math.cos(math.tau * left)
        return replace(aim, pulled=aim.place_for(flick.speed * (1 - left**2), angle))

    return Animation(_LINE_UP, lambda _: still_poses(position), then, aim_at=aim_at)


def playback(
    before: Position, turn: Turn, gestures: tuple[Gesture, ...], then: Callable[[], object]
) -> Animation:
    """Show those `gestures` of a turn that have not been seen yet."""
    shown = replace(turn, gestures=gestures)
    trace = trace_of(before, turn)
    poses_at = partial(turn_poses, before, shown, motion=trace.motion if trace else None)
    return Animation(turn_duration(shown), poses_at, then, shown, trace.impacts if trace else ())


def advance(animation: Animation, seconds: float, sounds: SoundCues) -> None:
    """Let time pass, with the sounds of a turn that is being shown."""
    earlier, was = animation.age, animation.finger
    animation.age += seconds
    turn, now = animation.turn, animation.finger
    if turn is None or not seconds:
        return
    position = turn.verdict.position
    if not earlier and isinstance(turn.gestures[0], Flip):
        sounds.play(sound.toss if turn.tossed else sound.flip)
    if earlier < animation.duration - FLIP_SECONDS <= animation.age and turn.auto_flipped:
        sounds.play(sound.flip)
    moved = abs(complex(*now) - complex(*was)) if was and now else 0.0
    sounds.slide(position.table.surface_at(now).look if now else "", moved / seconds)
    since, until = slide_clock(turn, earlier), slide_clock(turn, animation.age)
    sounds.hits((each for each in animation.impacts if since <= each.time < until), position)
    docks = was and not now and not any(each.other for each in animation.impacts)
    if docks and turn.verdict.coin and turn.verdict.touches:
        mover, other = position.coin(turn.verdict.coin), position.coin(turn.verdict.touches[0])
        sounds.clink(mover, other, _DOCKING_SPEED)


class Tabletop:
    """It knows no rules. `cursor` is the place under a front end's pointer."""

    def __init__(self, sounds: SoundCues, position: Callable[[], Position]) -> None:
        self.sounds, self._position = sounds, position
        self.animation: Animation | None = None
        self.cursor: Point | None = None

    @property
    def position(self) -> Position:
        """The table as it lies when nothing moves."""
        return self._position()

    @property
    def pointed_at(self) -> Point | None:
        """The place on the table under the pointer."""
        return self.cursor

    def poses(self) -> list[Pose]:
        return self.animation.poses if self.animation else still_poses(self.position)

    def update(self, seconds: float) -> None:
        if self.animation:
            advance(self.animation, seconds, self.sounds)
            if self.animation.age >= self.animation.duration:
                self._finish(self.animation)

    def skip(self) -> None:
        if self.animation and self.animation.skippable:
            self._finish(self.animation)

    def _finish(self, animation: Animation) -> None:
        self.animation = None
        self.sounds.slide("", 0)
        animation.then()
