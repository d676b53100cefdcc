"""Coins that are added one by one, each at a cost that does not grow with their number."""

from sandbox.model.coin import Coin
from sandbox.model.position import CoinGrid, Position, require_coin_count


class Additions:
    """A position, and the coins that have been added to it."""

    def __init__(self, position: Position) -> None:
        self._table, self._bare = position.table, position.table.bare()
        self._coins = {coin.id: coin for coin in position.coins}
        self._lay_grid(max((coin.diameter for coin in position.coins), default=1.0))

    def _lay_grid(self, widest: float) -> None:
        self._widest, self._grid = widest, CoinGrid(widest)
        for coin in self._coins.values():
            self._grid.add(coin)

    def add(self, coin: Coin) -> None:
        """Only the new coin is judged: the others may be pressed together at this moment."""
        require_coin_count(len(self._coins) + 1, refereed=False)
        Position(self._table, (coin,)).check(refereed=False)
        if coin.diameter > self._widest:
            self._lay_grid(max(coin.diameter, 1.5 * self._widest))
        clashes = [self._coins[coin.id]] if coin.id in self._coins else []
        clashes += [other for other in self._grid.near(coin) if other.gap(coin) < 0]
        for other in clashes:
            # At rest, since a blow may have sent it past the speed that a scene allows.
            Position(self._bare, (other.at_rest(), coin)).check(refereed=False)
        self._coins[coin.id] = coin
        self._grid.add(coin)

    def position(self) -> Position:
        return Position(self._table, tuple(self._coins.values()))
