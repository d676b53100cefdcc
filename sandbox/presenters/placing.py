"""Finding a free place on the table for what the editor puts down or pushes aside."""

import cmath
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from sandbox.model.challenge import Zone
from sandbox.model.coin import Coin, Point
from sandbox.model.position import CoinGrid, Position
from sandbox.model.table import Obstacle, Patch, Table
from sandbox.model.tolerances import HAIR, OVERLAP

_TRIES = 8  # tries at finding room beside the things in the way
_RINGS = 40  # a diameter apart, in which a coin that has lost its place looks for another

Disc = TypeVar("Disc", Coin, Obstacle, Zone)
Centred = TypeVar("Centred", Coin, Obstacle, Zone, Patch)


def kept_on(table: Table, disc: Centred, inset: float = 0.0) -> Centred:
    """With its centre brought to `inset` mm inside the edge, if it is further out."""
    across, up = max(0.0, table.width / 2 - inset), max(0.0, table.height / 2 - inset)
    return replace(disc, x=max(-across, min(across, disc.x)), y=max(-up, min(up, disc.y)))


def obstacle_at(table: Table, place: Point) -> int | None:
    """The index of the smallest that covers `place`, so a cup comes before its saucer."""
    under = [n for n, o in enumerate(table.obstacles) if math.dist(place, o.centre) <= o.radius]
    return min(under, key=lambda n: table.obstacles[n].diameter, default=None)


def placed_coin(position: Position, coin: Coin) -> Coin | None:
    """The coin where it is or, if things are in the way, resting against them nearby."""
    table, reach = position.table, 3 * coin.diameter
    others = [c for c in position.coins if c.on_table and c.id != coin.id]
    near = [c for c in others if c.gap(coin) < reach]
    inset = coin.radius if table.has_rim else None
    placed = _pushed_clear(table, coin, lambda _: (*near, *table.obstacles), inset)
    # An obstacle may have sent it far off, among coins that were not near at first.
    fits = placed and _lies_on(table, placed) and all(placed.gap(c) >= 0 for c in others)
    return placed if fits else None


def placed_obstacle(position: Position, obstacle: Obstacle) -> Obstacle | None:
    """The same for an obstacle, which only coins are in the way of."""
    coins = [coin for coin in position.coins if coin.on_table]
    return _pushed_clear(position.table, obstacle, lambda _: coins, 0.0)


def refitted(position: Position, table: Table) -> Position | None:
    """The coins on another table. Those that have lost their places take the nearest free ones."""
    lost = [c for c in position.coins if c.on_table and not _keeps_place(position.table, table, c)]
    return with_coins_placed(Position(table, position.coins), lost)


def with_coins_placed(position: Position, coins: Sequence[Coin]) -> Position | None:
    """With each of these at rest wholly on the table, as near its own place as there is room."""
    table, ids = position.table, {coin.id for coin in coins}
    grid = CoinGrid(max((coin.diameter for coin in position.coins), default=0.0) + 1)
    for coin in position.coins:
        if coin.on_table and coin.id not in ids:
            grid.add(coin)

    def near(coin: Coin) -> Iterable[Coin | Obstacle]:
        return (*grid.near(coin), *table.obstacles)

    placed = []
    for coin in coins:
        still = kept_on(table, replace(coin.at_rest(), on_table=True), coin.radius)
        tries = (
            _pushed_clear(table, each, near, coin.radius) for each in _places_around(table, still)
        )
        if not (found := next((c for c in tries if c and table.overhang(c) <= OVERLAP), None)):
            return None
        grid.add(found)
        placed.append(found)
    return position.with_coins(*placed)


def _places_around(table: Table, coin: Coin) -> Iterator[Coin]:
    yield coin
    for ring in range(1, _RINGS + 1):
        for step in range(6 * ring):
            way = cmath.rect(ring * coin.diameter, math.tau * step / (6 * ring))
            x, y = coin.x + way.real, coin.y + way.imag
            if abs(x) < table.width / 2 and abs(y) < table.height / 2:
                yield coin.moved_to((x, y))


def _lies_on(table: Table, coin: Coin) -> bool:
    return table.overhang(coin) < (OVERLAP if table.has_rim else coin.radius)


def _keeps_place(old: Table, new: Table, coin: Coin) -> bool:
    """A coin may go on hanging over an open edge, but is not left further over it."""
    allowed = OVERLAP if new.has_rim else max(OVERLAP, old.overhang(coin))
    clear = all(each.gap(coin) >= -OVERLAP for each in new.obstacles)
    return clear and new.overhang(coin) <= allowed


def _pushed_clear(
    table: Table, disc: Disc, near: Callable[[Disc], Iterable[Coin | Obstacle]], inset: float | None
) -> Disc | None:
    """Pushed out of whatever it overlaps most, and kept any `inset` inside the edge."""

    def gap(other: Coin | Obstacle) -> float:
        return math.dist(disc.centre, other.centre) - disc.radius - other.radius

    for _ in range(_TRIES):
        disc = disc if inset is None else kept_on(table, disc, inset)
        other = min(near(disc), key=gap, default=None)
        if other is None or gap(other) >= 0:
            return disc
        angle = math.atan2(disc.y - other.y, disc.x - other.x)
        way = cmath.rect(disc.radius + other.radius + HAIR, angle)
        disc = replace(disc, x=other.x + way.real, y=other.y + way.imag)
    return None
