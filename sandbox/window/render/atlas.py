"""One texture that holds every picture and coin in use."""

from functools import partial

import numpy as np

from sandbox.art.coins import coin_maps
from sandbox.art.light import light_map
from sandbox.presenters.jobs import Worker
from sandbox.window.draw.layer import COIN_SIZES, CoinSprite, Source, Sprite
from sandbox.window.render.canvas import Canvas, Pixels, largest_side

Region = tuple[float, float, float, float]
_NOWHERE: Region = (0, 0, 0, 0)
_SIDE = 4096
_QUICK_COIN = 48  # pixels: small enough to make in the middle of a frame
_SHELF_STEP = 16  # pixels: pictures of nearly one height share a shelf


class _FullError(Exception):
    pass


def _bordered(pixels: Pixels) -> Pixels:
    """With its edge repeated all round, so that filtering never reads a neighbour."""
    return np.pad(pixels, ((1, 1), (1, 1), (0, 0)), "edge")


def _coin_pixels(coin: CoinSprite) -> Pixels:
    maps = coin_maps(coin.look, coin.pixels)
    return np.hstack([_bordered(maps.colour), _bordered(maps.relief)])


class Atlas:
    """Large coins are made by `painter`; until one arrives, another size stands in for it."""

    def __init__(self, painter: Worker) -> None:
        self._side = min(_SIDE, largest_side())
        self.canvas = Canvas((self._side, self._side))
        self._painter = painter
        self._ordered: set[CoinSprite] = set()
        self._arrived: dict[CoinSprite, Pixels] = {}
        self.arrivals = 0
        self._empty()

    def _empty(self) -> None:
        self._regions: dict[Source, Region] = {None: _NOWHERE}
        self._shelves: dict[int, tuple[int, int]] = {}
        self._top = 0
        self.light = self._store(_bordered(light_map()))

    def regions(self, sources: list[Source]) -> list[Region]:
        """Where each source is. A full atlas starts again with only these."""
        try:
            return [self._regions.get(source) or self._add(source) for source in sources]
        except _FullError:
            self._empty()
        try:
            for source in sources:
                self._regions.get(source) or self._add(source, sharp=False)
        except _FullError:
            pass  # more than a whole atlas in one layer: the rest goes undrawn
        return [self._regions.get(source) or self._stand_in(source) for source in sources]

    def _add(self, source: Source, *, sharp: bool = True) -> Region:
        if isinstance(source, Sprite):
            image = source.make(*source.arguments).convert("RGBA").convert("RGBa")
            self._regions[source] = self._store(_bordered(np.asarray(image)))
        elif source is not None and source.pixels <= _QUICK_COIN:
            self._store_coin(source, _coin_pixels(source))
        elif source in self._arrived and source is not None and sharp:
            self._ordered.remove(source)
            self._store_coin(source, self._arrived.pop(source))
        elif source is not None:
            if source not in self._ordered:
                self._ordered.add(source)
                self._painter.submit(partial(_coin_pixels, source), partial(self._arrive, source))
            if self._stand_in(source) is _NOWHERE:
                self._add(source._replace(pixels=_QUICK_COIN))
            return self._stand_in(source)
        return self._regions[source]

    def _arrive(self, coin: CoinSprite, pixels: Pixels) -> None:
        self._arrived[coin] = pixels
        self.arrivals += 1

    def _stand_in(self, source: Source) -> Region:
        if isinstance(source, CoinSprite):
            for size in sorted(COIN_SIZES, key=lambda size: abs(size - source.pixels)):
                if region := self._regions.get(source._replace(pixels=size)):
                    return region
        return _NOWHERE

    def _store_coin(self, coin: CoinSprite, pixels: Pixels) -> None:
        left, top, _, height = self._store(pixels)
        self._regions[coin] = left, top, height, height

    def _store(self, bordered: Pixels) -> Region:
        height, width = bordered.shape[:2]
        shelf = -(-height // _SHELF_STEP) * _SHELF_STEP
        x, y = self._shelves.get(shelf, (self._side, 0))
        if x + width > self._side:
            if self._top + shelf > self._side or width > self._side:
                raise _FullError
            x, y = 0, self._top
            self._top += shelf
        self._shelves[shelf] = x + width, y
        self.canvas.paste(bordered, x, y)
        side = self._side
        return (x + 1) / side, (y + 1) / side, (width - 2) / side, (height - 2) / side
