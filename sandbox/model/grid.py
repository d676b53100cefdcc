"""A grid of cells for finding the coins near a coin without trying every pair."""

from collections import defaultdict
from collections.abc import Iterator

from sandbox.model.coin import Coin


class CoinGrid:
    """`near` yields at least every added coin whose centre is within `reach` mm."""

    def __init__(self, reach: float) -> None:
        self._reach = reach
        self._cells: defaultdict[tuple[int, int], list[Coin]] = defaultdict(list)

    def _cell(self, coin: Coin) -> tuple[int, int]:
        return int(coin.x // self._reach), int(coin.y // self._reach)

    def add(self, coin: Coin) -> None:
        self._cells[self._cell(coin)].append(coin)

    def near(self, coin: Coin) -> Iterator[Coin]:
        column, row = self._cell(coin)
        for i in (column - 1, column, column + 1):
            for j in (row - 1, row, row + 1):
                yield from self._cells.get((i, j), ())
