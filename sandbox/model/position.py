"""Coins on a table."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sandbox.model import limits
from sandbox.model.coin import Coin, Point
from sandbox.model.errors import InputError
from sandbox.model.phrase import Phrase, placed
from sandbox.model.schema import Checked, checked
from sandbox.model.table import Surface, Table
from sandbox.model.tolerances import OVERLAP, TOUCH, TYPED

_SPEED_DECIMALS = 1
_COLUMN = 100_003  # cells: a cell's key is one number, which is quicker to look up than a pair
_AROUND = tuple(i * _COLUMN + j for i in (-1, 0, 1) for j in (-1, 0, 1))


@dataclass(frozen=True, slots=True)
class Position(Checked):
    """The coins keep their order through a game. One that fell stays listed, off the table."""

    table: Table
    coins: tuple[Coin, ...]

    @property
    def moving(self) -> bool:
        return any(coin.moving for coin in self.coins)

    def index(self, coin_id: str) -> int:
        for index, coin in enumerate(self.coins):
            if coin.id == coin_id:
                return index
        known = ", ".join(coin.id for coin in self.coins[:20]) or Phrase("table_error.no_coins")
        raise InputError(Phrase("table_error.no_such_coin", id=coin_id, known=known))

    @checked
    def coin(self, coin_id: str) -> Coin:
        return self.coins[self.index(coin_id)]

    def coin_at(self, point: Point) -> Coin | None:
        """The coin that covers `point`, hole included."""
        for coin in self.coins:
            if coin.on_table and math.dist(point, coin.centre) <= coin.radius:
                return coin
        return None

    def with_coins(self, *changed: Coin) -> "Position":
        """This position with each changed coin in place of the one that has its id."""
        by_id = {coin.id: coin for coin in Position(self.table, changed).coins}
        return Position(self.table, tuple(by_id.get(coin.id, coin) for coin in self.coins))

    def with_surface(self, surface: Surface) -> "Position":
        return Position(replace(self.table, surface=surface), self.coins)

    def pairs_within(self, gap: float) -> Iterator[tuple[Coin, Coin]]:
        """Each pair on the table whose rims are at most `gap` apart, the earlier coin first."""
        coins = [coin for coin in self.coins if coin.on_table]
        grid = CoinGrid(max((coin.diameter for coin in coins), default=1.0) + abs(gap) + 1)
        for coin in coins:
            for other in grid.near(coin):
                if coin.gap(other) <= gap:
                    yield other, coin
            grid.add(coin)

    def touches(self) -> Iterator[tuple[Coin, Coin]]:
        return self.pairs_within(TOUCH + TYPED)

    def check(self, *, refereed: bool) -> None:
        """Raise InputError, naming the coin, unless play can start from here."""
        require_coin_count(len(self.coins), refereed=refereed)
        if refereed and self.table.slope:
            self.table.require_rest()
        ids: set[str] = set()
        for coin in self.coins:
            if coin.id in ids:
                raise InputError(Phrase("table_error.same_id", id=coin.id))
            ids.add(coin.id)
            try:
                _check_coin(coin)
                self._check_on_table(coin, refereed)
                self._check_clear_of_obstacles(coin)
            except InputError as error:
                raise InputError(
                    placed(Phrase("error_place.coin", which=f'"{coin.id}"'), error.message)
                ) from None
        for first, second in self.pairs_within(-OVERLAP - TYPED):
            raise InputError(
                Phrase(
                    "table_error.overlap",
                    first=first.id,
                    second=second.id,
                    depth=-first.gap(second),
                    apart=first.radius + second.radius,
                )
            )

    def _check_on_table(self, coin: Coin, refereed: bool) -> None:
        # In free play a coin may hang over the edge as long as it does not fall.
        wholly = refereed or self.table.has_rim
        allowed = OVERLAP if wholly else coin.radius
        if coin.on_table and self.table.overhang(coin) > allowed + TYPED:
            inset = coin.radius if wholly else 0
            raise InputError(
                Phrase(
                    "table_error.off_table",
                    x=coin.x,
                    y=coin.y,
                    most_x=self.table.width / 2 - inset,
                    most_y=self.table.height / 2 - inset,
                )
            )

    def _check_clear_of_obstacles(self, coin: Coin) -> None:
        for index, obstacle in enumerate(self.table.obstacles if coin.on_table else ()):
            if obstacle.gap(coin) < -OVERLAP - TYPED:
                raise InputError(
                    Phrase(
                        "table_error.in_obstacle",
                        obstacle=self.table.obstacle_name(index),
                        depth=-obstacle.gap(coin),
                        apart=obstacle.radius + coin.radius,
                    )
                )


def require_coin_count(count: int, *, refereed: bool) -> None:
    if count > (limits.MAX_REFEREED_COINS if refereed else limits.MAX_COINS):
        raise InputError(
            Phrase(
                "table_error.too_many_coins",
                count=count,
                refereed=limits.MAX_REFEREED_COINS,
                most=limits.MAX_COINS,
            )
        )


def _check_coin(coin: Coin) -> None:
    coin.check_hole()
    if not (coin.vx or coin.vy or coin.spin):
        return
    # The parts of a speed of exactly the limit may round to a little over it.
    limits.require_within("speed", round(coin.speed, _SPEED_DECIMALS), 0, limits.MAX_SPEED, "mm/s")
    limits.require_within("spin", coin.spin, -limits.MAX_SPIN, limits.MAX_SPIN, "rad/s")


class CoinGrid:
    """Cells in which `near` finds at least every added coin whose centre is within `reach` mm."""

    def __init__(self, reach: float) -> None:
        self._reach = reach
        self._cells: defaultdict[int, list[Coin]] = defaultdict(list)

    def _cell(self, coin: Coin) -> int:
        return int(coin.x // self._reach) * _COLUMN + int(coin.y // self._reach)

    def add(self, coin: Coin) -> None:
        self._cells[self._cell(coin)].append(coin)

    def near(self, coin: Coin) -> list[Coin]:
        cell, cells = self._cell(coin), self._cells
        return [other for step in _AROUND if cell + step in cells for other in cells[cell + step]]
