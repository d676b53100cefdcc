"""How to draw a coin as it rests, glides, turns over or falls, and at each moment of a turn."""

import math
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from sandbox.art.coins import SHADOW_OFFSET, CoinLook, look_of
from sandbox.model.coin import Coin, Face, Point
from sandbox.model.gesture import Drag, Flick, Flip, Push, Slide, Stroke
from sandbox.model.position import Position
from sandbox.model.record import Turn
from sandbox.model.table import Table
from sandbox.model.tolerances import FINGER_RADIUS, STEP, TOUCH
from sandbox.model.trace import Motion

EDGE_ON = 0.07  # a coin's thickness, in diameters
_LIFT_GROWTH = 0.3
_TOSS_GROWTH = 1.0
_TOSS_HALF_TURNS = 6
_FLIGHT = 0.75  # the share of a toss's time for which the coin is in the air
_FALL_SHRINKING = 0.45
_LIFTED_SHADOW = 5.0  # how many times further its shadow lies when a coin is at its highest

FLIP_SECONDS = 0.5
TOSSED_FLIP_SECONDS = 1.4
TIDY_SECONDS = 0.25
FALL_SECONDS = 0.45

_LONGEST_SLIDE = 4.0  # s: a longer one is shown faster
_FLICK_SECONDS = 0.12  # how long a flicking finger stays in sight
_LEAST_VISIBLE_MOVE = 0.02  # mm

Stop = tuple[float, float, float]  # seconds, x, y
Trail = tuple[Stop, ...]


@dataclass(frozen=True, slots=True)
class Pose:
    """How to draw a coin now.

    `squash` narrows it on the screen as it turns over, and `lift`, from 0 to 1, parts it from
    its shadow. `scale` grows it as it rises and shrinks it as it falls.
    """

    coin: Coin
    x: float
    y: float
    angle: float
    face: Face
    squash: float = 1.0
    lift: float = 0.0
    scale: float = 1.0
    opacity: float = 1.0

    @classmethod
    def of(cls, coin: Coin) -> "Pose":
        return cls(coin, coin.x, coin.y, coin.angle, coin.face)

    @property
    def shadow_centre(self) -> Point:
        length = self.coin.diameter * (1 + _LIFTED_SHADOW * self.lift)
        return self.x + SHADOW_OFFSET[0] * length, self.y + SHADOW_OFFSET[1] * length

    @property
    def shadow_opacity(self) -> float:
        return self.opacity**2 * (1 - 0.45 * self.lift)

    @property
    def look(self) -> CoinLook:
        return replace(look_of(self.coin), face=self.face)


def _ease(share: float) -> float:
    """From rest at 0 to rest at 1."""
    share = _clamped(share)
    return share * share * (3 - 2 * share)


def still_poses(position: Position) -> list[Pose]:
    return [Pose.of(coin) for coin in position.coins if coin.on_table]


def eased_poses(start: Position, end: Position, share: float) -> list[Pose]:
    """The coins `share` of the time from one position to another, in drawing order.

    A coin whose face differs turns over. One that is on the table at only one end falls or rises.
    """
    if share >= 1:
        return still_poses(end)
    share = _clamped(share)
    starts, ends = ({coin.id: coin for coin in each.coins} for each in (start, end))
    poses = []
    for coin_id, coin in (starts | ends).items():
        absent = replace(coin, on_table=False)
        first, last = starts.get(coin_id, absent), ends.get(coin_id, absent)
        if first.on_table or last.on_table:
            poses.append(_eased(first, last, share, end.table))
    return sorted((pose for pose in poses if pose.opacity), key=lambda pose: pose.lift)


def _clamped(share: float) -> float:
    return min(1.0, max(0.0, share))


def _coasting(share: float) -> float:
    """The share of its way that a coin has gone, slowing evenly to rest."""
    return 1 - (1 - _clamped(share)) ** 2


def between(first: Coin, last: Coin, share: float, turn: float) -> Pose:
    x, y = first.x + (last.x - first.x) * share, first.y + (last.y - first.y) * share
    return Pose(last, x, y, first.angle + turn * share, first.face)


def _eased(first: Coin, last: Coin, share: float, table: Table) -> Pose:
    # Angles are never wrapped, and an undone spin should not unwind every turn of it.
    pose = between(first, last, _ease(share), math.remainder(last.angle - first.angle, math.tau))
    if first.face is not last.face:
        pose = _tumbling(pose, share)
    if first.on_table and last.on_table:
        return pose
    if first.on_table:
        return _falling(pose, last, table, share)
    return _falling(pose, first, table, 1 - share)


def _falling(pose: Pose, fallen: Coin, table: Table, share: float) -> Pose:
    """It shrinks and fades, and slips clear of any edge that its centre has passed."""
    slip, depth = fallen.radius * _coasting(share), share**2
    return replace(
        pose,
        x=pose.x + math.copysign(slip, fallen.x) * (abs(fallen.x) >= table.width / 2),
        y=pose.y + math.copysign(slip, fallen.y) * (abs(fallen.y) >= table.height / 2),
        scale=pose.scale * (1 - _FALL_SHRINKING * depth),
        opacity=1 - depth,
    )


