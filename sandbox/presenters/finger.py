"""A `Pointer` on a table: it passes the time, makes the sounds and measures each flick."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct

from sandbox.art import sound
from sandbox.art.palette import AMBER, PLAYERS, Colour
from sandbox.art.poses import Pose
from sandbox.files.language import Language
from sandbox.model.coin import Point
from sandbox.model.gesture import Flick
from sandbox.model.position import Position
from sandbox.model.table import Surface
from sandbox.model.tolerances import STEP
from sandbox.model.trace import Floats, Impact, Trace
from sandbox.presenters import marks
from sandbox.presenters.aiming import Aim
from sandbox.presenters.animation import Tabletop
from sandbox.presenters.marks import Label, Mark
from sandbox.presenters.misses import Miss
from sandbox.presenters.pointer import FRAME, Pointer, Run

GHOST = PLAYERS[1]
"""The colour of the shot before."""

SEEN_TO_MOVE = 0.5
"""mm. A coin that has gone less far gets no ghost."""

_GHOST_ALPHA = 0.42
PER_G_M_S, PER_MJ = 1e3, 1e6  # the physics counts in g mm/s and in nJ
_PLOT_POINTS = 40
_STEEP = 0.6  # the sine of a shot's direction
_BESIDE, _HALF_LETTER = 24.0, 3.5  # pixels, which put a label clear of its coin


@dataclass(frozen=True)
class MeasuredShot:
    before: Position
    flick: Flick
    trace: Trace

    @cached_property
    def _strides(self) -> Floats:
        """How far the coin went in each step, up to the last in which it moved."""
        strides = np.hypot(*np.diff(self.trace.path, axis=0).T)
        return np.asarray(strides[: 1 + np.flatnonzero(strides).max(initial=-1)])

    @property
    def distance(self) -> float:
        return float(self._strides.sum())

    @property
    def seconds(self) -> float:
        return len(self._strides) * STEP

    @cached_property
    def speeds(self) -> list[Point]:
        """(seconds, mm/s) from the launch to the stop."""
        every = 1 + len(self._strides) // _PLOT_POINTS
        steps = range(0, len(self._strides), every)
        between = [((step + 0.5) * STEP, float(self._strides[step]) / STEP) for step in steps]
        return [(0.0, self.flick.speed), *between, (self.seconds, 0.0)]

    def figures(self, say: Language) -> tuple[str, str, str]:
        """The launch speed, the distance and the time."""
        return (
            say("unit.speed", n=say.number(self.flick.speed)),
            say("unit.length", n=say.number(self.distance, 1)),
            say("unit.time", n=say.number(self.seconds, 2)),
        )

    def ghost_marks(self, step: int | None = None) -> list[Mark]:
        """The shot, `step` steps after the launch, or at rest."""
        path = self.trace.path[: None if step is None else step + 1]
        if len(path) < len(self.trace.path):
            coin, (x, y) = self.before.coin(self.flick.coin), path[-1].tolist()
            poses = [Pose(coin, x, y, coin.angle, coin.face)]
        else:
            pairs = zip(self.before.coins, self.trace.settled.coins, strict=True)
            moved = (new for old, new in pairs if math.dist(old.centre, new.centre) > SEEN_TO_MOVE)
            poses = [Pose.of(coin) for coin in moved if coin.on_table]
        return [
            marks.traced_route(path, GHOST),
            *(marks.ghost(pose, _GHOST_ALPHA) for pose in poses),
            *(marks.outline((pose.x, pose.y), pose.coin.radius, GHOST) for pose in poses),
        ]


def spin_words(say: Language, spin: float) -> str:
    """Anticlockwise is positive."""
    return say("unit.spin", n=say.number(round(spin)).replace("-", "−"))


class HitView(Struct, frozen=True):
    """The momentum and kinetic energy of the coins in a hit, just before it and just after."""

    title: str
    momentum: tuple[str, str]
    energy: tuple[str, str]


class ShotCurve(Struct, frozen=True):
    """`points` plots speed against time, each as a share of its axis."""

    figures: tuple[str, str, str]
    points: list[Point]
    colour: Colour


class ShotView(Struct, frozen=True):
    """`curves` has the last flick, and then its ghost. After a push, there is only a `hit`."""

    hit: HitView | None
    curves: list[ShotCurve] = []
    spin: str = ""
    duration: str = ""


def hit_view(say: Language, hit: Impact) -> HitView:
    def figure(number: float, unit: float) -> str:
        return say.number(number / unit, 2 if number < 100 * unit else 0)

    return HitView(
        say(f"hit.{hit.hit}"),
        (figure(hit.momentum_before, PER_G_M_S), figure(hit.momentum_after, PER_G_M_S)),
        (figure(hit.energy_before, PER_MJ), figure(hit.energy_after, PER_MJ)),
    )


_SLOW_PACE = 0.2


class LiveFinger:
    """`shot` is the last flick, and `ghost` the same flick as it went the time before.

    `pushed_hit` is the hardest hit of the last slide while a finger pushed or dragged.
    `ended_in_shot` says that the slide was `shot`, or went on as `shot` because it was thrown.
    """

    def __init__(self, view: Tabletop, pointer: Pointer) -> None:
        self._view, self.pointer = view, pointer
        self.shot: MeasuredShot | None = None
        self.ghost: MeasuredShot | None = None
        self.pushed_hit: Impact | None = None
        self.ended_in_shot = self.paused = self.slow = False
        self._thrown_from: tuple[Run, Run] | None = None  # a throw, and the slide that led to it

    @property
    def run(self) -> Run | None:
        return self.pointer.run

    @property
    def aim(self) -> Aim | None:
        return self.pointer.aim

    @property
    def position(self) -> Position:
        """The table at this instant of the slide."""
        return self.pointer.position

    @property
    def holding(self) -> bool:
        return self.pointer.holding

    @property
    def tip(self) -> Point | None:
        """Where a finger presses, live or in a turn that is being shown."""
        if self._view.animation and (played := self._view.animation.finger):
            return played
        return self.run.slide.fingertip if self.run and self.run.slide.touching else None

    def lift(self, time: float | None = None) -> None:
        held = self.run if self.run and self.run.slide.touching else None
        self.pointer.release(time)
        if held and self.run and self.run is not held:
            self._thrown_from = self.run, held
        self._end_slide_sound()

    def let_go(self) -> None:
        """Drop whatever the pointer holds, with no effect on the game."""
        self.pointer.cancel()
        self._end_slide_sound()

    def shoot_again(self) -> None:
        """Repeat the last flick beside its ghost, on the present surface."""
        if shot := self.shot:
            self.ghost = shot
            before = shot.before.with_surface(self._view.position.table.surface)
            self.pointer.shoot(before, shot.flick, rehearsal=True)

    def drop(self) -> None:
        """End the slide in progress without its counting."""
        self.pointer.drop()
        self._end_slide_sound()

    def _end_slide_sound(self) -> None:
        if self.run is None:
            self._view.sounds.slide("", 0)

    def resurface(self, surface: Surface) -> None:
        if self.run:
            self.run.slide.set_surface(surface)

    def pause(self) -> None:
        self.paused = not self.paused

    def step(self) -> None:
        self.paused = True
        self._advance(FRAME)

    @property
    def pace(self) -> float:
        return _SLOW_PACE if self.slow else 1.0

    def update(self, seconds: float) -> None:
        self.pointer.wait(seconds)
        if seconds and not self.paused:
            self._advance(seconds * self.pace)

    def _advance(self, seconds: float) -> None:
        if (run := self.run) is None:
            return
        falls = run.falls
        try:
            self.pointer.advance(seconds)
            self._sound(run, fell=run.falls > falls)
        finally:
            self._end_slide_sound()
        if run.finished:
            self._measure(run)

    def _measure(self, run: Run) -> None:
        pushed: Run | None = run
        if run.flick:
            self.shot = MeasuredShot(run.before, run.flick, run.slide.trace())
            throw, lead_up = self._thrown_from or (None, None)
            pushed = lead_up if throw is run else None
        self.pushed_hit = pushed.slide.trace().hardest_impact() if pushed else None
        self.ended_in_shot, self._thrown_from = run.flick is not None, None

    def _sound(self, run: Run, *, fell: bool) -> None:
        sounds = self._view.sounds
        if fell:
            sounds.play(sound.fall)
        sounds.hits(run.slide.take_impacts(), run.before)
        if len(speeds := run.speeds()):
            x, y = run.slide.states()[speeds.argmax(), :2].tolist()
            sounds.slide(run.before.table.surface_at((x, y)).look, float(speeds.max()))

    def poses(self) -> list[Pose]:
        return self.run.poses() if self.run else self._view.poses()

    def ghost_marks(self) -> list[Mark]:
        return (
            self.ghost.ghost_marks(self.run.slide.steps if self.run else None) if self.ghost else []
        )

    def aim_marks(self) -> list[Mark]:
        if held := self.pointer.held:
            return [marks.halo(held.centre, held.radius)]
        return marks.aim_marks(self.aim) if self.aim else []

    def labels(self, say: Language, miss: Miss | None = None) -> list[Label]:
        """What the pointer is doing, and the words of a `miss` where there is room for both."""
        own = self._own_labels(say)
        if miss is None or (own and not self.aim):
            return own
        return own + miss.labels(say, self.aim)

    def _own_labels(self, say: Language) -> list[Label]:
        """The speed and the spin of the flick that is being aimed, or else how to flick."""
        held = self.pointer.held
        if coin := held or self.pointer.unclear:
            words = say("swipe.held" if held else "swipe.unclear")
            return [Label(coin.centre, coin.radius, words, AMBER)]
        if not (self.aim and (flick := self.aim.flick)):
            return []
        coin, words = self.aim.coin, say("unit.speed", n=say.number(flick.speed))
        if round(flick.spin_of(coin)):
            words += f"  ·  {spin_words(say, flick.spin_of(coin))}"
        if abs(math.sin(flick.angle)) > _STEEP:  # the arrow or the finger is above the coin
            left = coin.x - coin.radius, coin.y
            return [Label(left, 0, words, AMBER, (-_BESIDE - _HALF_LETTER * len(words), 0))]
        return [Label(coin.centre, coin.radius, words, AMBER)]

    def shot_view(self, say: Language) -> ShotView | None:
        """The figures of the last flick or push, or None before there is any."""
        if self.pushed_hit and not self.ended_in_shot:
            return ShotView(hit_view(say, self.pushed_hit))
        if (shot := self.shot) is None:
            return None
        shots = [(shot, AMBER)]
        if self.ghost and self.ghost is not shot:
            shots.append((self.ghost, GHOST))
        longest = max(STEP, *(each.seconds for each, _ in shots))
        fastest = max(1.0, *(speed for each, _ in shots for _, speed in each.speeds))
        curves = [
            ShotCurve(
                each.figures(say), [(t / longest, v / fastest) for t, v in each.speeds], colour
            )
            for each, colour in shots
        ]
        hit = shot.trace.hardest_impact() or self.pushed_hit
        return ShotView(
            hit_view(say, hit) if hit else None,
            curves,
            spin_words(say, shot.flick.spin_of(shot.before.coin(shot.flick.coin))),
            say("unit.time", n=say.number(longest, 2)),
        )
