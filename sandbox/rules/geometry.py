"""Which coins touch which, and distances on a board.

On a board the mover is shrunk to a point, and the other coins are grown to match.
"""

import math
from collections.abc import Iterable
from functools import lru_cache

from sandbox.jit.kernels import kernel
from sandbox.model.coin import Coin
from sandbox.model.position import Position
from sandbox.model.table import Obstacle
from sandbox.model.tolerances import DOUBT, TOUCH, TYPED
from sandbox.rules.board import NOBODY, Landing, Mover, PackedPosition

ROUNDING = 1e-7  # mm: a place computed to lie on a limit is within it
TOUCHING = TOUCH + TYPED
SURELY_TOUCHING = TOUCH - DOUBT
SURELY_APART = TOUCH + DOUBT
FLUSH = 1e-4  # mm of overhang forgiven, so that a coin fits a table of exactly its own width
ASIDE = 0.05  # mm: how far a landing keeps from the middle of a gap that the mover cannot pass


@kernel
def mover_of(position: PackedPosition, coin: int, flipped: bool, passage: float) -> Mover:
    anchor = position.neighbour[coin] if position.touch_count[coin] == 1 else NOBODY
    x, y = position.x[coin], position.y[coin]
    return Mover(coin, x, y, position.radius[coin], anchor, flipped, passage)


@kernel
def distance_to(position: PackedPosition, coin: int, x: float, y: float) -> float:
    return math.sqrt((position.x[coin] - x) ** 2 + (position.y[coin] - y) ** 2)


@kernel
def place_along(landing: Landing, share: float) -> tuple[float, float]:
    """`Arc.point` for kernels."""
    angle, radius = landing.start + share * landing.length, landing.radius
    return landing.x + radius * math.cos(angle), landing.y + radius * math.sin(angle)


@kernel
def gap_between(position: PackedPosition, first: int, second: int) -> float:
    apart = distance_to(position, first, position.x[second], position.y[second])
    return float(apart - (position.radius[first] + position.radius[second]))


@kernel
def grown(position: PackedPosition, mover: Mover, coin: int) -> float:
    """How far the mover's centre is from the coin's when they are in exact contact."""
    return float(position.radius[coin] + mover.radius)


@kernel
def outward(side: int) -> tuple[float, float]:
    """The unit vector towards one side of the table."""
    sign = 1.0 if side < 2 else -1.0
    return (sign, 0.0) if side % 2 == 0 else (0.0, sign)


@kernel
def clearance_to(position: PackedPosition, mover: Mover, side: int, x: float, y: float) -> float:
    """How far the mover's centre can go from (x, y) towards one side of the table."""
    out_x, out_y = outward(side)
    half = position.half_width if side % 2 == 0 else position.half_height
    return float(half - mover.radius - out_x * x - out_y * y)


@kernel
def clearance_at(position: PackedPosition, radius: float, x: float, y: float) -> float:
    """The gap to the nearest edge of a coin of this radius at (x, y); negative for an overhang."""
    return float(min(position.half_width - abs(x), position.half_height - abs(y)) - radius)


@kernel
def crossing(apart: float, first_radius: float, second_radius: float) -> tuple[float, float]:
    """Where two circles cross: along the line of centres from the first, and aside from it.

    Circles that do not meet give 0 aside.
    """
    along = (apart**2 + first_radius**2 - second_radius**2) / (2 * apart)
    return along, math.sqrt(max(0.0, first_radius**2 - along**2))


def discs_of(position: Position) -> tuple[Coin | Obstacle, ...]:
    """All the coins by their indices, and then the obstacles that a coin can meet."""
    return position.coins + outermost(position.table.obstacles)


@lru_cache(maxsize=8)
def outermost(obstacles: tuple[Obstacle, ...]) -> tuple[Obstacle, ...]:
    """The obstacles less those that lie wholly within another, as a cup does on its saucer."""
    kept: list[Obstacle] = []
    for each in sorted(obstacles, key=lambda each: -each.diameter):
        if all(math.dist(each.centre, o.centre) + each.radius > o.radius + TYPED for o in kept):
            kept.append(each)
    return tuple(kept)


def neighbours(position: Position) -> dict[str, tuple[str, ...]]:
    """For every coin, the sorted ids of those that it touches. A fallen coin touches none."""
    touched: dict[str, list[str]] = {coin.id: [] for coin in position.coins}
    for first, second in position.touches():
        touched[first.id].append(second.id)
        touched[second.id].append(first.id)
    return {coin_id: tuple(sorted(others)) for coin_id, others in touched.items()}


def pinned(position: Position) -> frozenset[str]:
    """The coins that touch two or more."""
    return frozenset(coin for coin, others in neighbours(position).items() if len(others) >= 2)


def within(position: Position, coin: Coin, gap: float = TOUCH) -> tuple[str, ...]:
    """The sorted ids of the other coins that are at most `gap` mm from where `coin` is."""
    others = (other for other in position.coins if other.on_table and other.id != coin.id)
    near = (other.id for other in others if coin.gap(other) <= gap + TYPED)
    return tuple(sorted(near)) if coin.on_table else ()


def cluster_of(position: Position, coin_id: str) -> frozenset[str]:
    """The coin and all that are linked to it by touches."""
    return clusters_of(position, [position.coin(coin_id).id])


def clusters_of(position: Position, coin_ids: Iterable[str]) -> frozenset[str]:
    """These coins and all that are linked to any of them."""
    touched = neighbours(position)
    waiting = list(coin_ids)
    members = set(waiting)
    while waiting:
        fresh = set(touched[waiting.pop()]) - members
        members |= fresh
        waiting += fresh
    return frozenset(members)
