"""How fast the art is drawn.

Each figure is processor time, the best of three runs, so that other work on the machine counts
for little. Coins are the slowest of all shipped faces, and backdrops the slowest look, with the
whole default table in view. Memory is the peak of numpy's arrays, beside the picture itself.
"""

import argparse
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from sandbox.art.coins import coin_maps, look_of
from sandbox.art.materials import MATERIALS
from sandbox.art.picture import picture
from sandbox.art.tables import backdrop
from sandbox.art.view import Size, View
from sandbox.model.coin import Face
from sandbox.model.currency import CURRENCIES, load_currency
from sandbox.model.limits import MAX_COINS
from sandbox.model.position import Position
from sandbox.model.scene import scatter
from sandbox.model.table import Surface, Table

_WINDOW, _FOUR_K = (1280, 800), (3840, 2160)


def _seconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _slowest_coin(runs: int) -> float:
    looks = [
        look_of(currency.mint("a", value, face))
        for currency in map(load_currency, CURRENCIES)
        for value in currency.values
        for face in Face
    ]
    return max(_seconds(partial(coin_maps, look, 256), runs) for look in looks)


def _backdrop_of(look: str, size: Size) -> Callable[[], object]:
    table = Table(surface=Surface(look=look))
    return partial(backdrop, table, View.whole(table, size))


def _slowest_backdrop(size: Size, runs: int) -> float:
    return max(_seconds(_backdrop_of(look, size), runs) for look in MATERIALS)


def _backdrop_megabytes(size: Size) -> float:
    tracemalloc.start()
    _backdrop_of("marble", size)()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def _crowded_picture(runs: int) -> float:
    yen, table = load_currency("yen"), Table(4000, 3000)
    purse = [yen.mint(str(i), value, Face.HEADS) for i, value in enumerate(yen.purse(MAX_COINS))]
    return _seconds(partial(picture, Position(table, scatter(purse, table, 0))), runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one run each, and no 4K")
    quick = parser.parse_args().quick
    runs = 1 if quick else 3
    figures = [
        ("coin maps at 256 px", 1000 * _slowest_coin(runs), 25, "ms"),
        ("backdrop at 1280 x 800", _slowest_backdrop(_WINDOW, runs), 0.25, "s"),
        (f"picture of {MAX_COINS:,} coins", _crowded_picture(runs), 3, "s"),
    ]
    if not quick:
        figures.append(("backdrop at 3840 x 2160", _slowest_backdrop(_FOUR_K, runs), 2, "s"))
        figures.append(("its working memory", _backdrop_megabytes(_FOUR_K), 32, "MB"))
    for name, figure, target, unit in figures:
        verdict = "ok" if figure <= target else "MISSED"
        print(f"{name}: {figure:.3g} {unit} (target: at most {target} {unit}) {verdict}")
    return int(any(figure > target for _, figure, target, _ in figures))


if __name__ == "__main__":
    sys.exit(main())