def tossed_poses(start: Position, end: Position, coin_id: str, share: float) -> list[Pose]:
    """One coin spins high in the air. Any others that the toss turns follow once it has landed."""
    flight = _clamped(share / _FLIGHT)
    poses = eased_poses(start, end, (share - _FLIGHT) / (1 - _FLIGHT))
    coin = start.coin(coin_id)
    half_turns = _TOSS_HALF_TURNS + (end.coin(coin_id).face is not coin.face)
    width, lift = math.cos(math.pi * half_turns * flight), 4 * flight * (1 - flight)
    flying = replace(
        Pose.of(coin),
        face=coin.face if width >= 0 else coin.face.opposite,
        squash=max(EDGE_ON, abs(width)),
        lift=lift,
        scale=1 + _TOSS_GROWTH * lift,
    )
    return [*(pose for pose in poses if pose.coin.id != coin_id), flying]


def _tumbling(pose: Pose, share: float) -> Pose:
    """Half a turn in the air, to land on the other face."""
    width = math.cos(_ease(share) * math.pi)
    lift = 4 * share * (1 - share)
    face = pose.face if width >= 0 else pose.face.opposite
    squash = max(EDGE_ON, abs(width))
    return replace(pose, face=face, squash=squash, lift=lift, scale=1 + _LIFT_GROWTH * lift)


def turn_duration(turn: Turn) -> float:
    """The seconds that showing the turn takes: its flip, slide, any fall, and the tidying."""
    return sum(_phases(turn))


def turn_poses(
    before: Position, turn: Turn, seconds: float, motion: Motion | None = None
) -> list[Pose]:
    """The coins `seconds` into a turn that began at `before`, in drawing order.

    With the slide's `motion`, from `sandbox.game.tracing`, every coin follows its true path.
    """
    flip, slide, fall, tidy = _phases(turn)
    if seconds >= flip + slide + fall + tidy:
        return still_poses(turn.verdict.position)
    seconds = max(0.0, seconds)
    turned = _with_faces(before, turn.settled)
    if seconds < flip:
        return _flip_poses(before, turned, turn, seconds / flip)
    seconds -= flip
    if seconds < slide:
        if motion:
            return _true_poses(turned, seconds / slide * _slide_seconds(turn), motion)
        return _slide_poses(turned, turn, seconds / slide)
    seconds -= slide
    if seconds < fall:
        return eased_poses(_before_falling(before, turn.settled), turn.settled, seconds / fall)
    return eased_poses(turn.settled, turn.verdict.position, (seconds - fall) / (tidy or 1))


def finger_at(turn: Turn, seconds: float) -> Point | None:
    """Where the fingertip is `seconds` into the turn, or None while it is off the table."""
    flip, slide, _, _ = _phases(turn)
    if not flip <= seconds < flip + slide:
        return None
    clock = slide_clock(turn, seconds)
    match turn.gestures[-1]:
        case Drag() if turn.trail:
            return _along(turn.trail, clock)
        case Push(path, speed):
            way = _timed(path, speed)
            return _along(way, clock) if clock <= way[-1][0] else None
        case Stroke() as stroke if stroke.samples and clock <= stroke.lift * STEP:
            return _stroke_finger(stroke, turn.trail, clock)
        case Flick() as flick if turn.trail and clock < _FLICK_SECONDS:
            back = turn.settled.coin(flick.coin).radius + FINGER_RADIUS
            _, x, y = turn.trail[0]
            return x - back * math.cos(flick.angle), y - back * math.sin(flick.angle)
    return None


def slide_clock(turn: Turn, seconds: float) -> float:
    """The physics' own time, `seconds` into the showing of a turn. It is negative in the flip."""
    flip, slide, _, _ = _phases(turn)
    return (seconds - flip) / slide * _slide_seconds(turn) if slide else 0.0


def _slide_seconds(turn: Turn) -> float:
    return max(turn.seconds, turn.trail[-1][0] if turn.trail else 0.0)


def _phases(turn: Turn) -> tuple[float, float, float, float]:
    """The seconds of the flip, the slide, the fall and the tidying. Any may be 0."""
    flips = any(isinstance(gesture, Flip) for gesture in turn.gestures)
    slides = any(isinstance(gesture, Slide) for gesture in turn.gestures)
    pairs = list(zip(turn.settled.coins, turn.verdict.position.coins, strict=False))
    falls = slides and not all(coin.on_table for coin in turn.settled.coins)
    tidy = 0.0
    if any(math.dist(a.centre, b.centre) > _LEAST_VISIBLE_MOVE for a, b in pairs):
        tidy = TIDY_SECONDS
    if any((a.face, a.on_table) != (b.face, b.on_table) for a, b in pairs):
        tidy = FLIP_SECONDS  # a house rule has had its say
    if turn.verdict.foul and slides:
        tidy = FLIP_SECONDS  # the way back is long, and a flipped mover turns over again
    slide = min(_slide_seconds(turn), _LONGEST_SLIDE) if slides else 0.0
    return (
        (TOSSED_FLIP_SECONDS if turn.tossed else FLIP_SECONDS) * flips,
        slide,
        FALL_SECONDS * falls,
        tidy,
    )


