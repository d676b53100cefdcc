"""A table as messages: what the window would draw and play, collected for a page."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache

from sandbox.art import sound
from sandbox.art.palette import AMBER, CREAM, MINT, RED, Colour, lightened
from sandbox.art.poses import Pose
from sandbox.files.language import Language
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.move import Arc
from sandbox.model.position import Position
from sandbox.presenters.marks import arrow_start
from sandbox.presenters.outputs import SoundOutput
from sandbox.presenters.pointer import Aim
from sandbox.presenters.tabletop import Tabletop
from sandbox.server.media import coin_url, ground_box, ground_url, shadow_url, sound_url
from sandbox.server.messages import (
    CoinArt,
    CoinPose,
    GhostMark,
    LandingMark,
    Mark,
    PathMark,
    RingMark,
    Stage,
    TouchMark,
)

_HINT_ARROW = 10.0  # mm
_QUIETEST = 0.01


def rounded(point: Sequence[float]) -> Point:
    """To a hundredth of a mm, which no screen shows."""
    return round(float(point[0]), 2), round(float(point[1]), 2)


class SoundCues(SoundOutput):
    """The sounds since the last frame."""

    def __init__(self) -> None:
        self._cues: list[tuple[str, float]] = []
        self.speed = 0.0

    def play(
        self, make: Callable[..., sound.Samples], *arguments: Hashable, gain: float = 1.0
    ) -> None:
        if gain >= _QUIETEST:
            self._cues.append((sound_url(make, *arguments), round(gain, 3)))

    def slide(self, look: str, speed: float) -> None:
        self.speed = speed

    @property
    def hiss(self) -> tuple[float, float] | None:
        gain, pitch = sound.slide_gain(self.speed), sound.slide_pitch(self.speed)
        return (round(gain, 3), round(pitch, 3)) if gain else None

    def take(self) -> list[tuple[str, float]]:
        cues, self._cues = self._cues, []
        return cues


class RemoteTabletop(Tabletop):
    """`cursor` is where the device of the player to move last had its pointer."""

    speaker: SoundCues

    def __init__(self, position: Callable[[], Position]) -> None:
        super().__init__(SoundCues(), position)
        self.cursor: Point | None = None

    @property
    def pointed_at(self) -> Point | None:
        return self.cursor


class MarkList:
    """A `MarkOutput` that keeps its `marks`."""

    def __init__(self) -> None:
        self.marks: list[Mark] = []

    def coins(self, poses: Sequence[Pose], alpha: float = 1.0) -> None:
        self.marks += [GhostMark(p.coin.id, p.face, rounded((p.x, p.y))) for p in poses]

    def halo(self, centre: Point, radius: float, colour: Colour, alpha: float = 1.0) -> None:
        self.marks.append(RingMark("halo", rounded(centre), radius, colour, alpha))

    def movable(self, centre: Point, radius: float) -> None:
        self.marks.append(RingMark("movable", rounded(centre), radius, MINT))

    def blame(self, centre: Point, radius: float) -> None:
        self.marks.append(RingMark("blame", rounded(centre), radius, RED))

    def outline(self, centre: Point, radius: float, colour: Colour, alpha: float = 1.0) -> None:
        self.marks.append(RingMark("outline", rounded(centre), radius, lightened(colour), alpha))

    def pins(self, coins: Iterable[Coin]) -> None:
        self.marks += [RingMark("pin", rounded(coin.centre), coin.radius, RED) for coin in coins]

    def landings(self, mover: Coin, arcs: Iterable[Arc]) -> None:
        for arc in arcs:
            rim = round(max(0.0, arc.radius - mover.radius), 2)
            angles = round(arc.start, 3), round(arc.length, 3)
            self.marks.append(LandingMark(rounded(arc.centre), rim, *angles))

    def touch(self, place: Point) -> None:
        self.marks.append(TouchMark(rounded(place)))

    def route(self, path: Sequence[Point], colour: Colour, *, to_arrow: bool = False) -> None:
        if path:
            self.marks.append(PathMark("route", [*map(rounded, path)], lightened(colour)))

    def hint(self, path: Sequence[Point], radius: float) -> None:
        self.outline(end := path[-1], radius, AMBER)
        if start := arrow_start(path, _HINT_ARROW):
            self.marks.append(PathMark("arrow", [rounded(start), rounded(end)], lightened(AMBER)))

    def aim(self, aim: Aim) -> None:
        coin = aim.coin
        self.halo(coin.centre, coin.radius, AMBER)
        if ends := aim.arrow():
            self.marks.append(PathMark("line", [rounded(aim.pressed), rounded(aim.pulled)], CREAM))
            self.marks.append(PathMark("arrow", [*map(rounded, ends)], AMBER))


def coin_poses(poses: Iterable[Pose]) -> list[CoinPose]:
    return [*map(_coin_pose, poses)]


@lru_cache(maxsize=4096)  # most coins lie still from one frame to the next
def _coin_pose(pose: Pose) -> CoinPose:
    return CoinPose(
        pose.coin.id,
        *rounded((pose.x, pose.y)),
        round(math.remainder(pose.angle, math.tau), 3),
        pose.face,
        round(pose.squash, 3),
        round(pose.lift, 3),
        round(pose.scale, 3),
        round(pose.opacity, 3),
        (*rounded(pose.shadow_centre), round(pose.shadow_opacity, 3)),
    )


def stage_of(say: Language, position: Position) -> Stage:
    table, surface = position.table, position.table.surface
    coins = [
        CoinArt(
            coin.id,
            say.coin(coin),
            coin.diameter,
            coin_url(coin, Face.HEADS),
            coin_url(coin, Face.TAILS),
            shadow_url(coin),
        )
        for coin in position.coins
    ]
    return Stage(
        table.width,
        table.height,
        ground_url(table),
        ground_box(table),
        coins,
        sound_url(sound.slide_loop, surface.look),
        surface.name,
        surface.friction,
        surface.restitution,
    )
