"""Choosing a coin and a landing place with the arrow keys."""

import math
from collections.abc import Sequence
from dataclasses import replace

from sandbox.model.move import Arc, Move
from sandbox.model.position import Position
from sandbox.model.tolerances import TOUCH

_STRIDE = math.radians(15)
_END_ROOM = 0.04  # of an arc: the very ends are a hair from a foul


class Picker:
    """First the arrows go through the coins. Once one is `lifted`, they go through its places."""

    def __init__(self, position: Position, moves: Sequence[Move], first: str | None) -> None:
        movable = {move.coin for move in moves}
        ordered = sorted(position.coins, key=lambda coin: coin.centre)
        self._coins = [coin.id for coin in ordered if coin.id in movable]
        self.coin = first if first in self._coins else self._coins[0]
        self._places: list[tuple[Move, Arc]] = []
        self._place = 0
        self._share = 0.5

    @property
    def lifted(self) -> bool:
        return bool(self._places)

    @property
    def move(self) -> Move:
        move, arc = self._places[self._place]
        return replace(move, at=arc.point(self._share))

    def lift(self, slides: Sequence[Move], hinted: Move | None) -> None:
        """Start at the hinted place, if that is one of this coin's."""
        places = [(move, arc) for move in slides for arc in move.arcs]
        self._places = sorted(places, key=lambda place: place[1].centre)
        self._place, self._share = 0, 0.5
        for number, (move, arc) in enumerate(self._places):
            if hinted and hinted.at and (move.coin, move.touches) == (hinted.coin, hinted.touches):
                share = arc.nearest_share(hinted.at)
                if math.dist(arc.point(share), hinted.at) < TOUCH:
                    self._place, self._share = number, share

    def put_down(self) -> None:
        self._places = []

    def arrow(self, key: str) -> None:
        step = 1 if key in ("right", "down") else -1
        if not self.lifted:
            self.coin = self._coins[(self._coins.index(self.coin) + step) % len(self._coins)]
        elif key in ("left", "right"):
            self._place, self._share = (self._place + step) % len(self._places), 0.5
        elif length := self._places[self._place][1].length:
            share = self._share - step * _STRIDE / length
            whole = math.isclose(length, math.tau)
            self._share = share % 1 if whole else min(1 - _END_ROOM, max(_END_ROOM, share))
