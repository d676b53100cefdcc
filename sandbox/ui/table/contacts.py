"""Marking which coins touch and which are pinned. A hair's gap is too small to judge by eye."""

from collections.abc import Mapping

from sandbox.art.palette import AMBER, WHITE
from sandbox.model.coin import Coin
from sandbox.model.position import Position
from sandbox.model.tolerances import TOUCH
from sandbox.rules.contacts import pinned
from sandbox.ui.table.marks import Marker


class ContactMarks:
    def __init__(self) -> None:
        self._coins: tuple[Coin, ...] = ()
        self._touches: list[tuple[str, str]] = []
        self._pinned: list[str] = []

    def draw(self, marker: Marker, position: Position, lying: Mapping[str, Coin]) -> None:
        """Mark the contacts of `position`, on its coins where they are `lying` on screen."""
        if position.coins != self._coins:
            self._coins = position.coins
            self._touches = [(first.id, second.id) for first, second in position.touches()]
            self._pinned = sorted(pinned(position))
        for ids in self._touches:
            first, second = (lying.get(coin_id) for coin_id in ids)
            if first and second and first.gap(second) < 2 * TOUCH:
                share = first.radius / (first.radius + second.radius)
                x, y = (
                    first.x + share * (second.x - first.x),
                    first.y + share * (second.y - first.y),
                )
                size = min(3.0, 0.7 * marker.scale)
                marker.layer.disc(marker.at((x, y)), 1.8 * size, AMBER, 0.85, blur=1.6 * size)
                marker.layer.disc(marker.at((x, y)), 0.75 * size, WHITE)
        marker.pins(lying[coin_id] for coin_id in self._pinned if coin_id in lying)