def _with_faces(position: Position, showing: Position) -> Position:
    faces = {coin.id: coin.face for coin in showing.coins}
    turned = (c.flipped() for c in position.coins if faces.get(c.id, c.face) is not c.face)
    return position.with_coins(*turned)


def _before_falling(before: Position, settled: Position) -> Position:
    """The settled table, with the coins that fell in this turn still on it."""
    were_on = {coin.id for coin in before.coins if coin.on_table}
    fallen = (coin for coin in settled.coins if not coin.on_table and coin.id in were_on)
    return settled.with_coins(*(replace(coin, on_table=True) for coin in fallen))


def _flip_poses(before: Position, turned: Position, turn: Turn, share: float) -> list[Pose]:
    if turn.tossed and isinstance(flip := turn.gestures[0], Flip):
        return tossed_poses(before, turned, flip.coin, share)
    return eased_poses(before, turned, share)


def _true_poses(before: Position, clock: float, motion: Motion) -> list[Pose]:
    place = float(np.interp(clock, motion.times, np.arange(len(motion.times))))
    early, late = motion.states[math.floor(place)], motion.states[math.ceil(place)]
    rows = (early + (late - early) * (place % 1))[:, :3].tolist()
    return [
        Pose(coin, x, y, angle, coin.face)
        for coin, (x, y, angle) in zip(before.coins, rows, strict=True)
        if coin.on_table
    ]


def _slide_poses(before: Position, turn: Turn, share: float) -> list[Pose]:
    """The mover follows its trail. A record has no other coin's way, so each coasts straight."""
    duration = _slide_seconds(turn)
    clock = share * duration
    ends = {coin.id: coin for coin in turn.settled.coins}
    mover = ends.get(turn.verdict.coin or "") if turn.trail else None
    poses = []
    for coin in (coin for coin in before.coins if coin.on_table):
        last = ends.get(coin.id, coin)
        if last is mover:
            x, y = _along(turn.trail, clock)
            angle = coin.angle + (last.angle - coin.angle) * _coasting(share)
            poses.append(Pose(last, x, y, angle, coin.face))
        elif (coin.centre, coin.angle) == (last.centre, last.angle):
            poses.append(Pose.of(coin))
        else:
            struck = _struck_at(coin, mover, turn.trail) if mover else 0.0
            done = _coasting((clock - struck) / max(duration - struck, STEP))
            poses.append(between(coin, last, done, last.angle - coin.angle))
    return poses


def _struck_at(coin: Coin, mover: Coin, trail: Trail) -> float:
    """When the mover first met the coin; or came nearest, if it was hit through others."""
    gaps = (_gap_on_the_way(coin, mover, *leg) for leg in pairwise(trail))
    return min(((max(gap, TOUCH), clock) for gap, clock in gaps), default=(0.0, 0.0))[1]


def _gap_on_the_way(coin: Coin, mover: Coin, start: Stop, end: Stop) -> tuple[float, float]:
    """The least gap between the rims on one leg of the trail, and when it first closes that far."""
    (leaves, x, y), (arrives, next_x, next_y) = start, end
    leg, to_coin = complex(next_x - x, next_y - y), complex(coin.x - x, coin.y - y)
    reach = coin.radius + mover.radius
    if not leg:
        return abs(to_coin) - reach, leaves
    ahead = to_coin / leg
    share = _clamped(ahead.real - math.sqrt(max(0.0, (reach / abs(leg)) ** 2 - ahead.imag**2)))
    return abs(to_coin - leg * share) - reach, leaves + (arrives - leaves) * share


def _along(way: Trail, clock: float) -> Point:
    after = bisect_right(way, clock, key=lambda point: point[0])
    if after in (0, len(way)):
        return way[min(after, len(way) - 1)][1:]
    (start, x, y), (end, next_x, next_y) = way[after - 1], way[after]
    share = (clock - start) / (end - start)
    return x + (next_x - x) * share, y + (next_y - y) * share


def _timed(path: tuple[Point, ...], speed: float) -> Trail:
    way = [(0.0, *path[0])]
    for start, end in pairwise(path):
        way.append((way[-1][0] + math.dist(start, end) / speed, *end))
    return tuple(way)


def _stroke_finger(stroke: Stroke, trail: Trail, clock: float) -> Point:
    if stroke.coin is None or not trail:
        return _along(stroke.samples, clock / STEP)
    # A dragging finger stays where it took hold of the coin, wherever the cursor strays.
    (_, grip_x, grip_y), (_, start_x, start_y) = stroke.samples[0], trail[0]
    x, y = _along(trail, clock)
    return x + grip_x - start_x, y + grip_y - start_y
