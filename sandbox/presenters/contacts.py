"""Marking which coins touch and which are pinned. A hair's gap is too small to judge by eye."""

from collections.abc import Mapping

from sandbox.model.coin import Coin
from sandbox.model.position import Position
from sandbox.model.tolerances import TOUCH
from sandbox.presenters.outputs import MarkOutput
from sandbox.rules.contacts import pinned


class ContactMarks:
    def __init__(self) -> None:
        self._coins: tuple[Coin, ...] = ()
        self._touches: list[tuple[str, str]] = []
        self._pinned: list[str] = []

    def draw(self, marker: MarkOutput, position: Position, lying: Mapping[str, Coin]) -> None:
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
                marker.touch((x, y))
        marker.pins(lying[coin_id] for coin_id in self._pinned if coin_id in lying)
