"""The straight shots by which a move can be flicked, and how much error each forgives."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sandbox.model.coin import Coin, Point
from sandbox.model.move import Arc, Kind, Move
from sandbox.model.position import Position
from sandbox.model.tolerances import OVERLAP

_AIM_STEP = 4.0  # mm between the places that are tried along an arc
_SLACK = 5.0  # mm: about how far short, long or wide of its place a good flick may stop


@dataclass(frozen=True, slots=True)
class Shot:
    """A flick that plays `move` if it goes `distance` mm at `angle` radians.

    `leeway` is the room for error, as a share of the distance: the more, the easier the shot.
    """

    move: Move
    distance: float
    angle: float
    leeway: float


def easiest_shot(position: Position, moves: Iterable[Move]) -> Shot | None:
    """The most forgiving straight shot that plays any of `moves`, if there is one."""
    shots = (shot for move in moves for shot in _shots(position, move))
    return max(shots, key=lambda shot: shot.leeway, default=None)


def _shots(position: Position, move: Move) -> Iterator[Shot]:
    if move.kind not in (Kind.JOIN, Kind.LEAVE):
        return
    mover = position.coin(move.coin)
    others = [coin for coin in position.coins if coin.on_table and coin is not mover]
    for arc in move.arcs:
        for x, y in _aims(arc, mover):
            distance = math.hypot(x - mover.x, y - mover.y)
            angle = math.atan2(y - mover.y, x - mover.x)
            room = _room(mover, others, move.touches, distance, angle)
            if room is not None:
                yield Shot(move, distance, angle, min(room, _SLACK / distance))


def _aims(arc: Arc, mover: Coin) -> list[Point]:
    """Places spread along the arc, and the one straight ahead of the mover if it is on it."""
    count = max(1, math.ceil(arc.radius * arc.length / _AIM_STEP))
    shares = [(step + 0.5) / count for step in range(count)]
    ahead = (math.atan2(mover.y - arc.centre[1], mover.x - arc.centre[0]) - arc.start) % math.tau
    if ahead < arc.length:
        shares.append(ahead / arc.length)
    return [arc.point(share) for share in shares]


def _room(
    mover: Coin, others: list[Coin], targets: tuple[str, ...], distance: float, angle: float
) -> float | None:
    """How many radians the shot may stray before it meets a bystander. None if it is blocked."""
    room = math.inf
    for coin in others:
        ahead = (coin.x - mover.x) * math.cos(angle) + (coin.y - mover.y) * math.sin(angle)
        if ahead <= 0:
            continue
        along = min(ahead, distance)
        nearest = mover.x + along * math.cos(angle), mover.y + along * math.sin(angle)
        gap = math.dist(nearest, coin.centre) - coin.radius - mover.radius
        if gap < -OVERLAP:
            return None
        if coin.id not in targets:
            room = min(room, max(gap, 0.0) / along)
    return room
